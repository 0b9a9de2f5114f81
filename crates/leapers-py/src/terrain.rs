//! The methods of a board for its terrain and its map coordinates.

use leapers::{Link, Spacing, Square};
use leapers_formats::Interface;
use leapers_formats::geo::{GeoKeys, Georeference};
use numpy::{PyArray1, PyReadonlyArray2, PyReadonlyArrayDyn};
use pyo3::prelude::*;

use crate::arrays::{allocate_vector, try_collect};
use crate::board::Board;
use crate::convert::{Object, PointArray, Scalar, create_point_array};
use crate::error::{convert_error, convert_file_error, create_value_error};

type Pair = (i64, i64);
/// The transform, `is_geographic`, `sets_lengths`, and the members of the keys. Pickles hold this.
type GeoreferenceFields = ([f64; 6], bool, bool, (Vec<u16>, Vec<f64>, String));

fn to_pair(square: Square) -> Pair {
    (square.row, square.col)
}

impl Board {
    /// A snapshot for an argument that only a 2-D board takes.
    fn take_plane_snapshot(&self, argument_name: &str) -> PyResult<leapers::Board> {
        (!self.is_volume())
            .ok_or_else(|| create_value_error(format!("{argument_name}: found a 3-D board, expected a 2-D one")))?;
        Ok(self.take_snapshot())
    }
}

#[pymethods]
impl Board {
    fn with_zero_cost(&self, zero_cost: &str) -> PyResult<Self> {
        let zero_cost = zero_cost.parse().map_err(|cause| create_value_error(format!("zero_cost: {cause}")))?;
        self.derive_board(Ok(self.take_snapshot().with_zero_cost(zero_cost)))
    }

    /// `steps` has a number for each axis.
    fn with_spacing(&self, steps: Vec<f64>) -> PyResult<Self> {
        match (self.get_volume(), &steps[..]) {
            (Some(volume), &[layer_step, row_step, column_step]) => {
                volume.with_spacing([layer_step, row_step, column_step]).map(Self::from).map_err(convert_error)
            }
            (None, &[row_step, column_step]) => {
                self.derive_board(self.take_snapshot().with_spacing(Spacing::Planar([row_step, column_step])))
            }
            _ => Err(create_value_error(format!("spacing: found {} numbers, expected one for each axis", steps.len()))),
        }
    }

    /// `heights` holds floats, in C order.
    fn with_elevation(&self, heights: &Object) -> PyResult<Self> {
        let snapshot = self.take_plane_snapshot("elevation")?;
        self.derive_board(match heights.extract::<PyReadonlyArray2<f32>>() {
            Ok(heights) => snapshot.with_elevation(heights.as_slice()?),
            Err(_) => snapshot.with_elevation(heights.extract::<PyReadonlyArray2<f64>>()?.as_slice()?),
        })
    }

    fn with_links(&self, links: Vec<(Pair, Pair, Scalar)>) -> PyResult<Self> {
        let links = try_collect(links.into_iter().map(|(from, to, Scalar(cost))| Link {
            from: from.into(),
            to: to.into(),
            cost,
        }))?;
        self.derive_board(self.take_plane_snapshot("links")?.with_links(&links))
    }

    /// `squares` has the two ends of each move in turn.
    fn with_blocked_moves(&self, squares: PyReadonlyArray2<i64>) -> PyResult<Self> {
        self.derive_board(
            self.take_plane_snapshot("blocked_moves")?
                .with_blocked_moves(bytemuck::cast_slice::<_, Square>(squares.as_slice()?).as_chunks().0),
        )
    }

    fn with_georeference(&self, fields: GeoreferenceFields) -> PyResult<Self> {
        let (transform, is_geographic, sets_lengths, (directory, doubles, text)) = fields;
        let georeference =
            Georeference::from_transform(transform, GeoKeys { directory, doubles, text }).map_err(|found| {
                create_value_error(format!(
                    "transform: found {found}; for GDAL's order of the numbers, use Affine.from_gdal"
                ))
            })?;
        let mut file = (*self.get_file()).clone();
        file.board = self.take_plane_snapshot("transform")?;
        file.board.field_size().map_err(convert_error)?;
        file.with_georeference(Georeference { is_geographic, sets_lengths, ..georeference })
            .map(Self::from)
            .map_err(convert_error)
    }

