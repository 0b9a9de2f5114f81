//! Pieces and their options as text.

use std::fmt;
use std::str::FromStr;

use super::options::{Lengths, Options, Pay};
use super::piece::{Definition, ONE, Piece, check_move, compute_euclidean_length, list_reflections};
use super::presets::{PRESETS, create_unknown_piece_error};
use super::rule::{BlockingRule, CutCorners, Rule};
use crate::base::{DistanceType, Error, Move, Number, ParseSquareError, Result, Square};

impl fmt::Display for Piece {
    /// Its name and options, as text that parses to an equal piece.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Options { lengths, walk, pay, slope, .. } = &self.0.options;
        let named_piece =
            if let Definition::Name(name) = &self.0.definition { Self::parse_names(name).ok() } else { None };
        let defaults = named_piece.as_ref().map(|piece| piece.0.options.clone()).unwrap_or_default();
        f.write_str(&self.name())?;
        match lengths {
            None => {}
            Some(Lengths::Euclidean) => f.write_str("; lengths=euclidean")?,
            Some(Lengths::Each(lengths)) => {
                // `Debug` keeps the point of a float such as 2.0, which decides the type of the distances.
                let format = |length: &Number| {
                    length.as_integer().map_or_else(|| format!("{:?}", length.to_f64()), |n| n.to_string())
                };
                write!(f, "; lengths={}", lengths.iter().map(format).collect::<Vec<_>>().join(","))?;
            }
        }
        let has_walking_rule =
            |piece: &Self| piece.rules().iter().any(|rule| matches!(rule.blocking, BlockingRule::Walk(_)));
        match walk {
            Some(_) if defaults.walk.is_none() => f.write_str("; walk")?,
            None if named_piece.as_ref().is_some_and(has_walking_rule) && !has_walking_rule(self) => {
                f.write_str("; walk=false")?
            }
            _ => {}
        }
        if let Some(cut_corners) = walk.filter(|&cut_corners| cut_corners != defaults.walk.unwrap_or_default()) {
            write!(f, "; cut-corners={cut_corners}")?;
        }
        if *pay != defaults.pay {
            f.write_str(match pay {
                Pay::Landing => "; pay=landing",
                Pay::Mean => "; pay=mean",
            })?;
        }
        for (name, height) in [("max-climb", slope.max_climb), ("max-drop", slope.max_drop)] {
            height.map_or(Ok(()), |height| write!(f, "; {name}={height}"))?;
        }
        slope.cost.as_ref().map_or(Ok(()), |cost| write!(f, "; slope-cost={cost}"))
    }
}

impl FromStr for Piece {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(';').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let piece = name.strip_circumfix('[', ']').map_or_else(|| Self::parse_names(name), Self::parse_moves)?;
        let parse_height =
            |text: &str| text.parse().map_err(|_| Error::UnknownWord { found: text.into(), expected: "a height" });
        parts.try_fold(piece, |piece, option| match option.split_once('=') {
            Some(("lengths", "euclidean")) => piece.with_lengths(&Lengths::Euclidean),
            Some(("lengths", list)) => {
                let parse = |text: &str| text.parse().map(Number::Integer).or_else(|_| text.parse().map(Number::Float));
                let lengths = list.split_terminator(',').map(parse).collect::<Result<_, _>>();
                piece.with_lengths(&Lengths::Each(lengths.map_err(|_| create_unknown_piece_error(text.into()))?))
            }
            Some(("pay", pay)) => piece.with_pay(pay.parse()?),
            None if option == "walk" => piece.with_walking(),
            Some(("walk", "true")) => piece.with_walking(),
            Some(("walk", "false")) => Ok(piece.without_walking()),
            Some(("cut-corners", rule)) => piece.with_cut_corners(rule.parse()?),
            Some(("max-climb", height)) => piece.with_max_climb(parse_height(height)?),
            Some(("max-drop", height)) => piece.with_max_drop(parse_height(height)?),
            Some(("slope-cost", cost)) => piece.with_slope_cost(cost.parse()?),
            _ => Err(create_unknown_piece_error(text.into())),
        })
    }
}

