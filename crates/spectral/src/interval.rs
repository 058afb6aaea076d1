//! Intervals of the spectrum, and how fast a Chebyshev polynomial grows outside one.

/// The part of the spectrum on which a Chebyshev polynomial stays within ±1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Safely above the spectrum.
    pub(crate) const TOP: f64 = 2.0001;
    pub(crate) const WHOLE: Self = Self { low: 0.0, high: 2.0 };

    pub(crate) fn centre(self) -> f64 {
        (self.low + self.high) / 2.0
    }

    pub(crate) fn radius(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Maps `low` to 1 and `high` to −1.
    pub(crate) fn argument(self, eigenvalue: f64) -> f64 {
        (self.centre() - eigenvalue) / self.radius()
    }

    /// The degree at which the eigenvalue 0 gains this many powers of e.
    pub(crate) fn degree_for(self, gain: f64) -> usize {
        (gain / growth_rate(self.argument(0.0))) as usize
    }
}

/// How many powers of e a Chebyshev polynomial gains per degree at this argument.
pub(crate) fn growth_rate(argument: f64) -> f64 {
    argument.max(1.0).acosh()
}
/// The Chebyshev polynomial of this degree, at an argument from −1 up.
pub(crate) fn chebyshev(degree: usize, argument: f64) -> f64 {
    match argument {
        x if x > 1.0 => (degree as f64 * x.acosh()).cosh(),
        x => (degree as f64 * x.max(-1.0).acos()).cos(),
    }
}
