//! Labels 4- or 8-connected components by union-find on *runs*: the maximal sequences of open squares in a row.
//!
//! Runs are numbered from 1 in row-major order. The first pass joins each run to those that it touches in the row above,
//! and the second writes each run's label. No run is stored: a square's run is the number of run starts up to it, which
//! is a population count. Contacts are found for 32 columns at once:
//!
//! ```text
//!     above     1 1 1 0 1 1 0 0
//!     current   0 1 1 1 1 0 1 1
//!     contacts  . x . . x . d .      x: the first column of an overlap; d: a contact across a corner
//! ```

use fearless_simd::dispatch;
use rustc_hash::FxHashSet;

use crate::base::memory::{Grow, try_filled};
use crate::base::{Move, Result};
use crate::graph::{Features, Graph};
use crate::grid::{Bitmap, Board, STRIP};
use crate::index::Components;
use crate::movement::Rule;
use crate::runtime::{Algorithm, Context};

/// The work of one word of the bitmap, in visited squares.
const WORK_PER_WORD: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Connectivity {
    Four,
    Eight,
}

impl Connectivity {
    /// The connectivity that has the same components as `graph`, if there is one. `graph` is unweighted and reversible.
    pub fn detect(graph: &Graph) -> Option<Self> {
        let rules = graph
            .has_only(Features::UNWEIGHTED | Features::CLEARANCE | Features::CORNER_PAIRS)
            .then(|| graph.piece.rules())?;
        let has_step = |&step: &Move| rules.iter().any(|rule| rule.jump == step && !rule.can_be_blocked());
        [Self::Four, Self::Eight].into_iter().find(|connectivity| {
            connectivity.list_steps().iter().all(has_step) && rules.iter().all(|rule| connectivity.connects_ends(rule))
        })
    }

    /// One of each two opposite steps.
    fn list_steps(self) -> &'static [Move] {
        const STEPS: [Move; 4] = [Move::new(0, 1), Move::new(1, 0), Move::new(1, 1), Move::new(1, -1)];
        if self == Self::Four { &STEPS[..2] } else { &STEPS }
    }

    /// Whether steps over the clearance offsets of `rule` join its two ends, so that it connects nothing more.
    fn connects_ends(self, rule: &Rule) -> bool {
        // Either square of a corner pair joins the same two squares of the line.
        let corners = rule.corner_pairs.iter().map(|pair| pair[0]);
        let mut unvisited: FxHashSet<Move> =
            rule.clearance_offsets.iter().copied().chain(corners).chain([rule.jump]).collect();
        let mut stack = vec![Move::default()];
        while let Some(offset) = stack.pop() {
            let neighbors = self.list_steps().iter().flat_map(|&step| [offset + step, offset + -step]);
            stack.extend(neighbors.filter(|neighbor| unvisited.remove(neighbor)));
        }
        !unvisited.contains(&rule.jump)
    }
}

/// The 32 columns of one row in one strip.
#[derive(Clone, Copy, Default)]
struct Word {
    open: u32,
    /// The squares whose left neighbor is open.
    follows_open: u32,
    /// The last run that starts before this word.
    previous_run: u32,
}

impl Word {
    /// The word to the right of this one.
    #[inline(always)]
    fn create_next(self, open: u32) -> Self {
        Self { open, follows_open: open << 1 | self.open >> (STRIP - 1), previous_run: self.last_run() }
    }

    /// An empty word that precedes the first of the next row.
    #[inline(always)]
    fn end_row(self) -> Self {
        Self { previous_run: self.last_run(), ..Self::default() }
    }

    #[inline(always)]
    fn run_starts(self) -> u32 {
        self.open & !self.follows_open
    }

    #[inline(always)]
    fn last_run(self) -> u32 {
        self.previous_run + self.run_starts().count_ones()
    }

    /// The last run that starts at or before the lowest set bit of `columns`.
    #[inline(always)]
    fn find_run(self, columns: u32) -> u32 {
        self.previous_run + (self.run_starts() & (columns ^ (columns - 1))).count_ones()
    }

