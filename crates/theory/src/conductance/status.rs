//! How much is known of `φ_G(k)`, and why.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhiStatus {
    /// The judged partition is the unique optimum.
    Certified,
    /// `φ_G(k)` is known. The judged partition may be worse, or one of several optima.
    Exact,
    /// Only `lower ≤ φ_G(k) ≤ upper` is known.
    Bracket,
}

impl PhiStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Certified => "certified",
            Self::Exact => "exact",
            Self::Bracket => "bracket",
        }
    }
}

/// Why `φ_G(k)` is at least `lower`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The volume certificate, with `γ` from Weyl's inequality.
    Weyl,
    /// The volume certificate, with `γ = λₖ₊₁(𝓛_in)`.
    InsideGap,
    /// The majority certificate.
    Majority,
    Search,
    Eigenvalues,
}

impl Proof {
    pub fn name(self) -> &'static str {
        match self {
            Self::Weyl => "weyl",
            Self::InsideGap => "inside-gap",
            Self::Majority => "majority",
            Self::Search => "search",
            Self::Eigenvalues => "eigenvalues",
        }
    }
}
