//! The `[[search]]` tables of an experiment.

use super::node::Node;
use experiment::search::{MAX_EVALUATIONS, Search, Searcher};
use experiment::{Derivation, Experiment, Result};

const MAX_SEARCHES: usize = 1000;

/// One search for each statement and each `k` of each table.
pub fn read(top: &Node, experiment: &Experiment, derivation: &Derivation) -> Result<Vec<Search>> {
    let mut searches = Vec::new();
    for node in top.items_of("search") {
        node.allow_only(&["statement", "k", "vertices", "evaluations", "where", "keep"])?;
        let all = || derivation.claims.iter().map(|claim| claim.name.as_str()).collect();
        let names: Vec<&str> =
            node.or("statement", all(), |list| list.items().iter().map(Node::text).collect())?;
        let count = |item: &Node| item.whole(1, 1000).map(|it| it as usize);
        let ks: Vec<_> = node.or("k", vec![None], |list| {
            list.items().iter().map(|it| count(it).map(Some)).collect()
        })?;
        for (name, &k) in names.iter().flat_map(|name| ks.iter().map(move |k| (name, k))) {
            let usual = Search::new(name, experiment.seed);
            let search = Search {
                k,
                vertices: node.or("vertices", usual.vertices, count)?,
                evaluations: node
                    .or("evaluations", usual.evaluations, |it| it.whole(1, MAX_EVALUATIONS))?,
                condition: node
                    .or("where", None, |it| Ok(Some((it.text()?.into(), it.expression()?))))?,
                keep: node.or("keep", usual.keep, Node::number)?,
                ..usual
            };
            let key = search.fault().map_or("statement", |fault| fault.0);
            Searcher::new(experiment, &search).map_err(|error| node.at(key).error(error))?;
            searches.push(search);
            if searches.len() > MAX_SEARCHES {
                return Err(node.error(format!("there are more than {MAX_SEARCHES} searches")));
            }
        }
    }
    Ok(searches)
}
