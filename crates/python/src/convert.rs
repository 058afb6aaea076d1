//! Rust's values as Python's, and back.

use experiment::single::{Outcome, Saved};
use experiment::{Error, Sample, Status};
use graph::{Partition, Points};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use theory::Cell;

/// What gives the command exit status 2 is a `ValueError`.
pub fn error(Error { status, message }: Error) -> PyErr {
    if status == Status::BadInput {
        PyValueError::new_err(message)
    } else {
        PyRuntimeError::new_err(message)
    }
}

pub fn cell(value: &Bound<PyAny>) -> PyResult<Cell> {
    let flag = value.extract::<bool>().map(Cell::from);
    flag.or_else(|_| value.extract::<String>().map(Cell::from))
        .or_else(|_| value.extract::<f64>().map(Cell::from))
}

fn scalar<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    match (cell, cell.text()) {
        (Cell::Flag(flag) | Cell::Doubtful(flag), _) => flag.into_bound_py_any(py),
        (Cell::Integer(integer), _) => integer.into_bound_py_any(py),
        (_, Some(text)) => text.into_bound_py_any(py),
        (other, None) => other.number().into_bound_py_any(py),
    }
}

fn array<'py>(py: Python<'py>, cells: &[Cell]) -> Bound<'py, PyAny> {
    let numbers = cells.iter().map(|cell| cell.number().unwrap_or(f64::NAN));
    match cells.first() {
        Some(Cell::Flag(_)) => PyArray1::from_iter(py, cells.iter().map(Cell::is_true)).into_any(),
        Some(Cell::Integer(_)) => PyArray1::from_iter(py, numbers.map(|it| it as i64)).into_any(),
        _ => PyArray1::from_iter(py, numbers).into_any(),
    }
}

/// With the keys of the command's JSON, and the arrays that `--save` writes. Vertices are indices into
/// `kept`.
pub fn outcome<'py>(
    py: Python<'py>,
    found: Outcome,
    sample: &Sample,
) -> PyResult<Bound<'py, PyDict>> {
    let (all, verdicts) = (PyDict::new(py), PyDict::new(py));
    let matrix =
        |it: &Points| PyArray1::from_slice(py, it.values()).reshape([it.count(), it.dimension()]);
    let labels =
        |it: &Partition| PyArray1::from_iter(py, it.labels().iter().map(|&label| i64::from(label)));
    found.facts.iter().try_for_each(|(name, cell)| all.set_item(name, scalar(py, cell)?))?;
    found.vertex_sets.iter().try_for_each(|(name, set)| all.set_item(name, set))?;
    found
        .verdicts
        .iter()
        .try_for_each(|(claim, it)| verdicts.set_item(&claim.name, it.verdict.name()))?;
    all.set_item("verdicts", verdicts)?;
    all.set_item("kept", PyArray1::from_iter(py, sample.kept.iter().map(|&vertex| vertex as i64)))?;
    all.set_item("eigenvalues", PyArray1::from_slice(py, &found.eigenvalues))?;
    all.set_item("labels", found.labels.as_ref().map(labels))?;
    all.set_item("judged", found.judged.as_ref().map(labels))?;
    if let Some(Saved { vectors, residual, vertices, clusters, ellipsoid, .. }) = &found.arrays {
        all.set_item("F", matrix(vectors)?)?;
        all.set_item("R", residual.as_ref().map(matrix).transpose()?)?;
        all.set_item("ellipsoid", ellipsoid.as_ref().map(matrix).transpose()?)?;
        for (key, arrays) in [("vertices", vertices), ("clusters", clusters)] {
            let named = PyDict::new(py);
            arrays.iter().try_for_each(|(name, cells)| named.set_item(name, array(py, cells)))?;
            all.set_item(key, named)?;
        }
    }
    Ok(all)
}
