//! The arguments that define a piece's moves.

use std::path::Path;

use clap::Args;
use leapers::{CutCorners, Lengths, Pay, Piece};
use leapers_formats::PieceOptions;
use leapers_formats::read::{self, Source};

use crate::error::Result;

#[derive(Args)]
#[command(next_help_heading = "Piece")]
pub struct PieceArgs {
    /// knight, king, wazir, ferz, dabbaba, alfil, camel, zebra, giraffe, antelope, 4-way, 8-way, octile, terrain,
    /// terrain-16, hex, horse, rook, bishop, queen, nightrider, A,B, or several joined by + [default: the board file's;
    /// knight for a bare size or inf]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    piece: Option<Piece>,
    /// A literal table of moves, which may be one-way, such as "1,2 -1,2"
    #[arg(long, value_name = "M", allow_hyphen_values = true, conflicts_with = "piece", value_parser = Piece::parse_moves)]
    moves: Option<Piece>,
    /// The lengths of the moves: euclidean, or a number for each size of move, the shortest first, such as 2,3;
    /// with --moves, a number for each move
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    lengths: Option<Lengths>,
    /// No leaping: every square that a move's line touches must be open. --walk=false makes a walking piece leap
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    walk: Option<bool>,
    /// Where a walking move passes through a corner, how many of the two squares beside it may be walls
    /// [default: none; one for terrain]
    #[arg(long, value_name = "none|one|both")]
    cut_corners: Option<CutCorners>,
    /// A move costs its length times the cost of the square that it lands on, or the mean cost of its two ends or, if
    /// it walks, of its line [default: landing; mean for terrain]
    #[arg(long, value_name = "landing|mean")]
    pay: Option<Pay>,
    /// With --elevation, how far above its start a move may end
    #[arg(long, value_name = "H", allow_hyphen_values = true)]
    max_climb: Option<f64>,
    /// With --elevation, how far below its start a move may end
    #[arg(long, value_name = "H", allow_hyphen_values = true)]
    max_drop: Option<f64>,
    /// With --elevation, what multiplies a move's cost: tobler, for seconds of hiking; a file with a slope and a factor
    /// on each line; or such a table as -0.5:2,0:1,0.5:4
    #[arg(long, value_name = "tobler|FILE", allow_hyphen_values = true)]
    slope_cost: Option<String>,
}

impl PieceArgs {
    pub fn load_options(&self, read_source: impl FnOnce(&Path) -> Result<Source<'static>>) -> Result<PieceOptions> {
        let slope_cost = match self.slope_cost.as_deref().map(|argument| (argument, argument.parse())) {
            Some((path, Err(leapers::Error::UnknownWord { .. }))) => {
                Some(read::read_slope_table(&read_source(path.as_ref())?)?)
            }
            other => other.map(|(_, slope_cost)| slope_cost).transpose()?,
        };
        let Self { walk, cut_corners, pay, max_climb, max_drop, .. } = *self;
        Ok(PieceOptions { lengths: self.lengths.clone(), walk, cut_corners, pay, max_climb, max_drop, slope_cost })
    }

    /// `--piece` or `--moves` or, without either, the piece that `get_default` names.
    pub fn select_piece<'a>(&self, get_default: impl FnOnce() -> leapers_formats::Result<&'a str>) -> Result<Piece> {
        match self.piece.as_ref().or(self.moves.as_ref()) {
            Some(piece) => Ok(piece.clone()),
            None => Ok(get_default()?.parse()?),
        }
    }
}
