//! Contest problems: their exact answers, test sets, and a checker that finds the smallest input on which a solution
//! fails.
#![cfg_attr(not(unix), allow(dead_code, reason = "the checker needs Unix"))]

mod case;
mod case_board;
#[cfg(unix)]
pub mod check;
mod inputs;
mod problems;

use case::Case;
pub use case::{Alias, Limits};
pub use case_board::{CaseBoard, SolvedCase};
use leapers_formats::Result;
use leapers_formats::read::Text;
use leapers_formats::write::Printer;
pub use problems::PROBLEMS;

#[derive(Clone, Copy)]
pub struct Problem {
    pub name: &'static str,
    /// Its names on other judges.
    pub aliases: &'static [Alias],
    pub limits: Limits,
    pub description: &'static str,
    /// Prints the judge's output, after validating the whole input.
    pub solve: fn(&Text, &mut Printer) -> Result<()>,
    /// Validates the whole input, and returns its case at `index`, from 0.
    pub read_case: fn(&Text, index: usize) -> Result<SolvedCase>,
    /// The inputs that a check tries: the edge cases, then `random_count` others generated from `seed`.
    pub tests: fn(random_count: usize, seed: u64) -> Tests,
    #[cfg(unix)]
    run_check: fn(Limits, &check::Options, check::StatusCallback) -> Result<check::Report, check::Error>,
}

/// An input file and its expected output.
pub struct Test {
    pub name: String,
    pub input: String,
    pub output: String,
}

pub struct Tests {
    pub count: usize,
    /// Generates the tests lazily.
    pub iterator: Box<dyn Iterator<Item = Result<Test>>>,
}

impl Problem {
    /// Finds the problem that has `name` as its name or an alias, ignoring letter case and punctuation. For an alias,
    /// `limits` are those of the alias's judge.
    pub fn find(name: &str) -> Option<Self> {
        let key = normalize_name(name);
        PROBLEMS.iter().find_map(|problem| {
            let aliases = problem.aliases.iter().map(|alias| (alias.name, alias.limits));
            let (_, limits) =
                aliases.chain([(problem.name, problem.limits)]).find(|(name, _)| normalize_name(name) == key)?;
            Some(Self { limits, ..*problem })
        })
    }

    /// Checks the solution in `options.command` under `self.limits`, unless `options` overrides them.
    #[cfg(unix)]
    pub fn check(
        &self,
        options: &check::Options,
        on_status: check::StatusCallback,
    ) -> Result<check::Report, check::Error> {
        (self.run_check)(self.limits, options, on_status)
    }

    const fn from_case<C: Case>() -> Self {
        Self {
            name: C::NAME,
            aliases: C::ALIASES,
            limits: C::LIMITS,
            description: C::DESCRIPTION,
            solve: |text, out| C::write_outputs(&case::read_file(text)?, out),
            read_case: case_board::read_case::<C>,
            tests: generate_tests::<C>,
            #[cfg(unix)]
            run_check: check::run_check::<C>,
        }
    }
}

/// Maps `POJ1915` and `poj-1915` to the same key, and likewise the other common spellings of a judge's name.
fn normalize_name(name: &str) -> String {
    const SYNONYMS: [(&str, &str); 6] =
        [("baekjoon", "boj"), ("hdoj", "hdu"), ("pku", "poj"), ("zju", "zoj"), ("luogup", "p"), ("luogu", "p")];
    let key = name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    SYNONYMS.iter().find_map(|(synonym, judge)| Some(format!("{judge}{}", key.strip_prefix(synonym)?))).unwrap_or(key)
}

fn generate_tests<C: Case>(random_count: usize, seed: u64) -> Tests {
    let edge_inputs = inputs::generate_edge_inputs::<C>();
    let count = edge_inputs.len().saturating_add(random_count);
    let iterator = edge_inputs.into_iter().chain(inputs::generate_random_inputs(random_count, seed)).map(
        |inputs::Input { name, cases }| {
            Ok(Test { name, input: case::format_input(&cases), output: case::format_output(&cases)? })
        },
    );
    Tests { count, iterator: Box::new(iterator) }
}
