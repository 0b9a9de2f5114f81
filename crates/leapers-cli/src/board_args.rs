//! The arguments that define a board and a piece.

use std::path::{Path, PathBuf};

use clap::Args;
use leapers::{Board, Search, Wrap};
use leapers_formats::read::{self, BoardFile, Options, Source, Spaces};
use leapers_formats::{Interface, Notation};

use crate::endpoint_args::{EndpointArgs, parse_marker};
use crate::error::{Error, Result};
use crate::input_reader::InputReader;
use crate::output::Output;
use crate::piece::PieceArgs;
use crate::progress::Progress;
use crate::query_context::QueryContext;
use crate::terrain_args::TerrainArgs;

#[derive(Args)]
#[command(next_help_heading = "Board")]
pub struct BoardArgs {
    /// A size such as 8x8, inf, or a file (- is standard input): a map of . # ~ S G, a grid of numbers, a pond, npy,
    /// an image, a GeoTIFF, an ESRI ASCII grid, or a Moving AI or ROS map
    #[arg(required_unless_present_any = ["cost", "elevation"])]
    board: Option<PathBuf>,
    /// Join the top edge to the bottom (rows), the left to the right (cols), or both
    #[arg(long, value_name = "rows|cols|both")]
    wrap: Option<Wrap>,
    /// The walls, and the rest are open: characters of a map, such as '+-|', or values and ranges, such as 54..83,90
    #[arg(long, requires = "board", value_name = "LIST", allow_hyphen_values = true)]
    wall: Option<String>,
    /// The open squares, listed as for --wall, and the rest are walls
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, requires = "board", conflicts_with = "wall")]
    open: Option<String>,
    /// What spaces in a character map are, where the file is ambiguous
    #[arg(long, value_name = "open|ignore", requires = "board")]
    spaces: Option<Spaces>,
    #[command(flatten)]
    piece: PieceArgs,
    #[command(flatten)]
    pub terrain: TerrainArgs,
    /// Whether the command implies the knight on any board.
    #[arg(skip)]
    pub implies_knight: bool,
}

impl BoardArgs {
    pub fn load_context(self, endpoints: EndpointArgs, output: &mut Output) -> Result<QueryContext> {
        self.load_context_with(endpoints, output, read::read_board)
    }

    /// As [`BoardArgs::load_context`], with `parse_board` in place of [`read::read_board`].
    pub fn load_context_with(
        &self,
        endpoints: EndpointArgs,
        output: &mut Output,
        parse_board: impl FnOnce(&Source, &Options) -> leapers_formats::Result<BoardFile>,
    ) -> Result<QueryContext> {
        let mut input_reader = InputReader::default();
        let markers: Vec<char> = endpoints.list_all_names().filter_map(|name| parse_marker(name)).collect();
        let open_board = self.board.as_ref().and_then(|path| parse_open_board(path.to_str()?)).transpose()?;
        let implies_knight = self.implies_knight || open_board.is_some() && !self.terrain.has_layer();
        let file = match (open_board, &self.board) {
            (Some(board), _) => {
                self.check_no_file_options()?;
                output.progress = Progress::start("searching");
                Some(board.into())
            }
            (None, Some(path)) => Some(self.read_board(path, &markers, &mut input_reader, output, parse_board)?),
            (None, None) => None,
        };
        let mut read_source = |path: &Path| input_reader.read_source(path, output);
        let file = self.terrain.apply_to(file, &mut read_source)?;
        let piece = self.piece.select_piece(|| file.get_default_piece(implies_knight, Interface::Command))?;
        let piece_options = self.piece.load_options(&mut read_source)?;
        let mut search = Search::new(&file.board.with_wrap(self.wrap)?, &piece_options.apply_to(piece)?)?;
        let points = endpoints.load_points(&file, read_source)?;
        output.progress.track_search(&mut search);
        let first_endpoint =
            endpoints.list_all_names().next().and_then(|name| Notation::parse(name, file.board.size()).ok());
        let notation = first_endpoint.map(|(_, notation)| notation).unwrap_or_default();
        Ok(QueryContext {
            file,
            endpoints,
            points,
            search,
            notation,
            input_reader,
            piece_options: piece_options.format_captions(),
        })
    }

    /// Makes BOARD `board` if neither it nor a file that can replace it is given.
    pub fn set_default_board(&mut self, board: &str) -> bool {
        let is_absent = self.board.is_none() && !self.terrain.has_layer();
        self.board = self.board.take().or(is_absent.then(|| board.into()));
        is_absent
    }

    /// The arguments that name the board's file and its costs' file. `None` if there is no such file to read again.
    pub fn list_file_arguments(&self) -> [Option<Vec<String>>; 2] {
        let spaces = self.spaces.map(|spaces| if spaces == Spaces::Open { "open" } else { "ignore" });
        let options = [("--wall", self.wall.as_deref()), ("--open", self.open.as_deref()), ("--spaces", spaces)];
        let options = options.into_iter().filter_map(|(option, value)| Some(format!("{option}={}", value?)));
        let get_name = |path: &Path| Some(path.to_str().filter(|_| path.is_file())?.to_owned());
        let board = self
            .board
            .as_deref()
            .map_or(Some(Vec::new()), |path| Some([get_name(path)?].into_iter().chain(options).collect()));
        [board, self.terrain.get_cost_file().and_then(get_name).map(|name| vec!["--cost".into(), name])]
    }

    fn check_no_file_options(&self) -> Result<()> {
        let options =
            [("--wall", self.wall.is_some()), ("--open", self.open.is_some()), ("--spaces", self.spaces.is_some())];
        let Some((option, _)) = options.iter().find(|(_, is_set)| *is_set) else { return Ok(()) };
        Err(Error::Usage(format!(
            "{option} applies to a board file, but BOARD is a size: remove {option}, or name a file"
        )))
    }

    fn read_board(
        &self,
        path: &Path,
        markers: &[char],
        reader: &mut InputReader,
        output: &mut Output,
        parse_board: impl FnOnce(&Source, &Options) -> leapers_formats::Result<BoardFile>,
    ) -> Result<BoardFile> {
        let (wall, open, directory) = (self.wall.as_deref(), self.open.as_deref(), path.parent());
        let options = Options { wall, open, spaces: self.spaces, markers, directory, ..self.terrain.create_options() };
        let file = parse_board(&reader.read_source(path, output)?, &options)?;
        file.image.iter().try_for_each(|image| output.check_not_input(image))?;
        Ok(file)
    }
}

/// `None` if `argument` is not `inf` or a size, and so names a file.
fn parse_open_board(argument: &str) -> Option<Result<Board>> {
    if argument.eq_ignore_ascii_case("inf") {
        return Some(Ok(Board::infinite()));
    }
    let is_number = |side: &str| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
    let (rows, columns) =
        argument.split_once(['x', 'X', '×']).filter(|&(rows, columns)| is_number(rows) && is_number(columns))?;
    Some(match (rows.parse(), columns.parse()) {
        (Ok(row_count), Ok(column_count)) => Board::open(row_count, column_count).map_err(Error::from),
        _ => Err(Error::Usage(format!("a board of {argument} exceeds the limit of 10^18 per side"))),
    })
}