    fn get_zero_cost(&self) -> Option<String> {
        self.take_snapshot().zero_cost().map(|zero_cost| zero_cost.to_string())
    }

    /// Empty if there is none. A raster's counts only if it `includes_optional`.
    fn get_spacing(&self, includes_optional: bool) -> Vec<f64> {
        let snapshot = self.take_snapshot();
        match snapshot.spacing() {
            Some(Spacing::Planar(steps)) if includes_optional || !snapshot.is_spacing_optional() => steps.into(),
            _ => self.get_volume().and_then(leapers::Volume::spacing).map_or_default(Vec::from),
        }
    }

    fn get_heights<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray1<f64>>>> {
        let snapshot = self.take_snapshot();
        let Some(size) = snapshot.size().filter(|_| snapshot.has_elevation()) else { return Ok(None) };
        let heights = (0..(size.rows * size.cols) as usize)
            .map(|index| snapshot.get_height(size.square(index)).unwrap_or(f64::NAN));
        Ok(Some(PyArray1::from_vec(py, try_collect(heights)?)))
    }

    fn get_links(&self) -> PyResult<Vec<(Pair, Pair, Scalar)>> {
        try_collect(
            self.take_snapshot().links().iter().map(|link| (to_pair(link.from), to_pair(link.to), Scalar(link.cost))),
        )
    }

    fn get_blocked_moves(&self) -> PyResult<Vec<(Pair, Pair)>> {
        try_collect(self.take_snapshot().blocked_moves().map(|[from, to]| (to_pair(from), to_pair(to))))
    }

    fn get_georeference(&self) -> Option<GeoreferenceFields> {
        let georeference = self.file.as_ref()?.georeference.as_ref()?;
        let GeoKeys { directory, doubles, text } = georeference.keys.clone();
        Some((
            georeference.to_transform(),
            georeference.is_geographic,
            georeference.sets_lengths,
            (directory, doubles, text),
        ))
    }

    /// `points` has each x and y in turn.
    fn find_squares<'py>(
        &self,
        points: PyReadonlyArrayDyn<'py, f64>,
        snap_distance: Option<f64>,
    ) -> PyResult<PointArray<'py>> {
        let (file, snapshot, mut squares) =
            (self.get_file(), self.take_snapshot(), allocate_vector(points.as_slice()?.len() / 2)?);
        let georeference = file.get_georeference(Interface::Python).map_err(convert_file_error)?;
        for &point in points.as_slice()?.as_chunks().0 {
            points.py().check_signals()?;
            let square = match snap_distance {
                Some(_) => leapers_formats::geo::find_open_square(
                    &snapshot,
                    georeference,
                    point,
                    snap_distance,
                    Interface::Python,
                ),
                None => georeference.find_square(point, snapshot.field_size().map_err(convert_error)?),
            };
            squares.push(square.map_err(convert_file_error)?);
        }
        create_point_array(points.py(), bytemuck::cast_vec(squares), 2)
    }

    /// Returns each x and y in turn, and whether `squares` is one square.
    fn compute_centers<'py>(&self, squares: &Object<'py>) -> PyResult<(Bound<'py, PyArray1<f64>>, bool)> {
        let (py, file, squares) = (squares.py(), self.get_file(), self.layout.extract_squares(squares, "squares")?);
        let georeference = file.get_georeference(Interface::Python).map_err(convert_file_error)?;
        let size = self.take_snapshot().field_size().map_err(convert_error)?;
        if let Some(&square) = squares.as_slice()?.iter().find(|&&square| !size.contains(square)) {
            return Err(convert_error(leapers::Error::NoSuchSquare { square, size }));
        }
        let centers = try_collect(squares.as_slice()?.iter().map(|&square| georeference.compute_center(square)))?;
        Ok((PyArray1::from_vec(py, centers.into_flattened()), squares.is_single))
    }
}
