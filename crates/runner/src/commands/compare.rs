//! `runner compare`

use crate::manifest::Manifest;
use crate::text::{print_line, spinning};
use experiment::{Error, Result, Status};
use std::path::PathBuf;

/// Tell whether two runs agree: graphs and verdicts exactly, numbers within a tolerance
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if they agree, 1 if they differ.\n\nExample:\n  runner compare results/sbm rerun/sbm"
)]
pub struct Arguments {
    #[arg(value_name = "DIR")]
    first: PathBuf,
    #[arg(value_name = "DIR")]
    second: PathBuf,
    /// The relative difference that numbers may have
    #[arg(long, default_value_t = 1e-6)]
    tolerance: f64,
}

pub fn execute(Arguments { first, second, tolerance }: &Arguments) -> Result<Status> {
    if !(0.0..1.0).contains(tolerance) {
        return Err(Error::input("--tolerance must be at least 0 and below 1"));
    }
    let versions =
        [Manifest::read(first)?, Manifest::read(second)?].map(|it| it.map(|it| it.numerics));
    let of_one_version = versions[0].is_some() && versions[0] == versions[1];
    let (mut lines, agree) =
        spinning("comparing", || report::compare([first, second], *tolerance, of_one_version))?;
    lines.push(if agree { "The runs agree." } else { "The runs differ." }.into());
    print_line(lines.join("\n"))?;
    Ok(if agree { Status::Done } else { Status::Failed })
}
