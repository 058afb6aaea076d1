//! Tables 1 and 2 of Mizutani, "Ellipsoidal rounding for nonnegative matrix factorization under
//! noisy separability" (JMLR 15, 2014), on the ellipsoid solver alone.
//!
//!     cargo run -p runner --example mizutani_2014

mod common;

use algorithms::{ellipsoid_method, successive_projection};
use common::{Outcome, Results, curve};
use graph::{Points, random};
use rand::RngExt;
use rand_distr::Gamma;
use rayon::prelude::*;
use runner::draw::{Axis, Figure, Fill, Layer, Panel, Shape, Style, Text};
use spectral::Projection;
use spectral::dense::{gram, symmetric_eigen, times, view};

const ROWS: usize = 250;
const COLUMNS: usize = 5000;
const RANK: usize = 10;
const DRAWS: usize = 50;
/// The noise levels are 0, 0.01, … 0.5.
const LEVELS: usize = 51;

/// Shares of the basis found, and the largest published noise level that reaches each.
const SHARES: [f64; 4] = [1.0, 0.9, 0.8, 0.7];
const PUBLISHED: [(&str, [f64; 4]); 2] =
    [("ellipsoid + SPA", [0.06, 0.24, 0.32, 0.37]), ("SPA", [0.05, 0.21, 0.27, 0.31])];
/// Noise levels in hundredths, and the published mean number of active points.
const PUBLISHED_ACTIVE: [(usize, f64); 3] = [(0, 10.0), (25, 12.0), (50, 23.0)];

/// The ellipsoid's SPA can also pick among the active columns as they were before the reduction.
const UNREDUCED: &str = "ellipsoid + SPA on the unreduced columns";

/// Basis columns found by the ellipsoid with SPA, by SPA alone and by [`UNREDUCED`]; active points.
type Counts = [usize; 4];

/// The columns of `B[K, I]`, as points. The basis comes last, so that no tie favours it.
fn separable_columns(seed: u64) -> Points {
    let mut random = random::stream(seed, "separable");
    let basis = Points::from_fn(RANK, ROWS, |_, _| random.random());
    let gammas = [(); RANK]
        .map(|()| Gamma::new(1.0 - random.random::<f64>(), 1.0).expect("a positive shape"));
    let mut mixtures =
        Points::from_fn(COLUMNS, RANK, |column, j| match column.checked_sub(COLUMNS - RANK) {
            Some(own) => f64::from(own == j),
            None => random.sample(gammas[j]),
        });
    for mixture in mixtures.rows_mut() {
        let total: f64 = mixture.iter().sum();
        mixture.iter_mut().for_each(|share| *share /= total);
    }
    times(&mixtures, view(&basis))
}

/// One signal and one noise matrix at every level. The Gram matrix is quadratic in the level.
fn draw(seed: u64) -> Result<Vec<Counts>, String> {
    let signal = separable_columns(seed);
    let noise = Projection::Gaussian.matrix(COLUMNS, ROWS, seed);
    let (pure, mixed, square) =
        (gram(&signal, &signal), gram(&signal, &noise), gram(&noise, &noise));
    let found =
        |picked: &[usize]| picked.iter().filter(|&&column| column >= COLUMNS - RANK).count();
    let mut noisy = signal.clone();
    let at_level = |level: usize| -> Outcome<Counts> {
        // A projection's entries have the deviation 1/√ROWS.
        let scale = level as f64 / 100.0 * (ROWS as f64).sqrt();
        let terms = signal.values().iter().zip(noise.values());
        noisy.values_mut().iter_mut().zip(terms).for_each(|(sum, (s, n))| *sum = s + scale * n);
        let moments = Points::from_fn(ROWS, ROWS, |i, j| {
            pure[(i, j)] + scale * (mixed[(i, j)] + mixed[(j, i)] + scale * square[(i, j)])
        });
        let (_, directions) = symmetric_eigen(view(&moments))?;
        let rounded = ellipsoid_method(&times(&noisy, directions.subcols(ROWS - RANK, RANK)))?;
        if !rounded.converged {
            return Err(format!("the ellipsoid did not converge at level {level}").into());
        }
        let active = &rounded.active_set;
        let unreduced = successive_projection(&noisy.select(active), RANK);
        let unreduced: Vec<usize> = unreduced.into_iter().map(|place| active[place]).collect();
        let plain = successive_projection(&noisy, RANK);
        Ok([found(&rounded.selected), found(&plain), found(&unreduced), active.len()])
    };
    (0..LEVELS)
        .map(at_level)
        .collect::<Outcome<_>>()
        .map_err(|error| format!("draw {seed}: {error}"))
}

