//! Edge lists with two readings are refused, and the option that the message names settles them.

use crate::{all_names, assert_refused, edges_of, listed, read, read_with};
use formats::{OPTIONS, ReadOptions};

/// `readings` pairs options with the edges that they give.
#[track_caller]
fn assert_doubt(text: &str, cause: &str, readings: &[(&str, &str)]) {
    let error = read(text).expect_err(text);
    assert!(error.cause.contains(cause), "{text:?}: {error}");
    for (settings, edges) in readings {
        let option = settings.split('=').next().unwrap().replace('_', "-");
        assert!(error.cause.contains(&format!("--{option}")), "{error}");
        assert_eq!(listed(read_with(text, settings)), *edges, "{text:?} with {settings}");
    }
}

#[test]
fn a_header_in_unknown_words() {
    let both = [("header=yes", "a-b:1 b-c:1"), ("header=no", "V1-V2:1 a-b:1 b-c:1")];
    assert_doubt("V1,V2\na,b\nb,c\n", "may be a header", &both);
    assert_doubt(
        "node1,node2\nnode3,node4\n",
        "may be a header",
        &[("header=yes", "node3-node4:1")],
    );
    // The name that shows an edge may come long after the rows that are sampled.
    let filler: String = (0..500).map(|i| format!("p{i} p{}\n", i + 1)).collect();
    assert_eq!(read(format!("a b\n{filler}b p0\n")).unwrap().graph.edge_count(), 502);
}

#[test]
fn the_header_of_pandas() {
    let both = [("header=yes", "0-2:0.5 1-2:1"), ("header=no", "0-1:2 0-2:0.5 1-2:1")];
    assert_doubt("0,1,2\n0,2,0.5\n1,2,1.0\n", "pandas", &both);
    assert_doubt("0,1\n7,5\n3,7\n5,3\n", "pandas", &[("header=yes", "3-5:1 3-7:1 5-7:1")]);
    assert_doubt("0\t1\t2\n0\t1\t5\n", "pandas", &[("header=yes", "0-1:5")]);
    assert_eq!(edges_of(",0,1\n0,4,5\n1,5,6\n"), "4-5:1 5-6:1");
    for sorted in ["0,1\n0,2\n1,2\n", "0,1\n1,2\n0,2\n", "0 1\n2 0\n1 2\n", "0,1\n2,0\n1,0\n2,1\n"]
    {
        assert_eq!(edges_of(sorted), "0-1:1 0-2:1 1-2:1");
    }
    assert_eq!(edges_of("0 1 2\n1 2 0.5\n"), "0-1:2 1-2:0.5");
}

#[test]
fn a_line_of_counts() {
    let skipped = [("header=yes", "0-1:1 1-2:1 2-3:1")];
    assert_doubt("4 3\n0 1\n1 2\n2 3\n", "count the vertices", &skipped);
    assert_doubt("4 4 3\n0 1 1\n1 2 1\n2 3 1\n", "count the vertices", &skipped);
    assert_doubt("4 3\n0 1 1\n1 2 1\n2 3 1\n", "no edge", &skipped);
    assert_eq!(edges_of("1 2\n2 3\n3 1\n"), "1-2:1 1-3:1 2-3:1");
}

#[test]
fn an_index_or_a_time_before_the_ends() {
    let both =
        [("columns=2,3", "5-6:1 5-7:1 6-7:1 7-8:1"), ("columns=1,2", "0-5:6 1-5:7 2-6:7 3-7:8")];
    assert_doubt("0 5 6\n1 5 7\n2 6 7\n3 7 8\n", "index", &both);
    let shuffled: String =
        (0..12).map(|i| format!("{} {} {}\n", i * 5 % 12, i % 4, 4 + i % 3)).collect();
    assert_doubt(&shuffled, "index", &[]);
    assert_doubt("0 1 3\n1 2 0\n2 3 1\n3 0 2\n", "adjacency list", &[]);
    let contacts = "20 1 2\n20 2 3\n40 3 4\n60 4 1\n60 1 2\n";
    assert_doubt(contacts, "times", &[("columns=2,3", "1-2:1 1-4:1 2-3:1 3-4:1")]);
    assert_doubt("20 1 2 A A\n40 2 3 A B\n", "5 columns", &[("columns=2,3", "1-2:1 2-3:1")]);
    assert_doubt("0 1 2 5\n1 2 3 6\n", "4 columns", &[("columns=2,3,4", "1-2:5 2-3:6")]);
    assert_eq!(edges_of("0 1 3\n1 2 1\n2 3 2\n3 0 1\n"), "0-1:3 0-3:1 1-2:1 2-3:2");
    assert_eq!(edges_of("X,from,to\n1,a,b\n2,b,c\n"), "a-b:1 b-c:1");
}

