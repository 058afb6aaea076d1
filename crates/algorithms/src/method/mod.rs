//! Methods by name.

mod settings;

pub use settings::Setting;
pub(crate) use settings::Settings;

use crate::Error;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Embedding {
    Eigenvectors,
    ShiMalik,
    Njw,
    RatioCut,
    Sketch,
    Power,
    Subset,
    Compressive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Ellipsoid,
    EllipsoidEuclidean,
    Spa,
    KMeans,
    Sweep,
    Rotation,
    QrZha,
    Qr,
    QrRandom,
    Sampled,
}

impl Rounding {
    /// Whether it finds one cluster per dimension.
    pub fn needs_k_dimensions(self) -> bool {
        !matches!(self, Self::KMeans | Self::Sweep | Self::Sampled)
    }
}

const EMBEDDINGS: [(&str, Embedding); 8] = [
    ("eigenvectors", Embedding::Eigenvectors),
    ("shi-malik", Embedding::ShiMalik),
    ("njw", Embedding::Njw),
    ("ratio-cut", Embedding::RatioCut),
    ("sketch", Embedding::Sketch),
    ("power", Embedding::Power),
    ("subset", Embedding::Subset),
    ("compressive", Embedding::Compressive),
];

const ROUNDINGS: [(&str, Rounding); 10] = [
    ("ellipsoid", Rounding::Ellipsoid),
    ("ellipsoid-euclidean", Rounding::EllipsoidEuclidean),
    ("spa", Rounding::Spa),
    ("kmeans", Rounding::KMeans),
    ("sweep", Rounding::Sweep),
    ("rotation", Rounding::Rotation),
    ("qr-zha", Rounding::QrZha),
    ("qr", Rounding::Qr),
    ("qr-random", Rounding::QrRandom),
    ("sampled", Rounding::Sampled),
];

const METHODS: [(&str, (Embedding, Rounding)); 17] = [
    ("ellipsoid", (Embedding::Eigenvectors, Rounding::Ellipsoid)),
    ("ellipsoid-euclidean", (Embedding::Eigenvectors, Rounding::EllipsoidEuclidean)),
    ("spa", (Embedding::Eigenvectors, Rounding::Spa)),
    ("kmeans", (Embedding::Eigenvectors, Rounding::KMeans)),
    ("shi-malik", (Embedding::ShiMalik, Rounding::KMeans)),
    ("njw", (Embedding::Njw, Rounding::KMeans)),
    ("ratio-cut", (Embedding::RatioCut, Rounding::KMeans)),
    ("fiedler", (Embedding::ShiMalik, Rounding::Sweep)),
    // The rotation scales the rows itself, once it has taken its start from the unscaled ones.
    ("rotation", (Embedding::Eigenvectors, Rounding::Rotation)),
    ("qr-zha", (Embedding::Eigenvectors, Rounding::QrZha)),
    ("qr", (Embedding::Eigenvectors, Rounding::Qr)),
    ("qr-random", (Embedding::Eigenvectors, Rounding::QrRandom)),
    ("sketch", (Embedding::Sketch, Rounding::Qr)),
    ("power", (Embedding::Power, Rounding::KMeans)),
    ("subset", (Embedding::Subset, Rounding::Qr)),
    ("compressive", (Embedding::Compressive, Rounding::KMeans)),
    ("compressive-sampled", (Embedding::Compressive, Rounding::Sampled)),
];

/// An embedding, a rounding and their settings. It parses from one of [`Method::NAMES`], or from
/// `EMBEDDING+ROUNDING`.
#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    name: String,
    pub(crate) embedding: Embedding,
    pub(crate) rounding: Rounding,
    pub(crate) settings: Settings,
}

impl Method {
    /// The pairings that have a name.
    pub const NAMES: &[&str] = &names(&METHODS);
    /// What may stand before the `+` of a pairing.
    pub const EMBEDDINGS: &[&str] = &names(&EMBEDDINGS);
    /// What may stand after it.
    pub const ROUNDINGS: &[&str] = &names(&ROUNDINGS);

    /// The name that it was parsed from, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it works on points and not on their graph.
    pub fn needs_points(&self) -> bool {
        self.embedding == Embedding::Subset
    }

    /// Refuses a number of clusters that this method cannot make.
    pub fn accepts(&self, k: usize) -> Result<(), Error> {
        if self.rounding == Rounding::Sweep && k != 2 {
            return Err(Error::NeedsTwoClusters { method: self.name.clone(), k });
        }
        Ok(())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.split('+').map(str::trim).collect::<Vec<_>>().join("+").to_lowercase();
        let (embedding, rounding) = match name.split_once('+') {
            Some((embedding, rounding)) => (
                look_up("embedding", embedding, &EMBEDDINGS)?,
                look_up("rounding", rounding, &ROUNDINGS)?,
            ),
            None => look_up("method", &name, &METHODS)?,
        };
        Ok(Self { name, embedding, rounding, settings: Settings::default() })
    }
}

const fn names<T, const N: usize>(table: &[(&'static str, T); N]) -> [&'static str; N] {
    let (mut names, mut i) = ([""; N], 0);
    while i < N {
        names[i] = table[i].0;
        i += 1;
    }
    names
}

fn look_up<T: Copy>(kind: &'static str, name: &str, table: &[(&str, T)]) -> Result<T, Error> {
    let found = table.iter().find(|entry| entry.0.eq_ignore_ascii_case(name));
    found.map(|entry| entry.1).ok_or_else(|| Error::UnknownName {
        kind,
        name: name.into(),
        valid: table.iter().map(|entry| entry.0).collect::<Vec<_>>().join(", "),
    })
}
