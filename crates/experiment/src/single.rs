//! `check`, `cluster` and `spectrum` on one graph, for the command line and for Python alike.

use crate::builtin::{Builtin, method_seed};
use crate::check::{Checked, Judged, with_ellipsoid};
use crate::derivation::{Definitions, Derivation, Fault};
use crate::error::{Error, Result};
use crate::measure::Gauge;
use crate::method::{Method, Task};
use crate::model::MAX_K;
use crate::sample::{GRAPH_FACTS, Sample, columns_of};
use crate::scores::{Found, SCORES};
use algorithms::Problem;
use graph::{Partition, Points};
use spectral::EigenSettings;
use std::sync::Arc;
use theory::expression::Shape;
use theory::{ARRAYS, Arrays, Budget, Cell, Claim, Column, Judgement, Role, Spectrum};

/// What a command found.
#[derive(Default)]
pub struct Outcome {
    /// Each scalar under its name.
    pub facts: Vec<(String, Cell)>,
    pub verdicts: Vec<(Claim, Judgement)>,
    /// `λ₁ … λₖ₊₁`, where they were computed.
    pub eigenvalues: Vec<f64>,
    /// Named sets of the sample's vertices, such as `i_star`.
    pub vertex_sets: Vec<(&'static str, Vec<usize>)>,
    /// The method's clusters.
    pub labels: Option<Partition>,
    /// The partition that `check` judged.
    pub judged: Option<Partition>,
    pub converged: bool,
    /// If they were asked for.
    pub arrays: Option<Saved>,
}

/// The arrays of one graph.
pub struct Saved {
    /// `F`, or the embedding that a method rounded.
    pub vectors: Points,
    /// `R = FU − Ḡ`.
    pub residual: Option<Points>,
    /// The partition that `R` and the clusters' values belong to.
    pub partition: Option<Partition>,
    pub vertices: Vec<(&'static str, Vec<Cell>)>,
    pub clusters: Vec<(&'static str, Vec<Cell>)>,
    /// `X` of the least ellipsoid `pᵀXp ≤ 1` around the rows of `vectors`.
    pub ellipsoid: Option<Points>,
}

impl Outcome {
    /// The scalar of this name, or null.
    pub fn fact(&self, name: &str) -> &Cell {
        self.facts.iter().find(|fact| fact.0 == name).map_or(&Cell::Null, |fact| &fact.1)
    }

    /// The set of this name, or none.
    pub fn vertices(&self, name: &str) -> &[usize] {
        self.vertex_sets.iter().find(|set| set.0 == name).map_or(&[], |set| &set.1)
    }

    /// With `n`, `edges`, `components`, `isolated` and `k`.
    fn of(
        sample: &Sample,
        k: usize,
        facts: impl IntoIterator<Item = (&'static str, Cell)>,
    ) -> Self {
        let of_graph =
            GRAPH_FACTS[1..].iter().map(|(column, value)| (column.name.clone(), value(sample)));
        let others =
            [("k", k.into())].into_iter().chain(facts).map(|(name, cell)| (name.into(), cell));
        Self { facts: of_graph.chain(others).collect(), ..Self::default() }
    }
}

impl Saved {
    fn new(arrays: Arrays, partition: Option<&Partition>, ellipsoid: Option<&Points>) -> Self {
        let of = |shape| {
            let own = ARRAYS.iter().filter(|array| array.shape == shape);
            own.filter_map(|array| Some((array.name, arrays.entries(array, shape)?))).collect()
        };
        Self {
            vertices: of(Shape::Vertex),
            clusters: of(Shape::Cluster),
            vectors: arrays.vectors.clone(),
            residual: arrays.residual,
            partition: partition.cloned(),
            ellipsoid: ellipsoid.cloned(),
        }
    }
}

fn problem(sample: &Sample, k: usize, settings: EigenSettings, seed: u64) -> Result<Problem<'_>> {
    let n = sample.graph.vertex_count();
    if k < n && (k > MAX_K || !graph::memory::fits(spectral::memory_needed(n, k))) {
        return Err(Error::input(format!(
            "k = {k} is too large: it is at most {MAX_K}, and {n} × k vectors must fit in memory"
        )));
    }
    sample.problem(k, settings, seed).map_err(Error::input)
}

fn with_tolerance(settings: EigenSettings, next_tolerance: Option<f64>) -> Result<EigenSettings> {
    if next_tolerance.is_some_and(|it| !(1e-12..=1e-3).contains(&it)) {
        return Err(Error::input("the tolerance must be from 1e-12 to 1e-3"));
    }
    Ok(EigenSettings { next_tolerance, ..settings })
}

/// For the search for `φ_G(k)`. By default little is spent on it if a partition `is_given`.
pub fn budget(effort: Option<f64>, is_given: bool) -> Budget<'static> {
    effort.or((!is_given).then_some(1.0)).map_or(Budget::SWEEP, Budget::check)
}

/// With more components than clusters, the eigenvectors say nothing.
fn require_at_most_k_components(sample: &Sample, k: usize) -> Result<()> {
    match sample.graph.components().cluster_count() {
        components if components > k => Err(Error::input(format!(
            "the graph has {components} components, more than k = {k}, so λ(k+1) = 0: use --largest-component, or a larger k"
        ))),
        _ => Ok(()),
    }
}

/// Judges the statements and users' definitions on single graphs.
pub struct Checker {
    pub derivation: Derivation,
    /// See [`EigenSettings::next_tolerance`].
    pub tolerance: Option<f64>,
    constants: Vec<Cell>,
}

impl Checker {
    /// The definitions may use these `constants`.
    pub fn new(
        definitions: &Definitions,
        constants: &[(String, Cell)],
    ) -> std::result::Result<Self, Box<Fault>> {
        let own =
            constants.iter().map(|(name, _)| Column::number(name)).chain([Column::integer("k")]);
        let own = own.map(|column| column.role(Role::Parameter));
        let given = own.chain(columns_of(&GRAPH_FACTS)).chain(Checked::columns()).collect();
        let constants = constants.iter().map(|constant| constant.1.clone()).collect();
        let derivation = Derivation::new(given, None, definitions)?;
        Ok(Self { derivation, tolerance: None, constants })
    }

