//! One method at work on a problem: what its embedding and its rounding can draw on.

use crate::error::Error;
use crate::outline::{FIRST_ORDER, Outline};
use crate::pivots::EllipsoidClustering;
use crate::range::MOST_PRODUCTS;
use crate::settings::Settings;
use crate::shared::{Shared, Timed};
use graph::Points;
use spectral::{Eigenpairs, EigenvalueCounter, Laplacian, Polynomial};
use std::cell::{Cell, OnceCell};
use std::sync::Arc;

pub(crate) struct Run<'a> {
    pub shared: &'a Shared<'a>,
    pub settings: &'a Settings,
    pub seed: u64,
    /// Whether the rounding finds one cluster per dimension.
    needs_k_dimensions: bool,
    filter: OnceCell<Result<(Polynomial, bool), Error>>,
    owed: Cell<f64>,
    /// Of the last eigenpairs that it used.
    pub degenerate: Cell<Option<bool>>,
}

/// `⌈4 ln n⌉`, as in Tremblay, Puy, Gribonval and Vandergheynst.
pub(crate) fn usual_signals(n: usize) -> usize {
    (4.0 * (n as f64).ln()).ceil() as usize
}

impl<'a> Run<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        settings: &'a Settings,
        needs_k_dimensions: bool,
        seed: u64,
    ) -> Self {
        let owed = Cell::new(shared.laplacian.seconds);
        let (filter, degenerate) = Default::default();
        Self { shared, settings, seed, needs_k_dimensions, filter, owed, degenerate }
    }

    pub fn laplacian(&self) -> &'a Laplacian<'a> {
        &self.shared.laplacian.value
    }

    pub fn k(&self) -> usize {
        self.shared.k
    }

    pub fn eigenpairs(&self) -> Result<&'a Arc<Eigenpairs>, Error> {
        self.charged(|| self.shared.eigenpairs()).inspect(|pairs| self.uses(pairs))
    }

    /// The lowest eigenpairs of another Laplacian.
    pub fn solve(&self, laplacian: &Laplacian, count: usize) -> Result<Eigenpairs, Error> {
        self.shared.solve(laplacian, count).inspect(|pairs| self.uses(pairs))
    }

    fn uses(&self, pairs: &Eigenpairs) {
        self.degenerate.set(Some(pairs.degenerate()));
    }

    pub fn ellipsoid(&self) -> Result<&'a EllipsoidClustering, Error> {
        self.charged(|| self.shared.ellipsoid())
    }

    /// What turns the time that this run waited into the method's own time.
    pub fn owed_seconds(&self) -> f64 {
        self.owed.get()
    }

    /// Random signals: `usual` many, unless the settings or the rounding ask for another number.
    pub fn signals(&self, usual: usize) -> Points {
        let least =
            if self.needs_k_dimensions { self.k() + self.settings.extra_vectors } else { 1 };
        let count = self.settings.signals.unwrap_or(usual.max(least));
        self.settings.projection.matrix(self.laplacian().size(), count, self.seed)
    }

    /// The outline of the spectrum. If the settings fix the method's products, it only checks the
    /// result: it is then not charged, and stops where that much work would be hopeless anyway.
    pub fn outline(&self, fixed_products: Option<usize>) -> Result<Outline, Error> {
        let outline =
            |budget| Outline::new(self.laplacian(), self.k(), self.probes(), budget, self.seed);
        match fixed_products {
            Some(products) => self.charged(|| Ok((outline(4 * products.max(FIRST_ORDER))?, 0.0))),
            None => outline(MOST_PRODUCTS),
        }
    }

    /// The low-pass filter with its cut-off between `λₖ` and `λₖ₊₁`, and whether it passes its test.
    pub fn filter(&self) -> Result<&(Polynomial, bool), Error> {
        self.filter.get_or_init(|| self.design_filter()).as_ref().map_err(Error::clone)
    }

    fn design_filter(&self) -> Result<(Polynomial, bool), Error> {
        let outline = self.outline(self.settings.order)?;
        let tested = |cutoff: f64, order: usize| {
            let filter = Polynomial::low_pass(cutoff, order, self.settings.damping);
            let separates = outline.is_separated_by(|value| filter.evaluate(value));
            (filter, separates)
        };
        if let Some(order) = self.settings.order {
            let counter = EigenvalueCounter::new(self.laplacian(), order, self.probes(), self.seed);
            return Ok(tested(counter.cutoff(self.k()), order));
        }
        // Small steps, since trying an order costs no product.
        let orders = std::iter::successors(Some(outline.least_order()), |order| {
            order.checked_add(order / 4)
        });
        let filters = orders.take_while(|&order| order <= MOST_PRODUCTS);
        let passing = filters.map(|order| tested(outline.middle(), order)).find(|it| it.1);
        // The budget is not spent on a filter that is known to fail.
        Ok(passing.unwrap_or_else(|| tested(outline.middle(), FIRST_ORDER)))
    }

    fn probes(&self) -> usize {
        self.settings.probes.unwrap_or(usual_signals(self.laplacian().size()))
    }

    /// Charges this run the seconds that `fetch` names, in place of those that it waits.
    fn charged<T>(&self, fetch: impl FnOnce() -> Result<(T, f64), Error>) -> Result<T, Error> {
        let waited = Timed::new(fetch);
        let (value, cost) = waited.value?;
        self.owed.set(self.owed.get() + cost - waited.seconds);
        Ok(value)
    }
}
