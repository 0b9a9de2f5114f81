use std::io::Write;

use leapers::{Size, Square};
use leapers_formats::read::Reader;
use leapers_formats::write::Printer;
use leapers_formats::{Notation, Result};

use super::knight_query::{KnightQuery, generate_move_cases, solve_queries};
use crate::CaseBoard;
use crate::case::{Alias, Case, CaseGenerator, Explanation, InputLayout, Limits, MIB, shrink_numbers};
use crate::inputs::Input;

const SIZE: Size = Size { rows: 8, cols: 8 };
const CHESS: Notation = Notation::Chess { rows: 8 };

/// The file and rank of the start, then of the goal, from 0.
#[derive(Clone)]
pub struct Uva439([i64; 4]);

impl Uva439 {
    fn to_query(&self) -> KnightQuery {
        let [start, goal] = [0, 2].map(|first| Square::new(7 - self.0[first + 1], self.0[first]));
        KnightQuery { side: 8, start, goal }
    }
}

impl Case for Uva439 {
    const NAME: &str = "uva-439";
    const ALIASES: &[Alias] = &[
        Alias::new("boj-6601", 1, 128),
        Alias::new("hdu-1372", 1, 32),
        Alias::new("poj-2243", 1, 64),
        Alias::new("zoj-1091", 2, 64),
    ];
    const DESCRIPTION: &str = "UVa 439, Knight Moves: distances between squares of a chessboard";
    const LAYOUT: InputLayout = InputLayout::CasesUntilEof { max_cases: 4096 };
    const LIMITS: Limits = Limits::new(3, 128 * MIB);

    fn read(reader: &mut Reader) -> Result<Self> {
        const EXPECTED_VALUE: &str = "a square from a1 to h8";
        let mut read_square = || {
            let token = reader.read_token(EXPECTED_VALUE)?;
            match Notation::parse(token.text, Some(SIZE)) {
                Ok((square, CHESS)) => Ok(square),
                _ => Err(reader.make_value_error(token, EXPECTED_VALUE)),
            }
        };
        let (start, goal) = (read_square()?, read_square()?);
        Ok(Self([start.col, 7 - start.row, goal.col, 7 - goal.row]))
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        solve_queries(cases, Self::to_query, |KnightQuery { start, goal, .. }, distance| {
            writeln!(
                out,
                "To get from {} to {} takes {distance} knight moves.",
                CHESS.format_square(start),
                CHESS.format_square(goal)
            )
        })
    }

    fn to_board(&self) -> Result<CaseBoard> {
        self.to_query().to_board()
    }

    fn format_case(&self) -> String {
        let KnightQuery { start, goal, .. } = self.to_query();
        format!("{} {}\n", CHESS.format_square(start), CHESS.format_square(goal))
    }

    fn is_valid(&self) -> bool {
        true
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        let other_cases = [
            ("no move", Self([0, 0, 0, 0])),
            ("beside the first corner", Self([0, 0, 1, 1])),
            ("beside the last corner", Self([6, 6, 7, 7])),
            ("corner to corner", Self([7, 0, 0, 7])),
        ];
        generate_move_cases(|row_offset, column_offset| Self([3, 3, 3 + column_offset, 3 - row_offset]))
            .chain(other_cases)
            .collect()
    }

    fn generate_multi_case_inputs() -> Vec<Input<Self>> {
        let pairs = (0..64 * 64).map(|index| Self([index / 512, index / 64 % 8, index / 8 % 8, index % 8]));
        vec![Input::new("every pair of squares", pairs)]
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        Self([(); 4].map(|()| generator.rng.i64(0..8)))
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        shrink_numbers(self.0, &[&[0, 2], &[1, 3]]).into_iter().map(Self).collect()
    }

    fn explain_token(&self, _: usize, _: usize) -> Result<Explanation> {
        let query = self.to_query();
        let path = query.find_path()?.into_iter().flatten().map(|square| CHESS.format_square(square).to_string());
        let description =
            format!("the line for {} to {}", CHESS.format_square(query.start), CHESS.format_square(query.goal));
        Ok(Explanation { description, path: path.collect() })
    }
}
