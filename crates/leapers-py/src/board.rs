//! A board of two or three dimensions, with the markers of its file.

use std::path::PathBuf;
use std::sync::Arc;

use leapers::{Costs, DistanceType, Edit, Error, Number, Search, SharedBoard, Square, Volume, Wrap};
use leapers_formats::Interface;
use leapers_formats::read::{self, BoardFile, Options, Source};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyTuple;

use crate::arrays::{CostArray, cast_contiguous_array, try_collect};
use crate::borrowed_costs::attach_borrowed_costs;
use crate::convert::{Layout, Numbers, Object, PointArray, extract_tuple, parse_option};
use crate::error::{convert_board_error, convert_error, convert_file_error, create_value_error, format_error};
use crate::import_attribute;
use crate::piece::Piece;

/// Its lock is taken only with the GIL, which `os.fork` also needs, so no child process inherits it locked.
#[pyclass(frozen)]
pub struct Board {
    storage: Storage,
    /// The layout of [`Board::take_snapshot`].
    pub layout: Layout,
    pub file: Option<Arc<BoardFile>>,
}

enum Storage {
    Plane(SharedBoard),
    Volume(Volume),
}

impl From<leapers::Board> for Board {
    fn from(board: leapers::Board) -> Self {
        Self {
            layout: Layout::Plane(Square::default(), board.size()),
            storage: Storage::Plane(board.into()),
            file: None,
        }
    }
}

impl From<Volume> for Board {
    fn from(volume: Volume) -> Self {
        Self { layout: Layout::Volume(volume.embedding()), storage: Storage::Volume(volume), file: None }
    }
}

impl From<BoardFile> for Board {
    fn from(mut file: BoardFile) -> Self {
        // The file must not keep the costs alive, or the first edit would copy them.
        let walls = file.board.without_costs();
        let board = std::mem::replace(&mut file.board, walls);
        Self { file: Some(Arc::new(file)), ..board.into() }
    }
}

impl Board {
    /// Converts the `board` and `cost` arguments. A `leapers.Board` without `cost` is shared, with its caches.
    pub fn extract<'py>(value: &Object<'py>, cost: &Object<'py>) -> PyResult<Bound<'py, Self>> {
        let py = value.py();
        if cost.is_none() {
            if value.get_type().is(import_attribute!(py, "leapers._board", "Board")) {
                return Ok(value.getattr(intern!(py, "_native"))?.cast_into()?);
            } else if let Ok(board) = value.cast_exact::<Self>() {
                return Ok(board.clone());
            } else if let Some(shape) = extract_tuple::<2>(value) {
                return Bound::new(py, Self::create_open(&shape)?);
            } else if let Some(shape) = extract_tuple::<3>(value) {
                return Bound::new(py, Self::create_open(&shape)?);
            } else if let Some(mask) = cast_contiguous_array::<bool>(value).filter(|mask| matches!(mask.ndim(), 2 | 3))
            {
                // NumPy allows any byte in a bool array, so the elements are read only as bytes.
                return Bound::new(
                    py,
                    Self::pack_mask(py, mask.shape(), bytemuck::cast_slice(mask.try_readonly()?.as_slice()?))?,
                );
            }
        }
        Ok(import_attribute!(py, "leapers._board", "convert_board").call1((value, cost))?.cast_into()?)
    }

    /// The current state. A volume's layers are stacked. While the snapshot exists, an edit copies the board.
    pub fn take_snapshot(&self) -> leapers::Board {
        match &self.storage {
            Storage::Plane(board) => board.board(),
            Storage::Volume(volume) => volume.board(),
        }
    }

    /// A search on a snapshot, and the layout of its squares.
    pub fn create_search(&self, piece: &Piece) -> PyResult<(Search, Layout)> {
        match &self.storage {
            Storage::Plane(board) => board.search(piece.get_plane_piece()?).map(|search| (search, self.layout)),
            Storage::Volume(volume) => {
                volume.search(piece.get_volume_piece()?).map(|(search, embedding)| (search, Layout::Volume(embedding)))
            }
        }
        .map_err(convert_error)
    }

    pub fn get_volume(&self) -> Option<&Volume> {
        if let Storage::Volume(volume) = &self.storage { Some(volume) } else { None }
    }

    pub fn is_volume(&self) -> bool {
        self.get_volume().is_some()
    }

    /// Its file, or one without markers.
    pub fn get_file(&self) -> Arc<BoardFile> {
        self.file.clone().unwrap_or_else(|| Arc::new(leapers::Board::infinite().into()))
    }

