//! How bad a graph is for a claim. Only what the judge decides counts.

use super::candidate::Candidate;
use super::spec::Search;
use crate::check::{Checked, Judged};
use crate::error::{Error, Result};
use crate::plan::Experiment;
use crate::single::Checker;
use graph::Partition;
use spectral::EigenSettings;
use theory::expression::Sides;
use theory::{Budget, Cell, Claim, Judgement, Verdict};

/// The user's condition is judged as a conjecture of this name.
const CONDITION: &str = "where";
/// Below the logarithm of any ratio of two doubles that matters.
const WITHOUT_RATIO: f64 = -100.0;

#[derive(Clone, Debug)]
pub struct Score {
    /// The logarithm of the factor by which the claim fails, at the ends of the intervals that are
    /// kindest to it. So it is negative unless the graph refutes the claim.
    pub badness: f64,
    pub judgement: Judgement,
    /// The one that was judged.
    pub partition: Partition,
}

impl Score {
    pub fn refutes(&self) -> bool {
        self.judgement.verdict == Verdict::Violated
    }
}

pub struct Goal {
    pub checker: Checker,
    /// Among the checker's claims.
    pub claim: usize,
    /// The definitions that need the grid.
    pub left_out: Vec<String>,
    has_condition: bool,
    pub judges_best: bool,
}

impl Goal {
    /// The claim may use no parameter that describes the experiment's graphs, since the search has its own.
    pub fn new(experiment: &Experiment, search: &Search) -> Result<Self> {
        let grid = &experiment.grid;
        let constant = |name: &String| {
            Some((name.clone(), grid.points[0].cells[grid.parameter(name)?].clone()))
        };
        let constants: Vec<(String, Cell)> = grid.constants.iter().filter_map(constant).collect();
        let mut definitions = experiment.definitions.clone();
        let condition = search
            .condition
            .iter()
            .map(|(text, it)| Claim::conjecture(CONDITION, text.clone(), None, it.clone()));
        definitions.conjectures.extend(condition);
        // A definition that needs the grid is in the way only if the search uses it.
        let mut left_out = Vec::new();
        let checker = loop {
            match Checker::new(&definitions, &constants) {
                Ok(checker) => break checker,
                Err(fault) if [CONDITION, &search.statement].contains(&fault.name.as_str()) => {
                    return Err(Error::input(format!(
                        "`{}` on a single graph: {}",
                        fault.name, fault.message
                    )));
                }
                Err(fault) => {
                    definitions.quantities.retain(|quantity| quantity.0 != fault.name);
                    definitions.conjectures.retain(|conjecture| conjecture.name != fault.name);
                    left_out.push(fault.name);
                }
            }
        };
        let names = || checker.derivation.claims.iter().map(|claim| claim.name.as_str());
        let unknown =
            || Error::input(theory::names::unknown("statement", &search.statement, names()));
        let claim = names().position(|name| name == search.statement).ok_or_else(unknown)?;
        let judges_best =
            experiment.judge_best || grid.points.iter().all(|it| !it.generator.has_truth);
        let claims = &checker.derivation.claims;
        let used = std::iter::once(&claims[claim])
            .chain(claims.last().filter(|_| search.condition.is_some()));
        if used.flat_map(Claim::expressions).any(|part| part.names().contains(&"ari_truth")) {
            return Err(Error::input(
                "the search's graphs have no true clusters, so `ari_truth` has no meaning: `ari` is against the judged partition",
            ));
        }
        Ok(Self {
            checker,
            claim,
            left_out,
            has_condition: search.condition.is_some(),
            judges_best,
        })
    }

    pub fn claim(&self) -> &Claim {
        &self.checker.derivation.claims[self.claim]
    }

    /// All that a score depends on, besides the code.
    pub fn identity(&self) -> String {
        let condition = self.checker.derivation.claims.last().filter(|_| self.has_condition);
        let claims = std::iter::once(self.claim()).chain(condition);
        // A conjecture may use the verdict of any that stands before it.
        let others = &self.checker.derivation.claims[self.checker.derivation.statement_count..];
        let is_user_defined =
            self.claim >= self.checker.derivation.statement_count || self.has_condition;
        let parts =
            claims.chain(others.iter().filter(|_| is_user_defined)).flat_map(Claim::expressions);
        let constants = self.checker.constants().map(|(name, cell)| format!("{name}={cell}"));
        let words: Vec<String> = parts.map(ToString::to_string).chain(constants).collect();
        format!("{} {}", self.judges_best, words.join(" "))
    }

    /// `None` for a graph that says nothing about the claim.
    pub fn score(&self, candidate: &Candidate) -> Option<Score> {
        self.score_on(candidate, self.judges_best)
    }

    /// On an optimal partition, or else on the candidate's own.
    pub fn score_on(&self, candidate: &Candidate, finds_best: bool) -> Option<Score> {
        let (sample, k) = (candidate.sample()?, candidate.k);
        let own = sample.truth.as_ref().filter(|it| it.cluster_count() == k).map(Judged::Given);
        let judged = if finds_best { Judged::Best } else { own? };
        (sample.graph.components().cluster_count() <= k).then_some(())?;
        let problem = sample.problem(k, EigenSettings::for_theory(), 0).ok()?;
        let checked = Checked::new(&sample, &problem, judged, Budget::SWEEP, 0).ok()?;
        let judgements = self.checker.row(&checked).judgements;
        let meets_condition = !self.has_condition || judgements.last()?.verdict == Verdict::Holds;
        let is_as_asked = !self.judges_best || checked.analysis.conductance.partition_optimal;
        let judgement = judgements[self.claim];
        let badness =
            badness(self.claim(), &judgement).filter(|_| meets_condition && is_as_asked)?;
        Some(Score { badness, judgement, partition: checked.analysis.partition })
    }
}

fn badness(claim: &Claim, judgement: &Judgement) -> Option<f64> {
    let is_violated = judgement.verdict == Verdict::Violated;
    let Some(Sides { left, right, .. }) = judgement.sides else {
        return is_violated.then_some(1.0);
    };
    // The claim fails once the first of these exceeds the second.
    let (over, under) = match judgement.verdict {
        Verdict::Holds | Verdict::Violated if claim.is_bound() => (left.low, right.high),
        Verdict::Vacuous | Verdict::Violated if judgement.conclusion_fails && !claim.is_bound() => {
            (right.low, left.high)
        }
        _ => return None,
    };
    let badness = match over > 0.0 && under > 0.0 {
        true => libm::log(over / under),
        // A difference orders the graphs for `x >= 0`, but ranks below any ratio.
        false if is_violated => libm::asinh(over - under),
        false => WITHOUT_RATIO + libm::asinh(over - under),
    };
    Some(badness.min(f64::MAX)).filter(|it| *it > f64::NEG_INFINITY && !badness.is_nan())
}
