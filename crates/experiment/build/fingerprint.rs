//! Hashes of what can change a number: code without its comments, layout and tests, and the
//! versions of the libraries that compute.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use xxhash_rust::xxh3::Xxh3;

/// The packages whose names contain one of these do arithmetic or draw random numbers for us.
const NUMERIC_LIBRARIES: [&str; 7] = ["faer", "gemm", "pulp", "libm", "rand", "xxhash", "qd"];
/// Attributes that hold only text for people.
const PROSE: [&str; 3] = ["doc", "error", "must_use"];

pub fn libraries(lock: &str, hasher: &mut Xxh3) {
    let lines: Vec<&str> = lock.lines().collect();
    for pair in lines.windows(2) {
        let name = pair[0].strip_prefix("name = \"").unwrap_or_default();
        let mut words = name.trim_end_matches('"').split(['-', '_']);
        if words.any(|word| NUMERIC_LIBRARIES.contains(&word)) {
            hasher.update(pair.concat().as_bytes());
        }
    }
}

/// Text that is not Rust adds nothing: the compiler refuses it anyway.
pub fn code(source: &str, hasher: &mut Xxh3) {
    tokens(source.parse().unwrap_or_default(), hasher);
}

fn tokens(stream: TokenStream, hasher: &mut Xxh3) {
    let mut rest = stream.into_iter();
    while let Some(token) = rest.next() {
        let TokenTree::Group(group) = token else {
            // rustfmt adds and removes commas, and the other two begin an attribute or a doc comment.
            let text = token.to_string();
            if ![",", "#"].contains(&text.as_str()) && !starts_inner_attribute(&text, &rest) {
                hasher.update(text.as_bytes());
                hasher.update(b" ");
            }
            continue;
        };
        match attribute(&group) {
            Some(text) if PROSE.iter().any(|word| text.starts_with(word)) => {}
            Some(text) if text == "cfg(test)" => drop(rest.find(ends_item)),
            _ => {
                hasher.update(b"(");
                tokens(group.stream(), hasher);
                hasher.update(b")");
            }
        }
    }
}

fn starts_inner_attribute(text: &str, rest: &proc_macro2::token_stream::IntoIter) -> bool {
    text == "!"
        && matches!(rest.clone().next(), Some(TokenTree::Group(group))
            if attribute(&group).is_some_and(|text| text.starts_with("doc=")))
}

/// The text between square brackets, if it has the form `name = …` or `name(…)`.
fn attribute(group: &proc_macro2::Group) -> Option<String> {
    let text = (group.delimiter() == Delimiter::Bracket).then(|| group.stream().to_string())?;
    let text = text.replace(' ', "");
    ["=\"", "(\"", "(test)"].iter().any(|start| text.contains(start)).then_some(text)
}

fn ends_item(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        other => other.to_string() == ";",
    }
}