    pub fn constants(&self) -> impl Iterator<Item = (&str, &Cell)> {
        self.derivation.columns.iter().map(|column| column.name.as_str()).zip(&self.constants)
    }

    /// Judges the sample's own partition if it `is_given` or there is no `k`, and otherwise the best
    /// partition into `k` parts that can be found within the `budget`.
    pub fn check(
        &self,
        sample: &Sample,
        k: Option<usize>,
        is_given: bool,
        budget: Budget,
        wants_arrays: bool,
    ) -> Result<Outcome> {
        let (k, judged) = match (k, &sample.truth) {
            (Some(k), _) if !is_given => (k, Judged::Best),
            (_, None) => {
                return Err(Error::input("there is nothing to judge: give k or a partition"));
            }
            (k, Some(own)) if k.is_none_or(|k| k == own.cluster_count()) => {
                (own.cluster_count(), Judged::Given(own))
            }
            _ => {
                return Err(Error::input(
                    "the partition has another number of clusters than -k says: leave -k out",
                ));
            }
        };
        let problem =
            problem(sample, k, with_tolerance(EigenSettings::for_theory(), self.tolerance)?, 0)?;
        require_at_most_k_components(sample, k)?;
        let checked = Checked::new(sample, &problem, judged, budget, 0).map_err(Error::failed)?;
        let (row, derivation) = (self.row(&checked), &self.derivation);
        let mut outcome = Outcome::of(sample, k, []);
        let named = derivation.columns.iter().zip(row.cells).enumerate();
        let shown = named.skip(self.constants.len() + 1 + GRAPH_FACTS.len());
        let shown = shown
            .filter(|(at, (column, _))| !derivation.is_part(*at) && column.role != Role::Verdict);
        outcome.facts.extend(shown.map(|(_, (column, cell))| (column.name.clone(), cell)));

        let Checked { analysis, ellipsoid, .. } = &checked;
        let mut i_star = analysis.hubs.i_star.clone();
        i_star.sort_unstable();
        let save = || {
            Saved::new(
                checked.arrays(),
                Some(&analysis.partition),
                Some(&ellipsoid.ellipsoid.shape),
            )
        };
        Ok(Outcome {
            verdicts: derivation.claims.iter().cloned().zip(row.judgements).collect(),
            eigenvalues: analysis.eigenvalues.clone(),
            vertex_sets: vec![
                ("i_star", i_star),
                ("active_set", ellipsoid.active_set.clone()),
                ("selected", ellipsoid.selected.clone()),
            ],
            labels: Some(ellipsoid.partition.clone()),
            judged: Some(analysis.partition.clone()),
            converged: checked.converged(),
            arrays: wants_arrays.then(save),
            ..outcome
        })
    }

    pub(crate) fn row(&self, checked: &Checked) -> crate::derivation::Row {
        let k = [checked.analysis.k().into()];
        let given = [&self.constants[..], &k, &checked.sample.cells(), &checked.cells()].concat();
        self.derivation.row_of(given, &Gauge::new(checked))
    }
}

/// How to cluster.
pub enum Choice {
    /// This method, and regularised ones too if it leaves a sliver.
    Default(Builtin),
    Exactly(Builtin),
    Own(Arc<dyn Method>),
}

impl Choice {
    /// The built-in method of this name, or else the default.
    pub fn named(name: Option<&str>) -> std::result::Result<Self, String> {
        let method = Builtin::named(name.unwrap_or("ellipsoid"), &[])?;
        Ok(if name.is_some() { Self::Exactly(method) } else { Self::Default(method) })
    }