#[test]
fn times_distances_and_unknown_numbers_are_no_weights() {
    let plain = ("weight=none", "1-2:1 2-3:1");
    assert_doubt("1 2 1700000000\n2 3 1700000050\n", "times", &[plain]);
    assert_doubt("1 2 1999\n2 3 2004\n", "times", &[plain, ("weight=3", "1-2:1999 2-3:2004")]);
    let rising: String =
        (0..20).map(|i| format!("{} {} {}\n", i % 3, 3 + i, 30 + 20 * i)).collect();
    assert_doubt(&rising, "times", &[]);
    let in_steps: String =
        (0..2000).map(|i| format!("{} {} {}\n", i % 3, 3 + i, 1 + i / 300)).collect();
    assert_doubt(&in_steps, "times", &[]);
    for (heading, cause) in
        [("distance", "distance"), ("travelCost", "cost"), ("p_value", "may be")]
    {
        let text = format!("source,target,{heading}\n1,2,4\n2,3,5\n");
        assert_doubt(&text, cause, &[plain, (&format!("weight={heading}"), "1-2:4 2-3:5")]);
    }
    assert_doubt("# a b distance\n1 2 4\n2 3 5\n", "distance", &[plain]);
    assert_doubt("from,to,count,similarity\n1,2,3,4\n", "or", &[("weight=4", "1-2:4")]);
    assert_eq!(edges_of("source,target,ts\n1,2,4\n"), "1-2:1");
    assert_eq!(edges_of("source,target,km,weight\n1,2,4,3\n"), "1-2:3");
}

#[test]
fn a_weight_under_another_key() {
    let gml = |key: &str| {
        format!("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 {key} 4 ] ]")
    };
    let dictionary = |key: &str| format!("1 2 {{'note': 'a, b: 7', '{key}': 4}}\n");
    for file in [&gml as &dyn Fn(&str) -> String, &dictionary] {
        assert_eq!(edges_of(file("edge_weight")), "1-2:4");
        assert_eq!(edges_of(file("year")), "1-2:1");
        assert_doubt(&file("flow"), "flow", &[("weight=flow", "1-2:4"), ("weight=none", "1-2:1")]);
        assert_doubt(&file("length"), "distance", &[]);
        assert_refused(read_with(file("flow"), "weight=flux"), 0, "no edge has");
    }
    let late = "0 1 {}\n".repeat(300) + "1 2 {'count': 2}\n";
    assert_refused(read(late), 301, "count");
}

#[test]
fn missing_values_are_no_names() {
    for mark in ["NA", "nan", "NULL", "None", "#N/A"] {
        assert_refused(read(format!("from,to\na,b\nb,{mark}\n")), 3, "missing value");
    }
    assert_eq!(edges_of("from,to\nZA,\"NA\"\nNa,Nan\n"), "ZA-NA:1 Na-Nan:1");
}

#[test]
fn a_name_in_two_spellings() {
    assert_doubt(
        "from,to\nAnn,Bo\nBo,ANN\n",
        "one vertex or two",
        &[("columns=1,2", "Ann-Bo:1 Bo-ANN:1")],
    );
    assert_doubt("from,to\nann,bo\nbo,ann.\n", "one vertex or two", &[]);
    let on_purpose: String = (0..9).map(|i| format!("key{i},Key{i}\n")).collect();
    assert_eq!(read(format!("from,to\n{on_purpose}")).unwrap().names.len(), 18);
}

