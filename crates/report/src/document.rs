//! The verdict table for the terminal and for LaTeX, and the report in Markdown.

use crate::escape::{latex_typewriter, markdown, shell};
use crate::tables::{Extreme, Line, Results, Table, Verdicts};
use crate::text::{aligned, significant};
use experiment::rounded;
use experiment::store::OWNERSHIP;
use theory::Cell;

const HEADINGS: [&str; 9] = [
    "statement",
    "from",
    "holds",
    "vacuous",
    "undecided",
    "violated",
    "on optimum",
    "tightest",
    "nearest failure",
];
const EXHIBIT_HEADINGS: [&str; 2] = ["## Figures", "## Tables"];
/// A longer ladder is left to its CSV.
const MAX_LADDER_ROWS: usize = 40;

fn ratio(extreme: &Extreme) -> String {
    extreme.as_ref().filter(|(ratio, _)| !ratio.is_nan()).map_or(String::new(), |&(ratio, _)| {
        // Which side of 1 it is on is the point.
        significant(ratio, (4..9).find(|&digits| rounded(ratio, digits) != 1.0).unwrap_or(4))
    })
}

fn in_order(verdicts: &Verdicts) -> Vec<&Line> {
    let mut lines: Vec<&Line> = verdicts.lines.iter().collect();
    lines.sort_by_key(|line| line.claim.rank());
    lines
}

/// The headings and a row for each statement, with its name set by `name`.
fn verdict_rows(verdicts: &Verdicts, name: fn(&str) -> String) -> Vec<Vec<String>> {
    let rows = in_order(verdicts).into_iter().map(|line| {
        let counts = line.counts.iter().chain([&line.on_optimum]).map(usize::to_string);
        [name(&line.claim.name), line.claim.origin.name().into()]
            .into_iter()
            .chain(counts)
            .chain([&line.tightest, &line.nearest_failure].map(ratio))
            .collect()
    });
    std::iter::once(HEADINGS.map(String::from).into()).chain(rows).collect()
}

/// How many trials there were, and what went wrong in them.
fn headline(results: &Results) -> String {
    let Verdicts { trials, failed, unconverged, degenerate, first_error, .. } = &results.verdicts;
    let grid = &results.reader.experiment.grid;
    let mut text = format!(
        "Trials: {trials}. Grid points: {}. Failed: {failed}. With a solver that did not converge: {unconverged}.",
        grid.points.len()
    );
    for (what, count) in [
        ("With λ(k) = λ(k+1), so that F is not unique", *degenerate),
        ("Repeating a graph of another grid point", grid.repeated_trials()),
    ] {
        text.extend((count > 0).then(|| format!(" {what}: {count}.")));
    }
    text.extend(first_error.iter().map(|error| format!(" The first failure is {error}.")));
    text
}

pub fn terminal(results: &Results) -> String {
    let mut parts = vec![results.reader.experiment.title.clone(), headline(results)];
    if !results.verdicts.lines.is_empty() {
        parts.push(aligned(&verdict_rows(&results.verdicts, str::to_owned)));
    }
    let refuted = results
        .verdicts
        .lines
        .iter()
        .filter_map(|line| Some((&line.claim.name, &line.refuted_by.as_ref()?.1)));
    parts.extend(refuted.map(|(name, trial)| format!("{name} is refuted by trial {trial}")));
    parts.join("\n")
}

/// Narrow enough for the text of an `article`: the origins are headings, not a column.
pub fn latex(verdicts: &Verdicts) -> String {
    let power = |cell: &String| match cell.split_once('e').filter(|_| cell.parse::<f64>().is_ok()) {
        Some((mantissa, exponent)) => format!("${mantissa}{{\\cdot}}10^{{{exponent}}}$"),
        None => cell.clone(),
    };
    let mut lines = vec![
        r"% Needs \usepackage{booktabs}.".into(),
        r"{\footnotesize\setlength{\tabcolsep}{2.5pt}%".into(),
        r"\begin{tabular}{@{}lrrrrrrr@{}}".into(),
        r"\toprule".into(),
        r" & & & & & on & & nearest \\".into(),
        r"statement & holds & vacuous & undecided & violated & optimum & tightest & failure \\"
            .into(),
    ];
    for group in verdict_rows(verdicts, latex_typewriter)[1..].chunk_by(|a, b| a[1] == b[1]) {
        lines.push(format!(r"\midrule \emph{{{}}} \\", group[0][1]));
        lines.extend(group.iter().map(|row| {
            let numbers: Vec<String> = row[2..].iter().map(power).collect();
            format!(r"{} & {} \\", row[0], numbers.join(" & "))
        }));
    }
    lines.join("\n") + "\n\\bottomrule\n\\end{tabular}}\n"
}