    fn create_open(shape: &[i64]) -> PyResult<Self> {
        match *shape {
            [rows, columns] => leapers::Board::open(rows, columns).map(Self::from).map_err(convert_error),
            [layers, rows, columns] => Volume::open([layers, rows, columns]).map(Self::from).map_err(convert_error),
            _ => Err(create_value_error(format!("board: found {} dimensions, expected 2 or 3", shape.len()))),
        }
    }

    fn pack_mask(py: Python<'_>, shape: &[usize], mask: &[u8]) -> PyResult<Self> {
        let open_board = Self::create_open(&shape.iter().map(|&side| side as i64).collect::<Vec<_>>())?;
        let snapshot = open_board.take_snapshot();
        open_board.derive_board(py.detach(|| snapshot.with_mask(mask)))
    }

    /// A board with the same shape and markers, and the walls and costs of `snapshot`.
    pub fn derive_board(&self, snapshot: leapers::Result<leapers::Board>) -> PyResult<Self> {
        let board = snapshot.and_then(|snapshot| match &self.storage {
            Storage::Plane(_) => Ok(Self::from(snapshot)),
            Storage::Volume(volume) => volume.with_board(snapshot).map(Self::from),
        });
        Ok(Self {
            file: self.file.clone(),
            ..board.map_err(|error| convert_board_error(error, self.layout.embedding()))?
        })
    }
}

#[pymethods]
impl Board {
    /// The board for these arguments, as a query converts them.
    #[staticmethod]
    fn from_arguments<'py>(board: &Object<'py>, cost: &Object<'py>) -> PyResult<Bound<'py, Self>> {
        Self::extract(board, cost)
    }

    /// `None` is the shape of the infinite board.
    #[staticmethod]
    fn from_shape(shape: Option<Vec<i64>>) -> PyResult<Self> {
        shape.map_or_else(|| Ok(leapers::Board::infinite().into()), |shape| Self::create_open(&shape))
    }

    #[staticmethod]
    fn from_mask(mask: PyReadonlyArrayDyn<u8>) -> PyResult<Self> {
        Self::pack_mask(mask.py(), mask.shape(), mask.as_slice()?)
    }

    /// `sources` has the name and the content of the board, of the elevation and of the cost.
    #[staticmethod]
    fn read_files(
        py: Python<'_>,
        sources: [Option<(String, PyBackedBytes)>; 3],
        directory: Option<PathBuf>,
        options: [Option<String>; 4],
        nodata: Option<f64>,
        band: Option<usize>,
    ) -> PyResult<Self> {
        let [wall, open, spaces, zero_cost] = options.each_ref().map(Option::as_deref);
        let [board, elevation, cost] = sources
            .each_ref()
            .map(|source| source.as_ref().map(|(name, bytes)| Source { name: name.clone(), bytes: bytes[..].into() }));
        if board.is_none() && wall.or(open).or(spaces).is_some() {
            return Err(create_value_error(
                "wall, open and spaces apply to a board's file, and there is none: omit them",
            ));
        }
        let options = Options {
            wall,
            open,
            spaces: parse_option(spaces, "spaces")?,
            nodata,
            band,
            zero_cost: parse_option(zero_cost, "zero_cost")?,
            directory: directory.as_deref(),
            interface: Interface::Python,
            ..Options::default()
        };
        py.detach(|| {
            read::add_layers(
                board.map(|source| read::read_board(&source, &options)).transpose()?,
                elevation,
                cost,
                &options,
            )
        })
        .map(Self::from)
        .map_err(convert_file_error)
    }

    /// A board that later edits to this one do not change.
    fn copy(&self) -> PyResult<Self> {
        self.derive_board(Ok(self.take_snapshot()))
    }

    fn with_costs(&self, py: Python<'_>, costs: CostArray) -> PyResult<Self> {
        let (snapshot, apply_costs) = (self.take_snapshot(), &costs.create_applier()?);
        self.derive_board(py.detach(|| apply_costs(&snapshot, 0)))
    }

    /// As `with_costs`, for a board that serves one query and is then dropped.
    fn with_borrowed_costs(&self, py: Python<'_>, costs: CostArray) -> PyResult<Self> {
        let snapshot = self.take_snapshot();
        self.derive_board(match &costs {
            CostArray::F64(array) if array.is_c_contiguous() => attach_borrowed_costs(&snapshot, array),
            CostArray::F32(array) if array.is_c_contiguous() => attach_borrowed_costs(&snapshot, array),
            CostArray::U16(array) if array.is_c_contiguous() => attach_borrowed_costs(&snapshot, array),
            CostArray::U8(array) if array.is_c_contiguous() => attach_borrowed_costs(&snapshot, array),
            _ => return self.with_costs(py, costs),
        }?)
    }

