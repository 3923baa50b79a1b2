//! Frames as NumPy arrays.

use muniverse::Obs;
use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

pub(crate) type Frame<'py> = Bound<'py, PyArray3<u8>>;

/// A copy, which the caller may change.
pub(crate) fn frame<'py>(py: Python<'py>, obs: &Obs) -> PyResult<Frame<'py>> {
    PyArray1::from_slice(py, obs.pixels()).reshape([obs.height() as usize, obs.width() as usize, obs.channels()])
}
