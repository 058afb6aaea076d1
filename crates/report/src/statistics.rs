//! Estimates and their 95% intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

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

/// The mean and the half-width of its 95% Student interval, which is NaN for a single value.
pub fn mean_and_margin(values: &[f64]) -> (f64, f64) {
    let n = values.len() as f64;
    let mean = values.iter().sum::<f64>() / n;
    if values.len() < 2 {
        return (mean, f64::NAN);
    }
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (n - 1.0);
    (mean, student_point(values.len() - 1) * (variance / n).sqrt())
}

/// The 97.5% point of Student's distribution.
fn student_point(freedom: usize) -> f64 {
    StudentsT::new(0.0, 1.0, freedom as f64).map_or(f64::NAN, |law| law.inverse_cdf(0.975))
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
}
