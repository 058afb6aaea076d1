//! What GML and GraphML share: vertices and edges that are declared with attributes.

use crate::cells::{Decimal, canonical, is_number};
use crate::classes::classes;
use crate::error::{Parsed, Problem, counted, shown};
use crate::headings::choose_weight;
use crate::listing::Listing;
use crate::names::{Names, Spelling};
use crate::numbering::{Interner, numeric_order, renumber};
use crate::options::{ReadOptions, is_none};
use graph::EdgeList;
use graph::buffer::positions;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Attributes that name a vertex, in order of preference.
const NAME_KEYS: [&str; 2] = ["label", "name"];

/// A `node` or an `edge`.
#[derive(Default)]
pub(crate) struct Element<'a> {
    pub line: &'a str,
    /// A node's id, or an edge's source and target.
    pub ids: [Option<Cow<'a, str>>; 2],
    pub attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
}

impl<'a> Element<'a> {
    /// The last value of the attribute `key`, in that letter case or else in any.
    fn get(&self, key: &str) -> Option<&Cow<'a, str>> {
        let attributes = || self.attributes.iter().rev();
        let exact = attributes().find(|(name, _)| name == key);
        let found = exact.or_else(|| attributes().find(|(name, _)| name.eq_ignore_ascii_case(key)));
        found.map(|(_, value)| value)
    }
}

struct Vertex<'a> {
    line: &'a str,
    names: [Option<Cow<'a, str>>; 2],
    class: Option<Cow<'a, str>>,
}

#[derive(Default)]
pub(crate) struct Declared<'a> {
    label_attribute: Option<&'a str>,
    ids: Interner<'a>,
    /// For each id its vertex, or the line of the first edge that names it until it is declared.
    vertices: Vec<Result<Vertex<'a>, &'a str>>,
    declared: Vec<usize>,
    vertex_keys: BTreeSet<String>,
    pairs: Vec<[u32; 2]>,
    weight_attribute: Option<&'a str>,
    edge_keys: Interner<'a>,
    /// One for each of `edge_keys`.
    edge_attributes: Vec<Attribute<'a>>,
}

/// An attribute of the edges, read as if it were the weight.
#[derive(Default)]
struct Attribute<'a> {
    /// Of the first edge that has it.
    line: &'a str,
    has_numbers: bool,
    /// With the edge's index. They end at the first `fault`.
    weights: Vec<(usize, f64)>,
    fault: Option<Problem>,
}

