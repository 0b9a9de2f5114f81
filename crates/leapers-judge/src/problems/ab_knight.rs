use leapers::{MAX_MOVE, Size};
use leapers_formats::Result;
use leapers_formats::read::Reader;
use leapers_formats::write::Printer;

use super::distance_table::{Table, read_start};
use crate::CaseBoard;
use crate::case::{Case, CaseGenerator, Explanation, InputLayout, Spacing, shrink_numbers};

/// Rows, columns, a, b, and the start's row and column from 1.
#[derive(Clone)]
pub struct AbKnight([i64; 6]);

impl AbKnight {
    fn to_table(&self) -> Table {
        let [rows, cols, a, b, row, col] = self.0;
        Table { size: Size { rows, cols }, leaper: [a, b], start: [row, col] }
    }
}

impl Case for AbKnight {
    const NAME: &str = "ab-knight";
    const DESCRIPTION: &str = "the (a,b)-leaper's distance to every square of an open board";
    const LAYOUT: InputLayout = InputLayout::CountThenCases { max_cases: 20 };
    const SPACING: Spacing = Spacing::Exact;

    fn read(reader: &mut Reader) -> Result<Self> {
        let size = reader.read_size()?;
        let (a, b) = (reader.read_integer("a", 0..=MAX_MOVE)?, reader.read_integer("b", 0..=MAX_MOVE)?);
        let [row, col] = read_start(reader, size)?;
        Ok(Self([size.rows, size.cols, a, b, row, col]))
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        cases.iter().try_for_each(|case| case.to_table().write_table(out))
    }

    fn to_board(&self) -> Result<CaseBoard> {
        self.to_table().to_board()
    }

    fn format_case(&self) -> String {
        let [rows, cols, a, b, row, col] = self.0;
        format!("{rows} {cols}\n{a} {b}\n{row} {col}\n")
    }

    fn is_valid(&self) -> bool {
        let [rows, cols, a, b, row, col] = self.0;
        [rows, cols].iter().all(|side| (3..=100).contains(side))
            && [a, b].iter().all(|component| (1..=rows.min(cols)).contains(component))
            && (1..=rows).contains(&row)
            && (1..=cols).contains(&col)
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        vec![
            ("the smallest board", Self([3, 3, 1, 2, 1, 1])),
            ("a start with no move", Self([3, 3, 1, 2, 2, 2])),
            ("a equal to b", Self([3, 3, 1, 1, 1, 1])),
            ("a greater than b", Self([3, 3, 2, 1, 3, 3])),
            ("a jump as long as the board", Self([3, 3, 3, 3, 1, 1])),
            ("a flat board", Self([3, 5, 1, 2, 1, 5])),
            ("a tall board", Self([5, 3, 1, 2, 5, 1])),
            ("all eight moves", Self([5, 5, 1, 2, 3, 3])),
            ("the flattest board", Self([3, 100, 1, 2, 3, 100])),
            ("the tallest board", Self([100, 3, 1, 2, 100, 3])),
            ("the longest jump", Self([100, 100, 100, 99, 100, 100])),
            ("very long routes", Self([100, 100, 49, 50, 1, 1])),
            ("the widest frontier", Self([100, 100, 4, 5, 50, 50])),
            ("the largest board, from the middle", Self([100, 100, 2, 1, 50, 51])),
            ("the largest board, from the last corner", Self([100, 100, 1, 2, 100, 100])),
        ]
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        let (rows, cols) = (generator.sample_size(3..=100), generator.sample_size(3..=100));
        let rng = &mut generator.rng;
        let max_move = (rows.min(cols) >> rng.u8(..4)).max(2);
        Self([rows, cols, rng.i64(1..=max_move), rng.i64(1..=max_move), rng.i64(1..=rows), rng.i64(1..=cols)])
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        shrink_numbers(self.0, &[&[0, 1], &[0, 1, 2, 3], &[0, 4], &[1, 5], &[2, 3]]).into_iter().map(Self).collect()
    }

    fn explain_token(&self, line: usize, token_index: usize) -> Result<Explanation> {
        self.to_table().explain_token(line, token_index)
    }
}
