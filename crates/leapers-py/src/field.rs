//! A distance field whose members are computed on demand.

use leapers::{DynField, Dynamic, Endpoint, Piece, Square, match_dynamic};
use leapers_formats::FieldFile;
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::arrays::try_collect;
use crate::board::Board;
use crate::convert::{Layout, Object, PointArray};
use crate::error::{convert_error, convert_file_error, create_value_error};
use crate::integers::create_integer_array;
use crate::query_runner::QueryRunner;

#[pyclass(frozen)]
pub struct Field {
    field: DynField,
    layout: Layout,
    /// The remaining members are for the picture. The board is not a snapshot, which would make the next edit copy it.
    board: Py<Board>,
    piece: Piece,
    sources: Vec<Square>,
    endpoint: Endpoint,
}

impl Field {
    pub fn new(field: DynField, runner: QueryRunner, sources: Vec<Square>, endpoint: Endpoint) -> Self {
        let layout = match runner.layout {
            Layout::Plane(..) => match_dynamic!(&field, field => Layout::Plane(field.origin(), Some(field.size()))),
            volume => volume,
        };
        Self { field, layout, piece: runner.search.piece().clone(), board: runner.board.unbind(), sources, endpoint }
    }
}

#[pymethods]
impl Field {
    fn get_origin<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.layout.create_square_tuple(py, match_dynamic!(&self.field, field => field.origin()))
    }

    fn get_shape<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.layout.create_shape_tuple(py)
    }

    fn get_dtype_name(&self) -> &'static str {
        match self.field {
            Dynamic::I32(_) => "int32",
            Dynamic::I64(_) => "int64",
            Dynamic::F64(_) => "float64",
        }
    }

    fn copy_distances<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        match_dynamic!(&self.field, field => self.layout.create_array(py, |out| field.copy_to(out)))
    }

    fn compute_nearest<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.layout.create_array(py, |out| match_dynamic!(&self.field, field => field.nearest_into(out)))
    }

    fn count_paths<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let counts = py.detach(|| match_dynamic!(&self.field, field => field.count_paths())).map_err(convert_error)?;
        let indices = self.layout.copy_array(py, counts.indices())?.cast_into::<PyArrayDyn<u32>>()?.readonly();
        let integers = create_integer_array(py, &try_collect(counts.numbers())?, indices.as_slice()?)?;
        integers.call_method1("reshape", (indices.shape(),))
    }

    fn list_squares<'py>(&self, py: Python<'py>) -> PyResult<PointArray<'py>> {
        let squares = py.detach(|| match_dynamic!(&self.field, field => field.squares())).map_err(convert_error)?;
        self.layout.create_square_array(py, squares)
    }

    /// A number for one square, and otherwise an array.
    fn get_distances<'py>(&self, squares: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, argument) = (squares.py(), self.layout.extract_squares(squares, "squares")?);
        let squares = argument.as_slice()?;
        match_dynamic!(&self.field, field => {
            squares.iter().try_for_each(|&square| field.check_square(square)).map_err(convert_error)?;
            match argument.is_single {
                true => field[squares[0]].into_bound_py_any(py),
                false => Ok(PyArray1::from_vec(py, try_collect(squares.iter().map(|&square| field[square]))?).into_any()),
            }
        })
    }

    fn is_reached(&self, square: &Object) -> PyResult<bool> {
        let square = self.layout.to_square(self.layout.extract_coordinates(square, "square")?, "square");
        Ok(square.is_ok_and(|square| match_dynamic!(&self.field, field => field.get(square).is_some())))
    }

    /// A tuple for one square, and otherwise an array.
    fn find_steps<'py>(&self, squares: &Object<'py>) -> PyResult<Object<'py>> {
        let (py, argument) = (squares.py(), self.layout.extract_squares(squares, "squares")?);
        let (is_single, mut squares) = (argument.is_single, argument.into_vector()?);
        py.detach(|| match_dynamic!(&self.field, field => field.step_all(&mut squares))).map_err(convert_error)?;
        match is_single {
            true => self.layout.create_square_tuple(py, squares[0]).map(Bound::into_any),
            false => self.layout.create_square_array(py, squares).map(Bound::into_any),
        }
    }

    fn find_path<'py>(&self, square: &Object<'py>) -> PyResult<Option<PointArray<'py>>> {
        let (py, square) = (square.py(), self.layout.extract_square(square, "square")?);
        let path = py.detach(|| match_dynamic!(&self.field, field => field.path(square))).map_err(convert_error)?;
        path.map(|path| self.layout.create_square_array(py, path)).transpose()
    }

    fn find_closest<'py>(&self, square: &Object<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let (py, voxel @ [_, row, column]) = (square.py(), self.layout.extract_coordinates(square, "square")?);
        let closest = py.detach(|| {
            match_dynamic!(&self.field, field => match self.layout {
                Layout::Plane(..) => field.closest((row, column)),
                Layout::Volume(embedding) => embedding.find_closest(field, voxel),
            })
        });
        closest.map_err(convert_error)?.map(|square| self.layout.create_square_tuple(py, square)).transpose()
    }

    /// The content of a file with `extension`, which begins with its dot.
    fn encode<'py>(&self, py: Python<'py>, extension: &str) -> PyResult<Bound<'py, PyBytes>> {
        (!self.board.get().is_volume()).ok_or_else(|| {
            create_value_error("save: found a 3-D field, expected a 2-D one; use np.save(file, field.distances)")
        })?;
        let (board, file) = (&self.board.get().take_snapshot(), self.board.get().get_file());
        let Self { field, piece, sources, endpoint, .. } = self;
        let field_file =
            FieldFile { field, board, piece, sources, endpoint: *endpoint, georeference: file.georeference.as_ref() };
        Ok(PyBytes::new(py, &py.detach(|| field_file.encode(extension)).map_err(convert_file_error)?))
    }
}
