//! A loaded board and piece, and the endpoints that arguments name on it.

use std::borrow::Cow;

use leapers::{DistanceType, Endpoint, Search, Square};
use leapers_formats::picture::SceneOptions;
use leapers_formats::read::{BoardFile, Markers};
use leapers_formats::{Interface, Notation};

use crate::endpoint_args::{EndpointArgs, get_flag, parse_marker};
use crate::error::{Error, Result};
use crate::input_reader::InputReader;

pub struct QueryContext {
    pub file: BoardFile,
    pub endpoints: EndpointArgs,
    /// The starts and the goals that `endpoints` gives as coordinates or in files.
    pub points: [Vec<Square>; 2],
    pub search: Search,
    /// The notation of the first --from, or else of the first --to.
    pub notation: Notation,
    pub input_reader: InputReader,
    pub piece_options: Vec<String>,
}

impl QueryContext {
    pub fn distance_type(&self) -> DistanceType {
        self.search.distance_type(None)
    }

    /// All the starts or goals that the arguments select or, without any, those that the file marks.
    pub fn resolve_squares(&self, endpoint: Endpoint) -> Result<Vec<Square>> {
        let mut squares = Vec::new();
        for markers in self.resolve_markers(endpoint)? {
            squares.try_reserve(markers.squares.len()).map_err(leapers_formats::Error::from)?;
            squares.extend(&markers.squares);
        }
        squares.iter().try_for_each(|&square| self.file.check_endpoint(square, endpoint, Interface::Command))?;
        Ok(squares)
    }

    /// As [`QueryContext::resolve_squares`], but empty if there are neither arguments nor marks.
    pub fn resolve_optional_squares(&self, endpoint: Endpoint) -> Result<Vec<Square>> {
        let is_absent = self.endpoints.find_option(endpoint).is_none()
            && self.file.get_default_endpoints(endpoint, Interface::Command).is_err();
        if is_absent { Ok(Vec::new()) } else { self.resolve_squares(endpoint) }
    }

    /// The starts and the goals.
    pub fn resolve_endpoints(&self) -> Result<[Vec<Square>; 2]> {
        Ok([self.resolve_squares(Endpoint::Start)?, self.resolve_squares(Endpoint::Goal)?])
    }

    /// The start and the goal, for a command that takes one of each.
    pub fn resolve_single_endpoints(&self) -> Result<[Square; 2]> {
        let resolve_single = |endpoint| {
            let [markers] = &self.resolve_markers(endpoint)?[..] else {
                return Err(Error::Usage(format!(
                    "this command takes one {endpoint}: give {} once",
                    get_flag(endpoint)
                )));
            };
            let square = markers.get_single(endpoint)?;
            Ok(self.file.check_endpoint(square, endpoint, Interface::Command).map(|()| square)?)
        };
        Ok([resolve_single(Endpoint::Start)?, resolve_single(Endpoint::Goal)?])
    }

    /// The options that are common to every picture of this board and piece.
    pub fn scene_options(&self) -> SceneOptions<'_> {
        let (water, piece) = (self.file.water.as_deref(), Some(self.search.piece()));
        let (notation, margin) = (self.notation, self.file.margin.as_ref());
        SceneOptions { water, piece, piece_options: &self.piece_options, notation, margin, ..SceneOptions::default() }
    }

    /// The squares of each name and then those of the points or, without any, those that the file marks.
    fn resolve_markers(&self, endpoint: Endpoint) -> Result<Vec<Cow<'_, Markers>>> {
        if self.endpoints.find_option(endpoint).is_none() {
            return Ok(vec![Cow::Borrowed(self.file.get_default_endpoints(endpoint, Interface::Command)?)]);
        }
        let points = &self.points[usize::from(endpoint == Endpoint::Goal)];
        let named = self.endpoints.get_names(endpoint).iter().map(|name| self.resolve_name(endpoint, name));
        named.chain((!points.is_empty()).then(|| Ok(Cow::Owned(points.clone().into())))).collect()
    }

    fn resolve_name(&self, endpoint: Endpoint, name: &str) -> Result<Cow<'_, Markers>> {
        let markers = match parse_marker(name) {
            Some(character) => {
                self.file.find_character(character).map(Cow::Borrowed).map_err(|cause| cause.to_string())
            }
            None => Notation::parse(name, self.file.board.size()).map(|(square, _)| Cow::Owned(vec![square].into())),
        };
        markers.map_err(|cause| Error::Usage(format!("{}: {cause}", get_flag(endpoint))))
    }
}