    fn without_costs(&self) -> PyResult<Self> {
        self.derive_board(Ok(self.take_snapshot().without_costs()))
    }

    fn with_mask(&self, mask: PyReadonlyArrayDyn<u8>) -> PyResult<Self> {
        self.derive_board(self.take_snapshot().with_mask(mask.as_slice()?))
    }

    fn with_region(&self, region: &[u8]) -> PyResult<Self> {
        self.derive_board(self.take_snapshot().with_region(region))
    }

    fn with_wrap(&self, wrap: &str) -> PyResult<Self> {
        if self.is_volume() {
            return Err(create_value_error(format!(
                "wrap: found {wrap:?}, expected None, since a 3-D board cannot wrap"
            )));
        }
        self.derive_board(wrap.parse::<Wrap>().and_then(|wrap| self.take_snapshot().with_wrap(wrap)))
    }

    /// The same 2-D board, as if it had been read from a file with these markers.
    fn with_markers(
        &self,
        starts: &Object,
        goals: &Object,
        piece: Option<String>,
        water: Option<&[u8]>,
    ) -> PyResult<Self> {
        let mut file = BoardFile::from(self.take_snapshot());
        file.starts = self.layout.extract_squares(starts, "start")?.into_vector()?.into();
        file.goals = self.layout.extract_squares(goals, "goal")?.into_vector()?.into();
        (file.piece, file.water) = (piece, water.map(|water| try_collect(water.iter().copied())).transpose()?);
        Ok(file.into())
    }

    fn set_squares(&self, squares: &Object, open: &Object, cost: &Object) -> PyResult<()> {
        let selected_squares = self.layout.extract_squares(squares, "squares")?;
        let square_count = selected_squares.as_slice()?.len();
        let convert_flags = import_attribute!(open.py(), "leapers._convert", "convert_flags");
        let flags: Option<PyReadonlyArray1<u8>> = match open.is_none() {
            true => None,
            false => convert_flags.call1((open, squares, square_count, "open"))?.extract()?,
        };
        let flags = flags.as_ref().map(|flags| flags.as_slice()).transpose()?;
        let costs = Numbers::extract(cost, squares, square_count, "cost")?;
        let edits = try_collect(selected_squares.as_slice()?.iter().enumerate().map(|(index, &square)| Edit {
            square,
            open: flags.map(|flags| flags[index] != 0),
            cost: costs.as_ref().map(|costs| costs.get(index)),
        }))?;
        let result = match &self.storage {
            Storage::Plane(board) => board.set(&edits),
            Storage::Volume(volume) => volume.set(&edits),
        };
        // The hints of `convert_error` are about arrays of costs, and do not apply here.
        result.map_err(|error| match error {
            Error::OutOfMemory { .. } => convert_error(error),
            _ => create_value_error(format_error(&error, self.layout.embedding())),
        })
    }

    fn get_shape<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.layout.create_shape_tuple(py)
    }

    /// Fails if the board is too large for an array.
    fn get_array_shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.layout.get_array_shape()?)
    }

    fn has_walls(&self) -> bool {
        self.take_snapshot().has_walls()
    }

    fn get_wrap(&self) -> Option<String> {
        self.take_snapshot().wrap().map(|wrap| wrap.to_string())
    }

    fn get_region(&self) -> PyResult<Option<Vec<u8>>> {
        self.take_snapshot().region_mask().map_err(convert_error)
    }

    fn get_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(PyArray1::from_vec(py, self.take_snapshot().to_mask().map_err(convert_error)?))
    }

    fn get_costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let snapshot = self.take_snapshot();
        let copy_costs = |costs: &Costs| match costs.distance_type() {
            DistanceType::Float => {
                Ok(PyArray1::from_vec(py, try_collect(costs.iter().map(Number::to_f64))?).into_any())
            }
            _ => Ok(PyArray1::from_vec(py, try_collect(costs.iter().map(|cost| cost.to_f64() as i32))?).into_any()),
        };
        snapshot.costs().map(copy_costs).transpose()
    }

    fn has_file(&self) -> bool {
        self.file.is_some()
    }

    fn get_water(&self) -> Option<&[u8]> {
        self.file.as_ref()?.water.as_deref()
    }

    fn get_marked_piece(&self) -> Option<&str> {
        self.file.as_ref()?.piece.as_deref()
    }

    fn get_markers<'py>(&self, py: Python<'py>, are_goals: bool) -> PyResult<PointArray<'py>> {
        let file = self.get_file();
        let markers = if are_goals { &file.goals } else { &file.starts };
        self.layout.create_square_array(py, try_collect(markers.squares.iter().copied())?)
    }
}
