//! Many files in one block: lists, a pattern or an index.

use super::assignment::Axis;
use super::node::Node;
use super::values::{MAX_POINTS, Term, rounded};
use experiment::{Files, Registry, Result, Schema};
use std::path::Path;
use theory::{Cell, Kind};

/// A list of these has an entry for each file of a list.
const PAIRED_KEYS: [&str; 2] = ["truth", "label"];
/// The keys whose values are paths.
const PATH_KEYS: [&str; 2] = ["file", "truth"];

/// Writes out the files of the block's `axes`, and ties to them what belongs to each.
pub fn expand<'a>(
    block: &Node<'a>,
    axes: &mut Vec<Axis<'a>>,
    registry: &Registry,
    files: &mut Files,
) -> Result<()> {
    if let Some(index) = block.get("index") {
        return add_index(&index, axes, registry, files);
    }
    expand_pattern(axes, files)?;
    let count = axes.iter().find(|axis| axis.name == "file").map_or(0, |file| file.terms.len());
    let is_paired =
        |axis: &&mut Axis| PAIRED_KEYS.contains(&axis.name.as_str()) && axis.terms.len() > 1;
    for axis in axes.iter_mut().filter(is_paired).filter(|_| count > 1) {
        if axis.terms.len() != count {
            let (name, found) = (&axis.name, axis.terms.len());
            return Err(axis.node.error(format!(
                "`{name}` needs one entry for each of the {count} files, not {found}"
            )));
        }
        (axis.follows_file, axis.is_swept) = (true, false);
    }
    Ok(())
}

fn listing(
    files: &mut Files,
    node: &Node,
    list: impl FnOnce(&Path) -> std::result::Result<Vec<Vec<String>>, String>,
) -> Result<Vec<Vec<String>>> {
    let name = node.text()?;
    if !files.listings.contains_key(name) {
        let rows = list(&files.folder).map_err(|cause| node.error(cause))?;
        if rows.len() > MAX_POINTS + 1 {
            return Err(node.error(format!("`{name}` has more than {MAX_POINTS} files")));
        }
        files.listings.insert(name.into(), rows);
    }
    Ok(files.listings[name].clone())
}

/// `file = "graphs/*.txt"`, where a `*` in `truth` stands for what it matched there.
fn expand_pattern(axes: &mut [Axis], files: &mut Files) -> Result<()> {
    let pattern_of = |name: &str| {
        let at = axes.iter().position(|axis| axis.name == name)?;
        Some((at, axes[at].node.value.as_str().filter(|text| text.contains(['*', '?']))?))
    };
    let (Some((file, pattern)), truth) = (pattern_of("file"), pattern_of("truth")) else {
        return Ok(());
    };
    let mut paths = listing(files, &axes[file].node, |folder| matches(folder, pattern))?.concat();
    if let Some((at, truth)) = truth {
        let parts = pattern
            .split_once('*')
            .filter(|(_, rest)| !rest.contains('*') && !pattern.contains(['?', '[']));
        let refuse = || {
            axes[at].node.error("`file` and `truth` need one `*` each: or list them in an `index`")
        };
        let (before, after) =
            parts.filter(|_| truth.matches('*').count() == 1).ok_or_else(refuse)?;
        let truth_of = |path: &String| {
            let matched =
                path.strip_prefix(before.trim_start_matches("./"))?.strip_suffix(after)?;
            Some(truth.replace('*', matched))
        };
        // A truth that the pattern of the graphs matches too is no graph.
        let truths: std::collections::HashSet<_> = paths.iter().filter_map(truth_of).collect();
        paths.retain(|path| !truths.contains(path));
        let terms = paths
            .iter()
            .map(|path| Some(Term::Plain(truth_of(path)?.into())))
            .collect::<Option<Vec<_>>>();
        axes[at].terms = terms.filter(|terms| !terms.is_empty()).ok_or_else(refuse)?;
    }
    axes[file].is_swept = paths.len() > 1;
    axes[file].terms = paths.into_iter().map(|path| Term::Plain(path.into())).collect();
    Ok(())
}

