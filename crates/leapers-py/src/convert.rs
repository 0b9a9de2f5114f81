//! Converts squares and numbers between Python and the core.

use std::fmt::Display;
use std::str::FromStr;

use leapers::{Embedding, Number, Size, Square, Voxel};
use numpy::ndarray::Array2;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyTuple};

use crate::arrays::{allocate_array, allocate_vector, cast_contiguous_array, try_collect};
use crate::error::{convert_error, create_value_error};
use crate::import_attribute;

/// Squares that are copied in a few milliseconds.
const SQUARES_PER_SIGNAL_CHECK: usize = 1 << 18;

pub type Object<'py> = Bound<'py, PyAny>;
/// An (n, 2) or (n, 3) array of squares or moves.
pub type PointArray<'py> = Bound<'py, PyArray2<i64>>;

/// The values of a tuple of exactly `N` built-in ints of 64 bits.
pub fn extract_tuple<const N: usize>(value: &Object) -> Option<[i64; N]> {
    let (tuple, mut components) = (value.cast_exact::<PyTuple>().ok().filter(|tuple| tuple.len() == N)?, [0; N]);
    for (component, item) in components.iter_mut().zip(tuple.iter_borrowed()) {
        *component = item.is_exact_instance_of::<PyInt>().then(|| item.extract().ok())??;
    }
    Some(components)
}

