//! The options of a piece, as the command's flags and Python's keywords give them.

use leapers::{CutCorners, Lengths, Pay, Piece, SlopeCost};

/// Each one that is set overrides the piece's own.
#[derive(Clone, Default)]
pub struct PieceOptions {
    pub lengths: Option<Lengths>,
    pub walk: Option<bool>,
    pub cut_corners: Option<CutCorners>,
    pub pay: Option<Pay>,
    pub max_climb: Option<f64>,
    pub max_drop: Option<f64>,
    pub slope_cost: Option<SlopeCost>,
}

impl PieceOptions {
    pub fn apply_to(&self, piece: Piece) -> leapers::Result<Piece> {
        let piece = self.lengths.iter().try_fold(piece, |piece, lengths| piece.with_lengths(lengths))?;
        let piece = match self.walk {
            Some(true) => piece.with_walking()?,
            Some(false) => piece.without_walking(),
            None => piece,
        };
        let piece = self.cut_corners.iter().try_fold(piece, |piece, &rule| piece.with_cut_corners(rule))?;
        let piece = self.pay.iter().try_fold(piece, |piece, &pay| piece.with_pay(pay))?;
        let piece = self.max_climb.iter().try_fold(piece, |piece, &height| piece.with_max_climb(height))?;
        let piece = self.max_drop.iter().try_fold(piece, |piece, &height| piece.with_max_drop(height))?;
        self.slope_cost.iter().try_fold(piece, |piece, cost| piece.with_slope_cost(cost.clone()))
    }

    /// The phrases for a picture's legend.
    pub fn format_captions(&self) -> Vec<String> {
        /// Above this count, the legend shows only the number of lengths.
        const MAX_LISTED_LENGTHS: usize = 4;
        let lengths = self.lengths.as_ref().map(|lengths| match lengths {
            Lengths::Euclidean => "Euclidean".into(),
            Lengths::Each(lengths) if lengths.len() > MAX_LISTED_LENGTHS => format!("{} lengths", lengths.len()),
            Lengths::Each(lengths) => {
                format!("lengths {}", lengths.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
            }
        });
        let captions = [
            lengths,
            self.walk.map(|walk| if walk { "walking" } else { "leaping" }.into()),
            self.cut_corners.map(|rule| format!("cut corners: {rule}")),
            (self.pay == Some(Pay::Mean)).then(|| "paying the mean".into()),
            self.max_climb.map(|height| format!("max climb {height}")),
            self.max_drop.map(|height| format!("max drop {height}")),
            self.slope_cost.as_ref().map(|cost| if cost.table().is_some() { "slope table" } else { "Tobler" }.into()),
        ];
        captions.into_iter().flatten().collect()
    }
}