impl Piece {
    /// The king with Euclidean lengths, which cuts no corners: the rule of the Moving AI benchmarks.
    pub fn octile() -> Self {
        Self::parse_names("octile").expect("it is a preset")
    }

    /// Reads a literal table such as `1,2 -1,2`, as [`Piece::from_moves`] would take it.
    ///
    /// # Errors
    /// `BadMove` or `MoveTooLong`.
    pub fn parse_moves(text: &str) -> Result<Self> {
        let normalized_text = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
        let moves = normalized_text.split_whitespace().map(|token| parse_move(token, Error::BadMove));
        Self::from_moves(moves.collect::<Result<Vec<_>>>()?)
    }

    /// Its name or its table of moves, without options.
    pub fn name(&self) -> String {
        match &self.0.definition {
            Definition::Name(name) => name.clone(),
            Definition::Leaper(a, b) => format!("{a},{b}"),
            Definition::Literal(moves) => {
                let moves: Vec<_> = moves.iter().map(|jump| format!("{},{}", jump.rows, jump.cols)).collect();
                format!("[{}]", moves.join(" "))
            }
        }
    }

    fn parse_names(text: &str) -> Result<Self> {
        let (mut rules, mut distance_type, mut names) = (Vec::new(), DistanceType::Unweighted, Vec::new());
        // For each part, whether it is Euclidean, and its rule for corners if it walks.
        let (mut part_options, mut pay) = (Vec::new(), Pay::Landing);
        for part in text.split('+').map(str::trim) {
            let Some(preset) = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(part)) else {
                let Move { rows, cols } = parse_move(part, create_unknown_piece_error)?;
                rules.extend(list_reflections(rows, cols).map(|jump| Rule::new(jump, ONE, BlockingRule::Leap)));
                names.push(format!("{rows},{cols}"));
                part_options.push((false, None));
                continue;
            };
            for &(a, b) in preset.jumps {
                for &jump in &list_reflections(a, b)[..if preset.is_symmetric { 8 } else { 2 }] {
                    rules.push(Rule::new(
                        jump,
                        if preset.is_euclidean { compute_euclidean_length(jump) } else { ONE },
                        preset.blocking,
                    ));
                }
            }
            distance_type = if preset.is_euclidean { DistanceType::Float } else { distance_type };
            names.push(preset.name.into());
            part_options.push((
                preset.is_euclidean,
                if let BlockingRule::Walk(corners) = preset.blocking { Some(corners) } else { None },
            ));
            pay = if preset.pay == Pay::Mean { Pay::Mean } else { pay };
        }
        let is_euclidean = part_options.iter().all(|part| part.0);
        let walk = part_options[0].1.filter(|_| part_options.iter().all(|part| part.1 == part_options[0].1));
        let options = Options { is_euclidean, walk, ..Options::default() };
        Self::new(rules, distance_type, options, Definition::Name(names.join("+"))).with_pay(pay)
    }
}

impl FromStr for Lengths {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("euclidean") {
            return Ok(Self::Euclidean);
        }
        let lengths = text.split(',').map(str::parse).collect::<Result<_, _>>().map(Self::Each);
        lengths.map_err(|_| Error::UnknownWord { found: text.into(), expected: "euclidean, or lengths such as 2,3" })
    }
}

impl FromStr for Pay {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "landing" => Ok(Self::Landing),
            "mean" => Ok(Self::Mean),
            _ => Err(Error::UnknownWord { found: text.into(), expected: "landing or mean" }),
        }
    }
}

impl FromStr for CutCorners {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let rule =
            [Self::None, Self::One, Self::Both].into_iter().find(|rule| text.eq_ignore_ascii_case(&rule.to_string()));
        rule.ok_or_else(|| Error::UnknownWord { found: text.into(), expected: "none, one or both" })
    }
}

impl fmt::Display for CutCorners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "none",
            Self::One => "one",
            Self::Both => "both",
        })
    }
}

fn parse_move(text: &str, create_error: fn(String) -> Error) -> Result<Move> {
    match text.parse() {
        Ok(Square { row, col }) => check_move(Move::new(row, col)),
        Err(ParseSquareError::TooLarge) => Err(Error::MoveTooLong(text.into())),
        Err(ParseSquareError::Malformed) => Err(create_error(text.into())),
    }
}