/// Shorter names first, so that `g2` stands before `g10`.
fn matches(folder: &Path, pattern: &str) -> std::result::Result<Vec<Vec<String>>, String> {
    let folder = std::path::absolute(folder.join(".")).map_err(|error| error.to_string())?;
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options)
        .map_err(|error| format!("`{pattern}`: {}", error.msg))?;
    let mut paths = Vec::new();
    for path in found.take(MAX_POINTS + 2) {
        let path = path.map_err(|error| error.to_string())?;
        let own = path.strip_prefix(&folder).ok().filter(|_| Path::new(pattern).is_relative());
        paths.extend(
            path.is_file().then(|| vec![own.unwrap_or(&path).to_string_lossy().into_owned()]),
        );
    }
    paths.sort_by(|a, b| (a[0].len(), a).cmp(&(b[0].len(), b)));
    if paths.is_empty() { Err(format!("no file matches `{pattern}`")) } else { Ok(paths) }
}

/// A column of the index is a key of the model if it is named as one, and else a parameter of the user's.
fn add_index<'a>(
    node: &Node<'a>,
    axes: &mut Vec<Axis<'a>>,
    registry: &Registry,
    files: &mut Files,
) -> Result<()> {
    let path = Path::new(node.text()?);
    let read = |folder: &Path| {
        formats::read_records(&folder.join(path), "file").map_err(|it| it.to_string())
    };
    let rows = listing(files, node, read)?;
    let Some((header, rows @ [_, ..])) = rows.split_first() else {
        return Err(node.error("the index lists no file"));
    };
    let model = registry.models.iter().find(|model| model.name == "file");
    let first = axes.len();
    for (column, heading) in header.iter().enumerate().filter(|entry| !entry.1.is_empty()) {
        let lower = heading.to_lowercase();
        let key = registry
            .key(&lower)
            .filter(|_| model.is_some_and(|model| Registry::takes(model, &lower)));
        let name = key.map_or_else(|| parameter_name(heading), |key| key.name().into());
        if axes.iter().any(|axis| axis.name == name) {
            return Err(
                node.error(format!("`{name}` is given twice, in the index or in the block"))
            );
        }
        let texts = || rows.iter().map(|row| row.get(column).map_or("", String::as_str));
        let is_numeric =
            texts().all(|text| text.is_empty() || text.parse::<f64>().is_ok_and(f64::is_finite));
        let kind =
            key.map_or(if is_numeric { Kind::Number } else { Kind::Text }, |key| key.column.kind);
        let term = |text: &str| {
            Ok(Term::Plain(match kind {
                _ if text.is_empty() => Cell::Null,
                Kind::Text if PATH_KEYS.contains(&name.as_str()) => {
                    path.with_file_name("").join(text).to_string_lossy().into_owned().into()
                }
                Kind::Text => text.into(),
                Kind::Flag => {
                    text.to_lowercase().parse::<bool>().map_err(|_| "true or false")?.into()
                }
                _ => rounded(text.parse().map_err(|_| "a number")?).into(),
            }))
        };
        let refuse = |text, what: &str| {
            node.error(format!("`{name}` in the index must be {what}, not `{text}`"))
        };
        let terms = texts()
            .map(|text| term(text).map_err(|what| refuse(text, what)))
            .collect::<Result<_>>()?;
        let is_swept =
            !PATH_KEYS.contains(&name.as_str()) && texts().any(|text| Some(text) != texts().next());
        let axis = Axis::new(&name, node.clone(), kind, terms, key.is_some());
        axes.push(Axis { follows_file: name != "file", is_swept, ..axis });
    }
    let has_parameters = axes[first..].iter().any(|axis| axis.is_swept);
    axes[first..]
        .iter_mut()
        .filter(|axis| axis.name == "file")
        .for_each(|axis| axis.is_swept = !has_parameters);
    Ok(())
}

/// A heading such as `n`, which the results have a column of their own for, becomes `given_n`.
fn parameter_name(heading: &str) -> String {
    let Schema { graph, theory, method, .. } = Schema::current();
    let own = graph.iter().chain(&theory).chain(&method).map(|column| column.name.as_str());
    let is_taken =
        own.chain(["trial", "trials", "repeat", "method", "point"]).any(|name| name == heading);
    if is_taken { format!("given_{heading}") } else { heading.into() }
}
