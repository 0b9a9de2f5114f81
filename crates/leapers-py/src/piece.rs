//! A piece, with its options applied.

use std::hash::{Hash, Hasher};

use leapers::{Lengths, Move, SlopeCost, VolumePiece};
use leapers_formats::PieceOptions;
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString};

use crate::convert::{Object, PointArray, Scalar, create_point_array, parse_option};
use crate::error::create_value_error;
use crate::import_attribute;

const MAX_CACHED_NAMES: usize = 256;

/// The piece for each number of dimensions, or the error message for a board of that many. "knight" has both.
#[pyclass(frozen, eq, hash)]
pub struct Piece {
    plane: Result<leapers::Piece, String>,
    volume: Result<VolumePiece, String>,
}

/// The keywords of `leapers.Piece`, which has checked their types.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords<'py> {
    lengths: Option<Object<'py>>,
    walk: Option<bool>,
    pay: Option<String>,
    cut_corners: Option<String>,
    max_climb: Option<f64>,
    max_drop: Option<f64>,
    slope_cost: Option<Object<'py>>,
}

impl Keywords<'_> {
    /// The only strings among lengths and slope costs are "euclidean" and "tobler".
    fn into_options(self) -> PyResult<PieceOptions> {
        let convert_lengths = |lengths: Object| match lengths.is_instance_of::<PyString>() {
            true => Ok(Lengths::Euclidean),
            false => lengths
                .extract::<Vec<Scalar>>()
                .map(|lengths| Lengths::Each(lengths.iter().map(|length| length.0).collect())),
        };
        let convert_slope_cost = |table: Object| match table.is_instance_of::<PyString>() {
            true => Ok(SlopeCost::tobler()),
            false => SlopeCost::from_table(&table.extract::<Vec<[f64; 2]>>()?)
                .map_err(|cause| create_value_error(format!("slope_cost: {cause}"))),
        };
        Ok(PieceOptions {
            lengths: self.lengths.map(convert_lengths).transpose()?,
            walk: self.walk,
            cut_corners: parse_option(self.cut_corners.as_deref(), "cut_corners")?,
            pay: parse_option(self.pay.as_deref(), "pay")?,
            max_climb: self.max_climb,
            max_drop: self.max_drop,
            slope_cost: self.slope_cost.map(convert_slope_cost).transpose()?,
        })
    }
}

impl Piece {
    /// Converts a `piece` argument.
    pub fn extract<'py>(value: &Object<'py>) -> PyResult<Bound<'py, Self>> {
        static PIECES_BY_NAME: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
        let py = value.py();
        if let Ok(name) = value.cast_exact::<PyString>() {
            let cache = PIECES_BY_NAME.get_or_init(py, || PyDict::new(py).unbind()).bind(py);
            if let Some(piece) = cache.get_item(name)? {
                return Ok(piece.cast_into()?);
            }
            if cache.len() >= MAX_CACHED_NAMES {
                cache.clear();
            }
            let piece = Bound::new(py, Self::from_name(name.to_str()?))?;
            return cache.set_item(name, &piece).map(|()| piece);
        }
        let piece = match value.get_type().is(import_attribute!(py, "leapers._piece", "Piece")) {
            true => value.getattr(intern!(py, "_native"))?,
            false => import_attribute!(py, "leapers._piece", "convert_piece").call1((value,))?,
        };
        Ok(piece.cast_into()?)
    }

    pub fn get_plane_piece(&self) -> PyResult<&leapers::Piece> {
        self.plane.as_ref().map_err(create_value_error)
    }

    pub fn get_volume_piece(&self) -> PyResult<&VolumePiece> {
        self.volume.as_ref().map_err(create_value_error)
    }

    /// The 2-D piece if there is one, and otherwise the 3-D one.
    fn identity(&self) -> Result<&leapers::Piece, &Result<VolumePiece, String>> {
        self.plane.as_ref().map_err(|_| &self.volume)
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

#[pymethods]
impl Piece {
    #[staticmethod]
    fn from_name(name: &str) -> Self {
        let volume = name.parse::<VolumePiece>().map_err(|error| error.to_string());
        let plane = name.parse::<leapers::Piece>().map_err(|error| match volume {
            Ok(_) => {
                format!("unknown piece {name:?} for a 2-D board: 6-way, 18-way, 26-way and A,B,C need a 3-D board")
            }
            Err(_) => error.to_string(),
        });
        Self { plane, volume }
    }

    /// `table` has 2 or 3 columns. An empty one suits any board.
    #[staticmethod]
    fn from_moves(table: PyReadonlyArray2<i64>) -> PyResult<Self> {
        let (components, axis_count) = (table.as_slice()?, table.shape()[1]);
        let check_axis_count = |expected: usize| match axis_count == expected || components.is_empty() {
            true => Ok(()),
            false => Err(format!("piece: found moves of {axis_count} components, which need a {axis_count}-D board")),
        };
        let moves = components.as_chunks().0.iter().map(|&[rows, columns]| Move::new(rows, columns));
        Ok(Self {
            plane: check_axis_count(2)
                .and_then(|()| leapers::Piece::from_moves(moves).map_err(|error| error.to_string())),
            volume: check_axis_count(3).map(|()| VolumePiece::from_moves(components.as_chunks().0.into())),
        })
    }

    /// Fails unless the result is valid for some board.
    fn with_options(&self, options: Keywords) -> PyResult<Self> {
        let options = options.into_options()?;
        let plane_options = [
            ("walk", options.walk == Some(true)),
            ("cut_corners", options.cut_corners.is_some()),
            ("max_climb", options.max_climb.is_some()),
            ("max_drop", options.max_drop.is_some()),
            ("slope_cost", options.slope_cost.is_some()),
        ];
        let apply_to_volume = |piece: VolumePiece| match plane_options.iter().find(|(_, is_set)| *is_set) {
            Some(("walk", _)) => Err("walk: a piece on a 3-D board cannot walk".into()),
            Some((name, _)) => Err(format!("{name}: found a piece for a 3-D board, expected one for a 2-D board")),
            None => options
                .lengths
                .iter()
                .try_fold(piece.with_pay(options.pay.unwrap_or_default()), VolumePiece::with_lengths)
                .map_err(|error| error.to_string()),
        };
        let plane = self.plane.clone().and_then(|piece| options.apply_to(piece).map_err(|error| error.to_string()));
        match (plane, self.volume.clone().and_then(apply_to_volume)) {
            (Err(_), Err(message)) if self.plane.is_err() && self.volume.is_ok() => Err(create_value_error(message)),
            (Err(message), Err(_)) => Err(create_value_error(message)),
            (Err(message), _) if self.plane.is_ok() => Err(create_value_error(message)),
            (plane, volume) => Ok(Self { plane, volume }),
        }
    }

    fn is_rider(&self) -> bool {
        self.plane.as_ref().is_ok_and(leapers::Piece::is_rider)
    }

    fn list_moves<'py>(&self, py: Python<'py>) -> PyResult<PointArray<'py>> {
        if let (Err(_), Ok(piece)) = (&self.plane, &self.volume) {
            return create_point_array(py, piece.moves().into_flattened(), 3);
        }
        create_point_array(
            py,
            self.get_plane_piece()?.moves().iter().flat_map(|jump| [jump.rows, jump.cols]).collect(),
            2,
        )
    }
}
