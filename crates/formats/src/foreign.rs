//! Formats that are not read: each is refused by its name, with a way to convert it.

use crate::cells::{float, whole};
use crate::error::{Parsed, Problem};

const VIA_NETWORKX: &str = "load it with NetworkX, igraph or Gephi, and save it as GraphML";

pub(crate) fn refuse_binary(bytes: &[u8]) -> Parsed<()> {
    const PICKLE: &str = "a Python pickle: load it, and save it as CSV, GraphML, .npy or .npz";
    const R_DATA: &str = "R data: load it in R, and save it with write.csv";
    const MAGIC: [(usize, &[u8], &str); 19] = [
        (
            0,
            b"MATLAB ",
            "a MATLAB file: save the matrix with MATLAB's writematrix, or with \
             scipy.io.mmwrite(\"a.mtx\", scipy.io.loadmat(\"a.mat\")[\"A\"])",
        ),
        (0, b"\x89HDF", "HDF5: load the array with h5py, and save it with numpy.save"),
        (0, b"PAR1\x15", "Parquet: convert it with pandas.read_parquet(…).to_csv(…)"),
        (0, b"ARROW1\0", "Feather: convert it with pandas.read_feather(…).to_csv(…)"),
        (0, b"SQLite format 3\0", "an SQLite database: export the table as CSV"),
        (0, b"\x80\x02", PICKLE),
        (0, b"\x80\x03", PICKLE),
        (0, b"\x80\x04", PICKLE),
        (0, b"\x80\x05", PICKLE),
        (0, b"X\n\0\0\0", R_DATA),
        (4, b"\nX\n\0\0\0", R_DATA),
        (0, b"\xd0\xcf\x11\xe0", "an xls workbook: save it as CSV"),
        (0, b"7z\xbc\xaf", "a 7z archive: unpack it"),
        (0, b"\xfd7zXZ", "xz data: unpack it"),
        (0, b"\x28\xb5\x2f\xfd", "zstd data: unpack it"),
        (4, b"1AY&SY", "bzip2 data: unpack it"),
        (257, b"ustar", "a tar archive: unpack it"),
        (0, b"\xff\xfe", "UTF-16: save it as UTF-8"),
        (0, b"\xfe\xff", "UTF-16: save it as UTF-8"),
    ];
    // Text may spell one of the signatures by chance.
    let start = &bytes[..bytes.len().min(512)];
    let is_binary = start.iter().any(|&byte| !(b'\t'..0x80).contains(&byte));
    for (offset, magic, what) in MAGIC {
        if is_binary && bytes.get(offset..).is_some_and(|rest| rest.starts_with(magic)) {
            return Err(Problem::new(format!("the file is binary, not UTF-8 text; it is {what}")));
        }
    }
    Ok(())
}

/// `line` is the first that is no comment, and `head` the text from there on in lower case.
pub(crate) fn refuse_text(line: &str, head: &str) -> Parsed<()> {
    let words: Vec<_> = head.split_whitespace().collect();
    let starts = |opens: &[&str]| opens.iter().any(|open| head.starts_with(open));
    let is_problem_line = |line: &str| {
        matches!(line.split(' ').collect::<Vec<_>>()[..],
            ["p", _, n, m] if whole(n).and(whole(m)).is_some())
    };
    let is_feature = |word: &str| {
        word.split_once(':').is_some_and(|(index, value)| {
            !index.starts_with("00") && whole(index).is_some() && float(value).is_some()
        })
    };
    let has_features = |line: &str| {
        let mut words = line.split_whitespace();
        words.next().and_then(float).is_some() && words.next().is_some_and(is_feature)
    };
    let (name, advice) = match words[..] {
        _ if head.starts_with('<') && head.contains("<gexf") => ("GEXF", VIA_NETWORKX),
        ["graph" | "digraph" | "strict", ..] if line.contains('{') => {
            ("Graphviz DOT", VIA_NETWORKX)
        }
        _ if starts(&["/*", "//"]) && head.contains("graph") && head.contains('{') => {
            ("Graphviz DOT", VIA_NETWORKX)
        }
        ["dl", next, ..] if next.starts_with("n=") || words.get(2) == Some(&"=") => {
            ("UCINET DL", VIA_NETWORKX)
        }
        ["c" | "p", ..] if head.lines().any(is_problem_line) => ("DIMACS", VIA_NETWORKX),
        ["leda.graph", ..] => ("LEDA", VIA_NETWORKX),
        ["(tlp", ..] => ("Tulip", VIA_NETWORKX),
        _ if starts(&["nodedef>"]) => ("GDF", VIA_NETWORKX),
        _ if starts(&[">>graph6<<", ">>sparse6<<"]) => ("graph6 and sparse6", VIA_NETWORKX),
        _ if matches!(words[..], ["{" | "[", ..]) || starts(&["{\"", "[{", "[["]) => {
            ("JSON", "load it in Python, and save it as CSV or GraphML")
        }
        _ if head.lines().take(2).any(has_features) => (
            "LIBSVM",
            "load it with sklearn.datasets.load_svmlight_file, and save the dense array as CSV",
        ),
        _ => return Ok(()),
    };
    Err(Problem::at(line, format!("{name} files are not read: {advice}")))
}

/// For formats whose content could pass for a table.
pub(crate) fn refuse_extension(extension: &str) -> Parsed<()> {
    let (name, advice) = match extension {
        "sif" => ("Cytoscape SIF", "export the network as GraphML"),
        "rb" | "hb" | "rua" | "rsa" | "psa" => {
            ("Harwell-Boeing", "load it with scipy.io.hb_read, and save it with scipy.io.mmwrite")
        }
        "hgr" => ("hMETIS hypergraph", "list the pairs that you want joined as edges"),
        _ => return Ok(()),
    };
    Err(Problem::new(format!("{name} files are not read: {advice}")))
}
