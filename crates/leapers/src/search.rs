//! [`Search`], with one method for each query.

use std::fmt;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use crate::base::{Distance, DistanceType, Endpoint, FromNumber, Number, Result, Square};
use crate::field::Field;
use crate::graph::{Graph, OutputKind, check_options};
use crate::grid::{Board, Edit};
use crate::index::Components;
use crate::movement::Piece;
use crate::query::batch::{self, BoardProvider};
use crate::query::bridge::{self, Bridge};
use crate::query::count::{self, PathCount};
use crate::query::path::{self, Path};
use crate::query::sources::{Sources, Squares};
use crate::query::trace::{self, Expansion};
use crate::query::{build_index, components, field, matrix, pairs, smooth};
use crate::runtime::{Config, Context, Progress};

/// Moves that count as one square of work, as the knight's do.
const MOVES_PER_WORK_UNIT: usize = 8;

/// A piece on a board, with a cache that its queries share. Threads may share a search, and cloning is O(1).
///
/// A move adds its length times its cost to the distance; with neither, a distance counts moves. Below, n is the number
/// of squares and m the number of moves.
///
/// # Errors
/// Each query names its own errors, and may also fail with these:
///
/// | [`Error`](crate::Error) | Cause |
/// |---|---|
/// | `OffBoard`, `CoordinateTooLarge`, `StartOnWall` | an invalid endpoint; a goal on a wall merely has no path |
/// | `BadInitial`, `BadWithin`, `WrongCount` | invalid [`Sources`] |
/// | `TooFar`, `NeedsSearch`, `RiderNeedsBoard` | the board is huge or infinite, and the query is past a limit |
/// | `IntegerOverflow`, `FloatOverflow`, `DoesNotFit` | a distance is too large for its type |
/// | `OutOfMemory`, `Cancelled` | an allocation failed, or the progress callback broke |
#[derive(Clone)]
pub struct Search {
    graph: Arc<Graph>,
    /// As it was given, before the board's spacing scaled it.
    piece: Piece,
    pub(crate) config: Config,
}

impl Search {
    /// O(m). Memory is allocated when a query first needs it.
    ///
    /// # Errors
    /// [`BadThreads`](crate::Error::BadThreads) if `LEAPERS_THREADS` is not a count, and
    /// [`OptionNeeds`](crate::Error::OptionNeeds) if an option of the board or the piece cannot apply to the other.
    pub fn new(board: &Board, piece: &Piece) -> Result<Self> {
        check_options(board, piece)?;
        let square_weight = piece.moves().len().div_ceil(MOVES_PER_WORK_UNIT).max(1) as u64;
        Ok(Self {
            graph: Arc::new(Graph::new(board, piece)),
            piece: piece.clone(),
            config: Config { square_weight, ..Config::from_environment()? },
        })
    }

    /// Its board.
    pub fn board(&self) -> &Board {
        &self.graph.board
    }

    /// Its piece.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The type of the distances from `sources`, or from any sources without initial distances.
    pub fn distance_type(&self, sources: Option<Sources>) -> DistanceType {
        sources.map_or(self.graph.distance_type(), |sources| sources.distance_type(&self.graph))
    }

    /// Sets the maximum threads of a query, in place of all cores or what `LEAPERS_THREADS` says.
    pub fn set_threads(&mut self, thread_count: NonZero<usize>) {
        self.config.thread_limit = Some(thread_count.get());
    }

