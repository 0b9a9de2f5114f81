//! The silver and gold ponds differ only in which fields of `Bridge` they print.

use std::io::Write;
use std::marker::PhantomData;

use leapers::{BigUint, Bridge};
use leapers_formats::Result;
use leapers_formats::read::{Pond, Reader};
use leapers_formats::write::Printer;

use super::{pond, pond_cases};
use crate::CaseBoard;
use crate::case::{Alias, Case, CaseGenerator, Explanation};

pub trait PondVariant: Clone + 'static {
    const NAME: &str;
    const ALIASES: &[Alias];
    const DESCRIPTION: &str;
    const CONTEST_FILES: &str;
    /// Each line of the answer, with its meaning.
    fn list_output_lines(bridge: &Bridge) -> Vec<(&'static str, BigUint)>;
}

#[derive(Clone)]
pub struct AddedPads<Q>(Pond, PhantomData<Q>);

impl<Q: PondVariant> AddedPads<Q> {
    fn new(pond: Pond) -> Self {
        Self(pond, PhantomData)
    }
}

impl<Q: PondVariant> Case for AddedPads<Q> {
    const NAME: &str = Q::NAME;
    const ALIASES: &[Alias] = Q::ALIASES;
    const DESCRIPTION: &str = Q::DESCRIPTION;
    const CONTEST_FILES: Option<&str> = Some(Q::CONTEST_FILES);

    fn read(reader: &mut Reader) -> Result<Self> {
        Ok(Self::new(Pond::read(reader, false)?.0))
    }

    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()> {
        for case in cases {
            match pond::find_bridge(&case.0)? {
                Some(bridge) => {
                    Q::list_output_lines(&bridge).iter().try_for_each(|(_, number)| writeln!(out, "{number}"))?
                }
                None => writeln!(out, "-1")?,
            }
        }
        Ok(())
    }

    fn to_board(&self) -> Result<CaseBoard> {
        CaseBoard::from_pond(&self.0, None, true)
    }

    fn format_case(&self) -> String {
        pond::format_pond(&self.0, "")
    }

    fn is_valid(&self) -> bool {
        let fits_in_i64 = |bridge: Bridge| Q::list_output_lines(&bridge).iter().all(|(_, number)| number.bits() < 64);
        pond::is_valid(&self.0) && pond::find_bridge(&self.0).is_ok_and(|bridge| bridge.is_none_or(fits_in_i64))
    }

    fn generate_edge_cases() -> Vec<(&'static str, Self)> {
        pond_cases::generate_knight_cases().into_iter().map(|(name, pond)| (name, Self::new(pond))).collect()
    }

    fn generate_random(generator: &mut CaseGenerator) -> Self {
        Self::new(pond::generate_random(generator, 50))
    }

    fn shrink_candidates(&self) -> Vec<Self> {
        pond::shrink_candidates(&self.0).into_iter().map(Self::new).collect()
    }

    fn explain_token(&self, line: usize, _: usize) -> Result<Explanation> {
        Ok(match pond::find_bridge(&self.0)? {
            Some(bridge) => Explanation {
                description: Q::list_output_lines(&bridge)[line].0.into(),
                path: pond::format_path(&self.0, &bridge.path),
            },
            None => Explanation::new("no placement of pads creates a path", None, 1),
        })
    }
}