    pub fn set(&mut self, setting: &str, value: &Cell) -> std::result::Result<(), String> {
        match self {
            Self::Default(method) | Self::Exactly(method) => method.set(setting, value),
            Self::Own(method) => method.with(setting, value).map(|changed| *method = changed),
        }
    }
}

pub fn cluster(
    sample: &Sample,
    k: usize,
    choice: Choice,
    seed: u64,
    wants_arrays: bool,
) -> Result<Outcome> {
    let problem = problem(sample, k, EigenSettings::for_clustering(), seed)?;
    require_at_most_k_components(sample, k)?;
    let (method, clustering) = match choice {
        Choice::Default(Builtin(method)) => {
            let chosen = problem.cluster_by_default(&method, method_seed(seed, method.name()));
            chosen.map(|chosen| (chosen.method, chosen.clustering))
        }
        Choice::Exactly(Builtin(method)) => {
            problem.cluster(&method, method_seed(seed, method.name())).map(|found| (method, found))
        }
        Choice::Own(method) => {
            method.accepts(k, sample.points.is_some()).map_err(Error::input)?;
            let task =
                Task { sample, problem: &problem, k, seed: method_seed(seed, method.name()) };
            let found = method.cluster(&task).map_err(Error::failed)?;
            let vectors =
                wants_arrays.then(|| problem.eigenpairs()).transpose().map_err(Error::failed)?;
            let arrays = vectors.map(|it| Arrays::new(&sample.graph, &it.vectors));
            return Ok(scored(sample, k, [("method", method.name().into())], &found, arrays, None));
        }
    }
    .map_err(Error::input)?;
    let mut arrays = wants_arrays.then(|| Arrays::new(&sample.graph, &clustering.embedding));
    let mut shape = None;
    if wants_arrays && method.name().contains("ellipsoid") && clustering.embedding.dimension() == k
    {
        let found = algorithms::ellipsoid_method(&clustering.embedding).map_err(Error::failed)?;
        arrays = arrays.map(|it| with_ellipsoid(it, &found));
        shape = Some(found.ellipsoid.shape);
    }
    let facts =
        [("method", method.name().into()), ("regularization", method.regularization().into())];
    Ok(scored(sample, k, facts, &Found::from(&clustering), arrays, shape.as_ref()))
}

fn scored<const N: usize>(
    sample: &Sample,
    k: usize,
    facts: [(&'static str, Cell); N],
    found: &Found,
    arrays: Option<Arrays>,
    shape: Option<&Points>,
) -> Outcome {
    let scores = SCORES.iter().map(|score| score.0.name.as_str()).zip(found.cells(sample));
    let facts = facts.into_iter().chain(scores.filter(|score| score.1 != Cell::Null));
    let partition = &found.partition;
    Outcome {
        labels: Some(partition.clone()),
        converged: found.converged,
        arrays: arrays.map(|it| Saved::new(it.with_partition(partition), Some(partition), shape)),
        ..Outcome::of(sample, k, facts)
    }
}

/// `tolerance` is [`EigenSettings::next_tolerance`].
pub fn spectrum(
    sample: &Sample,
    k: usize,
    tolerance: Option<f64>,
    wants_arrays: bool,
) -> Result<Outcome> {
    let mut settings = with_tolerance(EigenSettings::for_values(), tolerance)?;
    if wants_arrays {
        settings.value_tolerance = 0.0;
    }
    let problem = problem(sample, k, settings, 0)?;
    let pairs = problem.eigenpairs().map_err(Error::failed)?;
    let next = spectral::next_eigenvalue(problem.laplacian(), pairs, 0).map_err(Error::failed)?;
    let spectrum = Spectrum { pairs, next };
    let (eigenvalues, error) = (spectrum.eigenvalues(), spectrum.next.error);
    let facts = [
        ("lambda_k_plus_1_error", error.into()),
        ("suggested_k", spectral::suggested_k(&eigenvalues, error).into()),
        ("solver", pairs.solver.name().into()),
        ("degenerate", spectrum.degenerate().into()),
        ("converged", spectrum.converged().into()),
    ];
    Ok(Outcome {
        eigenvalues,
        converged: spectrum.converged(),
        arrays: wants_arrays
            .then(|| Saved::new(Arrays::new(&sample.graph, &pairs.vectors), None, None)),
        ..Outcome::of(sample, k, facts)
    })
}
