//! Random graphs and points, written in each format, read back as themselves.

use crate::{read, seeded};
use formats::{Names, parse_partition, parse_points, write_edges, write_labels, write_partition};
use graph::{Graph, Partition};
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;

fn graphs() -> impl Strategy<Value = Graph> {
    let weight =
        prop_oneof![Just(1.0), 0.001..9.0, (-300..300).prop_map(|power| 10f64.powi(power))];
    btree_map((0..12usize, 0..12usize), weight, 1..30).prop_map(|edges| {
        let edges = edges.into_iter().filter(|((u, v), _)| u < v).map(|((u, v), w)| (u, v, w));
        Graph::from_edges(12, edges).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_format_holds_the_graph(graph in graphs()) {
        let (n, m) = (graph.vertex_count(), graph.edge_count());
        let nodes = |write: fn(usize) -> String| (0..n).rev().map(write).collect::<String>();
        let edges = |write: fn((usize, usize, f64)) -> String| graph.edges().map(write).collect::<String>();
        let mut listed = Vec::new();
        write_edges(&graph, &mut listed).unwrap();
        let row = |v| graph.neighbours(v).map(|(u, w)| format!("{} {w:e} ", u + 1)).collect::<String>();
        for text in [
            String::from_utf8(listed).unwrap(),
            format!(
                "%%MatrixMarket matrix coordinate real symmetric\n{n} {n} {m}\n{}",
                edges(|(u, v, w)| format!("{} {} {w:e}\n", v + 1, u + 1))
            ),
            format!("*Vertices {n}\n*Edges\n{}", edges(|(u, v, w)| format!("{} {} {w:e}\n", u + 1, v + 1))),
            format!("{n} {m} 1\n{}\n", (0..n).map(row).collect::<Vec<_>>().join("\n")),
            format!(
                "graph [ {}{} ]",
                nodes(|v| format!("node [ id {v} ]")),
                edges(|(u, v, w)| format!("edge [ source {u} target {v} weight {w:e} ]"))
            ),
            format!(
                "<graphml><key id='w' attr.name='weight'/><graph>{}{}</graph></graphml>",
                nodes(|v| format!("<node id='{v}'/>")),
                edges(|(u, v, w)| format!("<edge source='{u}' target='{v}'><data key='w'>{w:e}</data></edge>"))
            ),
        ] {
            prop_assert_eq!(&read(&text).unwrap().graph, &graph, "{}", text);
        }
    }

    #[test]
    fn partitions_read_back(labels in vec(0..15u32, 1..40)) {
        let (n, partition, mut text) = (labels.len(), Partition::new(labels), Vec::new());
        write_partition(&partition, &mut text).unwrap();
        let all: Vec<_> = (0..n).collect();
        prop_assert_eq!(parse_partition(&text, "", &Names::numbered(n), &all, &Default::default()), Ok(partition));
    }

    #[test]
    fn any_names_read_back(names in btree_set("[ab1 ,;|\t\r\n\"#%é{=+@'-]{1,20}", 2..8)) {
        let quoted: Vec<_> = names.iter().map(|name| format!("\"{}\"", name.replace('"', "\"\""))).collect();
        let rows: String = quoted.windows(2).map(|pair| pair.join(",") + "\n").collect();
        let file = read(format!("source,target\n{rows}")).unwrap();
        prop_assert_eq!(crate::all_names(&file.names), Vec::from_iter(names));
        let labels: Vec<_> = (0..quoted.len() as u32).collect();
        let mut text = Vec::new();
        write_labels(&file.names, &labels.iter().copied().map(Some).collect::<Vec<_>>(), &mut text).unwrap();
        let read_back = parse_partition(&text, "", &file.names, &file.graph.non_isolated(), &Default::default());
        prop_assert_eq!(read_back, Ok(Partition::new(labels)));
    }

    #[test]
    fn points_read_back(
        rows in vec(vec(-1e6..1e6, 3), 4..20),
        (separator, mark) in prop::sample::select(&[(",", "."), (";", ","), ("\t", ","), (" ", "."), (" ", ",")]),
    ) {
        let line = |row: &Vec<f64>| row.iter().map(|x| x.to_string().replace('.', mark)).collect::<Vec<_>>().join(separator);
        let text = rows.iter().map(line).collect::<Vec<_>>().join("\n");
        let file = parse_points(text.as_bytes(), "", &Default::default()).unwrap();
        prop_assert_eq!(file.points.values(), rows.concat());
    }
}

#[test]
fn labels_are_plain_csv() {
    let mut text = Vec::new();
    let names = read("\"Lee, Al\",bo\n").unwrap().names;
    write_labels(&names, &[Some(3), None], &mut text).unwrap();
    assert_eq!(text, b"vertex,cluster\n\"Lee, Al\",3\nbo,\n");
}

#[test]
fn formulas_stay_text_and_read_back() {
    let names = read("source,target\n=1+1,'=1+1\n-2,@x\n").unwrap().names;
    let mut text = Vec::new();
    write_labels(&names, &[0, 1, 2, 3].map(Some), &mut text).unwrap();
    assert_eq!(text, b"vertex,cluster\n'=1+1,0\n''=1+1,1\n-2,2\n'@x,3\n");
    let read_back = parse_partition(&text, "", &names, &[0, 1, 2, 3], &Default::default());
    assert_eq!(read_back.unwrap().labels(), [0, 1, 2, 3]);
}
