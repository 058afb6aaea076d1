//! Dense matrices as text, and graphs that a program hands over.

use crate::{assert_refused, edges_of, listed, options, read, read_with};
use formats::graph_from_entries;

const ROWS: [&str; 4] = ["1,2,0,0", "2,1,3,0", "0,3,1,4", "0,0,4,1"];

fn table(top: &str, side: [&str; 4]) -> String {
    side.iter().zip(ROWS).fold(top.to_owned(), |text, (name, row)| format!("{text}{name}{row}\n"))
}

#[test]
fn names_may_stand_on_top_at_the_side_or_nowhere() {
    let (none, letters, numbers) = ([""; 4], ["a,", "b,", "c,", "d,"], ["0,", "1,", "2,", "3,"]);
    for text in [
        table("", none),
        table("0,1,2,3\n", none),
        table(",0,1,2,3\n", numbers),
        table("", numbers),
    ] {
        assert_eq!(edges_of(&text), "0-1:2 1-2:3 2-3:4", "{text}");
    }
    for text in [
        table("a,b,c,d\n", none),
        table("", letters),
        table(",a,b,c,d\n", letters),
        table("name,a,b,c,d\n", letters),
        table("a,b,c,d\n", letters),
        table(",a,b,c,d\n", numbers),
        table(",V1,V2,V3,V4\n", letters),
    ] {
        assert_eq!(edges_of(&text), "a-b:2 b-c:3 c-d:4", "{text}");
    }
    assert_eq!(edges_of(table("id1,id2,id3,id4\n", none)), "id1-id2:2 id2-id3:3 id3-id4:4");
    assert_eq!(edges_of(table(",9,7,5,3\n", ["9,", "7,", "5,", "3,"])), "9-7:2 7-5:3 5-3:4");
    assert_refused(read(table(",b,a,c,d\n", letters)), 1, "same order");
    assert_eq!(listed(read_with(table("", none), "weight=none")), "0-1:1 1-2:1 2-3:1");
}

#[test]
fn a_matrix_may_have_more_rows_than_the_sample() {
    let n = 250;
    let row = |i: usize| {
        (0..n).map(|j| if i.abs_diff(j) == 1 { "1 " } else { "0 " }).collect::<String>() + "\n"
    };
    let graph = read((0..n).map(row).collect::<String>()).unwrap().graph;
    assert!(graph.edges().eq((1..n).map(|v| (v - 1, v, 1.0))));
    assert_refused(read((2..n).map(row).collect::<String>()), 1, "--format matrix");
}

#[test]
fn three_rows_may_be_edges() {
    let text = "0 1 1\n1 0 2\n1 2 0\n";
    assert_refused(read(text), 1, "--format matrix or --format edges");
    assert_eq!(listed(read_with(text, "format=matrix")), "0-1:1 0-2:1 1-2:2");
    assert_eq!(edges_of("1 2 3\n2 3 4\n3 4 5\n"), "1-2:3 2-3:4 3-4:5");
}

#[test]
fn distances_are_told_from_affinities() {
    let places = [0.0, 0.3, 0.5, 4.0, 4.2, 4.6];
    let matrix = |entry: fn(f64) -> f64| -> String {
        let cell = |a: f64, b: f64| format!("{} ", if a == b { 0.0 } else { entry((a - b).abs()) });
        places.map(|a| places.map(|b| cell(a, b)).concat() + "\n").concat()
    };
    for distances in [matrix(|d| d), matrix(|d| d * d)] {
        assert_refused(read(&distances), 0, "distances");
        assert_eq!(read_with(distances, "weight=entries").unwrap().graph.edge_count(), 15);
    }
    for affinities in [matrix(|d| (-d * d).exp()), matrix(|_| 1.0)] {
        assert_eq!(read(affinities).unwrap().graph.edge_count(), 15);
    }
}

#[test]
fn affinities_are_no_distances_when_the_clusters_take_turns() {
    // Each cluster by itself obeys the triangle inequality.
    let entry = |i: usize, j: usize| match (i + j) % 2 {
        _ if i == j => "0 ",
        0 => ["0.8 ", "0.9 ", "1 "][(i + j) % 3],
        _ => "0.01 ",
    };
    let row = |i| (0..96).map(|j| entry(i, j)).collect::<String>() + "\n";
    assert_eq!(read((0..96).map(row).collect::<String>()).unwrap().graph.edge_count(), 96 * 95 / 2);
}

#[test]
fn matrix_market_arrays() {
    let banner = "%%MatrixMarket matrix array real";
    assert_eq!(edges_of(format!("{banner} symmetric\n3 3\n9\n1\n0\n9\n2\n9\n")), "1-2:1 2-3:2");
    assert_eq!(edges_of(format!("{banner} general\n2 2\n0\n5\n5\n0\n")), "1-2:5");
    assert_refused(read(format!("{banner} general\n2 2\n0\n5\n")), 2, "truncated");
    assert_refused(read(format!("{banner} general\n2 3\n")), 2, "square");
}

#[test]
fn entries_follow_the_reading_rule() {
    let entries = |values: &[f64], settings| {
        graph_from_entries(3, &[0, 0, 1, 2], &[1, 1, 0, 2], values, &options(settings))
    };
    assert_eq!(listed(entries(&[1.0, 2.0, 3.0, 7.0], "")), "0-1:3");
    assert_refused(entries(&[1.0, 2.0, 5.0, 7.0], ""), 0, "--duplicates");
    assert_eq!(listed(entries(&[1.0, 2.0, 5.0, 7.0], "duplicates=mean")), "0-1:4");
    assert_refused(entries(&[1.0, 2.0, -3.0, 7.0], ""), 0, "negative");
    assert_refused(entries(&[1.0], ""), 0, "each entry");
    assert_refused(graph_from_entries(1, &[0], &[1], &[1.0], &options("")), 0, "outside");
}
