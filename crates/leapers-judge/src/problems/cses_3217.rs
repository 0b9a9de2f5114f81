use leapers::{MAX_SQUARES, Size};
use leapers_formats::Result;
use leapers_formats::read::Reader;
use leapers_formats::write::Printer;

use super::distance_table::Table;
use crate::CaseBoard;
use crate::case::{Case, CaseGenerator, Explanation, Limits, MIB, Spacing, list_smaller_values};

/// Larger boards are slow to print, and detect no bug that the edge cases miss.
const MAX_RANDOM_SIDE: i64 = 200;

/// The board's side.
#[derive(Clone)]
pub struct Cses3217(i64);

impl Cses3217 {
    fn to_table(&self) -> Table {
        Table { size: Size { rows: self.0, cols: self.0 }, leaper: [1, 2], start: [1, 1] }
    }
}

impl Case for Cses3217 {
    const NAME: &str = "cses-3217";
    const DESCRIPTION: &str = "CSES, Knight Moves Grid: the distance from a corner to every square";
    const LIMITS: Limits = Limits::new(1, 512 * MIB);
    const SPACING: Spacing = Spacing::Any;

    fn read(reader: &mut Reader) -> Result<Self> {
        reader.read_integer("the board's side", 1..=MAX_SQUARES.isqrt()).map(Self)
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        cases.iter().try_for_each(|case| case.to_table().write_table(out))
    }

    fn to_board(&self) -> Result<CaseBoard> {
        self.to_table().to_board()
    }

    fn format_case(&self) -> String {
        format!("{}\n", self.0)
    }

    fn is_valid(&self) -> bool {
        (4..=1000).contains(&self.0)
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        vec![
            ("the smallest board", Self(4)),
            ("the smallest odd board", Self(5)),
            ("a chessboard", Self(8)),
            ("distances past 255", Self(401)),
            ("the largest board", Self(1000)),
        ]
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        Self(generator.sample_size(4..=MAX_RANDOM_SIDE))
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        list_smaller_values(self.0, 4).map(Self).collect()
    }

    fn explain_token(&self, line: usize, token_index: usize) -> Result<Explanation> {
        self.to_table().explain_token(line, token_index)
    }
}
