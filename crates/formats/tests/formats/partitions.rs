use crate::{assert_refused, options, read};
use formats::{Names, ReadError, parse_partition};

fn labels(text: &str, names: &Names, needed: &[usize]) -> Result<Vec<u32>, ReadError> {
    Ok(parse_partition(text.as_bytes(), "input", names, needed, &Default::default())?
        .labels()
        .to_vec())
}

#[test]
fn dialects_give_the_same_partition() {
    for text in [
        "0 5\n1 10\n2 5\n",
        "2\t5.0\r\n1\t10\r\n0\t5\r\n0\t5",
        "Clubs\n\nNode;Community\n0;Mr. Hi\n1;Officer\n2;Mr. Hi\n",
        "cluster,vertex\n0,0\n1,1\n0,2\n",
        "Id,Label,modularity_class\n0,x,0\n1,y,1\n2,z,0\n",
        "member,club\n0,a\n1,A\n2,a\n",
        "0 few\n1 none\n2 few\n",
        "0\n1\n0\n",
        "class\nx\ny\nx\n",
        "Partition\n0 2\n1 3\n2 2\n",
    ] {
        assert_eq!(labels(text, &Names::numbered(3), &[0, 1, 2]), Ok(vec![0, 1, 0]), "{text:?}");
    }
    let names = read("ann bo\nbo cy\n").unwrap().names;
    assert_eq!(labels("who,club\ncy,x\nbo,y\nann,x\n", &names, &[0, 1, 2]), Ok(vec![0, 1, 0]));
    assert_refused(labels("0\n1\n0\n", &names, &[0, 1, 2]), 0, "no order");
}

#[test]
fn only_needed_vertices_must_have_a_cluster() {
    for text in ["0,7\n3,9\n", "0,7\n1,\n2,8\n3,9\n", "7\n8\n8\n9\n"] {
        assert_eq!(labels(text, &Names::numbered(4), &[0, 3]), Ok(vec![0, 1]), "{text:?}");
    }
}

#[test]
fn a_partition_that_does_not_fit_is_refused() {
    for (text, line, cause) in [
        ("1 0\n2 0\n3 1\n", 3, "count from 1 and the graph from 0"),
        ("0 0\n1 0\n02 1\n", 3, "no vertex \"02\""),
        ("0 0\n", 0, "\"1\" has no cluster, like 1 more"),
        ("0,0\n1,\n2,1\n", 2, "no cluster"),
        ("0 a\n1 a\n2 b\n1 b\n", 4, "in both \"a\" and \"b\""),
        ("0 red\n1 Red\n2 blue\n", 2, "almost equal"),
        ("0 café\n1 cafe\u{301}\n2 bar\n", 2, "almost equal"),
        ("0 1\n1 None\n2 0\n", 2, "missing value"),
        ("0 none\n1 NA\n2 few\n", 2, "missing value"),
        ("0 1\n1 1 2\n2 2\n", 2, "overlap"),
        ("0\n1\n", 0, "2 labels does not fit 3"),
        ("graph [ node [ id 1 ] ]", 0, "GML"),
    ] {
        assert_refused(labels(text, &Names::numbered(3), &[0, 1, 2]), line, cause);
    }
    let from_one = read("1 2\n").unwrap().names;
    assert_refused(
        labels("0 0\n1 1\n", &from_one, &[0, 1]),
        1,
        "count from 0 and the graph from 1",
    );
}

#[test]
fn ids_or_labels_may_key_a_partition() {
    let names = |[a, b, c]: [&str; 3]| {
        let nodes =
            format!("node [ id 0 label {a} ] node [ id 1 label {b} ] node [ id 2 label {c} ]");
        read(format!("graph [ {nodes} ]")).unwrap().names
    };
    let all = [0, 1, 2];
    assert_eq!(labels("a 0\nb 0\nc 1\n", &names(["a", "b", "c"]), &all), Ok(vec![0, 0, 1]));
    assert_eq!(
        labels("1 0\n2 1\n", &names(["a", "b", "c"]).select(&[1, 2]), &[0, 1]),
        Ok(vec![0, 1])
    );
    let (permuted, rows) = (names(["2", "1", "0"]), "0,0\n1,0\n2,1\n");
    assert_refused(labels(rows, &permuted, &all), 0, "both");
    assert_eq!(labels(&format!("id,cluster\n{rows}"), &permuted, &all), Ok(vec![0, 0, 1]));
    assert_eq!(labels(&format!("vertex,cluster\n{rows}"), &permuted, &all), Ok(vec![1, 0, 0]));
}

#[test]
fn one_community_a_line() {
    let read = |text| labels(text, &Names::numbered(4), &[0, 1, 2, 3]);
    for text in ["0 2 3\n1\n", "3,0,2\n1\n", "0\t2\t3\n# note\n1\n", "5 6 5 5\n"] {
        assert_eq!(read(text), Ok(vec![0, 1, 0, 0]), "{text:?}");
    }
    assert_eq!(read("0 3\n1 2\n"), Ok(vec![0, 1, 1, 0]));
    assert_refused(read("0 1 2\n1 2 3\n"), 2, "overlap");
}

#[test]
fn overlapping_clusters_are_refused() {
    for several in ["1 2", "1;2", "\"[1, 2]\""] {
        let text = format!("0\t1\n1\t{several}\n2\t2\n");
        assert_refused(labels(&text, &Names::numbered(3), &[0, 1, 2]), 2, "overlap");
    }
    assert_refused(
        labels("0,red\n1,red|blue\n2,blue\n", &Names::numbered(3), &[0, 1, 2]),
        2,
        "overlap",
    );
}

#[test]
fn numbers_match_in_any_spelling_and_across_gaps() {
    let all = [0, 1, 2];
    let floats = read("0.0 1.0\n1.0 2.0\n").unwrap().names;
    assert_eq!(labels("0\n1\n0\n", &floats, &all), Ok(vec![0, 1, 0]));
    let large = read("7 1e+05\n7 9\n").unwrap().names;
    assert_eq!(labels("100000,a\n9.0,b\n7e+00,a\n", &large, &all), Ok(vec![0, 1, 0]));
    for graph in ["0 1\n1 3\n", "1 2\n2 4\n"] {
        let gapped = read(graph).unwrap().names;
        assert_eq!(labels("5\n6\n6\n5\n", &gapped, &all), Ok(vec![0, 1, 0]));
        assert_refused(labels("5\n6\n5\n", &gapped, &all), 0, "--truth-format labels");
    }
}

#[test]
fn options_settle_a_partition() {
    let names = Names::numbered(3);
    for (text, line, settings) in [
        ("0\n5\n6\n5\n", 0, "truth_header=yes"),
        ("0,1\n0,0\n1,1\n2,0\n", 2, "truth_header=yes"),
        ("node,cluster,class\n0,1,5\n1,1,6\n2,2,5\n", 1, "truth_columns=node,class"),
        ("a,b,c\n9,0,5\n9,1,6\n9,2,5\n", 1, "truth_columns=b,c"),
    ] {
        let option = settings.split('=').next().unwrap().replace('_', "-");
        assert_refused(labels(text, &names, &[0, 1, 2]), line, &option);
        let settled = parse_partition(text.as_bytes(), "", &names, &[0, 1, 2], &options(settings));
        assert_eq!(settled.unwrap().labels(), [0, 1, 0]);
    }
}
