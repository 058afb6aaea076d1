//! Methods by name.

use crate::embedding::{EMBEDDINGS, Embedding};
use crate::error::Error;
use crate::rounding::{ROUNDINGS, Rounding};
use crate::settings::{Setting, Settings, look_up};
use std::str::FromStr;

/// Each name, with its embedding and its rounding.
const METHODS: [(&str, (&str, &str)); 17] = [
    ("ellipsoid", ("eigenvectors", "ellipsoid")),
    ("ellipsoid-euclidean", ("eigenvectors", "ellipsoid-euclidean")),
    ("spa", ("eigenvectors", "spa")),
    ("kmeans", ("eigenvectors", "kmeans")),
    ("shi-malik", ("shi-malik", "kmeans")),
    ("njw", ("njw", "kmeans")),
    ("ratio-cut", ("ratio-cut", "kmeans")),
    ("fiedler", ("shi-malik", "sweep")),
    // The rotation scales the rows itself, once it has taken its start from the unscaled ones.
    ("rotation", ("eigenvectors", "rotation")),
    ("qr-zha", ("eigenvectors", "qr-zha")),
    ("qr", ("eigenvectors", "qr")),
    ("qr-random", ("eigenvectors", "qr-random")),
    ("sketch", ("sketch", "qr")),
    ("power", ("power", "kmeans")),
    ("subset", ("subset", "qr")),
    ("compressive", ("compressive", "kmeans")),
    ("compressive-sampled", ("compressive", "sampled")),
];

/// An embedding, a rounding and their settings. It parses from one of [`Method::NAMES`], or from
/// `EMBEDDING+ROUNDING`.
#[derive(Clone)]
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
        self.embedding.needs_points
    }

    /// The setting `regularization`: the multiple of the mean degree that is added to each degree.
    pub fn regularization(&self) -> f64 {
        self.settings.regularization.unwrap_or(0.0)
    }

    /// Refuses a number of clusters that this method cannot make.
    pub fn accepts(&self, k: usize) -> Result<(), Error> {
        if self.rounding.only_bisects && k != 2 {
            return Err(Error::NeedsTwoClusters { method: self.name.clone(), k });
        }
        Ok(())
    }

    /// The settings that have an effect on this method.
    pub fn setting_names(&self) -> Vec<&'static str> {
        let (of_embedding, of_rounding) = (self.embedding.settings, self.rounding.settings);
        let further = of_rounding.iter().filter(|name| !of_embedding.contains(name));
        of_embedding.iter().chain(further).chain(&["refine"]).copied().collect()
    }

    /// Changes one of [`setting_names`](Self::setting_names).
    ///
    /// # Errors
    /// If the method has no such setting, or the value has the wrong type or is out of range.
    pub fn set(&mut self, name: &str, value: Setting) -> Result<(), Error> {
        let names = self.setting_names();
        let Some(&name) = names.iter().find(|&&known| known == name) else {
            let (method, valid) = (self.name.clone(), names.join(", "));
            return Err(Error::UnknownSetting { method, name: name.into(), valid });
        };
        self.settings.set(name, value)
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.split('+').map(str::trim).collect::<Vec<_>>().join("+").to_lowercase();
        let (embedding, rounding) = match name.split_once('+') {
            Some(pairing) => pairing,
            None => look_up("method", &name, &METHODS)?,
        };
        let embedding = look_up("embedding", embedding, &EMBEDDINGS)?;
        let rounding = look_up("rounding", rounding, &ROUNDINGS)?;
        Ok(Self { name, embedding, rounding, settings: Settings::default() })
    }
}

/// The name settles the embedding and the rounding.
impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.settings == other.settings
    }
}

impl std::fmt::Debug for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Method")
            .field("name", &self.name)
            .field("settings", &self.settings)
            .finish()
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
