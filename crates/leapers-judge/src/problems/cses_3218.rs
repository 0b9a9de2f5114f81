use std::io::Write;

use leapers::{MAX_COORDINATE, Square};
use leapers_formats::Result;
use leapers_formats::read::Reader;
use leapers_formats::write::Printer;

use super::knight_query::{KnightQuery, solve_queries};
use crate::CaseBoard;
use crate::case::{Case, CaseGenerator, Explanation, InputLayout, Limits, MIB, Spacing, shrink_numbers};
use crate::inputs::Input;

const MAX_INPUT_COORDINATE: i64 = 10i64.pow(9);
/// Paths from larger coordinates are too long to print.
const MAX_PATH_COORDINATE: i64 = 300;

/// The knight's row and column, from 1.
#[derive(Clone)]
pub struct Cses3218([i64; 2]);

impl Cses3218 {
    /// The largest board approximates the quarter plane: `read` keeps coordinates far from its other two edges.
    fn to_query(&self) -> KnightQuery {
        KnightQuery { side: MAX_COORDINATE, start: Square::new(self.0[0] - 1, self.0[1] - 1), goal: Square::new(0, 0) }
    }

    /// The block of 20x20 squares that ends at this one.
    fn generate_block(last_row: i64, last_col: i64) -> impl Iterator<Item = Self> {
        (last_row - 19..=last_row).flat_map(move |row| (last_col - 19..=last_col).map(move |col| Self([row, col])))
    }
}

impl Case for Cses3218 {
    const NAME: &str = "cses-3218";
    const DESCRIPTION: &str = "CSES, Knight Moves Queries: distances to the corner of a quarter plane";
    const LAYOUT: InputLayout = InputLayout::CountThenCases { max_cases: 100_000 };
    const LIMITS: Limits = Limits::new(1, 512 * MIB);
    const SPACING: Spacing = Spacing::Any;

    fn read(reader: &mut Reader) -> Result<Self> {
        let mut read_coordinate = || reader.read_integer("a coordinate", 1..=MAX_COORDINATE / 10);
        Ok(Self([read_coordinate()?, read_coordinate()?]))
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        solve_queries(cases, Self::to_query, |_, distance| writeln!(out, "{distance}"))
    }

    fn to_board(&self) -> Result<CaseBoard> {
        // A shortest path stays within two squares of the rectangle of its endpoints.
        KnightQuery { side: self.0[0].max(self.0[1]) + 3, ..self.to_query() }.to_board()
    }

    fn format_case(&self) -> String {
        format!("{} {}\n", self.0[0], self.0[1])
    }

    fn is_valid(&self) -> bool {
        self.0.iter().all(|coordinate| (1..=MAX_INPUT_COORDINATE).contains(coordinate))
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        vec![
            ("no move", Self([1, 1])),
            ("one move", Self([2, 3])),
            ("beside the corner", Self([1, 2])),
            ("below the corner", Self([2, 1])),
            ("one step along the diagonal", Self([2, 2])),
            ("two steps along the diagonal", Self([3, 3])),
            ("the end of the first row", Self([1, MAX_INPUT_COORDINATE])),
            ("the end of the first column", Self([MAX_INPUT_COORDINATE, 1])),
            ("the farthest square", Self([MAX_INPUT_COORDINATE, MAX_INPUT_COORDINATE])),
        ]
    }

    /// A formula for the distance changes its form at the edges, on the diagonal, and on the lines of the moves.
    fn generate_multi_case_inputs() -> Vec<Input<Self>> {
        let with_transpose = |row, col| Self::generate_block(row, col).chain(Self::generate_block(col, row));
        vec![
            Input::new("every square near the corner", Self::generate_block(20, 20)),
            Input::new("far squares along the edges", with_transpose(20, MAX_INPUT_COORDINATE)),
            Input::new(
                "far squares along the lines of the moves",
                with_transpose(MAX_INPUT_COORDINATE / 2 + 10, MAX_INPUT_COORDINATE),
            ),
            Input::new(
                "far squares along the diagonal",
                Self::generate_block(MAX_INPUT_COORDINATE, MAX_INPUT_COORDINATE),
            ),
        ]
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        let digits = generator.sample_size(1..=9) as u32;
        Self([(); 2].map(|()| generator.rng.i64(1..=10i64.pow(digits))))
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        shrink_numbers(self.0, &[&[0, 1]]).into_iter().map(Self).collect()
    }

    fn explain_token(&self, _: usize, _: usize) -> Result<Explanation> {
        let [row, col] = self.0;
        let path = if row.max(col) <= MAX_PATH_COORDINATE { self.to_query().find_path()? } else { None };
        Ok(Explanation::new(format!("the distance from ({row},{col}) to (1,1)"), path, 1))
    }
}
