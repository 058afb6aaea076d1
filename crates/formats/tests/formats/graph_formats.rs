use crate::{all_names, assert_refused, edges_of, read};
use formats::{Format, MAX_NESTING, ReadOptions, parse_graph};

const BANNER: &str = "%%MatrixMarket matrix coordinate";

fn labelled(attribute: &str) -> ReadOptions {
    ReadOptions { labels: Some(attribute.to_owned()), ..Default::default() }
}

#[test]
fn matrix_market() {
    let text = format!("{BANNER} real general\n% note\n\n4 4 4\n1 2 .5\n2 1 .5\n3 3 1\n3 2 2e0");
    assert_eq!(edges_of(&text), "1-2:0.5 2-3:2");
    assert_eq!(all_names(&read(&text).unwrap().names), ["1", "2", "3", "4"]);
    assert_eq!(
        edges_of("%MatrixMarket MATRIX coordinate pattern symmetric \n2 2 1\n2 1\n"),
        "1-2:1"
    );
    let bare = parse_graph(b"3 3 1\n2 1\n", "A.MTX.gz", &Default::default()).unwrap();
    assert_eq!((bare.format, bare.graph.degrees()), (Format::MatrixMarket, &[1.0, 1.0, 0.0][..]));
    for (rest, line, cause) in [
        ("real general\n2 2 1\n1 2 -1\n", 3, "negative"),
        ("real general\n2 2 1\n1 2\n", 3, "2 columns"),
        ("pattern general\n2 2 2\n1 2\n", 2, "declares 2 entries and has 1"),
        ("pattern general\n2 2 1\n1 2\n2 1\n", 2, "too long"),
        ("pattern general\n2 2 1\n0 1\n", 3, "from 1 to 2"),
        ("pattern general\n2 3 1\n1 2\n", 2, "square"),
        ("pattern general\n9 9 5000\n1 2\n", 2, "too short"),
        ("pattern general\n900000000 900000000 1\n1 2\n", 2, "without an edge"),
        ("pattern general\n9 9 9999999999999999999\n1 2\n", 2, "limit"),
        ("complex general\n2 2 1\n1 2 1 1\n", 1, "complex"),
        ("real skew-symmetric\n2 2 1\n2 1 1\n", 1, "skew"),
    ] {
        assert_refused(read(format!("{BANNER} {rest}")), line, cause);
    }
}

#[test]
fn metis() {
    assert_eq!(edges_of("% note\n4 2\n 3 \n\n% note\n1 4\n3"), "1-3:1 3-4:1");
    assert_eq!(edges_of("3 2 001\n2 5\n1 5 3 7\n2 7\n"), "1-2:5 2-3:7");
    assert_eq!(edges_of("3 1 10\n9 2\n9 1\n9\n"), "1-2:1");
    assert_eq!(edges_of("2 1 111 2\n4 8 9 2 6\n4 8 9 1 6\n"), "1-2:6");
    // A cycle has two columns, like an edge list.
    assert_eq!(edges_of("4 4\n2 4\n1 3\n2 4\n1 3\n"), "1-2:1 1-4:1 2-3:1 3-4:1");
    let summed = ReadOptions { duplicates: Some(graph::Duplicates::Sum), ..Default::default() };
    assert_eq!(parse_graph(b"2 1\n2\n1\n", "", &summed).unwrap().graph.volume(), 2.0);
    for (text, line, cause) in [
        ("3 1\n2\n1", 1, "truncated"),
        ("2 1\n2\n1\n1\n", 4, "more lines"),
        ("3 2\n2\n1\n\n", 1, "declares 2 edges"),
        ("3 1\n2\n1\n1\n", 4, "3 lists 1, but 1 does not"),
        ("2 1 1\n2 5\n1 6\n", 2, "same weight"),
        ("2 1 1\n2 5\n1\n", 3, "missing"),
        ("2 1 7\n2\n1\n", 1, "format code"),
        ("2 1\n3\n1\n", 2, "--format overrides"),
    ] {
        assert_refused(parse_graph(text.as_bytes(), "a.graph", &Default::default()), line, cause);
    }
    let forced = ReadOptions { format: Some("edges".parse().unwrap()), ..Default::default() };
    assert_eq!(parse_graph(b"5 6\n", "a.graph", &forced).unwrap().graph.edge_count(), 1);
    assert!("gexf".parse::<Format>().unwrap_err().contains("graphml"));
}

