//! The `Case` trait, which a problem implements for one test case. Solving, generating and shrinking whole files are
//! built on it.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::Duration;

use fastrand::Rng;
use leapers::{MAX_SQUARES, Square};
use leapers_formats::Result;
use leapers_formats::read::{Reader, Text};
use leapers_formats::write::Printer;

use crate::CaseBoard;
use crate::inputs::Input;

pub(crate) const MIB: u64 = 1 << 20;

/// The resource limits for one input.
#[derive(Clone, Copy)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident size, in bytes.
    pub memory: u64,
}

impl Limits {
    pub const fn new(seconds: u64, memory: u64) -> Self {
        Self { time: Duration::from_secs(seconds), memory }
    }
}

/// The name and the limits of a problem on another judge.
pub struct Alias {
    pub name: &'static str,
    pub limits: Limits,
}

impl Alias {
    pub(crate) const fn new(name: &'static str, seconds: u64, mebibytes: u64) -> Self {
        Self { name, limits: Limits::new(seconds, mebibytes * MIB) }
    }
}

/// The layout of cases in an input file. `max_cases` is the stated limit, which applies to the checker and not to
/// `solve`.
#[derive(Clone, Copy)]
pub(crate) enum InputLayout {
    OneCase,
    CountThenCases { max_cases: usize },
    CasesUntilEof { max_cases: usize },
}

/// The whitespace differences that a judge accepts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spacing {
    Exact,
    /// Spaces at the ends of lines, and blank lines at the end, are ignored.
    IgnoreTrailing,
    Any,
}

pub(crate) trait Case: Clone + 'static {
    const NAME: &str;
    const ALIASES: &[Alias] = &[];
    const DESCRIPTION: &str;
    const LAYOUT: InputLayout = InputLayout::OneCase;
    const LIMITS: Limits = Limits::new(1, 128 * MIB);
    const SPACING: Spacing = Spacing::IgnoreTrailing;
    /// The NAME of the NAME.in and NAME.out that the contest had solutions read and write.
    const CONTEST_FILES: Option<&str> = None;

    fn read(reader: &mut Reader) -> Result<Self>;
    /// Takes a file's cases together, so that they can share a search.
    fn write_outputs(cases: &[Self], out: &mut Printer) -> Result<()>;
    fn to_board(&self) -> Result<CaseBoard>;

    /// The case in the judge's input format.
    fn format_case(&self) -> String;
    /// Whether the case satisfies the problem's constraints. The checker discards cases that do not.
    fn is_valid(&self) -> bool;
    /// Named edge cases. The slowest to solve must be last.
    fn generate_edge_cases() -> Vec<(&'static str, Self)>;
    /// Sets of cases that are too many to run one at a time.
    fn generate_multi_case_inputs() -> Vec<Input<Self>> {
        Vec::new()
    }
    fn generate_random(generator: &mut CaseGenerator) -> Self;
    /// Strictly simpler cases, with the largest reduction first.
    fn shrink_candidates(&self) -> Vec<Self>;
    /// Describes the token at `token_index` in line `line` of the answer. Both are 0-based.
    fn explain_token(&self, line: usize, token_index: usize) -> Result<Explanation>;
}

pub(crate) struct Explanation {
    pub description: String,
    /// The squares of a path that proves the answer, in the problem's notation.
    pub path: Vec<String>,
}

impl Explanation {
    /// `index_base` is the number of the first row and column.
    pub fn new(description: impl Into<String>, path: Option<Vec<Square>>, index_base: i64) -> Self {
        let format_square = |square: &Square| Square::new(square.row + index_base, square.col + index_base).to_string();
        Self { description: description.into(), path: path.iter().flatten().map(format_square).collect() }
    }
}

pub(crate) struct CaseGenerator {
    pub rng: Rng,
    /// Increases from 0 to 1 over a run, so that a failure tends to occur first on a small case.
    pub scale: f64,
}

impl CaseGenerator {
    /// A random size in the lowest `scale` fraction of `range`, biased towards the maximum.
    pub fn sample_size(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (min_value, max_value) = range.into_inner();
        let max_value = max_value.min(min_value + 3 + ((max_value - min_value) as f64 * self.scale) as i64);
        if self.rng.u8(..6) == 0 { max_value } else { self.rng.i64(min_value..=max_value) }
    }
}

/// Numbers below `value`, from `min_value` up in halving steps.
pub(crate) fn list_smaller_values(value: i64, min_value: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(value - min_value), |decrement| Some(decrement / 2))
        .take_while(|&decrement| decrement > 0)
        .map(move |decrement| value - decrement)
}

/// All results of decreasing one of `numbers`, or all those at the indices in one of `groups`.
pub(crate) fn shrink_numbers<const N: usize>(numbers: [i64; N], groups: &[&[usize]]) -> Vec<[i64; N]> {
    let singletons: Vec<_> = (0..N).map(|index| [index]).collect();
    let mut candidates = Vec::new();
    for group in groups.iter().copied().chain(singletons.iter().map(|index| &index[..])) {
        let min_value = group.iter().map(|&index| numbers[index]).min().unwrap_or(0);
        for decrement in list_smaller_values(min_value, 0).map(|value| min_value - value) {
            candidates
                .push(std::array::from_fn(|index| numbers[index] - if group.contains(&index) { decrement } else { 0 }));
        }
    }
    candidates
}

pub(crate) fn read_file<C: Case>(text: &Text) -> Result<Vec<C>> {
    let mut reader = Reader::new(text);
    let count = match C::LAYOUT {
        InputLayout::OneCase => Some(1),
        InputLayout::CountThenCases { .. } => {
            Some(reader.read_integer("the number of cases", 0..=MAX_SQUARES)? as usize)
        }
        InputLayout::CasesUntilEof { .. } => None,
    };
    let mut cases = Vec::new();
    while count.map_or_else(|| !reader.is_at_end(), |count| cases.len() < count) {
        cases.try_reserve(1)?;
        cases.push(C::read(&mut reader)?);
    }
    reader.expect_end().map(|()| cases)
}

pub(crate) fn format_input<C: Case>(cases: &[C]) -> String {
    let count = matches!(C::LAYOUT, InputLayout::CountThenCases { .. }).then(|| format!("{}\n", cases.len()));
    count.into_iter().chain(cases.iter().map(C::format_case)).collect()
}

pub(crate) fn format_output<C: Case>(cases: &[C]) -> Result<String> {
    let mut bytes = Vec::new();
    let mut printer = Printer::new(&mut bytes);
    C::write_outputs(cases, &mut printer)?;
    printer.flush()?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(crate) fn get_max_case_count<C: Case>() -> usize {
    match C::LAYOUT {
        InputLayout::OneCase => 1,
        InputLayout::CountThenCases { max_cases } | InputLayout::CasesUntilEof { max_cases } => max_cases,
    }
}
