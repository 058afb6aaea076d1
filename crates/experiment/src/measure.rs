//! Users' quantities that need the graph itself, and so are computed with a trial and stored.

use crate::check::Checked;
use crate::model::MAX_K;
use graph::random::derive;
use spectral::{EigenSettings, lowest_eigenpairs};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use theory::expression::{Expression, Shape, Source};
use theory::{ARRAYS, Arrays, Bounded, Cell, Column, Spectrum};

/// A quantity that is written in Rust.
#[derive(Clone)]
pub struct Custom {
    pub column: Column,
    pub value: fn(&Checked) -> Cell,
}

#[derive(Clone)]
pub enum Measurement {
    /// One reduction over arrays, or one eigenvalue. Its column's name is its text.
    Formula(Expression),
    Custom(Custom),
}

/// Measures on one graph, and keeps what several measurements share.
pub struct Gauge<'a> {
    checked: &'a Checked<'a>,
    arrays: OnceCell<Arrays<'a>>,
    eigenvalues: RefCell<BTreeMap<usize, Cell>>,
}

impl<'a> Gauge<'a> {
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, arrays: OnceCell::new(), eigenvalues: RefCell::default() }
    }

    /// `scalar` gives the trial's other values.
    pub fn measure(&self, measurement: &Measurement, scalar: &dyn Fn(&str) -> Cell) -> Cell {
        match measurement {
            Measurement::Custom(custom) => (custom.value)(self.checked),
            Measurement::Formula(formula) => formula.measure(&Scope(self, scalar)).cell(false),
        }
    }

    /// `λⱼ` as the eigenvalue after the first `j − 1`, so that it has the same guarantee as `λₖ₊₁`.
    fn solve(&self, j: usize) -> Option<Bounded> {
        let (laplacian, seed) = (self.checked.problem.laplacian(), derive(self.checked.seed, "λ"));
        if j > MAX_K || !graph::memory::fits(spectral::memory_needed(laplacian.size(), j)) {
            return None;
        }
        let pairs = lowest_eigenpairs(laplacian, j - 1, &EigenSettings::for_theory(), seed).ok()?;
        let spectrum = Spectrum::new(laplacian, &pairs, seed).ok()?;
        let found = spectrum.lambda_k_plus_1();
        Some(if spectrum.converged() { found } else { Bounded::unbounded(found.value) })
    }
}

struct Scope<'s, 'a>(&'s Gauge<'a>, &'s dyn Fn(&str) -> Cell);

impl Source for Scope<'_, '_> {
    fn scalar(&self, name: &str) -> Cell {
        self.1(name)
    }

    fn array(&self, name: &str, shape: Shape) -> Vec<Cell> {
        let arrays = self.0.arrays.get_or_init(|| self.0.checked.arrays());
        let array = ARRAYS.iter().find(|array| array.name == name);
        array.and_then(|array| arrays.entries(array, shape)).unwrap_or_default()
    }

    fn eigenvalue(&self, j: usize) -> Cell {
        let Self(gauge, _) = self;
        match gauge.checked.analysis.lambdas.get(j - 1) {
            Some(&known) => known.into(),
            None => {
                let mut solved = gauge.eigenvalues.borrow_mut();
                solved.entry(j).or_insert_with(|| gauge.solve(j).into()).clone()
            }
        }
    }
}