/// An array that takes ownership of the memory of `coordinates`.
pub fn create_point_array(py: Python<'_>, coordinates: Vec<i64>, axis_count: usize) -> PyResult<PointArray<'_>> {
    let array = Array2::from_shape_vec((coordinates.len() / axis_count, axis_count), coordinates);
    Ok(PyArray2::from_owned_array(py, array.map_err(create_value_error)?))
}

/// How the squares and arrays that Python sees correspond to those of the core's 2-D board.
#[derive(Clone, Copy)]
pub enum Layout {
    /// The origin and size of the rectangle that a mask covers. The infinite board has no size.
    Plane(Square, Option<Size>),
    Volume(Embedding),
}

impl Layout {
    pub fn embedding(self) -> Option<Embedding> {
        if let Self::Volume(embedding) = self { Some(embedding) } else { None }
    }

    pub fn axis_count(self) -> usize {
        if self.embedding().is_some() { 3 } else { 2 }
    }

    pub fn shape(self) -> Option<Vec<i64>> {
        match self {
            Self::Plane(_, size) => size.map(|size| vec![size.rows, size.cols]),
            Self::Volume(embedding) => Some(embedding.shape().into()),
        }
    }

    pub fn create_shape_tuple(self, py: Python<'_>) -> PyResult<Option<Bound<'_, PyTuple>>> {
        self.shape().map(|shape| PyTuple::new(py, shape)).transpose()
    }

    /// The shape of an array with an element for each square. Fails if that array would be too large.
    pub fn get_array_shape(self) -> PyResult<Vec<i64>> {
        if let Self::Plane(_, Some(size)) = self {
            size.count_squares().map_err(convert_error)?;
        }
        self.shape().ok_or_else(|| convert_error(leapers::Error::InfiniteBoard))
    }

    /// Calls `write` with an array for the core's board, and leaves the result in `out`.
    pub fn write_array<T: bytemuck::Pod>(
        self,
        out: &mut [T],
        write: impl FnOnce(&mut [T]) -> leapers::Result<()>,
    ) -> leapers::Result<()> {
        match self {
            Self::Plane(..) => write(out),
            Self::Volume(embedding) => embedding.write_voxels(out, write),
        }
    }

    /// A new array with an element for each square, which `write` fills without the GIL.
    pub fn create_array<'py, T: Element + bytemuck::Pod>(
        self,
        py: Python<'py>,
        write: impl FnOnce(&mut [T]) -> leapers::Result<()> + Send,
    ) -> PyResult<Object<'py>> {
        let array = allocate_array::<T>(py, &self.get_array_shape()?)?;
        let mut guard = array.try_readwrite()?;
        let out = guard.as_slice_mut()?;
        py.detach(|| self.write_array(out, write)).map_err(convert_error)?;
        Ok(array.into_any())
    }

    /// A new array from `values`, which has an element for each square of the core's board.
    pub fn copy_array<'py, T: Element + bytemuck::Pod>(self, py: Python<'py>, values: &[T]) -> PyResult<Object<'py>> {
        self.create_array(py, |out| {
            out.copy_from_slice(values);
            Ok(())
        })
    }

    /// The coordinates of an argument that must be one square. A 2-D board has only layer 0.
    pub fn extract_coordinates(self, value: &Object, argument_name: &str) -> PyResult<Voxel> {
        let extract = |value: &Object| match self {
            Self::Plane(..) => extract_tuple(value).map(|[row, column]| [0, row, column]),
            Self::Volume(_) => extract_tuple(value),
        };
        if let Some(coordinates) = extract(value) {
            return Ok(coordinates);
        }
        let convert_point = import_attribute!(value.py(), "leapers._convert", "convert_point");
        let tuple = convert_point.call1((value, argument_name, self.axis_count()))?;
        extract(&tuple).ok_or_else(|| create_value_error(format!("{argument_name}: found {tuple}, expected a square")))
    }

    pub fn to_square(self, voxel @ [_, row, column]: Voxel, argument_name: &str) -> PyResult<Square> {
        let Self::Volume(embedding) = self else { return Ok(Square::new(row, column)) };
        embedding.to_square(voxel).map_err(|error| create_value_error(format!("{argument_name}: {error}")))
    }

    pub fn extract_square(self, value: &Object, argument_name: &str) -> PyResult<Square> {
        self.to_square(self.extract_coordinates(value, argument_name)?, argument_name)
    }

    /// Converts one square, several, or a mask.
    pub fn extract_squares<'py>(self, value: &Object<'py>, argument_name: &str) -> PyResult<SquaresArgument<'py>> {
        let (py, axis_count) = (value.py(), self.axis_count());
        let single_square = match self {
            Self::Plane(..) => extract_tuple(value).map(|[row, column]| Square::new(row, column)),
            Self::Volume(_) => extract_tuple(value).map(|voxel| self.to_square(voxel, argument_name)).transpose()?,
        };
        let extract_list = || {
            let list = value.cast_exact::<PyList>().ok().filter(|list| list.len() == 2 && axis_count == 2)?;
            extract_tuple(list.to_tuple().as_any()).map(|[row, column]| Square::new(row, column))
        };
        if let Some(square) = single_square.or_else(extract_list) {
            return Ok(SquaresArgument::from_vector(vec![square], true));
        }
        let (array, is_single, is_mask): (PyReadonlyArrayDyn<i64>, _, _) = match cast_contiguous_array(value) {
            Some(array) if array.shape().get(1..) == Some(&[axis_count]) => (array.try_readonly()?, false, false),
            _ => import_attribute!(py, "leapers._convert", "convert_squares")
                .call1((value, self.create_shape_tuple(py)?, argument_name))?
                .extract()?,
        };
        let storage = match self {
            Self::Plane(origin, _) if is_mask && origin != Square::default() => {
                let offsets = array.as_slice()?.as_chunks().0.iter();
                Storage::Owned(try_collect(
                    offsets.map(|[row, column]| Square::new(origin.row + row, origin.col + column)),
                )?)
            }
            Self::Plane(..) => Storage::Borrowed(array),
            Self::Volume(_) => {
                let voxels = array.as_slice()?.as_chunks().0;
                let mut squares = allocate_vector(voxels.len())?;
                for block in voxels.chunks(SQUARES_PER_SIGNAL_CHECK) {
                    py.check_signals()?;
                    block.iter().try_for_each(|&voxel| {
                        self.to_square(voxel, argument_name).map(|square| squares.push(square))
                    })?;
                }
                Storage::Owned(squares)
            }
        };
        Ok(SquaresArgument { storage, is_single, is_mask })
    }

    pub fn create_square_tuple(self, py: Python<'_>, square: Square) -> PyResult<Bound<'_, PyTuple>> {
        match self {
            Self::Plane(..) => PyTuple::new(py, [square.row, square.col]),
            Self::Volume(embedding) => PyTuple::new(py, embedding.to_voxel(square)),
        }
    }

    pub fn create_square_array(self, py: Python<'_>, squares: Vec<Square>) -> PyResult<PointArray<'_>> {
        let Self::Volume(embedding) = self else { return create_point_array(py, bytemuck::cast_vec(squares), 2) };
        let mut voxels = allocate_vector(squares.len())?;
        for block in squares.chunks(SQUARES_PER_SIGNAL_CHECK) {
            py.check_signals()?;
            voxels.extend(block.iter().map(|&square| embedding.to_voxel(square)));
        }
        create_point_array(py, voxels.into_flattened(), 3)
    }
}

pub struct SquaresArgument<'py> {
    storage: Storage<'py>,
    /// Whether it was one square, as opposed to a list of any length.
    pub is_single: bool,
    pub is_mask: bool,
}

