//! `runner init`

use crate::error::{Result, Status};

macro_rules! bundled {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_bytes!(concat!("../../../../", $path)) as &[u8])),*]
    };
}

const FILES: &[(&str, &[u8])] = &bundled!["experiments/sbm.toml",];

pub fn execute() -> Result<Status> {
    super::write_new("".as_ref(), FILES)?;
    crate::text::note(format!(
        "wrote {} files under experiments/ and scripts/; try `runner experiments/sbm.toml`",
        FILES.len()
    ));
    Ok(Status::Done)
}
