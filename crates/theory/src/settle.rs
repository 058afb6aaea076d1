//! Raising the lower end of `λₖ₊₁`, for only as long as a verdict hangs on it.

use crate::analysis::Analysis;
use crate::error::TheoryError;
use crate::judge::Claim;
use crate::quantities::{Evidence, Selection};
use crate::spectrum::Spectrum;
use crate::statements::STATEMENTS;
use crate::verdict::Verdict;
use spectral::{Estimate, Laplacian};
use std::sync::LazyLock;

/// Each round leaves this share of the distance from the lower end to the value. Lanczos iteration
/// then takes three times the steps of the round before, so the earlier rounds cost little.
const LEFT: f64 = 0.1;
/// By then the lower end is about as near as the value's own error.
const MOST_ROUNDS: usize = 5;

static CLAIMS: LazyLock<Vec<Claim>> =
    LazyLock::new(|| STATEMENTS.iter().map(|it| it.claim().expect("a tested statement")).collect());

/// The result of `analyse` on a spectrum whose lower end decides the built-in statements and the
/// certificates wherever its value would. `seed` must be that of the spectrum.
pub fn settled(
    laplacian: &Laplacian,
    mut spectrum: Spectrum,
    seed: u64,
    selection: &Selection,
    analyse: &dyn Fn(&Spectrum) -> Result<Analysis, TheoryError>,
) -> Result<Analysis, TheoryError> {
    let graph = laplacian.graph();
    let mut analysis = analyse(&spectrum)?;
    for _ in 0..MOST_ROUNDS {
        let (next, gains) = (spectrum.next, analysis.conductance.gains_from_tighter_gap);
        let hoped =
            Spectrum { next: Estimate { low: next.value - next.error, ..next }, ..spectrum };
        let hangs = || match undecided(&analysis, selection) {
            0 => Ok(false),
            count => {
                analysis.with_spectrum(graph, &hoped).map(|it| undecided(&it, selection) < count)
            }
        };
        if !spectrum.is_loose() || !(gains || hangs()?) {
            break;
        }
        spectrum.raise(laplacian, next.value - LEFT * (next.value - next.low), seed);
        if spectrum.next.low <= next.low {
            break;
        }
        analysis =
            if gains { analyse(&spectrum) } else { analysis.with_spectrum(graph, &spectrum) }?;
    }
    Ok(analysis)
}

fn undecided(analysis: &Analysis, selection: &Selection) -> usize {
    let evidence = Evidence { analysis, selection };
    CLAIMS.iter().filter(|claim| evidence.judge(claim).verdict == Verdict::Undecided).count()
}
