use crate::{all_names, assert_refused, edges_of, on_threads, read};
use formats::{ReadOptions, parse_graph, read_graph};
use graph::Duplicates;
use std::io::Write;

#[test]
fn dialects_give_the_same_graph() {
    for text in [
        "1 2 0.5\n2 3 4\n",
        "\u{feff}1\t2\t.5\r\n2\t3\t4",
        "1,2,0.5\r2,3,4\r",
        "  1   2  5e-1 \n\n   \n2\t 3 4\n\n",
        "1\t\t2\t0.5\n2\t3\t\t4\n",
        "1|2|0.5\n2|3|4\n",
        "1;2;0,5\n2;3;4\n",
        "1 2 0,5\n2 3 4,0\n",
        "1, 2, 0.5,\n2, 3, 4,\n,,,\n",
        "\"1\",\"2\",\"0,5\"\n\"2\",\"3\",\"4\"\n",
        "% sym posweighted\n% 2 3 3\n1 2 0.5 1700000000\n2 3 4 1700000001\n",
        "# Nodes: 3 Edges: 2\n1 2 0.5 # first\n#note\n2 3 4\n",
        "sep=;\nMy network;;\n;;\nSOURCE ;target;Weight\n1;2;0,5\n2;3;4\n",
        "My network\n1 2 0.5\n2 3 4\n",
        "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,7,,0.5\n2,3,Undirected,8,\"a,\nb\",4\n",
        "Source\tTarget\tType\tId\tLabel\tWeight\n1\t2\tDirected\t7\t\t0.5\n2\t3\tDirected\t8\t\t4\n",
        "weight,to,from\n0.5,2,1\n4,3,2\n",
        "# weight source target\n0.5 1 2\n4 2 3\n",
        "\"from\" \"to\" \"weight\"\n\"1\" 1 2 0.5\n\"2\" 2 3 4\n",
        "1 2 {'Weight': 0.5}\n2 3 {'WEIGHT': 4}\n",
        ",heroA,heroB,count\n0,1,2,0.5\n1,2,3,4\n",
        "1 2 {'colour': 'red', 'weight': 0.5}\n2 3 {'weight': np.float64(4.0), 'a': 1}\n",
    ] {
        assert_eq!(edges_of(text), "1-2:0.5 2-3:4", "{text:?}");
    }
}

#[test]
fn a_header_can_say_that_there_is_no_weight() {
    for text in ["source,target,timestamp\n1,2,99\n", "from to type\n1 2 friend\n", "1 2 {}\n"] {
        assert_eq!(edges_of(text), "1-2:1", "{text:?}");
    }
}

#[test]
fn names_stay_what_the_file_says() {
    let names = |text| all_names(&read(text).unwrap().names);
    assert_eq!(names("10 9\n4000000000 0\n"), ["0", "9", "10", "4000000000"]);
    assert_eq!(names("70 3\n3 200\n"), ["3", "70", "200"]);
    assert_eq!(
        names("7 007\n-2 18446744073709551616\n"),
        ["-2", "7", "007", "18446744073709551616"]
    );
    assert_eq!(names("2.0 1.0\n"), ["1", "2"]);
    assert_eq!(names("zoe x,\"Lee, \"\"Al\"\"\"\nann,zoe x\n"), ["zoe x", "Lee, \"Al\"", "ann"]);
    assert_eq!(names(":( :)\n(a) b)\n:( b)\n"), [":(", ":)", "(a)", "b)"]);
    assert_eq!(names("#rust,#go\n#go,c\n"), ["#rust", "#go", "c"]);
    assert_eq!(names("source,target\n0704.0001,0704.0002\n"), ["0704.0001", "0704.0002"]);
}

#[test]
fn a_first_edge_is_not_taken_for_a_header() {
    assert_eq!(edges_of("u v\nv w\n"), "u-v:1 v-w:1");
    assert_eq!(edges_of("node1,node2\nnode3,node2\n"), "node1-node2:1 node2-node3:1");
    assert_eq!(edges_of("node1,node2,5\nnode3,node4,6\n"), "node1-node2:5 node3-node4:6");
    assert_eq!(edges_of("start end\nstart middle\n"), "start-end:1 start-middle:1");
    assert_eq!(edges_of("a b\nb c\nfrom to\n"), "a-b:1 b-c:1 from-to:1");
    assert_eq!(edges_of("a b\nc d\nu v\ne a\n"), "a-b:1 a-e:1 c-d:1 u-v:1");
    assert_eq!(edges_of("node1,node2\nann,bo\n"), "ann-bo:1");
    assert_eq!(edges_of("user1,user2\nuser_7,user_8\n"), "user_7-user_8:1");
    assert_eq!(edges_of("Title,Friends\nAuthor,Kim\n\nSource,Target\nann,bo\n"), "ann-bo:1");
}

#[test]
fn repeats_and_loops_are_tidied_and_counted() {
    let file = read("a b 2\nb a 2\nc c 1\nb d 0\n").unwrap();
    assert_eq!(
        file.summary(),
        "edge list, 4 vertices, 1 edge, weights from column 3; 1 repeated or reversed edge merged; \
         1 self-loop dropped; 1 zero-weight edge dropped"
    );
    let text = "ann bo 1\nbo ann 3\n";
    let cause = "\"ann\" – \"bo\" is listed with the weights 1 and 3: choose --duplicates";
    assert_refused(read(text), 0, cause);
    for (duplicates, weight) in
        [(Duplicates::Max, 3.0), (Duplicates::Sum, 4.0), (Duplicates::Mean, 2.0)]
    {
        let options = ReadOptions { duplicates: Some(duplicates), ..Default::default() };
        assert_eq!(
            parse_graph(text.as_bytes(), "", &options).unwrap().graph.degrees(),
            [weight; 2]
        );
    }
}

