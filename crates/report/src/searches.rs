//! The files and the words for what searches found.

use crate::document::markdown_table;
use crate::escape::{markdown, markdown_code, shell};
use crate::network::Network;
use crate::tables::{Rows, Table};
use crate::text::significant;
use experiment::search::{Finding, Worst};
use graph::Graph;
use theory::{Cell, Column, Origin, Verdict};

/// The table in the folder of a single search.
pub const OWN_TABLE: &str = "search.csv";
/// The ends of the names of a graph's files.
const ENDS: [&str; 6] =
    ["graph.tsv", "partition.tsv", "matrix.tex", "graph.pdf", "graph.svg", "graph.png"];

pub fn file_names(prefix: &str) -> Vec<String> {
    ENDS.map(|end| format!("{prefix}{end}")).into()
}

/// What starts the names of the files of an experiment's search, which is the `index`-th from 0.
pub fn prefix(index: usize) -> String {
    format!("search-{}-", index + 1)
}

/// The graph, its partition, its matrix and its drawing.
pub fn files(
    Worst { sample, outcome, .. }: &Worst,
    prefix: &str,
) -> std::io::Result<Vec<(String, Vec<u8>)>> {
    let (graph, mut edges, mut labels) = (&sample.graph, Vec::new(), Vec::new());
    let partition = sample.truth.as_ref().expect("the partition that was judged");
    formats::write_edges(graph, &mut edges)
        .and(formats::write_partition(partition, &mut labels))?;
    let names = (0..graph.vertex_count()).map(|vertex| vertex.to_string()).collect();
    let network = Network {
        graph,
        partition,
        names,
        i_star: outcome.vertices("i_star"),
        selected: outcome.vertices("selected"),
    };
    let texts = file_names(prefix).into_iter().zip([edges, labels, matrix(graph).into()]);
    Ok(texts.chain(network.figure().files(&format!("{prefix}graph"))).collect())
}

/// An `array`, since amsmath's matrices stop at ten columns.
fn matrix(graph: &Graph) -> String {
    let n = graph.vertex_count();
    let row = |u: usize| {
        let mut weights = vec![0.0; n];
        graph.neighbours(u).for_each(|(v, weight)| weights[v] = weight);
        weights.iter().map(f64::to_string).collect::<Vec<_>>().join(" & ")
    };
    let rows = (0..n).map(row).collect::<Vec<_>>().join(" \\\\\n");
    format!(
        "% The weights, for use in math mode.\n\\left(\\begin{{array}}{{*{{{n}}}{{r}}}}\n{rows}\n\\end{{array}}\\right)\n"
    )
}

pub fn is_refuted(finding: &Finding) -> bool {
    finding.worst.as_ref().is_some_and(|worst| worst.judgement.verdict == Verdict::Violated)
}

/// A refuted conjecture does not count.
pub fn any_violated(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.claim.origin != Origin::Conjecture && is_refuted(finding))
}

/// What was found, in plain sentences.
pub fn summary(finding: &Finding) -> String {
    let Finding { search, claim, evaluations, best_ratio, worst } = finding;
    let (name, ratio) = (&claim.name, |it: Option<f64>| it.map(|it| significant(it, 5)));
    let among = search.condition.as_ref().map_or(String::new(), |it| format!(" with {}", it.0));
    let Some(Worst { sample, outcome, judgement }) = worst else {
        let wanted = if claim.is_bound() { "it applies" } else { "its conclusion is false" };
        return format!(
            "Among {evaluations} graphs there was none{among} on which {name} is decided and {wanted}."
        );
    };
    let (n, edges, k) = (sample.graph.vertex_count(), sample.graph.edge_count(), outcome.fact("k"));
    let graph = format!("{n} vertices and {edges} edges, with k = {k}");
    let (own, best) = (ratio(judgement.ratio), ratio(*best_ratio).unwrap_or("no ratio".into()));
    let own = own.map_or(String::new(), |ratio| format!(", and a ratio of {ratio}"));
    match claim.is_bound() {
        _ if is_refuted(finding) => format!("{name} is refuted by a graph{among} of {graph}{own}."),
        true => format!(
            "{name} held on {evaluations} graphs{among}. Its left side reached {best} times its right side. The shrunk graph has {graph}{own}."
        ),
        false => format!(
            "{name} held on {evaluations} graphs{among}. Its conclusion fails where the premise's left side is {best} times its right side. The shrunk graph has {graph}{own}."
        ),
    }
}