pub fn markdown_table(rows: &[Vec<String>]) -> String {
    let mut lines: Vec<String> =
        rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect();
    lines.insert(1, format!("|{}", "---|".repeat(rows[0].len())));
    lines.join("\n")
}

/// The ladder's own columns, after the swept ones that it has values for.
fn ladder_rows(ladder: &Table, swept: &[String], parameters: usize) -> Vec<Vec<String>> {
    let has_values =
        |column: usize| (0..ladder.len()).any(|row| ladder.cell(row, column) != Cell::Null);
    let shown = |&column: &usize| {
        (column > parameters || swept.contains(&ladder.columns[column].name)) && has_values(column)
    };
    let columns: Vec<usize> = (0..ladder.columns.len()).filter(shown).collect();
    let text = |cell: Cell| {
        if let Cell::Number(number) = cell {
            significant(number, 3)
        } else {
            markdown(&cell.to_string())
        }
    };
    let rows = (0..ladder.len())
        .map(|row| columns.iter().map(|&column| text(ladder.cell(row, column))).collect());
    std::iter::once(columns.iter().map(|&column| markdown(&ladder.columns[column].name)).collect())
        .chain(rows)
        .collect()
}

/// The report up to its figures. `arguments` remake the results.
pub fn markdown_report(results: &Results, arguments: &[String]) -> String {
    let (experiment, verdicts) = (results.reader.experiment, &results.verdicts);
    let words = arguments
        .iter()
        .map(|word| shell(word))
        .collect::<Vec<_>>()
        .join(" ")
        .replace('\n', "\n    ");
    let mut parts = vec![
        format!("# {}", markdown(&experiment.title)),
        markdown(&headline(results)),
        format!(
            "To remake this folder (with an installed program, `runner` replaces all up to `--`):\n\n    cargo run -p runner -- {words}"
        ),
    ];
    if !verdicts.lines.is_empty() {
        let trial =
            |extreme: &Extreme| extreme.as_ref().map_or(String::new(), |(_, id)| format!("`{id}`"));
        let heads = ["statement", "says", "tightest", "nearest failure", "refuted by"]
            .map(String::from)
            .into();
        let lines = in_order(verdicts).into_iter().map(|line| {
            let trials = [&line.tightest, &line.nearest_failure, &line.refuted_by].map(trial);
            [markdown(&line.claim.name), markdown(&line.claim.text)]
                .into_iter()
                .chain(trials)
                .collect()
        });
        parts.extend([
            "## Verdicts".into(),
            markdown_table(&verdict_rows(verdicts, markdown)),
            "*On optimum* counts the trials that were not vacuous and whose partition is known to be optimal. *Tightest* is the \
             largest left side / right side where the statement holds. *Nearest failure* is the least such ratio of a premise \
             where the conclusion is false: its constant cannot grow by more. `runner export CONFIG --trial ID --out DIR` \
             writes the graph of any of these trials:"
                .into(),
            markdown_table(&std::iter::once(heads).chain(lines).collect::<Vec<_>>()),
        ]);
    }
    if let Some((ladder, along)) = results.ladder.as_ref().zip(experiment.ladder) {
        let (grid, key) = (&experiment.grid, markdown(&experiment.grid.parameters[along].name));
        parts.push("## Where each condition gives out".into());
        parts.push(format!(
            "[ladder.csv](ladder.csv) has the {key} (*threshold*) and the median φ at which each condition fails in half of the \
             trials. *Shortfall* is the φ at which its conclusion really fails, over that φ. The active set stops being \
             I\\* at *observed*, and the method stops returning the partition at *observed_partition*."
        ));
        if ladder.len() <= MAX_LADDER_ROWS {
            parts.push(markdown_table(&ladder_rows(ladder, &grid.swept, grid.parameters.len())));
        }
    }
    parts.join("\n\n")
}

/// A report with these figures and these tables in place of any that it has.
pub fn with_exhibits(report: &str, exhibits: [&[String]; 2]) -> String {
    let ends = |line: &&str| EXHIBIT_HEADINGS.contains(line) || line.starts_with(OWNERSHIP.0);
    let head: Vec<&str> = report.lines().take_while(|line| !ends(line)).collect();
    let mut parts = vec![head.join("\n").trim_end().to_owned()];
    for (heading, own) in EXHIBIT_HEADINGS.into_iter().zip(exhibits) {
        parts.extend((!own.is_empty()).then(|| heading.into()));
        parts.extend(own.iter().filter(|part| !part.is_empty()).cloned());
    }
    parts.join("\n\n") + "\n\n"
}
