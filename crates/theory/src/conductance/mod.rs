//! `φ_G(k)`: the least `maxᵢ φ(Sᵢ)` over all partitions into `k` non-empty parts.
//! docs/conductance.md describes the certificates and searches.

mod budget;
mod certificate;
mod flows;
mod known;
mod limits;
mod networks;
mod profiles;
mod search;
mod status;
mod subsets;
mod tree;
mod twins;
mod undoable;

pub use budget::{Budget, Progress};
pub use certificate::Certificate;
pub use known::Conductance;
pub(crate) use known::check_fit;
pub use limits::EXACT_UP_TO;
pub use search::exact_optimum;
pub use status::{PhiStatus, Proof};
