//! GML: nested lists of keys and values.

use crate::declared::{Declared, Element};
use crate::error::{Parsed, Problem, shown};
use crate::limits::MAX_NESTING;
use crate::listing::Listing;
use crate::options::ReadOptions;
use crate::source::line_length;
use std::borrow::Cow;

pub(crate) fn parse<'a>(text: &'a str, options: &'a ReadOptions) -> Parsed<Listing> {
    let mut declared = Declared::new(options);
    let (mut rest, mut graphs) = (text, 0);
    // The keys of the open lists.
    let mut open: Vec<&str> = Vec::new();
    let mut element = Element::default();
    let is = |key: &str, name| key.eq_ignore_ascii_case(name);
    while let Some(key) = token(&mut rest)? {
        if key == "]" {
            let closed = open.pop().ok_or_else(|| Problem::at(key, "this ] closes nothing"))?;
            match open[..] {
                [top] if is(top, "graph") && is(closed, "node") => {
                    declared.add_node(std::mem::take(&mut element))?;
                }
                [top] if is(top, "graph") && is(closed, "edge") => {
                    declared.add_edge(std::mem::take(&mut element))?;
                }
                _ => {}
            }
            continue;
        } else if !key.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(Problem::at(key, format!("expected a GML key, not {}", shown(key))));
        }
        match (token(&mut rest)?, &open[..]) {
            (None, _) => {
                return Err(Problem::at(key, "the file is truncated: it ends after a key"));
            }
            (Some("]"), _) => return Err(Problem::at(key, format!("{} has no value", shown(key)))),
            (Some("["), _) => {
                graphs += usize::from(open.is_empty() && is(key, "graph"));
                if graphs > 1 {
                    return Err(Problem::at(key, "a second graph: a file may hold only one"));
                } else if open.len() == MAX_NESTING {
                    return Err(Problem::at(key, format!("nesting deeper than {MAX_NESTING}")));
                } else if open.len() == 1 {
                    element = Element { line: key, ..Element::default() };
                }
                open.push(key);
            }
            (Some(value), &[_, kind]) => {
                let ids: &[&str] = if is(kind, "node") { &["id"] } else { &["source", "target"] };
                match ids.iter().position(|id| is(key, id)) {
                    Some(slot) if element.ids[slot].is_none() => {
                        element.ids[slot] = Some(unquote(value))
                    }
                    Some(_) => {
                        return Err(Problem::at(key, format!("a second {key} in one {kind}")));
                    }
                    None => element.attributes.push((key.into(), unquote(value))),
                }
            }
            (Some(_), _) => {}
        }
    }
    match open.last() {
        Some(key) => Err(Problem::at(key, "the file is truncated: this list is never closed")),
        None => declared.finish(),
    }
}

/// Takes a bracket, a string with its quotes, or a word off `rest`.
fn token<'a>(rest: &mut &'a str) -> Parsed<Option<&'a str>> {
    let mut text = rest.trim_ascii_start();
    while text.starts_with('#') {
        text = text[line_length(text.as_bytes())..].trim_ascii_start();
    }
    let ends_word = |byte: u8| byte.is_ascii_whitespace() || matches!(byte, b'[' | b']' | b'"');
    let length = match text.as_bytes() {
        [] => return Ok(None),
        [b'[' | b']', ..] => 1,
        [b'"', string @ ..] => match memchr::memchr(b'"', string) {
            Some(length) => length + 2,
            None => {
                return Err(Problem::at(text, "the file is truncated: a string is never closed"));
            }
        },
        _ => text.bytes().position(ends_word).unwrap_or(text.len()),
    };
    *rest = &text[length..];
    Ok(Some(&text[..length]))
}

/// Resolves `&amp;` and `&#38;`. Text with a bare `&` stays as it is.
fn unquote(value: &str) -> Cow<'_, str> {
    let value = value.trim_matches('"');
    quick_xml::escape::unescape(value).unwrap_or(value.into())
}
