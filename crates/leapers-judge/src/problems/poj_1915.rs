use std::io::Write;

use leapers::{MAX_COORDINATE, Square};
use leapers_formats::Result;
use leapers_formats::read::Reader;
use leapers_formats::write::Printer;

use super::knight_query::{KnightQuery, generate_move_cases, solve_queries};
use crate::CaseBoard;
use crate::case::{Alias, Case, CaseGenerator, Explanation, InputLayout, Limits, shrink_numbers};

/// The side, the start's row and column, and the goal's.
#[derive(Clone)]
pub struct Poj1915([i64; 5]);

impl Poj1915 {
    fn to_query(&self) -> KnightQuery {
        let [side, start_row, start_col, goal_row, goal_col] = self.0;
        KnightQuery { side, start: Square::new(start_row, start_col), goal: Square::new(goal_row, goal_col) }
    }
}

impl Case for Poj1915 {
    const NAME: &str = "poj-1915";
    const ALIASES: &[Alias] = &[Alias::new("boj-7562", 1, 256)];
    const DESCRIPTION: &str = "POJ 1915, Knight Moves: a distance on a square board";
    const LAYOUT: InputLayout = InputLayout::CountThenCases { max_cases: 10 };
    const LIMITS: Limits = Limits::new(1, 30_000 << 10);

    fn read(reader: &mut Reader) -> Result<Self> {
        let side = reader.read_integer("the board's side", 1..=MAX_COORDINATE)?;
        let mut read_coordinate = || reader.read_integer("a coordinate on the board", 0..=side - 1);
        Ok(Self([side, read_coordinate()?, read_coordinate()?, read_coordinate()?, read_coordinate()?]))
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        solve_queries(cases, Self::to_query, |_, distance| writeln!(out, "{distance}"))
    }

    fn to_board(&self) -> Result<CaseBoard> {
        self.to_query().to_board()
    }

    fn format_case(&self) -> String {
        let [side, start_row, start_col, goal_row, goal_col] = self.0;
        format!("{side}\n{start_row} {start_col}\n{goal_row} {goal_col}\n")
    }

    fn is_valid(&self) -> bool {
        (4..=300).contains(&self.0[0]) && self.0[1..].iter().all(|&coordinate| coordinate < self.0[0])
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        let moves = generate_move_cases(|row_offset, column_offset| Self([5, 2, 2, 2 + row_offset, 2 + column_offset]));
        // A search from the middle has the widest frontier. The corner that an undersized queue misses varies.
        let center_cases = [(0, 0), (0, 299), (299, 0), (299, 299)]
            .map(|(row, col)| ("the largest board, from the middle", Self([300, 150, 150, row, col])));
        let other_cases = [
            ("no move", Self([4, 0, 0, 0, 0])),
            ("along the edge of the smallest board", Self([4, 0, 0, 0, 3])),
            ("beside the first corner", Self([5, 0, 0, 1, 1])),
            ("beside the last corner", Self([5, 4, 4, 3, 3])),
            ("two steps along the diagonal", Self([8, 2, 2, 4, 4])),
            ("along the edge of the largest board", Self([300, 299, 0, 299, 299])),
            ("the largest board, backwards", Self([300, 299, 299, 0, 0])),
            ("the largest board, corner to corner", Self([300, 0, 0, 299, 299])),
        ];
        moves.chain(center_cases).chain(other_cases).collect()
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        let side = generator.sample_size(4..=300);
        Self(std::array::from_fn(|index| if index == 0 { side } else { generator.rng.i64(0..side) }))
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let groups: [&[usize]; 9] = [
            &[0, 1, 2, 3, 4],
            &[0, 1, 3],
            &[0, 2, 4],
            &[0, 1, 2],
            &[0, 3, 4],
            &[0, 1, 4],
            &[0, 2, 3],
            &[1, 3],
            &[2, 4],
        ];
        shrink_numbers(self.0, &groups).into_iter().map(Self).collect()
    }

    fn explain_token(&self, _: usize, _: usize) -> Result<Explanation> {
        let query = self.to_query();
        Ok(Explanation::new(format!("the distance from {} to {}", query.start, query.goal), query.find_path()?, 0))
    }
}
