use leapers::Size;
use leapers_formats::Result;
use leapers_formats::read::Reader;
use leapers_formats::write::Printer;

use super::distance_table::{Table, read_start};
use crate::CaseBoard;
use crate::case::{Case, CaseGenerator, Explanation, Spacing, shrink_numbers};

/// Rows, columns, and the start's row and column from 1.
#[derive(Clone)]
pub struct LuoguP1443([i64; 4]);

impl LuoguP1443 {
    fn to_table(&self) -> Table {
        let [rows, cols, row, col] = self.0;
        Table { size: Size { rows, cols }, leaper: [1, 2], start: [row, col] }
    }
}

impl Case for LuoguP1443 {
    const NAME: &str = "luogu-p1443";
    const DESCRIPTION: &str = "Luogu P1443: the knight's distance to every square of an open board";
    const SPACING: Spacing = Spacing::Any;

    fn read(reader: &mut Reader) -> Result<Self> {
        let size = reader.read_size()?;
        let [row, col] = read_start(reader, size)?;
        Ok(Self([size.rows, size.cols, row, col]))
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        cases.iter().try_for_each(|case| case.to_table().write_table(out))
    }

    fn to_board(&self) -> Result<CaseBoard> {
        self.to_table().to_board()
    }

    fn format_case(&self) -> String {
        let [rows, cols, row, col] = self.0;
        format!("{rows} {cols} {row} {col}\n")
    }

    fn is_valid(&self) -> bool {
        let [rows, cols, row, col] = self.0;
        rows.max(cols) <= 400 && (1..=rows).contains(&row) && (1..=cols).contains(&col)
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        vec![
            ("one square", Self([1, 1, 1, 1])),
            ("a square out of reach", Self([3, 3, 1, 1])),
            ("a start with no move", Self([3, 3, 2, 2])),
            ("a flat board", Self([2, 5, 1, 5])),
            ("a tall board", Self([5, 2, 5, 1])),
            ("all eight moves", Self([5, 5, 3, 3])),
            ("the longest row", Self([1, 400, 1, 400])),
            ("the longest column", Self([400, 1, 400, 1])),
            ("a long flat board", Self([3, 400, 1, 1])),
            ("a long tall board", Self([400, 3, 1, 1])),
            ("the largest board, from the first corner", Self([400, 400, 1, 1])),
            ("the largest board, from the last corner", Self([400, 400, 400, 400])),
            ("the largest board, from the middle", Self([400, 400, 200, 201])),
        ]
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        let (rows, cols) = (generator.sample_size(1..=400), generator.sample_size(1..=400));
        Self([rows, cols, generator.rng.i64(1..=rows), generator.rng.i64(1..=cols)])
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        shrink_numbers(self.0, &[&[0, 1], &[0, 2], &[1, 3]]).into_iter().map(Self).collect()
    }

    fn explain_token(&self, line: usize, token_index: usize) -> Result<Explanation> {
        self.to_table().explain_token(line, token_index)
    }
}