impl<'a> Declared<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self {
            label_attribute: options.labels.as_deref().filter(|name| !is_none(name)),
            weight_attribute: options.weight.as_deref(),
            ..Self::default()
        }
    }

    fn number(&mut self, id: Option<Cow<'a, str>>, what: &str, line: &'a str) -> Parsed<u32> {
        let id = id.filter(|id| !id.is_empty()).map(|id| match canonical(&id, false) {
            Cow::Owned(number) => number.into(),
            Cow::Borrowed(_) => id,
        });
        let number =
            self.ids.number(id.ok_or_else(|| Problem::at(line, format!("{what} is missing")))?);
        self.vertices.resize_with(self.ids.names.len(), || Err(line));
        Ok(number)
    }

    pub fn add_node(&mut self, mut node: Element<'a>) -> Parsed<()> {
        let number = self.number(node.ids[0].take(), "the node's id", node.line)? as usize;
        if self.vertices[number].is_ok() {
            let cause = format!("the node {} is declared twice", shown(&self.ids.names[number]));
            return Err(Problem::at(node.line, cause));
        }
        let get = |key| node.get(key).filter(|value| !value.is_empty()).cloned();
        let class = self.label_attribute.and_then(get);
        if self.label_attribute.is_some() && class.is_none() {
            self.vertex_keys.extend(node.attributes.iter().map(|(key, _)| shown(key)));
        }
        self.vertices[number] = Ok(Vertex { line: node.line, names: NAME_KEYS.map(get), class });
        self.declared.push(number);
        Ok(())
    }

    pub fn add_edge(&mut self, mut edge: Element<'a>) -> Parsed<()> {
        let u = self.number(edge.ids[0].take(), "the edge's source", edge.line)?;
        let v = self.number(edge.ids[1].take(), "the edge's target", edge.line)?;
        for (key, cell) in edge.attributes {
            let has_capitals = key.contains(|c: char| c.is_ascii_uppercase());
            let key = self.edge_keys.number(if has_capitals {
                key.to_ascii_lowercase().into()
            } else {
                key
            });
            let first = || Attribute { line: edge.line, ..Attribute::default() };
            self.edge_attributes.resize_with(self.edge_keys.names.len(), first);
            let attribute = &mut self.edge_attributes[key as usize];
            attribute.has_numbers = attribute.has_numbers || is_number(cell.trim());
            if attribute.fault.is_none() {
                match Decimal::Point.weight(cell.trim(), edge.line) {
                    Ok(weight) => attribute.weights.push((self.pairs.len(), weight)),
                    Err(problem) => attribute.fault = Some(problem),
                }
            }
        }
        self.pairs.push([u, v]);
        Ok(())
    }

    /// The index of the attribute that holds the weights.
    fn weight_key(&self) -> Parsed<Option<usize>> {
        let names = &self.edge_keys.names;
        match self.weight_attribute {
            Some(wanted) if is_none(wanted) => Ok(None),
            Some(wanted) => names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(wanted))
                .map(Some)
                .ok_or_else(|| {
                    Problem::new(format!(
                        "no edge has the attribute {} that --weight names",
                        shown(wanted)
                    ))
                }),
            None => {
                let attributes = names.iter().zip(&self.edge_attributes);
                let values: Vec<_> =
                    attributes.map(|(name, held)| (&**name, held.has_numbers)).collect();
                choose_weight(&values, self.edge_attributes.first().map_or("", |first| first.line))
            }
        }
    }

    /// The edges, and where their weights stood. An edge without the attribute weighs 1.
    fn weighed_edges(&mut self, notes: &mut Vec<String>) -> Parsed<(EdgeList, Option<String>)> {
        let (key, mut weights) = (self.weight_key()?, vec![None; self.pairs.len()]);
        if let Some(key) = key {
            let attribute = std::mem::take(&mut self.edge_attributes[key]);
            attribute.fault.map_or(Ok(()), Err)?;
            attribute.weights.into_iter().for_each(|(edge, weight)| weights[edge] = Some(weight));
            let without = weights.iter().filter(|weight| weight.is_none()).count();
            notes.extend(
                (without > 0)
                    .then(|| format!("weight 1 for {} without one", counted(without, "edge"))),
            );
        }
        let mut edges = EdgeList::default();
        for (&[u, v], weight) in self.pairs.iter().zip(weights) {
            edges.push(u, v, weight.unwrap_or(1.0));
        }
        Ok((
            edges,
            key.map(|key| format!("the attribute {}", self.edge_keys.names[key].escape_debug())),
        ))
    }

    pub fn finish(mut self) -> Parsed<Listing> {
        let mut notes = Vec::new();
        let (edges, weights) = self.weighed_edges(&mut notes)?;
        let ids = self.ids.names;
        let vertices = self.vertices.into_iter().zip(&ids).map(|(vertex, id)| {
            let cause = || format!("the edge names the node {}, which is not declared", shown(id));
            vertex.map_err(|line| Problem::at(line, cause()))
        });
        let vertices = vertices.collect::<Parsed<Vec<_>>>()?;
        if vertices.is_empty() {
            return Err(Problem::new("the file declares no nodes"));
        }
        let order = numeric_order(&ids).unwrap_or(self.declared);
        let (positions, mut edges) = (positions(&order), vec![edges]);
        renumber(&mut edges, |end| positions[end as usize]);

        let mut names = Names::new(Spelling::text(order.iter().map(|&i| &ids[i])), true);
        for (slot, key) in NAME_KEYS.iter().enumerate() {
            let labels = order.iter().filter_map(|&i| vertices[i].names[slot].as_deref());
            if names.relabel(labels) {
                notes.insert(0, format!("names from the attribute {key}"));
                break;
            }
        }
        let mut truth = None;
        if let Some(attribute) = self.label_attribute.map(shown) {
            if let Some(i) = vertices.iter().position(|vertex| vertex.class.is_none()) {
                let keys: Vec<_> = self.vertex_keys.into_iter().take(20).collect();
                let known = if keys.is_empty() { "none".to_owned() } else { keys.join(", ") };
                let cause = format!("the node {} has no attribute {attribute}", shown(&ids[i]));
                return Err(Problem::at(vertices[i].line, format!("{cause}; found {known}")));
            }
            let labels = order.iter().map(|&i| &vertices[i]);
            let found = classes(labels.filter_map(|v| Some((v.class.as_deref()?, v.line))))?;
            notes.push(format!(
                "{} from the attribute {attribute}",
                counted(found.cluster_count(), "class")
            ));
            truth = Some(found);
        }
        Ok(Listing { truth, notes, ..Listing::new(names, edges, weights) })
    }
}
