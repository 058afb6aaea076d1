use crate::{all_names, assert_refused, options};
use formats::{PointFile, ReadError, parse_partition, parse_points};

fn read(text: &str, label_column: Option<&str>) -> Result<PointFile, ReadError> {
    parse_points(
        text.as_bytes(),
        "input",
        &formats::ReadOptions { labels: label_column.map(String::from), ..Default::default() },
    )
}

#[test]
fn dialects_give_the_same_points_and_classes() {
    for (text, label_column) in [
        ("1.5,2,a\n-3,4,b\n5,6,a\n\n", None),
        ("1.5\t2\t1\r\n-3\t\t 4\t2\r\n5\t6\t\t1", Some("last")),
        ("7 1,5 2\n8 -3 4\n7 5 6\n", Some("1")),
        ("Survey;;\nx;y;CLASS\n1,5;2;0\n-3;4;1\n5;6;0\n", None),
        ("x,Kind of thing,y\n1.5,0,2\n-3,1,4\n5,0,6\n", Some("kind of thing")),
        ("# x y label\n1.5 2 0\n-3 4 1\n5 6 0\n", None),
        (",0,1,2\n0,1.5,2,a\n1,-3,4,b\n2,5,6,a\n", None),
        (",id,x,y,target,note\n0,11,1.5,2,0,ok\n1,12,-3,4,1,\n2,13,5,6,0,ok\n", None),
        ("\"x\" \"y\" \"class\"\n\"1\" 1.5 2 0\n\"3\" -3 4 1\n\"4\" 5 6 0\n", None),
        ("p,1.5,2,a\nq,-3,4,b\nr,5,6,a\n", None),
    ] {
        let file = read(text, label_column).expect(text);
        assert_eq!(file.points.values(), [1.5, 2.0, -3.0, 4.0, 5.0, 6.0], "{text:?}");
        assert_eq!(file.truth.expect(text).labels(), [0, 1, 0], "{text:?}");
    }
}

#[test]
fn ids_name_the_points() {
    let file = read("Id,x,y\n7,0.5,1\n9,2,3\n", None).unwrap();
    assert_eq!(all_names(&file.names), ["7", "9"]);
    assert_eq!(file.summary(), "2 points in 2 dimensions; names from column 1 \"Id\"");
    assert_eq!(all_names(&read("0.5\n2\n", None).unwrap().names), ["0", "1"]);
    let counted: String = (1..=20).map(|row| format!("{row} 0.{row} {}\n", row % 2)).collect();
    let named = read(&format!("SampleID x class\n{counted}"), None).unwrap();
    assert_eq!((named.points.dimension(), &*named.names.get(0)), (1, "1"));
    assert_refused(read(&format!("x class\n{counted}"), None), 1, "one cell short");
    assert_eq!(read(&format!("x y z\n{counted}"), None).unwrap().points.dimension(), 3);
    let with_classes = format!("0,1,2\n{}", "0.5,1.0,1\n".repeat(12));
    assert_eq!(read(&with_classes, Some("last")).unwrap().points.count(), 12);
    let from_pandas = format!("0,1\n{}", "0.5,1.0\n".repeat(12));
    assert_eq!(read(&from_pandas, None).unwrap().points.count(), 12);
}

