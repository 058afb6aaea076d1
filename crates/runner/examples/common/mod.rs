//! Where the examples write.

use runner::draw::Figure;
use std::path::PathBuf;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A path below the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", path].iter().collect()
}

/// A folder under `results/`.
pub struct Results(pub &'static str);

impl Results {
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
        let folder = in_repository("results").join(self.0);
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(name), bytes)?;
        println!("results/{}/{name}", self.0);
        Ok(())
    }

    /// The figure in every format, and the numbers behind it as CSV.
    pub fn figure(&self, name: &str, figure: &Figure, header: &str, rows: &[Vec<f64>]) -> Outcome {
        figure.files(name).into_iter().try_for_each(|(file, bytes)| self.write(&file, bytes))?;
        let line =
            |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<Vec<_>>().join(",") + "\n";
        self.write(
            &format!("{name}.csv"),
            format!("{header}\n{}", String::from_iter(rows.iter().map(line))),
        )
    }
}

/// One column of `rows` against the first.
pub fn curve(rows: &[Vec<f64>], column: usize) -> Vec<[f64; 2]> {
    rows.iter().map(|row| [row[0], row[column]]).collect()
}
