//! The binding of `experiment::single`. It converts values and decides nothing.

mod convert;

use convert::{cell, error, outcome};
use experiment::single::{self, Checker, Choice};
use experiment::{Data, Definitions, Error, Similarity};
use formats::{Names, ReadOptions};
use graph::{Partition, Points};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use theory::Claim;
use theory::expression::Expression;

/// A graph that has been read, as the commands read a file.
#[pyclass]
struct Graph(Data);

/// A conjecture's name, premise and conclusion.
type Conjecture = (String, Option<String>, String);

#[pymethods]
impl Graph {
    #[staticmethod]
    fn of_entries(
        py: Python,
        n: usize,
        places: (PyReadonlyArray1<usize>, PyReadonlyArray1<usize>),
        values: PyReadonlyArray1<f64>,
        duplicates: Option<&str>,
        largest_component: bool,
    ) -> PyResult<Self> {
        let (rows, columns, values) =
            (places.0.as_slice()?, places.1.as_slice()?, values.as_slice()?);
        let read = || {
            let mut options = ReadOptions::default();
            duplicates
                .map(|rule| options.set("duplicates", rule))
                .transpose()
                .map_err(Error::input)?;
            let file = formats::graph_from_entries(n, rows, columns, values, &options);
            Data::of_graph(file.map_err(Error::input)?, largest_component)
        };
        py.detach(read).map(Self).map_err(error)
    }

    #[staticmethod]
    fn of_points(
        py: Python,
        points: PyReadonlyArray2<f64>,
        similarity: (Option<usize>, Option<f64>, Option<f64>),
        largest_component: bool,
    ) -> PyResult<Self> {
        let (neighbours, sigma, tau) = similarity;
        let (&[count, dimension @ (1..)], values) = (points.shape(), points.as_slice()?) else {
            return Err(error(Error::input("the points have no coordinates")));
        };
        let read = || {
            let similarity = Similarity::new(neighbours, sigma, tau).map_err(Error::input)?;
            let (points, names) = (Points::new(dimension, values.into()), Names::numbered(count));
            Data::of_points(points, names, None, similarity, largest_component, &|_, _| {})
        };
        py.detach(read).map(Self).map_err(error)
    }

    /// With a label for every vertex, those that were set aside included.
    fn set_truth(&mut self, labels: PyReadonlyArray1<u32>) -> PyResult<()> {
        self.0.set_truth(Partition::new(labels.as_slice()?.into())).map_err(error)
    }

    fn check<'py>(
        &self,
        py: Python<'py>,
        k: Option<usize>,
        effort: Option<f64>,
        tolerance: Option<f64>,
        quantities: Vec<(String, String)>,
        conjectures: Vec<Conjecture>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let sample = &self.0.sample;
        let found = py.detach(|| {
            let definitions = definitions(quantities, conjectures).map_err(Error::input)?;
            let mut checker =
                Checker::new(&definitions, &[]).map_err(|it| Error::input(it.message))?;
            checker.tolerance = tolerance;
            let is_given = sample.truth.is_some();
            checker.check(sample, k, is_given, single::budget(effort, is_given), true)
        });
        outcome(py, found.map_err(error)?, sample)
    }

    fn cluster<'py>(
        &self,
        py: Python<'py>,
        k: usize,
        method: Option<&str>,
        settings: &Bound<PyDict>,
        seed: u64,
    ) -> PyResult<Bound<'py, PyDict>> {
        let refuse = |cause| error(Error::input(cause));
        let mut choice = Choice::named(method).map_err(refuse)?;
        for (name, value) in settings {
            choice.set(&name.extract::<String>()?, &cell(&value)?).map_err(refuse)?;
        }
        let found = py.detach(|| single::cluster(&self.0.sample, k, choice, seed, true));
        outcome(py, found.map_err(error)?, &self.0.sample)
    }

    fn spectrum<'py>(
        &self,
        py: Python<'py>,
        k: usize,
        tolerance: Option<f64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let found = py.detach(|| single::spectrum(&self.0.sample, k, tolerance, true));
        outcome(py, found.map_err(error)?, &self.0.sample)
    }
}

fn definitions(
    quantities: Vec<(String, String)>,
    conjectures: Vec<Conjecture>,
) -> Result<Definitions, String> {
    let mut all = Definitions::default();
    for (name, text) in quantities {
        all.quantities.push((name, Expression::parse(&text)?));
    }
    for (name, premise, conclusion) in conjectures {
        let text = Claim::spelled(premise.as_deref().unwrap_or_default(), &conclusion);
        let premise = premise.as_deref().map(Expression::parse).transpose()?;
        all.conjectures.push(Claim::conjecture(
            &name,
            text,
            premise,
            Expression::parse(&conclusion)?,
        ));
    }
    Ok(all)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Graph>()
}