#[test]
fn doubtful_files_are_refused_with_their_line() {
    for (text, line, cause) in [
        ("x,y\n1,2\n3\n5,6\n", 3, "1 column where"),
        ("x,y\n1,2\n3,\n5,\n", 3, "2 of 3 rows miss"),
        ("1,2\n3,inf\n", 2, "not finite"),
        ("1,2\n3,4,5\n6,7\n8,9\n", 2, "3 columns"),
        ("1,2 cm\n3,4 cm\n", 1, "not a number"),
        ("x,y,class\n1,2,a\n3,4,\n", 3, "is empty"),
        ("x,y,class\n1,2,a\n3,4,NA\n", 3, "missing value"),
        ("Sample data\n0.5 1.5\n2.5 3.5\n", 1, "fractions"),
        ("# cluster data\n0.5 1.5\n2.5 3.5\n", 1, "fractions"),
        ("name,x\na,1\nb,2\nTotal,3\n", 4, "totals"),
        ("id,x\n1,1\n1,2\n", 3, "repeated"),
        ("1,a,c\n2,b,c\n3,a,d\n", 1, "--labels"),
        ("0 1 1\n1 0 0\n1 0 0\n", 1, "adjacency"),
        (",a,b,c\na,1,.5,0\nb,.5,1,0\nc,0,0,1\n", 2, "adjacency"),
        ("x,class,cluster\n1.5,0,1\n2.5,0,1\n", 1, "choose with --labels"),
        ("Source,Target\n1,2\n", 1, "edge list"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1\n", 0, "Matrix Market"),
        ("a,b\nc,d\n", 1, "no column holds numbers"),
    ] {
        assert_refused(read(text, None), line, cause);
    }
    assert_refused(read("x,y\n1,2\n", Some("3")), 0, "\"x\", \"y\", a number from 1 to 2");
}

fn read_with(text: &str, settings: &str) -> Result<PointFile, ReadError> {
    parse_points(text.as_bytes(), "input", &options(settings))
}

/// Twelve rows, with `#` replaced by `value(row)`.
fn rows(pattern: &str, value: fn(usize) -> usize) -> String {
    (0..12)
        .map(|row| {
            pattern.replace('#', &value(row).to_string()).replace('~', &format!("{row}.5")) + "\n"
        })
        .collect()
}

#[test]
fn an_id_or_a_class_is_not_taken_for_a_coordinate() {
    let ids: [fn(usize) -> usize; 5] = [
        |row| 90 - 2 * row,
        |row| 1000 + row * 377 % 1000,
        |row| row,
        |row| 100 + 3 * row,
        |row| row * 5 % 12,
    ];
    for id in ids {
        for (top, pattern, columns) in [("", "#,~,~", "2-3"), ("x,y,row\n", "~,~,#", "x,y")] {
            let text = top.to_owned() + &rows(pattern, id);
            assert_refused(read(&text, None), 1, "--columns");
            assert_eq!(
                read_with(&text, &format!("columns={columns}")).unwrap().points.row(1),
                [1.5; 2]
            );
        }
        let named = read(&format!("x,customerId,y\n{}", rows("~,#,~", id)), None).unwrap();
        assert_eq!((named.points.dimension(), named.names.get(1).parse()), (2, Ok(id(1))));
    }
    let classes = rows("~,~,#", |row| row % 2);
    for text in [classes.clone(), format!("a,b,outcome\n{classes}")] {
        assert_refused(read(&text, None), 1, "--labels last");
        assert_eq!(read(&text, Some("last")).unwrap().points.dimension(), 2);
        assert_eq!(read(&text, Some("none")).unwrap().points.dimension(), 3);
    }
    assert_eq!(read(&format!("a,b,doors\n{classes}"), None).unwrap().points.dimension(), 3);
}

#[test]
fn numbers_may_head_the_columns() {
    let file = read("0,1,label\n0.5,1.5,1\n2.5,3.5,0\n", None).unwrap();
    assert_eq!((file.points.count(), file.truth.unwrap().labels()), (2, &[1, 0][..]));
    for text in ["0,1\n5,3\n2,7\n", "country,2019,2020\na,1.5,2\nb,3,4\n"] {
        assert_refused(read(text, None), 1, "--header");
        assert_eq!(read_with(text, "header=yes").unwrap().points.count(), 2);
        assert_eq!(read_with(text, "header=no").unwrap().points.count(), 3);
    }
}

#[test]
fn rows_with_a_missing_coordinate_are_set_aside() {
    for gap in ["", "NA", "nan", "?", "#DIV/0!"] {
        let file = read(&format!("x,y\n1,2\n3,{gap}\n5,6\n7,8\n"), None).unwrap();
        assert_eq!((file.points.count(), file.set_aside), (3, 1));
        assert_eq!(all_names(&file.names), ["0", "2", "3"]);
        assert!(file.summary().contains("1 row with a missing coordinate"));
        for truth in
            ["a\nb\nb\na\n", "a\nb\na\n", "3,a\n2,b\n1,b\n0,a\n", "0 3\n1 2\n", "0,a\n2,b\n3,a\n"]
        {
            let partition =
                parse_partition(truth.as_bytes(), "", &file.names, &[0, 1, 2], &options(""));
            assert_eq!(partition.unwrap().labels(), [0, 1, 0], "{truth:?}");
        }
    }
}

#[test]
fn arff() {
    let top = "% note\n@RELATION r\n@attribute 'a b' REAL\n@attribute flag {0,1}\n\
               @attribute c numeric\n@attribute sort {'x y',z}\n@data\n";
    let file = read(&format!("{top}1.5,0,2,'x y'\n?,0,1,z\n% note\n3, 1, 4, z\n"), None).unwrap();
    assert_eq!((file.points.values(), file.set_aside), (&[1.5, 2.0, 3.0, 4.0][..], 1));
    assert_eq!(file.truth.unwrap().labels(), [0, 1]);
    assert_refused(read(&format!("{top}1,0,2,z\n1,0,2,z\n1,0,w,z\n"), None), 10, "not a number");
    assert_refused(read(&format!("{top}{{0 1}}\n"), None), 8, "sparse");
}
