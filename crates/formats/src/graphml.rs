//! GraphML.

use crate::declared::{Declared, Element};
use crate::error::{Parsed, Problem, shown};
use crate::limits::MAX_NESTING;
use crate::listing::Listing;
use crate::options::ReadOptions;
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;

/// The most attributes that may have a default, since every element gets a copy of each.
const MAX_DEFAULTS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Root,
    Key,
    Default,
    Graph,
    Node,
    Edge,
    Data,
    Other,
}

#[derive(Default)]
struct Parser<'a> {
    declared: Declared<'a>,
    open: Vec<Tag>,
    has_graph: bool,
    /// The attribute's name for each key id.
    keys: HashMap<Cow<'a, str>, Cow<'a, str>>,
    /// What the default is for, the attribute's name and the value.
    defaults: Vec<[Cow<'a, str>; 3]>,
    element: Element<'a>,
    /// The name of the open `key` or `data`, what that key is for, and the text so far.
    name: Cow<'a, str>,
    domain: Cow<'a, str>,
    content: String,
}

pub(crate) fn parse<'a>(text: &'a str, options: &'a ReadOptions) -> Parsed<Listing> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser { declared: Declared::new(options), ..Parser::default() };
    let place = |offset: u64| &text[text.floor_char_boundary(offset as usize)..];
    loop {
        let line = place(reader.buffer_position());
        let event = reader
            .read_event()
            .map_err(|error| malformed(place(reader.error_position()), error))?;
        let in_value = matches!(parser.open.last(), Some(Tag::Data | Tag::Default));
        match event {
            Event::Start(tag) => parser.start(&tag, line)?,
            Event::End(_) => parser.end()?,
            Event::Text(part) if in_value => parser.content += &part.xml10_content(),
            Event::CData(part) if in_value => parser.content += &part.xml10_content(),
            Event::GeneralRef(name) if in_value => {
                let reference = format!("&{};", &*name);
                let resolved = quick_xml::escape::unescape(&reference);
                parser.content += &resolved.map_err(|error| malformed(line, error))?;
            }
            Event::Eof if parser.open.is_empty() => return parser.declared.finish(),
            Event::Eof => {
                return Err(Problem::at(line, "the file is truncated: it ends in an element"));
            }
            _ => {}
        }
    }
}

fn malformed(line: &str, error: impl ToString) -> Problem {
    let error: String = error.to_string().chars().take(200).collect();
    Problem::at(
        line,
        format!("the XML is malformed or truncated: {}", error.replace(['\n', '\r'], " ")),
    )
}

impl<'a> Parser<'a> {
    fn start(&mut self, tag: &BytesStart, line: &'a str) -> Parsed<()> {
        let get = |name: &str| -> Parsed<Option<Cow<'a, str>>> {
            let found = tag.try_get_attribute(name).map_err(|error| malformed(line, error))?;
            let value = found.map(|found| found.normalized_value(XmlVersion::Implicit1_0));
            let value = value.transpose().map_err(|error| malformed(line, error))?;
            Ok(value.map(|value| value.into_owned().into()))
        };
        let refuse = |cause: &str| Err(Problem::at(line, cause));
        let kind = match (self.open.last(), tag.local_name().into_inner()) {
            _ if self.open.len() == MAX_NESTING => {
                return refuse(&format!("nesting deeper than {MAX_NESTING}"));
            }
            (None, "graphml") => Tag::Root,
            (None, other) => return refuse(&format!("the XML is {}, not GraphML", shown(other))),
            (Some(Tag::Root), "key") => {
                let id = get("id")?.unwrap_or_default();
                self.name = get("attr.name")?.unwrap_or(id.clone());
                self.domain = get("for")?.unwrap_or("all".into());
                self.keys.insert(id, self.name.clone());
                Tag::Key
            }
            (Some(Tag::Key), "default") if self.defaults.len() == MAX_DEFAULTS => {
                return refuse(&format!("more than {MAX_DEFAULTS} keys have a default"));
            }
            (Some(Tag::Key), "default") => Tag::Default,
            (Some(Tag::Root), "graph") if !self.has_graph => {
                self.has_graph = true;
                Tag::Graph
            }
            (Some(Tag::Root | Tag::Graph | Tag::Node | Tag::Edge), "graph") => {
                return refuse("a second or nested graph: a file may hold only one");
            }
            (Some(Tag::Graph), "hyperedge") => return refuse("hyperedges are not read"),
            (Some(Tag::Graph), name @ ("node" | "edge")) => {
                let (kind, ids) = match name {
                    "node" => (Tag::Node, [get("id")?, None]),
                    _ => (Tag::Edge, [get("source")?, get("target")?]),
                };
                let defaults = self.defaults.iter().filter(|[to, ..]| to == name || to == "all");
                let attributes = defaults.map(|[_, key, value]| (key.clone(), value.clone()));
                self.element = Element { line, ids, attributes: attributes.collect() };
                if let Some(weight) = get("weight")? {
                    self.element.attributes.push(("weight".into(), weight));
                }
                kind
            }
            (Some(Tag::Root | Tag::Node | Tag::Edge), "node" | "edge") => {
                return refuse("a node or an edge must stand directly in the graph element");
            }
            (Some(Tag::Node | Tag::Edge), "data") => {
                let key = get("key")?.unwrap_or_default();
                self.name = self.keys.get(&key).cloned().unwrap_or(key);
                Tag::Data
            }
            _ => Tag::Other,
        };
        self.open.push(kind);
        Ok(())
    }

    fn end(&mut self) -> Parsed<()> {
        match self.open.pop() {
            Some(Tag::Node) => self.declared.add_node(std::mem::take(&mut self.element))?,
            Some(Tag::Edge) => self.declared.add_edge(std::mem::take(&mut self.element))?,
            Some(tag @ (Tag::Data | Tag::Default)) => {
                let value = Cow::Owned(self.content.trim().to_owned());
                self.content.clear();
                match tag {
                    Tag::Data => self.element.attributes.push((self.name.clone(), value)),
                    _ => self.defaults.push([self.domain.clone(), self.name.clone(), value]),
                }
            }
            _ => {}
        }
        Ok(())
    }
}
