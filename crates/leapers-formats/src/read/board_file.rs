//! A board with the markers in its file, which are a query's defaults.

use std::borrow::Cow;
use std::path::PathBuf;

use leapers::{Board, Endpoint, Square};

use crate::geo::{self, Georeference, Point};
use crate::{Error, Interface, Result, memory};

#[derive(Clone)]
pub struct BoardFile {
    /// Water is a wall here, except on a Moving AI map, where it is a region of its own.
    pub board: Board,
    /// One byte per square, 1 for water, if there is any.
    pub water: Option<Vec<u8>>,
    pub starts: Markers,
    pub goals: Markers,
    /// The name of the piece that the file marks.
    pub piece: Option<String>,
    /// The second file that was read, for a ROS map.
    pub image: Option<PathBuf>,
    /// The pixels around a maze in an image, which are walls in `board`.
    pub margin: Option<super::Margin>,
    pub georeference: Option<Georeference>,
    /// The maximum number of bands in the rasters that were read, or 0.
    pub(super) band_count: usize,
    pub(super) character_markers: Vec<(char, Markers)>,
    /// A description of the wall values, and the `wall` list that inverts them, if the format is ambiguous.
    pub(super) wall_convention: Option<(&'static str, &'static str)>,
}

impl From<Board> for BoardFile {
    fn from(board: Board) -> Self {
        let (starts, goals) = Default::default();
        Self {
            board,
            water: None,
            starts,
            goals,
            piece: None,
            image: None,
            margin: None,
            georeference: None,
            band_count: 0,
            character_markers: Vec::new(),
            wall_convention: None,
        }
    }
}

impl BoardFile {
    /// The same file at `georeference`, which may also set the spacing of its board.
    pub fn with_georeference(mut self, georeference: Georeference) -> leapers::Result<Self> {
        if georeference.sets_lengths {
            self.board = self.board.with_optional_spacing(georeference.spacing())?;
        }
        Ok(Self { georeference: Some(georeference), ..self })
    }

    /// Adds what a raster of the board's size says beside its values. Fails if another raster had a different grid.
    pub(super) fn with_raster_header(
        mut self,
        file_name: &str,
        georeference: Option<Georeference>,
        band_count: usize,
    ) -> Result<Self> {
        self.band_count = self.band_count.max(band_count);
        let (Some(mut georeference), size) = (georeference, self.board.field_size()?) else { return Ok(self) };
        if let Some(previous) = self.georeference.take() {
            let codes = georeference.keys.get_epsg_code().zip(previous.keys.get_epsg_code());
            let difference = match codes {
                _ if !previous.has_same_squares(&georeference, size) => {
                    Some([&georeference, &previous].map(|grid| grid.format_extent(size)))
                }
                Some((code, expected)) if code != expected => Some([code, expected].map(|code| format!("EPSG:{code}"))),
                _ => None,
            };
            if let Some([found, expected]) = difference {
                return Err(Error::input(
                    file_name,
                    format!(
                        "found {found}, expected {expected} like the other raster: resample it with {}",
                        previous.format_warp_command(size)
                    ),
                ));
            } else if previous.keys.get_epsg_code().is_some() || georeference.keys.directory.is_empty() {
                georeference = previous;
            }
        }
        self.piece.get_or_insert_with(|| "terrain".into());
        self.with_georeference(georeference).map_err(|cause| Error::input(file_name, cause))
    }

    pub fn get_georeference(&self, interface: Interface) -> Result<&Georeference> {
        self.georeference.as_ref().ok_or_else(|| {
            let alternative = if interface == Interface::Python { ", or give transform=" } else { "" };
            Error::Argument(format!("this board has no map coordinates: use a GeoTIFF, an ESRI ASCII grid or an unrotated ROS map{alternative}"))
        })
    }

