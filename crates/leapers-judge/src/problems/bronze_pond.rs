use std::io::Write;

use leapers::Square;
use leapers_formats::Result;
use leapers_formats::read::{Pond, Reader};
use leapers_formats::write::Printer;

use super::{pond, pond_cases};
use crate::CaseBoard;
use crate::case::{Alias, Case, CaseGenerator, Explanation, shrink_numbers};

#[derive(Clone)]
pub struct BronzePond {
    pond: Pond,
    leaper: [i64; 2],
}

impl BronzePond {
    fn compute_distance(&self) -> Result<Option<i64>> {
        let (search, [start, goal]) = (pond::build_search(&self.pond, self.leaper)?, self.pond.endpoints());
        Ok(search.distance(start, goal)?)
    }
}

impl Case for BronzePond {
    const NAME: &str = "bronze-pond";
    const ALIASES: &[Alias] = &[Alias::new("boj-6229", 1, 128), Alias::new("luogu-p2385", 1, 125)];
    const DESCRIPTION: &str = "USACO Bronze Lilypad Pond: the fewest jumps over the pads";
    const CONTEST_FILES: Option<&str> = Some("bronlily");

    fn read(reader: &mut Reader) -> Result<Self> {
        Pond::read(reader, true).map(|(pond, leaper)| Self { pond, leaper })
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        cases.iter().try_for_each(|case| Ok(writeln!(out, "{}", case.compute_distance()?.unwrap_or(-1))?))
    }

    fn to_board(&self) -> Result<CaseBoard> {
        CaseBoard::from_pond(&self.pond, Some(self.leaper), false)
    }

    fn format_case(&self) -> String {
        pond::format_pond(&self.pond, &format!(" {} {}", self.leaper[0], self.leaper[1]))
    }

    fn is_valid(&self) -> bool {
        pond::is_valid(&self.pond)
            && self.leaper[0] != self.leaper[1]
            && self.leaper.iter().all(|component| (1..=30).contains(component))
            && matches!(self.compute_distance(), Ok(Some(_)))
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        let long_move_pond = pond::parse_layout(&format!("3{0}/{0}4", "0".repeat(29)));
        let center_start_pond =
            pond::with_endpoints(pond::from_fn(30, 30, |_| Pond::PAD), Square::new(15, 15), Square::new(0, 1));
        let knight_cases =
            pond_cases::generate_knight_cases().into_iter().map(|(name, pond)| (name, Self { pond, leaper: [1, 2] }));
        let other_cases = [
            ("M1 greater than M2", Self { pond: pond::parse_layout("3000/0004"), leaper: [3, 1] }),
            ("the longest jump", Self { pond: long_move_pond, leaper: [1, 29] }),
            ("the widest frontier", Self { pond: center_start_pond, leaper: [2, 3] }),
        ];
        other_cases.into_iter().chain(knight_cases).collect()
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        let max_move = (generator.sample_size(2..=30) >> generator.rng.u8(..3)).max(2);
        Self {
            pond: pond::generate_random(generator, 100),
            leaper: [generator.rng.i64(1..=max_move), generator.rng.i64(1..=max_move)],
        }
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        let ponds = pond::shrink_candidates(&self.pond).into_iter().map(|pond| Self { pond, ..*self });
        let leapers = shrink_numbers(self.leaper, &[&[0, 1]]).into_iter().map(|leaper| Self { leaper, ..self.clone() });
        ponds.chain(leapers).collect()
    }

    fn explain_token(&self, _: usize, _: usize) -> Result<Explanation> {
        let (search, [start, goal]) = (pond::build_search(&self.pond, self.leaper)?, self.pond.endpoints());
        Ok(Explanation::new("the fewest jumps", search.path(start, goal)?.map(|path| path.squares), 1))
    }
}
