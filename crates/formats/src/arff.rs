//! Weka's ARFF, turned into CSV with each row on its own line number.

use crate::error::{Parsed, Problem, shown};
use crate::source::{first_content, lines};

pub(crate) struct Arff {
    pub csv: String,
    /// The attributes that are no numbers, even if their values are spelled as numbers.
    pub categorical: Vec<usize>,
    /// The last attribute that lists its values, which by convention is the class.
    pub class: Option<usize>,
}

pub(crate) fn is_announced(text: &str) -> bool {
    first_content(text).is_some_and(|(line, _)| keyword(line).0 == "@relation")
}

/// The first word in lower case, and the rest.
fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (word.to_lowercase(), rest.trim_start())
}

/// Takes a value, maybe in single or double quotes, off `rest`.
fn value(rest: &mut &str, ends: fn(char) -> bool, line: &str) -> Parsed<String> {
    let text = rest.trim_start();
    let Some(quote) = text.chars().next().filter(|c| ['\'', '"'].contains(c)) else {
        let bare;
        (bare, *rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        return Ok(bare.trim_end().to_owned());
    };
    let (mut characters, mut value) = (text[1..].chars(), String::new());
    while let Some(c) = characters.next() {
        if c == quote {
            *rest = characters.as_str();
            return Ok(value);
        }
        value.extend(if c == '\\' { characters.next() } else { Some(c) });
    }
    Err(Problem::at(line, "a quote is opened and never closed"))
}

fn csv_row(cells: &[String]) -> String {
    let quoted: Vec<_> =
        cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
    quoted.join(",")
}

pub(crate) fn parse(text: &str) -> Parsed<Arff> {
    let mut arff = Arff { csv: String::new(), categorical: Vec::new(), class: None };
    let (mut names, mut in_data) = (Vec::new(), false);
    for line in lines(text) {
        let (word, mut rest) = keyword(line);
        match &*word {
            _ if word.is_empty() || word.starts_with('%') => {}
            _ if in_data => arff.csv += &csv_row(&row(line, names.len())?),
            "@relation" => {}
            "@attribute" => {
                let name = value(&mut rest, |c| c.is_whitespace() || c == '{', line)?;
                let kind = keyword(rest).0;
                if kind.starts_with('{') {
                    arff.class = Some(names.len());
                }
                if !["numeric", "real", "integer"].iter().any(|number| kind.starts_with(number)) {
                    arff.categorical.push(names.len());
                }
                names.push(name);
            }
            "@data" => {
                arff.csv += &csv_row(&names);
                in_data = true;
            }
            _ => {
                return Err(Problem::at(
                    line,
                    format!("expected @attribute or @data, not {}", shown(&word)),
                ));
            }
        }
        arff.csv.push('\n');
    }
    Ok(arff)
}

fn row(line: &str, width: usize) -> Parsed<Vec<String>> {
    if line.trim_start().starts_with('{') {
        return Err(Problem::at(
            line,
            "sparse ARFF is not read: convert it with Weka's SparseToNonSparse filter",
        ));
    }
    let (mut rest, mut cells) = (line.trim(), Vec::new());
    while !rest.is_empty() && !rest.starts_with('%') {
        cells.push(value(&mut rest, |c| matches!(c, ',' | '\t' | '%'), line)?);
        rest = rest.trim_start();
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    if cells.len() != width {
        return Err(Problem::at(line, format!("{} values for {width} attributes", cells.len())));
    }
    Ok(cells)
}