enum Storage<'py> {
    Owned(Vec<Square>),
    Borrowed(PyReadonlyArrayDyn<'py, i64>),
}

impl SquaresArgument<'_> {
    pub fn from_vector(squares: Vec<Square>, is_single: bool) -> Self {
        Self { storage: Storage::Owned(squares), is_single, is_mask: false }
    }

    /// The slice must not be used without the GIL, since another thread could then change the array.
    pub fn as_slice(&self) -> PyResult<&[Square]> {
        Ok(match &self.storage {
            Storage::Owned(squares) => squares,
            Storage::Borrowed(array) => bytemuck::cast_slice(array.as_slice()?),
        })
    }

    pub fn into_vector(self) -> PyResult<Vec<Square>> {
        let py = match self.storage {
            Storage::Owned(squares) => return Ok(squares),
            Storage::Borrowed(ref array) => array.py(),
        };
        let mut squares = allocate_vector(self.as_slice()?.len())?;
        for block in self.as_slice()?.chunks(SQUARES_PER_SIGNAL_CHECK) {
            py.check_signals()?;
            squares.extend_from_slice(block);
        }
        Ok(squares)
    }
}

/// An int of 64 bits, or a float.
#[derive(Clone, Copy)]
pub struct Scalar(pub Number);

impl<'py> FromPyObject<'_, 'py> for Scalar {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(if value.is_instance_of::<PyFloat>() {
            Number::Float(value.extract()?)
        } else {
            Number::Integer(value.extract()?)
        }))
    }
}

impl<'py> IntoPyObject<'py> for Scalar {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(match self.0 {
            Number::Integer(integer) => integer.into_pyobject(py)?.into_any(),
            Number::Float(float) => float.into_pyobject(py)?.into_any(),
        })
    }
}

pub fn parse_option<T: FromStr<Err: Display>>(text: Option<&str>, argument_name: &str) -> PyResult<Option<T>> {
    text.map(str::parse).transpose().map_err(|cause| create_value_error(format!("{argument_name}: {cause}")))
}

/// Converts the `within` argument.
pub fn extract_limit(value: &Object) -> PyResult<Option<Number>> {
    if value.is_none() {
        return Ok(None);
    }
    let is_builtin = value.is_exact_instance_of::<PyInt>() || value.is_exact_instance_of::<PyFloat>();
    let Scalar(limit) = match is_builtin.then(|| value.extract()) {
        Some(Ok(limit)) => limit,
        _ => import_attribute!(value.py(), "leapers._convert", "convert_limit").call1((value,))?.extract()?,
    };
    Ok(Some(limit))
}

/// A number for each of several squares.
pub enum Numbers {
    Integer(Vec<i64>),
    Float(Vec<f64>),
}

impl Numbers {
    /// `squares` is the argument that selected the `square_count` squares.
    pub fn extract(
        value: &Object,
        squares: &Object,
        square_count: usize,
        argument_name: &str,
    ) -> PyResult<Option<Self>> {
        if value.is_none() {
            return Ok(None);
        }
        let convert_numbers = import_attribute!(value.py(), "leapers._convert", "convert_numbers");
        let array = convert_numbers.call1((value, squares, square_count, argument_name))?;
        Ok(Some(match array.cast::<PyArray1<i64>>() {
            Ok(integers) => Self::Integer(try_collect(integers.try_readonly()?.as_slice()?.iter().copied())?),
            Err(_) => Self::Float(try_collect(array.extract::<PyReadonlyArray1<f64>>()?.as_slice()?.iter().copied())?),
        }))
    }

    pub fn get(&self, index: usize) -> Number {
        match self {
            Self::Integer(numbers) => numbers[index].into(),
            Self::Float(numbers) => numbers[index].into(),
        }
    }
}
