//! What to search for.

use theory::expression::Expression;

pub const MAX_EVALUATIONS: u64 = 10_000_000_000;

#[derive(Clone, Debug)]
pub struct Search {
    /// A built-in statement or a conjecture.
    pub statement: String,
    /// By default, each `k` of the experiment.
    pub k: Option<usize>,
    /// The most vertices that a graph may have.
    pub vertices: usize,
    /// The most graphs to judge.
    pub evaluations: u64,
    /// What a graph must meet besides, as typed and as read.
    pub condition: Option<(String, Expression)>,
    /// The share of its ratio that a graph which refutes nothing must keep while it is shrunk.
    pub keep: f64,
    pub seed: u64,
}

impl Search {
    pub fn new(statement: &str, seed: u64) -> Self {
        let statement = statement.into();
        Self {
            statement,
            k: None,
            vertices: 12,
            evaluations: 150_000,
            condition: None,
            keep: 0.998,
            seed,
        }
    }

    /// The key that is out of range, and what it must be.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        let most = theory::EXACT_UP_TO;
        let checks = [
            ((3..=most).contains(&self.vertices), "vertices", format!("from 3 to {most}")),
            (
                self.k.is_none_or(|k| (2..self.vertices).contains(&k)),
                "k",
                "at least 2, and below `vertices`".into(),
            ),
            (
                (100..=MAX_EVALUATIONS).contains(&self.evaluations),
                "evaluations",
                "from 100 to 1e10".into(),
            ),
            (self.keep > 0.0 && self.keep <= 1.0, "keep", "above 0, and at most 1".into()),
        ];
        checks
            .into_iter()
            .find(|check| !check.0)
            .map(|(_, key, rule)| (key, format!("`{key}` must be {rule}")))
    }
}
