//! Estimates with their 95% intervals, and paired tests.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

/// The normal distribution's 97.5% point.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's 95% interval for a proportion. With no trials it is all of `(0, 1)`.
pub fn wilson(successes: usize, n: usize) -> (f64, f64) {
    let low = |successes: usize| {
        if successes == 0 {
            return 0.0;
        }
        let (s, n) = (successes as f64, n as f64);
        (s + Z * Z / 2.0 - Z * (s * (n - s) / n + Z * Z / 4.0).sqrt()) / (n + Z * Z)
    };
    (low(successes), 1.0 - low(n - successes))
}

/// The `q`-quantile of ascending values, interpolated at rank `q(n − 1)` as in NumPy and R.
/// Values may be infinite. With no values it is NaN.
pub fn quantile(sorted: &[f64], q: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let rank = q * last as f64;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    if below == above { below } else { (1.0 - rank.fract()) * below + rank.fract() * above }
}

/// The mean and the sample standard deviation, which is NaN for a single value.
pub fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let Some(&first) = values.first() else { return (f64::NAN, f64::NAN) };
    let n = values.len() as f64;
    // Equal values must have a deviation of exactly 0, which a rounded sum would not give.
    let is_constant = values.iter().all(|&value| value == first);
    let mean = if is_constant { first } else { values.iter().sum::<f64>() / n };
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (n - 1.0)).sqrt())
}

/// The mean and the half-width of its 95% Student interval, which is NaN for a single value.
pub fn mean_and_margin(values: &[f64]) -> (f64, f64) {
    let (mean, deviation) = mean_and_deviation(values);
    (mean, student_point(values.len().saturating_sub(1)) * deviation / (values.len() as f64).sqrt())
}

/// The 97.5% point of Student's distribution. With much freedom statrs' inverse loses its digits and
/// at last does not return, but there the expansion in 1/ν is right to 1e-11.
fn student_point(freedom: usize) -> f64 {
    let nu = freedom as f64;
    if nu > 1e4 {
        let (third, fifth) = (Z * Z * Z, Z * Z * Z * Z * Z);
        return Z
            + (third + Z) / (4.0 * nu)
            + (5.0 * fifth + 16.0 * third + 3.0 * Z) / (96.0 * nu * nu);
    }
    StudentsT::new(0.0, 1.0, nu).map_or(f64::NAN, |law| law.inverse_cdf(0.975))
}

/// The two-sided p-value of Student's test that paired differences have mean 0. It is 1 if all are
/// 0. It is NaN for a single pair, and for any other differences that are all equal, as they are
/// when one graph is repeated: they give no estimate of chance.
pub fn paired_t(differences: &[f64]) -> f64 {
    let (n, (mean, deviation)) = (differences.len() as f64, mean_and_deviation(differences));
    match StudentsT::new(0.0, 1.0, n - 1.0) {
        Ok(law) if deviation > 0.0 => 2.0 * law.sf(mean.abs() * n.sqrt() / deviation),
        Ok(_) if mean == 0.0 => 1.0,
        _ => f64::NAN,
    }
}

/// The two-sided p-value of McNemar's exact test, from the differences of paired outcomes that are
/// 0 or 1: given the number of pairs that disagree, either side wins like a fair coin.
pub fn mcnemar(differences: &[f64]) -> f64 {
    let [wins, losses] =
        [1.0, -1.0].map(|side| differences.iter().filter(|&&it| it == side).count());
    let law = Binomial::new(0.5, (wins + losses) as u64).expect("a fair coin");
    (2.0 * law.cdf(wins.min(losses) as u64)).min(1.0)
}

/// The p-values corrected by Holm's step-down method (Scand. J. Statist. 6, 1979). Rejecting where
/// they are below α makes any false rejection at most α likely. NaN stands for no test, and stays.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).filter(|&at| !p_values[at].is_nan()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut corrected, mut highest) = (p_values.to_vec(), 0.0_f64);
    for (rank, &at) in order.iter().enumerate() {
        highest = highest.max(p_values[at] * (order.len() - rank) as f64);
        corrected[at] = highest.min(1.0);
    }
    corrected
}

/// `y = factor · x^exponent`.
#[derive(Clone, Copy, Debug)]
pub struct PowerLaw {
    pub factor: f64,
    pub exponent: f64,
    /// The half-width of the exponent's 95% Student interval.
    pub margin: f64,
}

/// Least squares on the logarithms of positive, finite points. It needs three, at two values of x.
pub fn power_law(points: &[[f64; 2]]) -> Option<PowerLaw> {
    let logs = |d: usize| Vec::from_iter(points.iter().map(|point| libm::log(point[d])));
    let (x, y) = (logs(0), logs(1));
    let (mean_x, mean_y) = (mean_and_deviation(&x).0, mean_and_deviation(&y).0);
    let centred = || x.iter().zip(&y).map(|(x, y)| (x - mean_x, y - mean_y));
    let spread: f64 = centred().map(|(x, _)| x * x).sum();
    let freedom = points.len().checked_sub(2).filter(|&freedom| freedom > 0 && spread > 0.0)?;
    let exponent = centred().map(|(x, y)| x * y).sum::<f64>() / spread;
    let residual: f64 = centred().map(|(x, y)| (y - exponent * x).powi(2)).sum();
    let margin = student_point(freedom) * (residual / freedom as f64 / spread).sqrt();
    Some(PowerLaw { factor: libm::exp(mean_y - exponent * mean_x), exponent, margin })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_ends_solve_the_score_equation() {
        for (successes, n) in [(1, 2), (3, 10), (81, 263), (999, 1000)] {
            let (low, high) = wilson(successes, n);
            for (p, sign) in [(low, 1.0), (high, -1.0)] {
                let score = (successes as f64 / n as f64 - p) / (p * (1.0 - p) / n as f64).sqrt();
                assert!((score - sign * Z).abs() < 1e-9, "{successes} of {n}");
            }
        }
        assert_eq!((wilson(0, 7).0, wilson(7, 7).1, wilson(0, 0)), (0.0, 1.0, (0.0, 1.0)));
    }

    #[test]
    fn quantiles_interpolate_and_keep_infinity() {
        assert_eq!(quantile(&[1.0, 2.0, 4.0, 8.0], 0.5), 3.0);
        assert_eq!(quantile(&[1.0, 2.0, f64::INFINITY], 0.5), 2.0);
        assert_eq!(quantile(&[1.0, f64::INFINITY, f64::INFINITY], 0.9), f64::INFINITY);
        assert!(quantile(&[], 0.5).is_nan());
    }

    #[test]
    fn student_points_match_the_tables() {
        for (freedom, point) in [(1, 12.7062), (2, 4.3027), (5, 2.5706), (30, 2.0423)] {
            assert!((student_point(freedom) - point).abs() < 1e-4, "{freedom}");
        }
        assert!((student_point(100_000) - Z).abs() < 1e-4);
    }

    #[test]
    fn student_points_stay_accurate_for_millions_of_trials() {
        for (freedom, point) in
            [(10_001, 1.960_201_216), (1_000_000, 1.959_966_357), (10_000_000, 1.959_964_222)]
        {
            assert!((student_point(freedom) - point).abs() < 1e-9, "{freedom}");
        }
    }
}