    /// The open square at map coordinates, as by [`geo::find_open_square`].
    pub fn locate_point(&self, point: Point, snap_distance: Option<f64>, interface: Interface) -> Result<Square> {
        geo::find_open_square(&self.board, self.get_georeference(interface)?, point, snap_distance, interface)
    }

    /// One byte per square, even if there is no water.
    pub fn to_water_mask(&self) -> Result<Cow<'_, [u8]>> {
        match &self.water {
            Some(water) => Ok(water.into()),
            None => Ok(memory::allocate_zeroed(self.board.field_size()?.count_squares()?)?.into()),
        }
    }

    /// The name of the piece to use when none is given: the marked one, or else the knight if that `is_implied`, as it
    /// is by a bare size and by `bridge`.
    pub fn get_default_piece(&self, is_implied: bool, interface: Interface) -> Result<&str> {
        self.piece.as_deref().or(is_implied.then_some("knight")).ok_or_else(|| {
            let [four_way, eight_way, octile, knight] =
                ["4-way", "8-way", "octile", "knight"].map(|name| interface.format_assignment("piece", name));
            Error::Argument(format!(
                "this board needs a piece: give {four_way} for straight steps, {eight_way} to add diagonals, {octile} \
                 for true lengths without cutting corners, or {knight}, which leaps over walls"
            ))
        })
    }

    /// The starts or the goals to use when none is given. There is at least one.
    pub fn get_default_endpoints(&self, endpoint: Endpoint, interface: Interface) -> Result<&Markers> {
        let markers = if endpoint == Endpoint::Start { &self.starts } else { &self.goals };
        if markers.squares.is_empty() {
            let option = interface.format_endpoint_option(endpoint);
            return Err(Error::Argument(format!(
                "there is no {endpoint}: give {option}, or mark one in the board's file"
            )));
        }
        Ok(markers)
    }

    /// The squares that contain `character`, which is in `Options::markers`. There is at least one.
    pub fn find_character(&self, character: char) -> Result<&Markers> {
        let entry =
            self.character_markers.iter().find(|(name, markers)| *name == character && !markers.squares.is_empty());
        entry.map(|(_, markers)| markers).ok_or_else(|| Error::Argument(format!("no square holds {character:?}")))
    }

    /// Fails if `square` is in a maze's margin, or is a start on a wall that the file's author may have meant to be
    /// open. The message says how to read the file that way.
    pub fn check_endpoint(&self, square: Square, endpoint: Endpoint, interface: Interface) -> Result<()> {
        self.margin.iter().try_for_each(|margin| margin.check_endpoint(square, endpoint, interface))?;
        let is_on_wall = self.wall_convention.is_some()
            && self.board.size().is_some_and(|size| size.contains(square))
            && !self.board.without_costs().is_open(square);
        let Some((wall_description, inverse_list)) =
            self.wall_convention.filter(|_| is_on_wall && endpoint == Endpoint::Start)
        else {
            return Ok(());
        };
        let (cause, assignment) =
            (leapers::Error::StartOnWall(square), interface.format_assignment("wall", inverse_list));
        Err(Error::Argument(format!("{cause}: {wall_description}; if this file means the opposite, give {assignment}")))
    }
}

/// The squares that have the same marker, in row-major order.
#[derive(Clone, Debug, Default)]
pub struct Markers {
    pub squares: Vec<Square>,
    /// The file location of the second square.
    pub(super) second_location: Option<String>,
}

impl From<Vec<Square>> for Markers {
    fn from(squares: Vec<Square>) -> Self {
        Self { squares, second_location: None }
    }
}

impl Markers {
    /// The marked square, for a query that takes one `endpoint`.
    pub fn get_single(&self, endpoint: Endpoint) -> Result<Square> {
        let location = self.second_location.as_deref().unwrap_or("the board");
        match self.squares[..] {
            [square] => Ok(square),
            [] => Err(Error::input(location, format!("found no {endpoint}, expected one"))),
            _ => Err(Error::input(location, format!("found a second {endpoint}, expected only one"))),
        }
    }
}
