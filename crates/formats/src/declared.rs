//! What GML and GraphML share: vertices and edges that are declared with attributes.

use crate::cells::Decimal;
use crate::error::{Parsed, Problem, counted, shown};
use crate::graph_file::Listing;
use crate::names::{Names, Spelling};
use crate::numbering::{Interner, classes, numeric_order, renumber};
use foldhash::HashSet;
use graph::EdgeList;
use graph::buffer::positions;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Attributes that name a vertex, and that weigh an edge, in order of preference.
const NAME_KEYS: [&str; 2] = ["label", "name"];
const WEIGHT_KEYS: [&str; 2] = ["weight", "value"];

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
    edges: EdgeList,
    /// The index in `WEIGHT_KEYS` of the best key so far, and the edges that have it.
    weight_key: Option<(usize, usize)>,
    /// A bad `value` counts only if no edge has a `weight`.
    bad_weight: Option<Problem>,
}

impl<'a> Declared<'a> {
    pub fn new(label_attribute: Option<&'a str>) -> Self {
        Self { label_attribute, ..Self::default() }
    }

    fn number(&mut self, id: Option<Cow<'a, str>>, what: &str, line: &'a str) -> Parsed<u32> {
        let id = id.filter(|id| !id.is_empty());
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
        let mut weight = 1.0;
        let found = WEIGHT_KEYS.iter().enumerate().find_map(|(i, key)| Some((i, edge.get(key)?)));
        if let Some((key, cell)) = found {
            if self.weight_key.is_none_or(|(best, _)| key < best) {
                // The edges so far lack the better key, so they weigh 1.
                let mut earlier = std::mem::take(&mut self.edges);
                earlier.pairs_mut().iter().for_each(|&[u, v]| self.edges.push(u, v, 1.0));
                (self.weight_key, self.bad_weight) = (Some((key, 0)), None);
            }
            if let Some((_, count)) = self.weight_key.as_mut().filter(|(best, _)| *best == key) {
                *count += 1;
                match Decimal::Point.weight(cell.trim(), edge.line) {
                    Ok(value) => weight = value,
                    Err(problem) => _ = self.bad_weight.get_or_insert(problem),
                }
            }
        }
        self.edges.push(u, v, weight);
        Ok(())
    }

    pub fn finish(self) -> Parsed<Listing> {
        if let Some(problem) = self.bad_weight {
            return Err(problem);
        }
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
        let (positions, mut edges) = (positions(&order), vec![self.edges]);
        renumber(&mut edges, |end| positions[end as usize]);

        let mut names = Names::new(Spelling::text(order.iter().map(|&i| &ids[i])), true);
        let mut notes = Vec::new();
        for (slot, key) in NAME_KEYS.iter().enumerate() {
            let labels = order.iter().filter_map(|&i| vertices[i].names[slot].as_deref());
            if labels.clone().collect::<HashSet<_>>().len() == order.len() {
                names.ids = Some(std::mem::replace(&mut names.spelling, Spelling::text(labels)));
                notes.push(format!("names from the attribute {key}"));
                break;
            }
        }
        let weights = self.weight_key.map(|(key, count)| {
            let unweighted = edges[0].len() - count;
            notes.extend(
                (unweighted > 0)
                    .then(|| format!("weight 1 for {} without one", counted(unweighted, "edge"))),
            );
            format!("the attribute {}", WEIGHT_KEYS[key])
        });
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
        Ok(Listing { names, edges, truth, weights, notes })
    }
}