    /// Calls `callback` on the querying thread, every few milliseconds, during long queries and field methods. If it
    /// breaks, the query is cancelled and the search stays usable. It is never called on two threads at once.
    ///
    /// ```
    /// # use leapers::{Board, Error, Piece, Search};
    /// let mut search = Search::new(&Board::open(1000, 1000)?, &Piece::knight())?;
    /// search.on_progress(|_| std::ops::ControlFlow::Break(()));
    /// assert_eq!(search.field::<i32>((0, 0), None).unwrap_err(), Error::Cancelled);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn on_progress(&mut self, callback: impl FnMut(Progress) -> ControlFlow<()> + Send + 'static) {
        self.config.callback = Some(Arc::new(Mutex::new(callback)));
    }

    /// Edits its own board, and keeps what it can of its cache. Clones of the search do not change.
    ///
    /// # Errors
    /// As [`Board::set`].
    pub fn set(&mut self, edits: &[Edit]) -> Result<()> {
        let mut board = self.replace_board(Board::infinite(), &[]);
        let result = board.set(edits);
        self.replace_board(board, if result.is_ok() { edits } else { &[] });
        result
    }

    /// Precomputes data that speeds up later calls of [`Search::distance`], [`Search::path`] and
    /// [`Search::pair_distances`] between single squares. A path may then be another of the same distance. It takes
    /// the time of 25 to 50 fields, and at most 64 bytes a square. Clones share it, and [`Search::set`] discards it.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search};
    /// let search = Search::new(&Board::from_fn(9, 9, |square| square.col != 4 || square.row == 8)?, &Piece::king())?;
    /// search.build_index()?;
    /// assert_eq!(search.distance((0, 0), (0, 8))?, Some(16));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `IndexNeedsBoard` if the board is huge or infinite. After any error, the search works without an index.
    pub fn build_index(&self) -> Result<()> {
        self.run_query(Endpoint::Start, build_index::build_index)
    }

    pub(crate) fn has_index(&self) -> bool {
        build_index::has_index(&self.graph)
    }

    /// The distance between every square and the nearest of `sources`, up to and including `within`. About O(nm), or
    /// with a small limit proportional to the reached squares. The infinite board needs a limit.
    ///
    /// ```
    /// # use leapers::{Board, Search, Square};
    /// let search = Search::new(&Board::open(1, 7)?, &"wazir".parse()?)?;
    /// let field = search.field(&[Square::new(0, 0), Square::new(0, 6)], Some(2))?;
    /// assert_eq!(field.values(), [0, 1, 2, -1, 2, 1, 0]);
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `FloatDistances` if the distances are floats and `T` is not; `GoalOnWall`; and `InfiniteBoard`, `TooManySquares`
    /// or `WithinTooFar` if the field would be too large.
    pub fn field<'a, T: Distance>(&self, sources: impl Into<Sources<'a>>, within: Option<T>) -> Result<Field<T>> {
        let sources = sources.into().with_limit(within.map(Into::into));
        self.run_query(sources.endpoint, |context, graph| field::compute_field(context, graph, &sources))
    }

    /// Writes the distances of [`Search::field`] to `out`, in row-major order. Floats may be written to integers if
    /// those hold every one exactly.
    ///
    /// # Errors
    /// `WrongLength` unless `out` has an element for each square, and `GoalOnWall`.
    pub fn field_into<'a, T: Distance>(&self, sources: impl Into<Sources<'a>>, out: &mut [T]) -> Result<()> {
        let sources = sources.into();
        self.run_query(sources.endpoint, |context, graph| field::write_field(context, graph, &sources, out))
    }

    /// Writes one field after another to `out`, one for each start, on all cores. With `boards`, each start has a board
    /// of its own, of the same size as this one's.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search, Square};
    /// let (starts, mut out) = ([Square::new(0, 0), Square::new(0, 2)], [0i16; 6]);
    /// Search::new(&Board::open(1, 3)?, &Piece::king())?.batch_into(&starts, None, None, &mut out)?;
    /// assert_eq!(out, [0, 1, 2, 2, 1, 0]);
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `WrongCount` if `out` has the wrong length, and `Batch`, which wraps the error of one field.
    pub fn batch_into<T: Distance>(
        &self,
        starts: &[Square],
        within: Option<Number>,
        boards: Option<BoardProvider>,
        out: &mut [T],
    ) -> Result<()> {
        batch::write_batch(&mut Context::new(&self.config), &self.graph, boards, starts, within, out)
    }

    /// The least distance between any of `sources` and any of `targets`, or `None` if there is no path.
    ///
    /// Without walls, one (a,b)-leaper or the king takes O(1) at any size where both sides are at least 3b. Otherwise the
    /// time follows the squares explored. An unweighted piece of reach 2 or more first takes O(n / 32), once.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search};
    /// let search = Search::new(&Board::open(1_000_000_000, 1_000_000_000)?, &Piece::knight())?;
    /// assert_eq!(search.distance((0, 0), (1, 1))?, Some(4));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `FloatDistances` if the distances are floats and `T` is an integer type, whatever the endpoints are.
    pub fn distance<'a, T: FromNumber>(
        &self,
        sources: impl Into<Sources<'a>>,
        targets: impl Into<Squares<'a>>,
    ) -> Result<Option<T>> {
        let (sources, targets) = (sources.into(), targets.into());
        sources.distance_type(&self.graph).check_output_type::<T>()?;
        let result = self.run_query(sources.endpoint, |context, graph| {
            path::search_targets(context, graph, &sources, &targets, OutputKind::Distance)
        })?;
        result.map(|(_, result)| result.distance.convert(targets[0])).transpose()
    }

    /// A path that has [`Search::distance`]. Of equally short paths, it prefers a straight one.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search, Square};
    /// let search = Search::new(&Board::open(9, 9)?, &Piece::king().with_lengths(&"2,3".parse()?)?)?;
    /// let exits = [Square::new(0, 8), Square::new(3, 1)];
    /// let path = search.path((0, 0), &exits)?.unwrap();
    /// assert_eq!((path.distance, path.squares.last()), (7.into(), Some(&exits[1])));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `PathTooLong` past [`MAX_PATH`](crate::MAX_PATH).
    pub fn path<'a>(&self, sources: impl Into<Sources<'a>>, targets: impl Into<Squares<'a>>) -> Result<Option<Path>> {
        let (sources, targets) = (sources.into(), targets.into());
        self.run_query(sources.endpoint, |context, graph| path::find_path(context, graph, &sources, &targets))
    }

    /// Waypoints of `path`: a subsequence with both ends, from which none can be dropped. Every square that the segment
    /// between two of them touches is open, as for [`Piece::with_walking`]. The result's distance is the Euclidean length
    /// of those segments. Only the board matters, not the piece. Typically O(L log L) for a path of L squares.
    ///
    /// ```
    /// # use leapers::{Board, Search, Square};
    /// let search = Search::new(&Board::open(4, 5)?, &"4-way".parse()?)?;
    /// let waypoints = search.smooth_path(&search.path((0, 0), (3, 4))?.unwrap().squares)?;
    /// assert_eq!((waypoints.distance, waypoints.squares), (5.0.into(), vec![Square::new(0, 0), Square::new(3, 4)]));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `UnsupportedSmoothing` for costs or a volume; `NoSuchSquare`, `PathOnWall` or `PathLeaps` for an invalid `path`.
    pub fn smooth_path(&self, path: &[Square]) -> Result<Path> {
        smooth::smooth_path(&mut Context::new(&self.config), &self.graph, path)
    }

    /// The distance of each `[start, goal]`, with [`Distance::UNREACHED`] for no path, on all cores. Pairs that share an
    /// endpoint cost at most about two fields together. A float may differ from [`Search::distance`] by rounding.
    ///
    /// # Errors
    /// `FloatDistances` as for [`Search::distance`], and `Pair`, which wraps the error of one pair.
    pub fn pair_distances<T: Distance>(&self, pairs: &[[Square; 2]]) -> Result<Vec<T>> {
        pairs::compute_pair_distances(&mut Context::new(&self.config), &self.graph, pairs)
    }

    /// The distance from each of `sites` to each, with a row for each start, as by [`Search::pair_distances`]. If every
    /// move has an opposite of the same cost, it is exactly symmetric, in floats too.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search, Square};
    /// let sites = [Square::new(0, 0), Square::new(1, 1)];
    /// assert_eq!(Search::new(&Board::infinite(), &Piece::knight())?.compute_distance_matrix::<i64>(&sites)?, [0, 2, 2, 0]);
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `FloatDistances` as for [`Search::distance`], and `Site`, which wraps the error of one start.
    pub fn compute_distance_matrix<T: Distance>(&self, sites: &[Square]) -> Result<Vec<T>> {
        matrix::compute_distance_matrix(&mut Context::new(&self.config), &self.graph, sites)
    }

    /// How many shortest paths there are, or `None` if there is none. It takes the time of a searched [`Search::path`],
    /// and m additions for each square on such a path. On a board that wraps, any rider but the rook has a move to each
    /// square of its lines.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search};
    /// let paths = Search::new(&Board::open(8, 8)?, &Piece::knight())?.count_paths((0, 0), (7, 7))?.unwrap();
    /// assert_eq!((paths.distance, paths.count), (6, 108u32.into()));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `CountOfFloat` if the distances are floats.
    pub fn count_paths(&self, start: impl Into<Square>, goal: impl Into<Square>) -> Result<Option<PathCount>> {
        count::count_paths(&mut Context::new(&self.config), &self.graph, start.into(), goal.into())
    }

    /// The connected components: two squares have the same label if a path joins them. O(nm), or about O(n) for a piece
    /// that connects the same squares as `4-way` or `8-way`. The labels are cached until the next edit, and a later
    /// query between two components needs no search.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search};
    /// let components = Search::new(&Board::from_mask(1, 4, &[1, 0, 1, 1])?, &Piece::king())?.label_components()?;
    /// assert_eq!((components.count(), components.labels()), (2, &[0, -1, 1, 1][..]));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `OneWayMove` if a move cannot be reversed, and as [`Board::field_size`].
    pub fn label_components(&self) -> Result<Arc<Components>> {
        components::label_components(&mut Context::new(&self.config), &self.graph)
    }

    /// The fewest pads to lay on water so that `goal` can be reached, or `None` if no number would do.
    ///
    /// `water` has one byte for each square in row-major order, non-zero for water; the board's other walls are rock.
    /// O(nm), and for the placements up to m² additions of big integers for each water square near a shore.
    ///
    /// ```
    /// # use leapers::{Board, Search};
    /// let search = Search::new(&Board::from_mask(2, 2, &[1, 0, 0, 1])?, &"wazir".parse()?)?;
    /// let bridge = search.bridge(&[0, 1, 1, 0], (0, 0), (1, 1))?.unwrap();
    /// assert_eq!((bridge.added, bridge.jumps, bridge.placements), (1, 2, 2u32.into()));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// `OpenWater` if a square is both open and water, `OnWater` for an endpoint, `AsymmetricMove` if a move has no opposite, and
    /// `UnsupportedBridgeRule` for any rule other than unweighted leaps.
    pub fn bridge(&self, water: &[u8], start: impl Into<Square>, goal: impl Into<Square>) -> Result<Option<Bridge>> {
        bridge::find_bridge(&mut Context::new(&self.config), &self.graph, water, start.into(), goal.into())
    }

    /// Each step of the textbook search from `sources`: breadth-first search or, with lengths or costs, Dijkstra's. It is
    /// for showing how a search works, and is far slower than [`Search::field`], whose distances it has.
    ///
    /// ```
    /// # use leapers::{Board, Piece, Search, Square};
    /// let steps = Search::new(&Board::open(1, 3)?, &Piece::king())?.trace((0, 0))?;
    /// assert_eq!((steps.len(), &steps[1].relaxed[..]), (3, &[(Square::new(0, 2), 2.into())][..]));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Board::field_size`], and `GoalOnWall`.
    pub fn trace<'a>(&self, sources: impl Into<Sources<'a>>) -> Result<Vec<Expansion>> {
        let sources = sources.into();
        self.run_query(sources.endpoint, |context, graph| trace::trace_search(context, graph, &sources))
    }

    /// As [`Graph::replace_board`]. If a clone shares the graph, this search continues with an empty cache.
    pub(crate) fn replace_board(&mut self, board: Board, edits: &[Edit]) -> Board {
        Arc::make_mut(&mut self.graph).replace_board(board, edits)
    }

    /// Calls `query` with the graph whose edges lead away from the sources.
    fn run_query<R>(&self, endpoint: Endpoint, query: impl FnOnce(&mut Context, &Graph) -> Result<R>) -> Result<R> {
        let reversed = (endpoint == Endpoint::Goal).then(|| self.graph.get_reversed()).transpose()?;
        query(&mut Context::new(&self.config), reversed.as_ref().map_or(&self.graph, |reversed| &reversed.0))
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("board", self.board()).field("piece", self.piece()).finish_non_exhaustive()
    }
}
