use leapers::{Board, MAX_SQUARES, Piece, Search, Square};
use leapers_formats::Result;
use leapers_formats::read::Reader;
use leapers_formats::write::{Printer, text};

use super::knight_query::KnightQuery;
use crate::CaseBoard;
use crate::case::{Case, CaseGenerator, Explanation, Limits, MIB};

/// The board's side.
#[derive(Clone)]
pub struct KnightL(i64);

impl KnightL {
    fn build_search(&self, a: usize, b: usize) -> Result<(Search, Square, Square)> {
        let search = Search::new(&Board::open(self.0, self.0)?, &Piece::leaper(a as i64, b as i64)?)?;
        Ok((search, Square::new(0, 0), Square::new(self.0 - 1, self.0 - 1)))
    }

    fn write_table(&self, out: &mut Printer) -> Result<()> {
        let (max_component, mut table) = (self.0 as usize - 1, Vec::new());
        table.try_reserve_exact(max_component * max_component)?;
        for (a, b) in (1..=max_component).flat_map(|a| (1..=max_component).map(move |b| (a, b))) {
            table.push(if b < a {
                table[(b - 1) * max_component + a - 1]
            } else {
                let (search, start, goal) = self.build_search(a, b)?;
                search.distance(start, goal)?.unwrap_or(-1)
            });
        }
        Ok(text::write_table(out, &table, max_component, b' ')?)
    }
}

impl Case for KnightL {
    const NAME: &str = "knightl";
    const DESCRIPTION: &str = "HackerRank, KnightL on a Chessboard: corner to corner for every (a,b)";
    const LIMITS: Limits = Limits::new(2, 512 * MIB);

    fn read(reader: &mut Reader) -> Result<Self> {
        reader.read_integer("the board's side", 1..=MAX_SQUARES.isqrt()).map(Self)
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        cases.iter().try_for_each(|case| case.write_table(out))
    }

    fn to_board(&self) -> Result<CaseBoard> {
        KnightQuery { side: self.0, start: Square::new(0, 0), goal: Square::new(self.0 - 1, self.0 - 1) }.to_board()
    }

    fn format_case(&self) -> String {
        format!("{}\n", self.0)
    }

    fn is_valid(&self) -> bool {
        (5..=25).contains(&self.0)
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        (5..=25).map(|side| ("each side in turn", Self(side))).collect()
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        Self(generator.sample_size(5..=25))
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        (5..self.0).map(Self).collect()
    }

    fn explain_token(&self, line: usize, token_index: usize) -> Result<Explanation> {
        let (search, start, goal) = self.build_search(line + 1, token_index + 1)?;
        let description = format!("the distance to {goal} for a = {}, b = {}", line + 1, token_index + 1);
        Ok(Explanation::new(description, search.path(start, goal)?.map(|path| path.squares), 0))
    }
}
