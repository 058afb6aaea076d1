//! The command line.

use crate::commands::{check, cluster, compare, export, init, merge, plot, run, search, spectrum};
use clap::{Parser, Subcommand};
use experiment::{Error, Registry, Result, Status};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  runner init                                    write the bundled experiments here
  runner experiments/sbm.toml                    run one, into results/sbm/
  runner experiments/sbm.toml --set trials=500   extend it; only the new trials are computed
  runner plot results/sbm --set figure.width=120 redraw its figures
  runner check graph.csv -k 3                    what do the theorems say of this graph?
  runner search mine.toml --statement NAME --out worst
  runner cluster graph.gml -k 12 --refine -o labels.csv

Exit status: 0 done; 1 a trial, a solver or a write failed; 2 bad usage or input; 3 a statement was violated.";

/// Tests when spectral clustering by a minimum-volume ellipsoid finds each cluster's vertex of largest degree.
#[derive(Parser)]
#[command(name = "runner", version, after_help = EXAMPLES, subcommand_negates_reqs = true, arg_required_else_help = true)]
#[command(override_usage = "runner <CONFIG>... [OPTIONS]\n       runner <COMMAND> ...")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Arguments,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Cluster(Box<cluster::Arguments>),
    Spectrum(spectrum::Arguments),
    Search(search::Arguments),
    Export(export::Arguments),
    Plot(plot::Arguments),
    Merge(merge::Arguments),
    Compare(compare::Arguments),
    /// Write the bundled experiments and their scripts into this folder
    Init,
}

/// The whole command line.
pub fn main() -> ExitCode {
    main_with(Registry::default())
}

/// The whole command line, with your own models, methods, quantities and statements.
pub fn main_with(registry: Registry) -> ExitCode {
    let status = dispatch(Cli::parse(), &registry).unwrap_or_else(|error| {
        crate::text::note(format!("error: {error}"));
        error.status
    });
    ExitCode::from(status as u8)
}

fn dispatch(cli: Cli, registry: &Registry) -> Result<Status> {
    if cli.command.is_some() && cli.run != run::Arguments::default() {
        return Err(Error::input("a command's name comes first, before its files and options"));
    }
    if let Some(threads) = cli.threads {
        // SAFETY: no other thread exists yet. Polars sizes its own pool by this variable alone.
        unsafe { std::env::set_var("POLARS_MAX_THREADS", threads.to_string()) };
    }
    let threads = cli.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .use_current_thread()
        .build_global()
        .map_err(Error::failed)?;
    match cli.command {
        None => run::execute(&cli.run, registry),
        Some(Command::Check(arguments)) => check::execute(&arguments, registry),
        Some(Command::Cluster(arguments)) => cluster::execute(&arguments, registry),
        Some(Command::Spectrum(arguments)) => spectrum::execute(&arguments),
        Some(Command::Search(arguments)) => search::execute(&arguments, registry),
        Some(Command::Export(arguments)) => export::execute(&arguments, registry),
        Some(Command::Plot(arguments)) => plot::execute(&arguments, registry),
        Some(Command::Merge(arguments)) => merge::execute(&arguments, registry),
        Some(Command::Compare(arguments)) => compare::execute(&arguments),
        Some(Command::Init) => init::execute(),
    }
}