#[test]
fn gml() {
    let text = "Creator \"a [ b\"\nVersion 1\ngraph\n[ directed 1 # note\n\
        edge [ source 2 target 10 value 9 ] edge [ source 10 target 1 weight 2.5 value x ]\n\
        node [ id 10 label \"A&M\" side 0 source \"web\" graphics [ id 5 label \"no\" ] ]\n\
        node [ id 2 label \"B&#38;Q\" side 1 ] node [ id 1 label \"c\" side 1 ] ]";
    assert_eq!(edges_of(text), "c-A&M:2.5 B&Q-A&M:1");
    let file = parse_graph(text.as_bytes(), "", &labelled("Side")).unwrap();
    assert!(file.summary().contains("weight 1 for 1 edge without one"));
    assert_eq!(file.truth.unwrap().labels(), [1, 1, 0]);
    assert_refused(parse_graph(text.as_bytes(), "", &labelled("club")), 7, "\"label\", \"side\"");
    assert_refused(parse_graph(b"1 2", "", &labelled("club")), 0, "--labels does not apply");
    let twins =
        "graph [ node [ id 0 label a ] node [ id 1 label a ] edge [ source 0 target 1 value 3 ] ]";
    assert_eq!(edges_of(twins), "0-1:3");
    for (text, line, cause) in [
        ("graph [ node [ id 1 ]\nnode [ id 2", 2, "truncated"),
        ("graph [ node [ id 1 ]\nnode [ id 1 ] ]", 2, "twice"),
        ("graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", 2, "not declared"),
        ("graph [ node [ id 1 ]\nedge [ source 1 ] ]", 2, "target is missing"),
        ("graph [ node [ id 1 ]\nedge [ source 1 target 1 weight -2 ] ]", 2, "negative"),
        ("graph [ node [ id 1 ] ]\ngraph [ ]", 2, "second graph"),
        (&"graph [ ".repeat(MAX_NESTING + 1), 1, "nesting"),
    ] {
        assert_refused(read(text), line, cause);
    }
}

#[test]
fn graphml() {
    let wrap = |graph: &str| {
        format!(
            "<?xml version='1.0'?><!-- note --><graphml xmlns='urn:x'>\
             <key id='d0' for='edge' attr.name='Weight'><default>2</default></key>\
             <key id='d1' for='node' attr.name='club'><default>none</default></key>\n\
             <graph>{graph}</graph></graphml>"
        )
    };
    let text = wrap(
        "<node id='b &amp; c'><data key='d1'>x &lt; <![CDATA[y]]></data></node><node id='a'/>\
         <node id='z'><data key='d1'>x &#60; y</data><data key='d9'><shape><node/></shape></data></node>\
         <edge source='a' target='z'/><edge source='a' target='b &amp; c'><data key='d0'> 0.5 </data></edge>",
    );
    assert_eq!(edges_of(&text), "b & c-a:0.5 a-z:2");
    let truth = parse_graph(text.as_bytes(), "", &labelled("club")).unwrap().truth.unwrap();
    assert_eq!(truth.labels(), [0, 1, 0]);
    assert_refused(read(text.trim_end_matches("</graphml>")), 2, "truncated");
    for (graph, cause) in [
        ("<node id='a'><graph/></node>", "nested"),
        ("<hyperedge/>", "hyperedges"),
        ("<node id='a'></edge>", "malformed"),
        (
            "<node id='a'/><edge source='a' target='a'><data key='d0'>NaN</data></edge>",
            "not finite",
        ),
        (&"<a>".repeat(MAX_NESTING), "nesting"),
    ] {
        assert_refused(read(wrap(graph)), 2, cause);
    }
    assert_refused(read("<?xml version='1.0'?><gexf></gexf>"), 1, "GEXF");
}

#[test]
fn pajek() {
    let top = "*Network demo\n*Vertices 3\n1 \"Ann Lee\" 0.1 0.2\n3 cy\n2 bo\n";
    for body in [
        "*Edges\n1 2 c Blue\n*Arcs\n3 2 1.0\n",
        "*Edgeslist\n2 1 3\n",
        "*Matrix\n0 1 0\n1 0 1\n0 1 0\n",
    ] {
        assert_eq!(edges_of(format!("{top}{body}")), "Ann Lee-bo:1 bo-cy:1");
    }
    assert_eq!(edges_of("*vertices 3\n*edges\n1 3 2.5\n"), "1-3:2.5");
    assert_refused(read(format!("{top}*Edges\n1 4\n")), 7, "from 1 to 3");
    assert_refused(read(format!("{top}*Matrix\n0 1 0\n")), 0, "truncated");
    assert_refused(read("*Vertices 999999999\n*Edges\n1 2\n"), 0, "limit");
}

#[test]
fn a_pajek_vertex_beyond_32_bits_is_refused() {
    assert_refused(read("*Vertices 4294967296\n*Edges\n1 4294967296\n"), 0, "limit");
}

#[test]
fn other_formats_are_refused_by_name() {
    for (bytes, line, name) in [
        (&b"MATLAB 5.0 MAT-file\0"[..], 0, "MATLAB"),
        (b"\x89HDF\r\n", 0, "HDF5"),
        (b"PAR1\x15\x04", 0, "Parquet"),
        (b"\x80\x04\x95", 0, "pickle"),
        (b"X\n\0\0\0\x03", 0, "R data"),
        (b"/* Created by igraph */\ngraph {\n", 1, "DOT"),
        (b"c note\np max 3 2\n", 1, "DIMACS"),
        (b"+1 1:0.5 3:2\n-1 2:1\n", 1, "LIBSVM"),
        (b">>graph6<<Bw\n", 1, "graph6"),
    ] {
        assert_refused(read(bytes), line, name);
    }
    assert_refused(parse_graph(b"1 pp 2\n", "a.sif", &Default::default()), 0, "SIF");
}