fn figure(rows: &[Vec<f64>]) -> Figure {
    let noise = || Axis::linear(Text::math(r"noise level $\delta$"));
    let mut shares = Panel::new(noise(), Axis::linear("mean share of the basis found"));
    let mut active = Panel::new(noise(), Axis::linear("mean number of active points"));
    let hollow = |series| Style { fill: Fill::White, marker_radius: 2.2, ..Style::cloud(series) };
    for (series, (name, levels)) in PUBLISHED.into_iter().enumerate() {
        let marks = levels.into_iter().zip(SHARES).map(<[f64; 2]>::from).collect();
        shares.layers.extend([
            Layer::new(Shape::Line(curve(rows, 1 + series)), Style::series(series).unmarked())
                .labelled(name),
            Layer::new(Shape::Scatter(marks), hollow(series))
                .labelled(format!("{name}, published")),
        ]);
    }
    shares.layers.push(
        Layer::new(Shape::Line(curve(rows, 3)), Style::series(2).unmarked()).labelled(UNREDUCED),
    );
    let marks = PUBLISHED_ACTIVE.map(|(level, count)| [rows[level][0], count]);
    active.layers.extend([
        Layer::new(Shape::Line(curve(rows, 4)), Style::series(0).unmarked()),
        Layer::new(Shape::Scatter(marks.into()), hollow(0)),
    ]);
    let title =
        format!("A noisy separable {ROWS} × {COLUMNS} matrix of rank {RANK}, {DRAWS} draws").into();
    Figure { title, ..Figure::new(vec![shares, active]) }
}

fn report(rows: &[Vec<f64>]) -> String {
    let ours = |column: usize| {
        SHARES.map(|share| {
            rows.iter().rfind(|row| row[column] >= share).map_or(f64::NAN, |row| row[0])
        })
    };
    let [(ellipsoid, ellipsoid_levels), (spa, spa_levels)] = PUBLISHED;
    let lines = [
        (ellipsoid, "published", ellipsoid_levels),
        (ellipsoid, "ours", ours(1)),
        (UNREDUCED, "ours", ours(3)),
        (spa, "published", spa_levels),
        (spa, "ours", ours(2)),
    ];
    let line = |(name, source, levels): (&str, &str, [f64; 4])| {
        format!(
            "| {name} | {source} | {} |\n",
            levels.map(|level| format!("{level:.2}")).join(" | ")
        )
    };
    let thresholds = lines.map(line).concat();
    let active = PUBLISHED_ACTIVE
        .map(|(level, count)| {
            format!("| {:.2} | {:.1} | {count} |\n", rows[level][0], rows[level][4])
        })
        .concat();
    format!(
        "# Mizutani's 2014 tables

Tables 1 and 2 of T. Mizutani, JMLR 15 (2014), beside ours. To remake this folder:

    cargo run -p runner --example mizutani_2014

The matrix is B[K, I] + N, {ROWS} × {COLUMNS} and of rank {RANK} without N. B is uniform on [0, 1], K's columns are
Dirichlet with parameters uniform on [0, 1], and N is Gaussian with deviation δ = 0, 0.01 … 0.5. Each of the
{DRAWS} draws serves every δ. The ellipsoid works on the rank-{RANK} SVD reduction, plain SPA on the columns themselves.
The SPA that follows the ellipsoid can see the active columns reduced, as in our clustering, or unreduced, with
all their noise. We have not confirmed which the paper used, so both are shown.

![Share of the basis found, and active points, against noise](recovery.png)

The largest δ at which the mean share of basis columns found reaches each value. One draw can move the 100% column.

| method | source | 100% | 90% | 80% | 70% |
|---|---|---|---|---|---|
{thresholds}
The mean number of points on the ellipsoid:

| δ | ours | published |
|---|---|---|
{active}"
    )
}

fn main() -> Outcome {
    let draws: Vec<_> = (0..DRAWS as u64).into_par_iter().map(draw).collect::<Result<_, _>>()?;
    let means = |level: usize| {
        let mean = |i: usize, per: usize| {
            draws.iter().map(|counts| counts[level][i]).sum::<usize>() as f64 / (DRAWS * per) as f64
        };
        vec![level as f64 / 100.0, mean(0, RANK), mean(1, RANK), mean(2, RANK), mean(3, 1)]
    };
    let rows: Vec<_> = (0..LEVELS).map(means).collect();
    let results = Results("mizutani-2014");
    results.figure(
        "recovery",
        &figure(&rows),
        "delta,ellipsoid_share,spa_share,unreduced_share,active_points",
        &rows,
    )?;
    results.write("README.md", report(&rows))
}