/// The command that confirms a finding, in the folder of its files.
pub fn confirmation(prefix: &str, config: Option<&str>) -> String {
    let config = config.map_or(String::new(), |name| format!(" --config {}", shell(name)));
    format!("runner check {prefix}graph.tsv --partition {prefix}partition.tsv{config}")
}

/// A row for each search.
pub fn table(findings: &[Finding]) -> Table {
    let mut columns = Vec::from(["statement", "where"].map(Column::text));
    columns.extend(
        ["k", "evaluations"].map(Column::integer).into_iter().chain([Column::text("verdict")]),
    );
    columns.extend(
        ["best_ratio", "proved_constant", "limit_constant", "ratio", "phi_partition"]
            .map(Column::number),
    );
    columns.extend(["n", "edges"].map(Column::integer));
    let mut rows = Rows::new(columns);
    for Finding { search, claim, evaluations, best_ratio, worst } in findings {
        let fact = |name| Cell::from(worst.as_ref().map(|worst| worst.outcome.fact(name).clone()));
        let judgement = worst.as_ref().map(|worst| worst.judgement);
        rows.push([
            claim.name.as_str().into(),
            search.condition.as_ref().map(|it| it.0.as_str()).into(),
            search.k.map_or(fact("k"), Cell::from),
            Cell::Integer(*evaluations as i64),
            judgement.map(|it| Cell::Verdict(it.verdict)).into(),
            (*best_ratio).into(),
            claim.constant.into(),
            best_ratio.map(|ratio| ratio * claim.constant).into(),
            judgement.and_then(|it| it.ratio).into(),
            fact("phi_partition"),
            fact("n"),
            fact("edges"),
        ]);
    }
    rows.take()
}

/// The section of an experiment's report.
pub fn section(findings: &[Finding]) -> String {
    let headings = ["statement", "k", "where", "best ratio", "proved constant", "limit", "graph"]
        .map(String::from);
    let row = |(index, finding): (usize, &Finding)| {
        let Finding { search, claim, best_ratio, worst, .. } = finding;
        let number = |it: Option<f64>| it.map_or(String::new(), |it| significant(it, 4));
        let k = search.k.map(Cell::from).or(worst.as_ref().map(|it| it.outcome.fact("k").clone()));
        let drawing = worst.as_ref().map_or("none found".into(), |it| {
            let refutes = if is_refuted(finding) { "**refutes it** " } else { "" };
            let (n, file) = (it.sample.graph.vertex_count(), prefix(index) + "graph");
            format!(
                "{refutes}[<img src=\"{file}.png\" width=\"150\" alt=\"{n} vertices\">]({file}.tsv)"
            )
        });
        let condition = search.condition.as_ref().map_or(String::new(), |it| markdown(&it.0));
        let limit = number(best_ratio.map(|ratio| ratio * claim.constant));
        vec![
            markdown(&claim.name),
            Cell::from(k).to_string(),
            condition,
            number(*best_ratio),
            number(Some(claim.constant)),
            limit,
            drawing,
        ]
    };
    let rows: Vec<_> =
        std::iter::once(headings.to_vec()).chain(findings.iter().enumerate().map(row)).collect();
    format!(
        "## Worst graphs\n\nEach row is one search. For a bound, *best ratio* is the largest left side / right side that was \
         found. For a premise it is the least such ratio at which the conclusion fails. The *proved constant* is the factor on \
         the right side, and no proof can take it past the *limit*. [searches.csv](searches.csv) has the numbers. A drawing \
         shows the graph after it was shrunk, and a command such as {} confirms it; for a conjecture, add `--config` and the \
         experiment file.\n\n{}",
        markdown_code(&confirmation(&prefix(0), None)),
        markdown_table(&rows)
    )
}
