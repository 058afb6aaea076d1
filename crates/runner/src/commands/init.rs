//! `runner init`

use crate::outputs::write_new;
use experiment::{AtPath, Result, Status};

macro_rules! bundled {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_bytes!(concat!("../../../../", $path)) as &[u8])),*]
    };
}

const FILES: &[(&str, &[u8])] = &bundled![
    "experiments/bisection.toml",
    "experiments/compressive.toml",
    "experiments/embedding.toml",
    "experiments/exact.toml",
    "experiments/growth.toml",
    "experiments/ladder.toml",
    "experiments/lfr.toml",
    "experiments/methods.toml",
    "experiments/phase.toml",
    "experiments/plain.toml",
    "experiments/points.toml",
    "experiments/qr-phase.toml",
    "experiments/qr-rates.toml",
    "experiments/real.toml",
    "experiments/rivals/leiden.py",
    "experiments/rivals/sklearn_spectral.py",
    "experiments/sbm.toml",
    "experiments/unit-weights.toml",
    "experiments/worst.toml",
    "scripts/export_data.py",
    "scripts/make_lfr.py",
    "scripts/slurm_submit.sh",
];

pub fn execute() -> Result<Status> {
    write_new("".as_ref(), FILES)?;
    #[cfg(unix)]
    for (name, _) in FILES.iter().filter(|(_, bytes)| bytes.starts_with(b"#!")) {
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(name, executable).writing(name.as_ref())?;
    }
    crate::text::note(format!(
        "wrote {} files under experiments/ and scripts/; try `runner experiments/sbm.toml`",
        FILES.len()
    ));
    Ok(Status::Done)
}
