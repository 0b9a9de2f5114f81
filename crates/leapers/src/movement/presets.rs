//! The pieces that have names.

use super::options::Pay;
use super::rule::{BlockingRule, CutCorners};
use crate::base::Error;

pub(super) struct Preset {
    pub name: &'static str,
    pub jumps: &'static [(i64, i64)],
    /// Whether each jump stands for all eight of its mirror images, or only for itself and its opposite.
    pub is_symmetric: bool,
    pub blocking: BlockingRule,
    pub is_euclidean: bool,
    pub pay: Pay,
}

const fn create_symmetric(name: &'static str, jumps: &'static [(i64, i64)], blocking: BlockingRule) -> Preset {
    Preset { name, jumps, is_symmetric: true, blocking, is_euclidean: false, pay: Pay::Landing }
}

const fn create_terrain(name: &'static str, jumps: &'static [(i64, i64)]) -> Preset {
    Preset { is_euclidean: true, pay: Pay::Mean, ..create_symmetric(name, jumps, BlockingRule::Walk(CutCorners::One)) }
}

const KING: &[(i64, i64)] = &[(0, 1), (1, 1)];

pub(super) const PRESETS: &[Preset] = &[
    create_symmetric("knight", &[(1, 2)], BlockingRule::Leap),
    create_symmetric("king", KING, BlockingRule::Leap),
    create_symmetric("wazir", &[(0, 1)], BlockingRule::Leap),
    create_symmetric("ferz", &[(1, 1)], BlockingRule::Leap),
    create_symmetric("dabbaba", &[(0, 2)], BlockingRule::Leap),
    create_symmetric("alfil", &[(2, 2)], BlockingRule::Leap),
    create_symmetric("camel", &[(1, 3)], BlockingRule::Leap),
    create_symmetric("zebra", &[(2, 3)], BlockingRule::Leap),
    create_symmetric("giraffe", &[(1, 4)], BlockingRule::Leap),
    create_symmetric("antelope", &[(3, 4)], BlockingRule::Leap),
    create_symmetric("4-way", &[(0, 1)], BlockingRule::Leap),
    create_symmetric("8-way", KING, BlockingRule::Leap),
    Preset { is_euclidean: true, ..create_symmetric("octile", KING, BlockingRule::Walk(CutCorners::None)) },
    create_terrain("terrain", KING),
    create_terrain("terrain-16", &[(0, 1), (1, 1), (1, 2)]),
    Preset { is_symmetric: false, ..create_symmetric("hex", &[(0, 1), (1, 0), (1, -1)], BlockingRule::Leap) },
    create_symmetric("horse", &[(1, 2)], BlockingRule::Leg),
    create_symmetric("rook", &[(0, 1)], BlockingRule::Ride),
    create_symmetric("bishop", &[(1, 1)], BlockingRule::Ride),
    create_symmetric("queen", KING, BlockingRule::Ride),
    create_symmetric("nightrider", &[(1, 2)], BlockingRule::Ride),
];

pub(super) fn create_unknown_piece_error(found: String) -> Error {
    Error::UnknownPiece { found, names: PRESETS.iter().map(|preset| preset.name).collect::<Vec<_>>().join(", ") }
}