#[test]
fn doubtful_files_are_refused_with_their_line() {
    for (text, line, cause) in [
        ("1 2 1\r\n2 3 -1\r\n", 2, "negative"),
        ("1 2 1\r2 3 NaN\r", 2, "not finite"),
        ("a b inf\nc d 1\n", 1, "not finite"),
        ("a,b,n/a\nc,d,1\n", 1, "not a number"),
        ("source,target,weight\n1,2,\n", 2, "missing"),
        ("source,target,weight\n1,2,0,5\n", 2, "4 columns under a header of 3"),
        ("source,target,weight\n1,2,1\nTotal,,1\n", 3, "name is missing"),
        ("a b friend\n", 1, "--weight none"),
        ("1 2 1\n2 3 1\n3 4", 3, "truncated"),
        ("1 2 3\n2 1\n3 1\n", 2, "--format"),
        ("1\t2\t1,234\n2\t3\t7\n", 1, "ambiguous"),
        ("1;2;0,5\n2;3;1.234\n", 2, "ambiguous"),
        ("a,b\n\"c,d\n", 2, "never closed"),
        ("a,b\n#c,d\n", 2, "comment or be a name"),
        ("a b,c\nc,a\u{a0}b\n", 2, "looks like another"),
        ("1,2\n#N/A,3\n4,5\n", 2, "missing value"),
        ("Target,Type,Weight\na,Directed,1\n", 1, "two vertices"),
        ("1 2\n3 4\n5 NA\n", 3, "missing value"),
        ("Export 2024\n1 2\n3 4\n", 1, "stands among numbers"),
        ("from,to\n1,2\nfrom,to\n", 3, "repeats the header"),
        ("1.5 2.5\n3.5 1\n", 1, "--points"),
        ("3 5\n1 2\n2 3\n1 3\n2 1\n3 1\n", 1, "count the vertices"),
        ("% sym unweighted\n% 3 3 3\n1 2\n", 2, "1 of the 3 edges"),
        ("# Nodes: 3 Edges: 2\n1 2\n", 1, "truncated"),
        ("id,friend,years\n0,1,2\n", 1, "two vertices"),
        ("\"from\",\"to\"\n\"a\",\"b\",1\n\"b\",\"c\",2\n", 2, "3 columns under a header of 2"),
        ("node1,node2,start,end\n0,1,2000,2001\n", 1, "two vertices"),
        ("(0, 1)\n(1, 2)\n", 1, "punctuation"),
        ("['a', 'b']\n['b', 'c']\n", 1, "punctuation"),
        ("0: 1\n1: 2\n", 1, "punctuation"),
        ("source,target\n0,1\n1,2 # bridge\n", 3, "punctuation"),
        ("1;2;980\n2;3;1.200\n", 2, "ambiguous"),
        ("1;2;980\n2;3;1,200\n", 2, "ambiguous"),
        ("source,target,type,a,b\n0,1,x,2,3\n", 1, "may be the weight"),
        ("0 1 1\n1 0 1\n1 1 0\n", 1, "dense matrix"),
        ("1 2 3 4 5 6 7 8 9\n", 1, "dense matrix"),
        ("a b c d e f g h k\n0 1 1 0 0 0 0 0 1\n", 1, "--format matrix"),
        ("source,target\n", 0, "no rows"),
        (" \n", 0, "empty"),
        ("graph G {\na -- b\n}\n", 1, "DOT"),
        ("{\"nodes\": []}", 1, "JSON"),
        ("PK\x03\x04", 0, "xlsx"),
        ("1 2\n\0\0", 2, "binary"),
    ] {
        assert_refused(read(text), line, cause);
    }
    assert_refused(read(b"a b\n\xe9 c\n"), 2, "UTF-8");
    assert_refused(read("1,".repeat(formats::MAX_COLUMNS + 1)), 1, "more than");
    assert_eq!(read("1 2 x").unwrap_err().to_string().split(": ").next(), Some("input:1"));
}

#[test]
fn gzip_is_known_by_its_content() {
    let pack = |text: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(text).unwrap();
        encoder.finish().unwrap()
    };
    let packed = [pack(b"1 2\n"), pack(b"2 3\n")].concat();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edges.txt");
    assert_refused(read_graph(&path, &Default::default()), 0, "os error");
    std::fs::write(&path, &packed).unwrap();
    assert_eq!(read_graph(&path, &Default::default()).unwrap().graph.degrees(), [1.0, 2.0, 1.0]);
    assert_refused(read(&packed[..packed.len() - 3]), 0, "truncated");
    assert_refused(read(pack(&vec![b'\n'; 65 << 20])), 0, "larger than 64 MiB");
}

#[test]
fn large_files_read_alike_on_any_number_of_threads() {
    let n = 150_000;
    let name = |v: usize| format!("\"a rather long name\n{v}\"");
    let rows: String =
        (0..n).map(|v| format!("{},{},{}\r\n", name(v), name(v + 1), n - v)).collect();
    let [one, many] = [1, 5].map(|threads| on_threads(threads, || read(&rows).unwrap()));
    assert!(one.graph.edges().eq((0..n).map(|v| (v, v + 1, (n - v) as f64))));
    assert_eq!(one.names.get(n), format!("a rather long name\n{n}"));
    assert!(one.graph == many.graph && one.names == many.names);
    assert_refused(read(rows + "a,b,-1\n"), 3 * n + 1, "negative");
}
