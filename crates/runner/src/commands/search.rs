//! `runner search`

use crate::config::Study;
use crate::folder::{note_rescued, set_finding_aside};
use crate::text::{note, print_line, progress_bar};
use experiment::search::{Finding, Search, Searcher};
use experiment::store::{Folder, MANIFEST, REPORT};
use experiment::{AtPath, Error, Registry, Result, Status};
use report::escape::{markdown, shell};
use report::searches::{self, OWN_TABLE};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use theory::Origin;
use theory::expression::Expression;

/// The quantities and conjectures that `check` needs to confirm a finding.
const DEFINITIONS: &str = "definitions.toml";

/// Look for the graph on which a statement or a conjecture comes nearest to failing, and shrink it
#[derive(clap::Args)]
#[command(
    after_help = "Ctrl-C ends the search and keeps the best graph so far.\n\nExample:\n  runner search experiments/exact.toml --statement sharp2 --out worst"
)]
pub struct Arguments {
    config: PathBuf,
    /// A built-in statement, or a conjecture of the config
    #[arg(long, value_name = "NAME")]
    statement: String,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The number of clusters [default: each of the config's]
    #[arg(short)]
    k: Option<usize>,
    /// Count only the graphs that meet this condition, such as "phi_partition < 0.01"
    #[arg(long = "where", value_name = "CONDITION")]
    condition: Option<String>,
    /// The most vertices, up to 24
    #[arg(long, value_name = "N", default_value_t = Search::new("", 0).vertices)]
    vertices: usize,
    /// The most graphs to judge
    #[arg(long, value_name = "N", default_value_t = Search::new("", 0).evaluations)]
    evaluations: u64,
    /// The share of its ratio that a graph which refutes nothing keeps while it is shrunk
    #[arg(long, value_name = "SHARE", default_value_t = Search::new("", 0).keep)]
    keep: f64,
    /// [default: the config's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Override a key of the config
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

pub fn execute(arguments: &Arguments, registry: &Registry) -> Result<Status> {
    let &Arguments { k, vertices, evaluations, keep, seed, ref out, .. } = arguments;
    let study = Study::read(&arguments.config, &arguments.set, registry)?;
    let parsed =
        |text: &String| Expression::parse(text).map(|it| (text.clone(), it)).map_err(Error::input);
    let condition = arguments.condition.as_ref().map(parsed).transpose()?;
    let usual = Search::new(&arguments.statement, seed.unwrap_or(study.experiment.seed));
    let search = Search { k, vertices, evaluations, keep, condition, ..usual };
    let searcher = Searcher::new(&study.experiment, &search)?;
    if out.join(MANIFEST).exists() || out.join(report::publish::FIGURES).exists() {
        return Err(Error::input(format!(
            "{} holds an experiment's results: choose another folder",
            out.display()
        )));
    }
    let (folder, names) = (
        Folder::claim(out)?,
        [searches::file_names(""), [REPORT, DEFINITIONS, OWN_TABLE].map(String::from).into()]
            .concat(),
    );
    crate::outputs::protect(&[&arguments.config], &[&out.join(DEFINITIONS)])?;
    folder.reserve(&names)?;

    let (stop, bar) =
        (Arc::new(AtomicBool::new(false)), progress_bar(evaluations, "searching".into()));
    signal_hook::flag::register(signal_hook::consts::SIGINT, stop.clone())
        .map_err(Error::failed)?;
    let finding = searcher.run(&stop, &|done| bar.inc(done))?;
    bar.finish_and_clear();
    if stop.load(Ordering::Relaxed) {
        note("interrupted: this is the best graph so far, and it may not be shrunk");
    }
    set_finding_aside(&folder)?;
    folder.remove_except(&[]).and(folder.reserve(&names))?;
    let command = write(&folder, &finding, &definitions(&study, &searcher))?;
    let confirm = command.map(|command| {
        format!("\nTo confirm it:\n  cd {} && {command}", shell(&out.display().to_string()))
    });
    print_line(searches::summary(&finding) + &confirm.unwrap_or_default())?;
    note_rescued(&folder);
    Ok(if searches::any_violated(&[finding]) { Status::Violated } else { Status::Done })
}

/// The config's quantities and conjectures that can be judged on one graph, with the constants that they use.
fn definitions(study: &Study, searcher: &Searcher) -> toml::Table {
    let (checker, mut kept) = (searcher.checker(), study.config.clone());
    kept.retain(|key, _| ["quantities", "conjecture"].contains(&key));
    if let Some(toml::Value::Table(quantities)) = kept.get_mut("quantities") {
        quantities.retain(|name, _| !searcher.left_out().iter().any(|it| it == name));
    }
    if let Some(toml::Value::Array(conjectures)) = kept.get_mut("conjecture") {
        conjectures
            .retain(|it| searcher.left_out().iter().all(|name| it["name"].as_str() != Some(name)));
    }
    let constants = checker
        .constants()
        .filter_map(|(name, cell)| Some((name.to_owned(), cell.number()?.into())));
    kept.insert("vars".into(), toml::Table::from_iter(constants).into());
    kept
}

/// Returns the command that confirms the finding, if there is a graph.
fn write(folder: &Folder, finding: &Finding, definitions: &toml::Table) -> Result<Option<String>> {
    let (claim, mut command) = (&finding.claim, None);
    let mut text = format!(
        "# The worst graph for {}\n\nIt says: {}\n\n",
        markdown(&claim.name),
        markdown(&claim.text)
    );
    text += &(markdown(&searches::summary(finding)) + "\n\n");
    if let Some(worst) = &finding.worst {
        let files = searches::files(worst, "").writing(&folder.path)?;
        files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
        let config = (claim.origin == Origin::Conjecture).then_some(DEFINITIONS);
        config.iter().try_for_each(|name| {
            folder.write(name, toml::to_string(definitions).writing(Path::new(name))?)
        })?;
        let confirmation = command.insert(searches::confirmation("", config));
        text += &format!(
            "![the graph](graph.png)\n\nThe colours are the clusters, a ring marks I\\*, and a square marks I. [matrix.tex](matrix.tex) \
             has the weights for LaTeX. To confirm it, run this here:\n\n    {confirmation}\n\n"
        );
    }
    folder.write_with(OWN_TABLE, |file| {
        searches::table(std::slice::from_ref(finding)).write_csv(file, true)
    })?;
    folder.write_report(&text).map(|()| command)
}
