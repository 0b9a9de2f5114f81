//! The error type.

use std::fmt;

use super::geometry::{Move, Size, Square};
use super::number::{DistanceType, FromNumber, Number};

/// The result of anything that can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Which square of a query an error is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Endpoint {
    /// Where the piece stands.
    Start,
    /// Its destination.
    Goal,
}

/// Why a query has no result. Its text names the cause, and is fit to show to a user.
///
/// ```
/// let error = "pawn".parse::<leapers::Piece>().unwrap_err();
/// assert!(error.to_string().starts_with("unknown piece \"pawn\""));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message is the variant's documentation")]
pub enum Error {
    #[error("unknown piece {found:?}: expected A,B or one of {names}, or several joined by +")]
    UnknownPiece { found: String, names: String },
    #[error("found {0:?} among the moves, expected pairs of integers such as \"1,2 -1,2\"")]
    BadMove(String),
    #[error("the move {0} is past the limit of 10^9 for a move's parts")]
    MoveTooLong(String),
    #[error("found {found:?}, expected {expected}")]
    UnknownWord { found: String, expected: &'static str },
    #[error("found {found} lengths, expected {expected}: one for each {each}")]
    WrongLengthCount { found: usize, expected: usize, each: String },
    #[error("found the length {0}, expected a finite number above 0")]
    BadLength(Number),
    #[error("a rider's move has no one length or line, so `{0}` does not apply: remove it. Costs do apply")]
    RiderOption(&'static str),
    #[error(
        "walking the move {0} is past the limit of 10^6 rows and columns crossed by all moves together: \
         use shorter moves, or let the piece leap"
    )]
    WalkTooLong(Move),
    #[error("`{option}` needs {requirement}")]
    OptionNeeds { option: &'static str, requirement: &'static str },
    #[error("found {height} as `{option}`, expected a height of 0 or more")]
    BadHeight { option: &'static str, height: Number },
    #[error("entry {index} of the slope table: found {found}")]
    BadSlopeTable { index: usize, found: String },
    #[error("found {0} in `spacing`, expected a cell size from 1e-100 to 1e100")]
    BadSpacing(Number),
    #[error("found a row at latitude {0}, expected -90 to 90 degrees: the grid may not be in longitude and latitude")]
    BadLatitude(Number),
    #[error("found the elevation {height} at {square}, expected a finite number, or NaN for a wall")]
    BadElevation { square: Square, height: Number },
    #[error("the square {0} has no elevation, so it cannot be opened")]
    OpenWithoutElevation(Square),
    #[error("{kind} {index}, from {} to {}: {cause}", ends[0], ends[1])]
    BadEdge { kind: &'static str, index: usize, ends: Box<[Square; 2]>, cause: Box<str> },
    #[error("paths cannot be counted on a board with free squares, such as {0}, which a path could circle at no cost")]
    CountOverFreeSquares(Square),
    #[error("a board of {0} has no squares: both sides must be at least 1")]
    EmptyBoard(Size),
    #[error("a board of {0} is past the limit of 10^18 a side")]
    SideTooLong(Size),
    #[error("a board of {0} is past the limit of 2^31 - 1 squares in a field or a search")]
    TooManySquares(Size),
    #[error(
        "an infinite board has no edges, walls or costs, and a field on it needs a limit: give a small `within`, or a size"
    )]
    InfiniteBoard,
    #[error("`within` requires a {0} window, past the limit of 2^31 - 1 squares: lower `within`")]
    WithinTooFar(Size),
    #[error(
        "an index needs a board of at most 2^31 - 1 squares; a larger or infinite board answers queries without one"
    )]
    IndexNeedsBoard,
    #[error("a rider needs a board of at most 2^31 - 1 squares, since one of its moves can cross all of it")]
    RiderNeedsBoard,
    #[error(
        "the endpoints are too far apart to search: on a board this large, the limit is a window of 2^28 squares, or \
         2^24 while no path is known. Only one (a,b)-leaper or the king, on a board wide enough, needs no search"
    )]
    TooFar,
    #[error(
        "a board of {0} is too narrow for this leaper's closed form, and searching it would pass the limit of \
         2^31 - 1 squares"
    )]
    NeedsSearch(Size),
    #[error("the {end} {square} is past the limit of 10^18 for a coordinate")]
    CoordinateTooLarge { end: Endpoint, square: Square },
    #[error("the {end} {square} is off the {size} board{}", format_swap_hint(*square, *size))]
    OffBoard { end: Endpoint, square: Square, size: Size },
    #[error("the square {square} is off the {size} board{}", format_swap_hint(*square, *size))]
    NoSuchSquare { square: Square, size: Size },
    #[error("the start {0} is on a wall")]
    StartOnWall(Square),
    #[error("the goal {0} is on a wall")]
    GoalOnWall(Square),
    #[error("the path has {0} squares, past the limit of 10^8 for a listed path: ask for the distance alone")]
    PathTooLong(i64),
    #[error("found {found} values in the {argument_name}, expected one for each square of the {size} board")]
    WrongLength { argument_name: &'static str, found: usize, size: Size },
    #[error("found {found} {argument_name}, expected {expected}")]
    WrongCount { argument_name: &'static str, found: usize, expected: usize },
    #[error("found the cost {cost} at {square}, expected 1 to 2^31 - 1 on an open square")]
    BadCost { square: Square, cost: i128 },
    #[error("found the cost {cost} at {square}, expected a number above 0 on an open square, or inf for a wall")]
    BadFloatCost { square: Square, cost: Number },
    #[error("the square {0} has no cost that an open square can have: give it one as it is opened")]
    OpenWithoutCost(Square),
    #[error(
        "found the initial distance {distance} at {square}, expected 0 or more, or a float that is not NaN or -inf"
    )]
    BadInitial { square: Square, distance: Number },
    #[error("found the limit {0} for `within`, expected a number that is not negative")]
    BadWithin(Number),
    #[error("the distance at {0} is past the limit of 2^63 - 1: use smaller lengths and costs, or give them as floats")]
    IntegerOverflow(Square),
    #[error("the distance at {0} is past the largest float: scale the lengths and costs down, and write walls as inf")]
    FloatOverflow(Square),
    #[error("the distance {distance} at {square} is not one that {name} holds exactly: use a wider type, or `within`")]
    DoesNotFit { distance: Number, square: Square, name: &'static str },
    #[error("the distances are floats, because of the lengths, costs or initial distances: request f64, not {0}")]
    FloatDistances(&'static str),
    #[error(
        "paths cannot be counted when distances are floats, since rounding decides ties: use integer lengths and costs"
    )]
    CountOfFloat,
    #[error(
        "components need moves that can all be reversed, but the move {0} is one-way: it has no opposite, or other \
         squares block its opposite"
    )]
    OneWayMove(Move),
    #[error("components need moves that can all be reversed, but {0}")]
    OneWayRule(&'static str),
    #[error("smoothing keeps a path clear of walls only, so it does not support {0}")]
    UnsupportedSmoothing(&'static str),
    #[error("the square {square}, at index {index} of the path, is on a wall")]
    PathOnWall { index: usize, square: Square },
    #[error(
        "the path leaps: its move from {from}, at index {index}, touches the blocked square {blocked}. Smoothing needs \
         the path of a piece that walks and cuts no corners: 4-way, octile, or terrain with `cut_corners` none"
    )]
    PathLeaps { index: usize, from: Square, blocked: Square },
    #[error("the square {0} is both open and water")]
    OpenWater(Square),
    #[error("the {end} {square} is on water: both ends must be pads")]
    OnWater { end: Endpoint, square: Square },
    #[error("a bridge needs moves that can all be reversed, and {0} has no opposite")]
    AsymmetricMove(Move),
    #[error("a bridge counts pads and unweighted jumps, so it does not support {0}")]
    UnsupportedBridgeRule(&'static str),
    #[error(
        "found the shape {0:?}, expected a volume of 1 to 2^31 - 1 squares, including the padding after each layer"
    )]
    BadVolumeShape((i64, i64, i64)),
    #[error(
        "a volume cannot wrap or have regions, an elevation, links or blocked moves, and its stacked layers must form a {0} board"
    )]
    BadStackedBoard(Size),
    #[error("the square {voxel:?} is off the board of shape {shape:?}")]
    VoxelOffBoard { voxel: Box<(i64, i64, i64)>, shape: (i64, i64, i64) },
    #[error("pair {index}: {cause}")]
    Pair { index: usize, cause: Box<Error> },
    #[error("site {index}: {cause}")]
    Site { index: usize, cause: Box<Error> },
    #[error("field {index} of the batch: {cause}")]
    Batch { index: usize, cause: Box<Error> },
    #[error("LEAPERS_THREADS is {0:?}, expected an integer of at least 1")]
    BadThreads(String),
    #[error("out of memory: could not allocate {bytes} bytes")]
    OutOfMemory { bytes: usize },
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// The error for a distance at `square`, of the kind of `distance`, that has grown too large.
    pub(crate) fn overflow(distance: Number, square: Square) -> Self {
        if distance.as_integer().is_some() { Self::IntegerOverflow(square) } else { Self::FloatOverflow(square) }
    }

    pub(crate) fn does_not_fit<T>(distance: Number, square: Square) -> Self {
        Self::DoesNotFit { distance, square, name: std::any::type_name::<T>() }
    }

    /// The error of one item of a batch. Cancellation and allocation failures concern the whole batch, and stay as they are.
    pub(crate) fn wrap_cause(self, wrap: impl FnOnce(Box<Self>) -> Self) -> Self {
        if matches!(self, Self::Cancelled | Self::OutOfMemory { .. }) { self } else { wrap(Box::new(self)) }
    }

    /// The same error, with any square that a search named converted by `convert`.
    pub(crate) fn map_square(self, convert: impl Fn(Square) -> Square) -> Self {
        match self {
            Self::IntegerOverflow(square) => Self::IntegerOverflow(convert(square)),
            Self::FloatOverflow(square) => Self::FloatOverflow(convert(square)),
            Self::DoesNotFit { distance, square, name } => Self::DoesNotFit { distance, square: convert(square), name },
            other => other,
        }
    }
}

impl Number {
    /// This distance of `square` as a `T`.
    #[inline]
    pub(crate) fn convert<T: FromNumber>(self, square: Square) -> Result<T> {
        T::from_number(self).ok_or_else(|| Error::does_not_fit::<T>(self, square))
    }
}

impl DistanceType {
    /// Fails if these distances are floats and `T` is an integer type, even if their values are integers.
    pub(crate) fn check_output_type<T: FromNumber>(self) -> Result<()> {
        (T::HOLDS_FLOATS || self != Self::Float).ok_or(Error::FloatDistances(std::any::type_name::<T>()))
    }
}

fn format_swap_hint(square: Square, size: Size) -> String {
    match size.contains(square.to_transposed()) {
        true => format!("; a square is (row, column), and swapped, {} would fit", square.to_transposed()),
        false => String::new(),
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Start => "start",
            Self::Goal => "goal",
        })
    }
}
