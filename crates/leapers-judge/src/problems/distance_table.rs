//! Shared code for the problems that print the distance to every square of an open board.

use leapers::{Board, MAX_MOVE, Piece, Search, Size, Square};
use leapers_formats::Result;
use leapers_formats::read::Reader;
use leapers_formats::write::{Printer, text};

use crate::CaseBoard;
use crate::case::Explanation;

pub struct Table {
    pub size: Size,
    pub leaper: [i64; 2],
    /// The start's row and column, from 1.
    pub start: [i64; 2],
}

impl Table {
    fn build_search(&self) -> Result<(Search, Square)> {
        let (board, [a, b], [row, col]) = (Board::open(self.size.rows, self.size.cols)?, self.leaper, self.start);
        Ok((Search::new(&board, &Piece::leaper(a, b)?)?, Square::new(row - 1, col - 1)))
    }

    pub fn to_board(&self) -> Result<CaseBoard> {
        CaseBoard::from_open_board(self.size, self.leaper, Square::new(self.start[0] - 1, self.start[1] - 1), None)
    }

    pub fn write_table(&self, out: &mut Printer) -> Result<()> {
        let (search, start) = self.build_search()?;
        Ok(text::write_table(out, &search.field::<i32>(start, None)?.to_slice()?, self.size.cols as usize, b' ')?)
    }

    pub fn explain_token(&self, line: usize, token_index: usize) -> Result<Explanation> {
        let (search, start) = self.build_search()?;
        let path = search.path(start, Square::new(line as i64, token_index as i64))?.map(|path| path.squares);
        Ok(Explanation::new(format!("the distance to row {}, column {} (from 1)", line + 1, token_index + 1), path, 1))
    }
}

/// Reads a row and a column, from 1.
pub fn read_start(reader: &mut Reader, Size { rows, cols }: Size) -> Result<[i64; 2]> {
    let row = reader.read_integer("the start's row", 1..=MAX_MOVE.max(rows))?;
    let col = reader.read_integer("the start's column", 1..=MAX_MOVE.max(cols))?;
    if row > rows || col > cols {
        let hint = if col <= rows && row <= cols { "; with row and column swapped, it would fit" } else { "" };
        return Err(reader.make_error(format!("the start ({row},{col}), from 1, is off the {rows}x{cols} board{hint}")));
    }
    Ok([row, col])
}
