//! The ponds of USACO, February 2007.

use leapers::{Board, Endpoint, MAX_MOVE, Number, Size, Square};

use super::body::{Body, Line};
use super::number::{self, is_number};
use super::{BoardFile, Reader, Token};
use crate::{Error, Interface, Result};

#[derive(Clone)]
pub struct Pond {
    pub size: Size,
    /// One code per square, in row-major order.
    pub codes: Vec<u8>,
}

impl Pond {
    pub const WATER: u8 = 0;
    pub const PAD: u8 = 1;
    pub const ROCK: u8 = 2;
    pub const START: u8 = 3;
    pub const GOAL: u8 = 4;

    /// Reads the header and the codes, regardless of line breaks.
    /// Also returns the header's M1 and M2, or the knight's.
    pub fn read(reader: &mut Reader, has_leaper: bool) -> Result<(Self, [i64; 2])> {
        const ENDPOINTS: [(Endpoint, u8); 2] = [(Endpoint::Start, Pond::START), (Endpoint::Goal, Pond::GOAL)];
        let size = reader.read_size()?;
        let mut read_component = || reader.read_integer("a component of the jump", 0..=MAX_MOVE);
        let leaper = if has_leaper { [read_component()?, read_component()?] } else { [1, 2] };

        let (description, mut codes, mut is_found) = (format!("a code of the {size} pond"), Vec::new(), [false; 2]);
        codes.try_reserve_exact(size.count_squares()?.min(reader.text.content.len()))?;
        for _ in 0..size.count_squares()? {
            let code = reader.read_integer(&description, 0..=Self::GOAL.into())? as u8;
            if let Some(index) = code.checked_sub(Self::START).map(usize::from)
                && std::mem::replace(&mut is_found[index], true)
            {
                return Err(reader.make_error(format!("found a second {}, expected only one", ENDPOINTS[index].0)));
            }
            codes.push(code);
        }
        match is_found.iter().position(|found| !found).map(|index| ENDPOINTS[index]) {
            Some((endpoint, code)) => {
                Err(reader
                    .make_error(format!("found no {endpoint} (code {code}) by the end of the pond, expected one")))
            }
            None => Ok((Self { size, codes }, leaper)),
        }
    }

    /// The start and the goal. A missing endpoint defaults to (0,0).
    pub fn endpoints(&self) -> [Square; 2] {
        [Self::START, Self::GOAL].map(|code| self.size.square(memchr::memchr(code, &self.codes).unwrap_or(0)))
    }

    /// The board on which the pads and the two endpoints are open.
    pub fn to_board(&self) -> Result<Board> {
        let open = self.build_mask(|code| code != Self::WATER && code != Self::ROCK)?;
        Ok(Board::from_mask(self.size.rows, self.size.cols, &open)?)
    }

    /// One byte per square, 1 for water.
    pub fn to_water_mask(&self) -> Result<Vec<u8>> {
        self.build_mask(|code| code == Self::WATER)
    }

    /// The board with its water, endpoints and piece. `leaper` is `None` for the knight.
    pub fn to_board_file(&self, leaper: Option<[i64; 2]>) -> Result<BoardFile> {
        let [starts, goals] = self.endpoints().map(|square| vec![square].into());
        let water = self.codes.contains(&Self::WATER).then(|| self.to_water_mask()).transpose()?;
        let piece = Some(leaper.map_or("knight".into(), |[a, b]| format!("{a},{b}")));
        Ok(BoardFile { water, starts, goals, piece, ..self.to_board()?.into() })
    }

    fn build_mask(&self, predicate: impl Fn(u8) -> bool) -> Result<Vec<u8>> {
        let mut mask = Vec::new();
        mask.try_reserve_exact(self.codes.len())?;
        mask.extend(self.codes.iter().map(|&code| u8::from(predicate(code))));
        Ok(mask)
    }
}

/// Whether a line of 2 or 4 numbers, which does not begin with 0 or an empty cell as labels do, has a 3 or a 4 below it.
pub(super) fn is_pond(body: Body) -> bool {
    let is_indented = body.rows().nth(1).is_some_and(|row| row.text.starts_with('\t'));
    let has_empty_corner = |row: Line| {
        row.text.trim_start_matches('"').starts_with([',', ';']) || row.text.starts_with('\t') && !is_indented
    };
    let is_header = |row: Line| {
        let is_labels = row.tokens().next().is_some_and(|token| token.text == "0") || has_empty_corner(row);
        !is_labels && matches!(row.tokens().take(5).count(), 2 | 4) && row.tokens().all(|token| is_number(token.text))
    };
    let is_endpoint_code = |token: Token| matches!(number::parse_number(token.text), Some(Number::Integer(3 | 4)));
    let codes = body.without_first_row();
    body.rows().next().is_some_and(is_header)
        && memchr::memchr2(b'3', b'4', codes.as_str().as_bytes()).is_some()
        && codes.rows().flat_map(Line::tokens).any(is_endpoint_code)
}

/// Reads a board file that [`is_pond`].
pub(super) fn read_pond(body: Body, interface: Interface) -> Result<BoardFile> {
    let (mut reader, has_leaper) = (body.reader(), body.rows().next().is_some_and(|row| row.tokens().count() == 4));
    let result = Pond::read(&mut reader, has_leaper).and_then(|pond| reader.expect_end().map(|()| pond));
    let (pond, leaper) = result.map_err(|error| match error {
        Error::Input { location, message } => {
            let wall = interface.format_option("wall");
            Error::input(
                location,
                format!("{message}. A 3 or 4 makes this file a pond; for a grid, name the walls with {wall}"),
            )
        }
        other => other,
    })?;
    pond.to_board_file(has_leaper.then_some(leaper))
}