    /// One column for each contact between a run of this word and a run of `above`.
    #[inline(always)]
    fn find_contacts(self, above: Self, connectivity: Connectivity) -> u32 {
        match connectivity {
            Connectivity::Four => self.run_starts() & above.open | above.run_starts() & self.open,
            Connectivity::Eight => {
                self.run_starts() & (above.open | above.follows_open)
                    | above.run_starts() & (self.open | self.follows_open)
            }
        }
    }
}

/// Writes every element of `labels`, and returns the number of components.
pub(super) fn label_runs(
    context: &mut Context,
    board: &Board,
    connectivity: Connectivity,
    labels: &mut [i32],
) -> Result<usize> {
    context.record(Algorithm::RunLabels);
    let Some(bitmap) = board.bitmap() else { return context.fill(labels, 0).map(|()| 1) };
    let size = board.field_size()?;
    let (row_count, column_count) = (size.rows as usize, size.cols as usize);
    context.begin(2 * WORK_PER_WORD * row_count * size.strip_count());
    let mut runs =
        dispatch!(context.simd, _ => join_runs(context, bitmap, row_count, size.strip_count(), connectivity))?;
    // A parent precedes its children, so one pass replaces each parent by a label.
    let mut count = 0;
    for run in 1..runs.len() {
        let is_root = runs[run] as usize == run;
        runs[run] = if is_root { count } else { runs[runs[run] as usize] };
        count += u32::from(is_root);
    }
    dispatch!(context.simd, _ => write_labels(context, bitmap, column_count, &runs, labels))?;
    Ok(count as usize)
}

/// Returns the parent of each run. A root is the first run of its component, and is its own parent.
#[inline(always)]
fn join_runs(
    context: &mut Context,
    bitmap: &Bitmap,
    row_count: usize,
    strip_count: usize,
    connectivity: Connectivity,
) -> Result<Vec<u32>> {
    let (mut parents, mut row_above) = (vec![0], try_filled(strip_count, Word::default())?);
    let (words, mut word) = (bitmap.words(), Word::default());
    for row in 0..row_count {
        for (strip, above) in row_above.iter_mut().enumerate() {
            word = word.create_next(words[strip * row_count + row]);
            parents.try_reserve_more(STRIP)?;
            parents.extend(word.previous_run + 1..word.last_run() + 1);
            let mut contacts = word.find_contacts(*above, connectivity);
            while contacts != 0 {
                let first_root = find_root(&mut parents, above.find_run(contacts));
                let second_root = find_root(&mut parents, word.find_run(contacts));
                parents[first_root.max(second_root) as usize] = first_root.min(second_root);
                contacts &= contacts - 1;
            }
            *above = word;
            context.advance(WORK_PER_WORD)?;
        }
        word = word.end_row();
    }
    Ok(parents)
}

/// Also halves the path to the root.
#[inline(always)]
fn find_root(parents: &mut [u32], mut run: u32) -> u32 {
    loop {
        // Most runs are within two links of their root, so following two at once makes the branch predictable.
        let grandparent = parents[parents[run as usize] as usize];
        parents[run as usize] = grandparent;
        if parents[grandparent as usize] == grandparent {
            return grandparent;
        }
        run = grandparent;
    }
}

#[inline(always)]
fn write_labels(
    context: &mut Context,
    bitmap: &Bitmap,
    column_count: usize,
    run_labels: &[u32],
    labels: &mut [i32],
) -> Result<()> {
    let (words, row_count, mut word) = (bitmap.words(), labels.len() / column_count, Word::default());
    for (row, row_labels) in labels.chunks_mut(column_count).enumerate() {
        for (strip, word_labels) in row_labels.chunks_mut(STRIP).enumerate() {
            word = word.create_next(words[strip * row_count + row]);
            let (mut run, mut starts) = (word.previous_run as usize, word.run_starts());
            if starts == 0 {
                word_labels.fill(run_labels[run] as i32);
            } else {
                for label in &mut *word_labels {
                    run += (starts & 1) as usize;
                    starts >>= 1;
                    *label = run_labels[run] as i32;
                }
            }
            for (column, label) in word_labels.iter_mut().enumerate() {
                *label = if word.open >> column & 1 == 1 { *label } else { Components::WALL };
            }
            context.advance(WORK_PER_WORD)?;
        }
        word = word.end_row();
    }
    Ok(())
}
