//! The arguments that select the starts and the goals.

use std::path::{Path, PathBuf};

use clap::Args;
use leapers::{Endpoint, Square};
use leapers_formats::Interface;
use leapers_formats::geo::Point;
use leapers_formats::read::{self, BoardFile, Source};

use crate::error::{Error, Result};
use crate::terrain_args::parse_pair;

#[derive(Args, Default)]
#[command(next_help_heading = "Starts and goals")]
pub struct EndpointArgs {
    /// A start, as ROW,COLUMN from 0, a chess name, or the character that marks it; map, path and distance take several
    /// [default: the board file's]
    #[arg(long, value_name = "R,C", allow_hyphen_values = true)]
    from: Vec<String>,
    /// A goal, likewise [default: the board file's]
    #[arg(long, value_name = "R,C", allow_hyphen_values = true)]
    to: Vec<String>,
    /// A start, in the map coordinates of a raster or a ROS map
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_pair)]
    from_xy: Vec<Point>,
    /// A goal, likewise
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_pair)]
    to_xy: Vec<Point>,
    /// Starts, as GeoJSON points, as CSV with x and y columns, or as lines of ROW COLUMN
    #[arg(long, value_name = "FILE")]
    from_file: Option<PathBuf>,
    /// Goals, likewise
    #[arg(long, value_name = "FILE")]
    to_file: Option<PathBuf>,
    #[command(flatten)]
    snap: SnapArgs,
}

#[derive(Args, Default)]
pub struct SnapArgs {
    /// Move map coordinates that are on a wall to the nearest open square within D map units; metres, for longitude
    /// and latitude
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = parse_distance)]
    pub snap: Option<f64>,
}

fn parse_distance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&distance: &f64| distance >= 0.0).ok_or("expected a number, 0 or more")
}

impl SnapArgs {
    /// Fails if `--snap` is given, unless some point `has_coordinates`.
    pub fn check_is_used(&self, has_coordinates: bool) -> Result<()> {
        let message = "--snap applies only to map coordinates: give points with x and y, or remove --snap";
        (self.snap.is_none() || has_coordinates).ok_or_else(|| Error::Usage(message.into()))
    }
}

impl EndpointArgs {
    /// The values of `--from` or `--to`.
    pub fn get_names(&self, endpoint: Endpoint) -> &[String] {
        if endpoint == Endpoint::Start { &self.from } else { &self.to }
    }

    /// Those of `--from`, and then those of `--to`.
    pub fn list_all_names(&self) -> impl Iterator<Item = &String> {
        self.from.iter().chain(&self.to)
    }

    /// The first option that selects a start, or a goal.
    pub fn find_option(&self, endpoint: Endpoint) -> Option<String> {
        let (points, path) = self.get_points(endpoint);
        let suffixes =
            [("", !self.get_names(endpoint).is_empty()), ("-xy", !points.is_empty()), ("-file", path.is_some())];
        suffixes.iter().find(|(_, is_set)| *is_set).map(|(suffix, _)| format!("{}{suffix}", get_flag(endpoint)))
    }

    /// The starts and the goals that are given as coordinates or in files.
    pub fn load_points(
        &self,
        file: &BoardFile,
        mut read_source: impl FnMut(&Path) -> Result<Source<'static>>,
    ) -> Result<[Vec<Square>; 2]> {
        let (mut has_coordinates, snap_distance) = (false, self.snap.snap);
        let mut load_squares = |endpoint| -> Result<Vec<Square>> {
            let (points, path) = self.get_points(endpoint);
            let squares = points.iter().map(|&point| file.locate_point(point, snap_distance, Interface::Command));
            let mut squares = squares
                .collect::<Result<Vec<_>, _>>()
                .map_err(|cause| Error::Usage(format!("{}-xy: {cause}", get_flag(endpoint))))?;
            has_coordinates |= !points.is_empty();
            if let Some(path) = path {
                let mut listed = read::read_points(&read_source(path)?, file, snap_distance)?;
                (!listed.squares.is_empty()).ok_or_else(|| {
                    Error::Usage(format!("{}: found no point, expected at least one {endpoint}", path.display()))
                })?;
                has_coordinates |= listed.has_coordinates;
                listed.squares.splice(..0, squares);
                squares = listed.squares;
            }
            Ok(squares)
        };
        let squares = [load_squares(Endpoint::Start)?, load_squares(Endpoint::Goal)?];
        self.snap.check_is_used(has_coordinates).map(|()| squares)
    }

    fn get_points(&self, endpoint: Endpoint) -> (&[Point], Option<&Path>) {
        match endpoint {
            Endpoint::Start => (&self.from_xy, self.from_file.as_deref()),
            Endpoint::Goal => (&self.to_xy, self.to_file.as_deref()),
        }
    }
}

/// One character that is not a digit names the squares that contain it.
pub fn parse_marker(name: &str) -> Option<char> {
    name.parse().ok().filter(|character: &char| !character.is_ascii_digit())
}

pub fn get_flag(endpoint: Endpoint) -> &'static str {
    if endpoint == Endpoint::Start { "--from" } else { "--to" }
}