#[test]
fn two_mode_lists() {
    let apart = ("two_mode=yes", "user:1-item:1:1 user:1-item:2:1 user:2-item:2:1");
    assert_doubt("user,item\n1,1\n1,2\n2,2\n", "both", &[apart, ("two_mode=no", "1-2:1")]);
    assert_doubt(",e1,e2\na,1,0\nb,1,1\nc,0,1\n", "rows have names", &[]);
    assert_eq!(edges_of("user,item\n1,7\n2,7\n"), "1-7:1 2-7:1");
    assert_eq!(edges_of("personA,personB\n1,2\n2,3\n"), "1-2:1 2-3:1");
    assert_eq!(edges_of("% bip unweighted\n1 1\n2 1\n"), "left:1-right:1:1 left:2-right:1:1");
}

#[test]
fn lists_of_neighbours() {
    assert_doubt("# 0\n1 4\n2 5\n# 1\n2 6\n# 3\n", "LGL", &[("format=lgl", "0-1:4 0-2:5 1-2:6")]);
    assert_doubt("# a\nb\nc\n", "LGL", &[("format=lgl", "a-b:1 a-c:1")]);
    assert_eq!(edges_of("# left\n0 1\n# right\n2 3\n# bridge\n1 2\n"), "0-1:1 1-2:1 2-3:1");
    let triangle = [("format=adjlist", "0-1:1 0-2:1 1-2:1")];
    assert_doubt("0 1 2\n1 2\n2\n", "adjacency list", &triangle);
    assert_doubt("0: 1 2\n1: 2\n", "adjacency list", &triangle);
    let from_networkx =
        read("#a.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n0 1 2\n1\n2\n5\n").unwrap();
    assert_eq!(from_networkx.graph.degrees(), [2.0, 1.0, 1.0, 0.0]);
    assert_refused(read_with("0 1\n1 {}\n", "format=adjlist"), 2, "multiline");
}

#[test]
fn one_number_is_one_vertex() {
    let file = read("1 2.0\n1e+00 3\n2 3e0\n").unwrap();
    assert_eq!(
        (all_names(&file.names).join(" "), file.graph.degrees()),
        ("1 2 3".into(), &[2.0; 3][..])
    );
    assert_eq!(edges_of("from,to\na,1e5\na,100000\na,1e+05\n"), "a-1e5:1 a-100000:1");
}

#[test]
fn repeats() {
    assert_eq!(edges_of("a b 0.3\nb a 0.30000000000000004\n"), "a-b:0.30000000000000004");
    assert_refused(read("a b 0.3\nb a 0.3000001\n"), 0, "--duplicates");
    assert_eq!(edges_of("% sym positive\n1 2\n1 2\n2 3\n"), "1-2:2 2-3:1");
    assert_eq!(edges_of("% asym positive\n1 2 1 900\n2 1 2 950\n"), "1-2:3");
    assert_eq!(edges_of("% sym unweighted\n1 2\n1 2\n"), "1-2:1");
}

#[test]
fn options_are_checked() {
    for spec in OPTIONS {
        let mut options = ReadOptions::default();
        assert!(options.set(spec.name, "").is_err());
        assert!(
            ["yes", "edges", "max", "pairs"]
                .iter()
                .any(|value| options.set(spec.name, value).is_ok())
        );
        assert_ne!(options, ReadOptions::default());
    }
    assert!(ReadOptions::default().set("colour", "red").is_err());
    assert_refused(
        read_with("graph [ node [ id 1 ] ]", "header=yes"),
        0,
        "--header does not apply",
    );
    assert_refused(read_with("2 1\n2\n1\n", "weight=3"), 0, "only none");
    assert_refused(read_with("1 2 3\n", "columns=1,1"), 0, "once");
    assert_refused(read_with("1 2 3\n", "columns=1,3 weight=3"), 0, "same column");
}
