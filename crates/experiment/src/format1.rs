//! Reading the store's format 1, which kept each trial whole, with verdicts and without intervals.

use crate::error::Result;
use crate::parts::Schema;
use crate::plan::{Experiment, Point};
use crate::store::{Frames, Header, Part, TrialKey};
use serde::Deserialize;
use theory::{Bounded, Cell, Judgement, Kind, SPECTRUM_CONVERGED, Verdict};

/// What the judge and the figures need, and format 1 did not have.
const ADDED: [(&str, Kind); 3] = [
    (SPECTRUM_CONVERGED, Kind::Flag),
    ("one_per_cluster", Kind::Flag),
    ("ari_truth", Kind::Number),
];
/// The last of the quantities. Three columns for each statement follow it.
const LAST_QUANTITY: &str = "ari";

#[derive(Deserialize)]
struct Record {
    graph: Vec<Cell>,
    theory: Vec<Cell>,
    error: Option<String>,
    methods: Vec<MethodRecord>,
    draw_seconds: f64,
    theory_seconds: f64,
    trial_seconds: f64,
}

#[derive(Deserialize)]
struct MethodRecord {
    cells: Vec<Cell>,
    error: Option<String>,
    seconds: Option<f64>,
}

/// The key of a point's first trial.
pub fn first_key(experiment: &Experiment, numerics: &str, point: &Point) -> TrialKey {
    let Experiment { seed, theory, judge_best, timed, settings, .. } = experiment;
    let methods: Vec<_> =
        experiment.methods.iter().map(|it| it.words(settings).join(" ")).collect();
    let text = format!(
        "numerics={numerics} seed={seed} theory={theory} best={judge_best} timed={timed} methods={} {}",
        methods.join(","),
        point.generator.identity
    );
    xxhash_rust::xxh3::xxh3_128(text.as_bytes())
}

pub fn schema([graph, theory, method]: &Header) -> Schema {
    let count = theory.iter().position(|column| column.0 == LAST_QUANTITY).map_or(0, |at| at + 1);
    let added = ADDED.map(|(name, kind)| (name.to_owned(), kind));
    Schema {
        recorded: Some(theory[count..].iter().step_by(3).map(|it| it.0.clone()).collect()),
        hidden: added.iter().map(|column| column.0.clone()).collect(),
        ..Schema::of([graph, &[&theory[..count], &added].concat(), method])
    }
}

/// A trial as today's parts, with the rest of its record.
pub struct Migrated {
    /// The graph, the theory if the experiment has one, and the methods.
    pub parts: Vec<Part>,
    /// For each statement: its verdict, whether it applied, and its ratio.
    pub verdicts: Vec<Cell>,
    pub trial_seconds: f64,
}

pub fn read(
    frames: &mut Frames,
    key: TrialKey,
    experiment: &Experiment,
    schema: &Schema,
) -> Result<Migrated> {
    let Record { graph, mut theory, error, methods, draw_seconds, theory_seconds, trial_seconds } =
        frames.record(key)?;
    let verdicts = theory.split_off(theory.len().min(schema.theory.len() - ADDED.len()));
    if !theory.is_empty() {
        let own = experiment
            .methods
            .iter()
            .position(|variant| variant.words(&experiment.settings) == ["ellipsoid"]);
        let score = own.and_then(|at| methods.get(at)?.cells.first().cloned());
        theory = with_intervals(&theory, schema, score.into());
    }
    let part =
        |cells, error, seconds| Part { cells, error, seconds, charged: None, is_final: true };
    let mut parts = vec![part(graph, error, draw_seconds)];
    parts.extend(experiment.theory.then(|| part(theory, None, theory_seconds)));
    parts.extend(
        methods.into_iter().map(|it| Part { charged: it.seconds, ..part(it.cells, it.error, 0.0) }),
    );
    Ok(Migrated { parts, verdicts, trial_seconds })
}

/// Each number gets the error that followed from the solver's tolerance, and the [`ADDED`] cells are
/// filled in. `method_ari` is that of the ellipsoid method against the truth, if it was scored.
fn with_intervals(cells: &[Cell], schema: &Schema, method_ari: Cell) -> Vec<Cell> {
    let named = || schema.theory.iter().map(|column| column.name.as_str()).zip(cells);
    let cell = |name: &str| named().find(|it| it.0 == name).map_or(&Cell::Null, |it| it.1);
    let [last, next, error] = ["lambda_k", "lambda_k_plus_1", "lambda_k_plus_1_error"]
        .map(|name| cell(name).number().unwrap_or(0.0));
    let residual = 1e-9 * last + 1e-14;
    let of_vectors = 2.0 * (residual / (next - error - last).max(0.0)).min(1.0) + 1e-13;
    let relative = 1e-12 + if next > 0.0 { error / next } else { 0.0 };
    // Where the clusters are the components, `R` is exactly 0.
    let is_split = cell("phi_partition").number() == Some(0.0) && !cell("degenerate").is_true();
    let bounded = |(name, cell): (&str, &Cell)| match (name, cell) {
        ("theta_max" | "ari", Cell::Number(1.0)) => cell.clone(),
        ("residual_norm" | "structure_error", Cell::Number(0.0)) if is_split => cell.clone(),
        ("residual_norm", &Cell::Number(x)) => Bounded::within(x, of_vectors).into(),
        ("structure_error", &Cell::Number(x)) => {
            Bounded { value: x, ..Bounded::within(x.sqrt(), of_vectors).map(|it| it * it) }.into()
        }
        (_, &Cell::Number(x)) => Bounded::exact(x).widened(relative).into(),
        _ => cell.clone(),
    };
    let is_truth = matches!(cell("partition").text(), Some("planted" | "given"));
    let added = [
        cell("converged").clone(),
        cell("recovered").is_true().then_some(true).into(),
        if is_truth { cell("ari").clone() } else { method_ari },
    ];
    named().map(bounded).chain(added).collect()
}

/// What was recorded of a statement overrules what the judge makes of the migrated numbers.
pub fn amend(judgement: Judgement, recorded: &[Cell]) -> Judgement {
    let [verdict, applies, ratio] = recorded else { return judgement };
    let verdict = Verdict::ALL.into_iter().find(|it| verdict.text() == Some(it.name()));
    Judgement {
        verdict: verdict.unwrap_or(Verdict::Undecided),
        premise: Some(applies.is_true()),
        ratio: ratio.number(),
        ..judgement
    }
}
