//! Pieces whose moves have three components.

use std::str::FromStr;

use super::embedding::{Embedding, Voxel};
use crate::base::memory::try_collect;
use crate::base::{Error, Move, Number, Result};
use crate::movement::{Lengths, Pay, Piece};

const PRESETS: [(&str, &[Voxel]); 4] = [
    ("6-way", &[[0, 0, 1]]),
    ("18-way", &[[0, 0, 1], [0, 1, 1]]),
    ("26-way", &[[0, 0, 1], [0, 1, 1], [1, 1, 1]]),
    ("knight", &[[0, 1, 2]]),
];

/// The moves of a piece in a [`Volume`](super::Volume). Only the landing square of a move matters.
///
/// It parses from `6-way`, `18-way`, `26-way`, `knight`, `A,B,C`, or several of those joined by `+`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct VolumePiece {
    table: Vec<Voxel>,
    /// Whether the caller chose the order of `table`.
    is_literal: bool,
    /// One for each move of `table`.
    lengths: Option<Vec<Number>>,
    is_euclidean: bool,
    pay: Pay,
}

impl VolumePiece {
    /// The piece with exactly these moves, which need not be reversible.
    pub fn from_moves(table: Vec<Voxel>) -> Self {
        Self { table, is_literal: true, ..Self::default() }
    }

    /// The same moves with these lengths.
    ///
    /// # Errors
    /// [`Error::WrongLengthCount`], or [`Error::BadLength`] unless each is finite and above 0.
    pub fn with_lengths(self, lengths: &Lengths) -> Result<Self> {
        let sizes: Vec<u128> = self
            .table
            .iter()
            .map(|jump| jump.iter().map(|part| u128::from(part.unsigned_abs()).pow(2)).sum())
            .collect();
        let is_euclidean = *lengths == Lengths::Euclidean;
        let distinct_sizes = sort_distinct(sizes.clone());
        let lengths: Vec<Number> = match lengths {
            Lengths::Euclidean => sizes.iter().map(|&size| (size.max(1) as f64).sqrt().into()).collect(),
            Lengths::Each(lengths) if self.is_literal && lengths.len() == sizes.len() => lengths.clone(),
            Lengths::Each(lengths) if lengths.len() == distinct_sizes.len() => {
                sizes.iter().map(|size| lengths[distinct_sizes.partition_point(|other| other < size)]).collect()
            }
            Lengths::Each(lengths) => {
                let (expected, each) = if self.is_literal {
                    (sizes.len(), "move of the table")
                } else {
                    (distinct_sizes.len(), "size of move")
                };
                return Err(Error::WrongLengthCount { found: lengths.len(), expected, each: each.into() });
            }
        };
        match lengths.iter().find(|length| !(length.to_f64() > 0.0 && length.to_f64().is_finite())) {
            Some(&length) => Err(Error::BadLength(length)),
            None => Ok(Self { lengths: Some(lengths), is_euclidean, ..self }),
        }
    }

    /// The same moves, with this rule for the cost of a move.
    pub fn with_pay(self, pay: Pay) -> Self {
        Self { pay, ..self }
    }

    /// The moves, sorted, without repeats and without (0,0,0).
    pub fn moves(&self) -> Vec<Voxel> {
        sort_distinct(self.table.iter().copied().filter(|&jump| jump != [0; 3]).collect())
    }

    /// The same Euclidean piece, for voxels whose sides are `spacing`.
    pub(super) fn apply_spacing(&self, spacing: [f64; 3]) -> Result<Self> {
        self.is_euclidean.ok_or(Error::OptionNeeds {
            option: "spacing",
            requirement: "Euclidean lengths: set `lengths` to euclidean",
        })?;
        let measure_move =
            |jump: &Voxel| (0..3).map(|axis| (jump[axis] as f64 * spacing[axis]).powi(2)).sum::<f64>().sqrt();
        let lengths = self.table.iter().map(|jump| measure_move(jump).max(f64::MIN_POSITIVE).into());
        Ok(Self { lengths: Some(try_collect(lengths)?), ..self.clone() })
    }

    /// The embedding with the least padding for this piece in a volume of `shape`, and the piece on its board.
    pub(super) fn embed(&self, shape: Voxel) -> Result<(Embedding, Piece)> {
        // A move that is longer than the volume becomes (0,0,0), which needs no padding and is dropped.
        let fits = |jump: Voxel| (0..3).all(|axis| jump[axis].unsigned_abs() < shape[axis] as u64);
        let table = try_collect(self.table.iter().map(|&jump| if fits(jump) { jump } else { [0; 3] }))?;
        let embedding = Embedding::new(shape, table.iter().map(|jump| jump[1].abs()).max().unwrap_or(0))?;
        let moves = table.iter().map(|[layers, rows, columns]| Move::new(layers * embedding.pitch + rows, *columns));
        let piece = Piece::from_moves(moves)?.with_pay(self.pay)?;
        let with_lengths = self.lengths.clone().map(|lengths| piece.with_lengths(&Lengths::Each(lengths)));
        Ok((embedding, with_lengths.unwrap_or(Ok(piece))?))
    }
}

impl FromStr for VolumePiece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut table = Vec::new();
        for name in text.split('+').map(str::trim) {
            let preset =
                PRESETS.iter().find(|preset| preset.0.eq_ignore_ascii_case(name)).map(|preset| preset.1.to_vec());
            let parse_leaper = || {
                let parts = name.split(',').map(|part| part.trim().parse::<i64>().ok()?.checked_abs());
                Some(vec![parts.collect::<Option<Vec<_>>>()?.try_into().ok()?])
            };
            let expected = "a piece for a 3-D board: A,B,C or one of 6-way, 18-way, 26-way, knight";
            for [a, b, c] in
                preset.or_else(parse_leaper).ok_or_else(|| Error::UnknownWord { found: name.into(), expected })?
            {
                for jump in [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
                    table.extend((0..8).map(|signs| {
                        [0, 1, 2].map(|axis| if signs >> axis & 1 == 0 { jump[axis] } else { -jump[axis] })
                    }));
                }
            }
        }
        Ok(Self { table: Self::from_moves(table).moves(), ..Self::default() })
    }
}

fn sort_distinct<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort_unstable();
    values.dedup();
    values
}
