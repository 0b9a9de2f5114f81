//! Random combinations of the terrain rules, against a reference that is written from their definitions.

use proptest::prelude::{Strategy, any};

use super::generators::check_property;
use super::indexed_paths::assert_path;
use super::reference_graph::{self, AdjacencyList, compute_distances, reverse_edges};
use super::*;
use crate::runtime::Algorithm::*;
use crate::{
    CutCorners, DistanceType, Edit, Error, Lengths, Link, Move, Pay, SlopeCost, Sources, Spacing, Wrap, ZeroCost,
};

const SLOPE_TABLE: [[f64; 2]; 4] = [[-0.83, 3.0], [-0.1, 0.5], [0.2, 2.0], [0.61, 9.0]];

#[derive(Debug, Default)]
struct Case {
    side_lengths: [i64; 2],
    moves: Vec<Move>,
    is_open: Vec<bool>,
    costs: Option<Vec<f64>>,
    has_float_costs: bool,
    zero_cost: Option<ZeroCost>,
    is_euclidean: bool,
    walk: Option<CutCorners>,
    pays_mean: bool,
    spacing: Option<Spacing>,
    wraps_columns: bool,
    heights: Option<Vec<f64>>,
    limits: [Option<f64>; 2],
    /// Whether the slope cost is Tobler's, or else `SLOPE_TABLE`.
    is_tobler: Option<bool>,
    links: Vec<Link>,
    blocked_moves: Vec<[Square; 2]>,
}

impl Case {
    fn generate(rng: &mut Rng) -> Self {
        let side_lengths = [(); 2].map(|()| if rng.u8(..4) == 0 { rng.i64(3..8) } else { rng.i64(12..52) });
        let mut case = Self { side_lengths, ..Self::default() };
        let (size, square_count) = (case.size(), (side_lengths[0] * side_lengths[1]) as usize);
        let names = [
            "4-way",
            "8-way",
            "8-way",
            "8-way",
            "8-way+knight",
            "8-way+knight",
            "4-way+2,2+0,2",
            "4-way+1,3+3,3",
            "hex",
        ];
        case.moves = rng.choice(names).unwrap().parse::<Piece>().unwrap().moves().to_vec();
        let wall_percent = rng.choice([0, 2, 30]).unwrap();
        case.is_open = (0..square_count).map(|index| index == 0 || rng.u8(..100) >= wall_percent).collect();
        (case.is_euclidean, case.pays_mean, case.has_float_costs) = (rng.u8(..4) > 0, rng.bool(), rng.bool());
        case.walk = rng
            .choice([
                None,
                Some(CutCorners::None),
                Some(CutCorners::One),
                Some(CutCorners::One),
                Some(CutCorners::Both),
            ])
            .unwrap();
        case.pays_mean &= case.is_euclidean || rng.bool();
        if rng.u8(..4) > 0 {
            case.zero_cost = rng.choice([None, None, Some(ZeroCost::Wall), Some(ZeroCost::Free)]).unwrap();
            let (min_cost, scale) =
                (u8::from(case.zero_cost.is_none()), if case.has_float_costs { 0.375 } else { 1.0 });
            case.costs = Some(
                (0..square_count)
                    .map(|index| f64::from(rng.u8(min_cost.max((index == 0).into())..9)) * scale)
                    .collect(),
            );
        }
        if case.is_euclidean {
            let sphere = Spacing::Spherical { first_latitude: 75.0, steps: [-2.0e-5, 4.0e-5] };
            let globe = Spacing::Spherical { first_latitude: -60.0, steps: [2.0, 3.0] };
            case.spacing =
                rng.choice([None, None, Some(Spacing::Planar([1.5, 4.0])), Some(sphere), Some(globe)]).unwrap();
        }
        case.wraps_columns = rng.u8(..8) == 0 && side_lengths[1] > 7;
        if rng.bool() {
            case.is_tobler = rng.choice([None, Some(true), Some(false)]).unwrap().filter(|_| case.is_euclidean);
            case.limits = rng.choice([[None; 2], [Some(1.0); 2], [Some(0.5), None], [None, Some(0.75)]]).unwrap();
            let generate_height =
                |index| if index > 0 && rng.u8(..50) == 0 { f64::NAN } else { f64::from(rng.u8(..7)) / 4.0 };
            case.heights = (case.is_tobler.is_some() || case.limits != [None; 2])
                .then(|| (0..square_count).map(generate_height).collect());
        }
        let is_mirrored = rng.bool();
        for _ in 0..rng.choice([0, 0, 6]).unwrap() {
            let ([from, to], cost) = ([(); 2].map(|()| sample_square(rng, size)), Number::Integer(rng.i64(1..20)));
            if from != to && case.is_passable(from) && case.is_passable(to) {
                case.links.extend(
                    [Link { from, to, cost }, Link { from: to, to: from, cost }]
                        .into_iter()
                        .take(1 + usize::from(is_mirrored)),
                );
            }
        }
        for _ in 0..rng.choice([0, 0, square_count / 2]).unwrap() {
            let from = sample_square(rng, size);
            let to = from + *rng.choice(&case.moves).unwrap();
            if size.contains(to) {
                case.blocked_moves.extend([[from, to], [to, from]].into_iter().take(1 + usize::from(is_mirrored)));
            }
        }
        case
    }

    fn size(&self) -> Size {
        Size { rows: self.side_lengths[0], cols: self.side_lengths[1] }
    }

    fn build_board_and_piece(&self) -> crate::Result<(Board, Piece)> {
        let mut board = Board::from_bools(self.size().rows, self.size().cols, &self.is_open)?;
        board = self.zero_cost.map_or(board.clone(), |zero_cost| board.with_zero_cost(zero_cost));
        board = match &self.costs {
            None => board,
            Some(costs) if self.has_float_costs => attach_costs(&board, |index| costs[index] as f32),
            Some(costs) if costs.len() % 2 == 0 => attach_costs(&board, |index| costs[index] as u8),
            Some(costs) => attach_costs(&board, |index| costs[index] as i16),
        };
        board = self.spacing.map_or(Ok(board.clone()), |spacing| board.with_spacing(spacing))?;
        board = self.heights.as_ref().map_or(Ok(board.clone()), |heights| board.with_elevation(heights))?;
        board = board.with_wrap(self.wraps_columns.then_some(Wrap::Cols))?.with_links(&self.links)?;
        let mut piece =
            Piece::from_moves(self.moves.clone())?.with_pay(if self.pays_mean { Pay::Mean } else { Pay::Landing })?;
        if self.is_euclidean {
            piece = piece.with_lengths(&Lengths::Euclidean)?;
        }
        piece = self.walk.map_or(Ok(piece.clone()), |corners| piece.with_walking()?.with_cut_corners(corners))?;
        piece = self.limits[0].map_or(Ok(piece.clone()), |height| piece.with_max_climb(height))?;
        piece = self.limits[1].map_or(Ok(piece.clone()), |height| piece.with_max_drop(height))?;
        if let Some(is_tobler) = self.is_tobler {
            piece = piece.with_slope_cost(if is_tobler {
                SlopeCost::tobler()
            } else {
                SlopeCost::from_table(&SLOPE_TABLE)?
            })?;
        }
        Ok((board.with_blocked_moves(&self.blocked_moves)?, piece))
    }

    fn wrap_square(&self, square: Square) -> Square {
        Square::new(square.row, if self.wraps_columns { square.col.rem_euclid(self.size().cols) } else { square.col })
    }

    fn is_passable(&self, square: Square) -> bool {
        self.size().contains(square) && {
            let index = self.size().index(square);
            let is_zero_wall = self.zero_cost == Some(ZeroCost::Wall) && self.costs.as_ref().unwrap()[index] == 0.0;
            self.is_open[index] && !is_zero_wall && self.heights.as_ref().is_none_or(|heights| !heights[index].is_nan())
        }
    }

    fn measure_length(&self, from: Square, jump: Move) -> f64 {
        let [rows, columns] = [jump.rows as f64, jump.cols as f64];
        match self.spacing {
            _ if !self.is_euclidean => 1.0,
            None => rows.hypot(columns),
            Some(Spacing::Planar(steps)) => (rows * steps[0]).hypot(columns * steps[1]),
            Some(Spacing::Spherical { first_latitude, steps }) => {
                let [cosine, other] = [from.row, from.row + jump.rows]
                    .map(|row| (first_latitude + steps[0] * row as f64).to_radians().cos());
                let [latitude_sine, longitude_sine] =
                    [rows * steps[0], columns * steps[1]].map(|degrees| (degrees.to_radians() / 2.0).sin());
                2.0 * 6_371_008.8 * latitude_sine.hypot(longitude_sine * (cosine * other).sqrt()).asin()
            }
        }
    }

    /// `None` if the move is illegal.
    fn compute_cost(&self, from: Square, jump: Move) -> Option<f64> {
        let (size, to) = (self.size(), self.wrap_square(from + jump));
        (self.is_passable(from) && self.is_passable(to) && !self.blocked_moves.contains(&[from, to])).then_some(())?;
        // The line is cut into equal parts, none of which spans two squares.
        let part_count = 2 * jump.rows.abs().max(1) * jump.cols.abs().max(1);
        let round_offset =
            |part: i64, index: i64| (part as f64 * (index as f64 + 0.5) / part_count as f64).round() as i64;
        let line: Vec<_> = (0..part_count)
            .map(|index| from + Move::new(round_offset(jump.rows, index), round_offset(jump.cols, index)))
            .collect();
        if let Some(cut_corners) = self.walk {
            let is_clear = |square| self.is_passable(self.wrap_square(square));
            let max_wall_count =
                [CutCorners::None, CutCorners::One, CutCorners::Both].iter().position(|&rule| rule == cut_corners)?;
            let mut corners =
                line.array_windows().filter(|[before, after]| before.row != after.row && before.col != after.col);
            let count_walls = |[before, after]: &[Square; 2]| {
                usize::from(!is_clear(Square::new(before.row, after.col)))
                    + usize::from(!is_clear(Square::new(after.row, before.col)))
            };
            (line.iter().copied().all(is_clear) && corners.all(|corner| count_walls(corner) <= max_wall_count))
                .then_some(())?;
        }
        let get_cost = |square| self.costs.as_ref().map_or(1.0, |costs| costs[size.index(self.wrap_square(square))]);
        let unit_cost = match (self.pays_mean, self.walk) {
            (false, _) => get_cost(to),
            (true, None) => (get_cost(from) + get_cost(to)) / 2.0,
            (true, Some(_)) => line.iter().copied().map(get_cost).sum::<f64>() / part_count as f64,
        };
        let rise = self.heights.as_ref().map_or(0.0, |heights| heights[size.index(to)] - heights[size.index(from)]);
        (self.limits[0].is_none_or(|limit| rise <= limit) && self.limits[1].is_none_or(|limit| -rise <= limit))
            .then_some(())?;
        let length = self.measure_length(from, jump);
        let factor = match (self.is_tobler, rise / length) {
            (None, _) => 1.0,
            (Some(true), slope) => 0.6 * (3.5 * (slope + 0.05).abs()).exp(),
            (Some(false), slope) => {
                let [low, high] =
                    SLOPE_TABLE.array_windows().find(|[low, high]| (low[0]..=high[0]).contains(&slope))?;
                (low[1] * (high[0] - slope) + high[1] * (slope - low[0])) / (high[0] - low[0])
            }
        };
        Some(length * unit_cost * factor)
    }

    fn build_edges(&self) -> AdjacencyList {
        let (size, mut edges) = (self.size(), vec![BTreeMap::new(); self.is_open.len()]);
        let moves = list_squares(size).flat_map(|from| {
            self.moves
                .iter()
                .filter_map(move |&jump| Some((from, self.wrap_square(from + jump), self.compute_cost(from, jump)?)))
        });
        let links = self.links.iter().filter(|link| self.is_passable(link.from) && self.is_passable(link.to));
        for (from, to, cost) in moves.chain(links.map(|link| (link.from, link.to, link.cost.to_f64()))) {
            let min_cost = edges[size.index(from)].entry(size.index(to)).or_insert(cost);
            *min_cost = cost.min(*min_cost);
        }
        edges
    }
}

fn check_cases(case_count: u32, check: impl Fn(Case, &Board, &Piece, &mut Rng)) {
    check_property(case_count, any::<u64>().no_shrink(), |seed| {
        let mut rng = Rng::with_seed(seed);
        let case = Case::generate(&mut rng);
        let (board, piece) = case.build_board_and_piece().unwrap();
        assert_eq!(piece.to_string().parse(), Ok(piece.clone()));
        check(case, &board, &piece, &mut rng);
    });
}

fn sample_open_square(rng: &mut Rng, board: &Board) -> Square {
    std::iter::repeat_with(|| sample_square(rng, board.size().unwrap())).find(|&square| board.is_open(square)).unwrap()
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], search: &Search) {
    let index = actual.iter().zip(expected).position(|(&actual, &expected)| !is_within_tolerance(actual, expected));
    assert_eq!(index.map(|index| (index, actual[index], expected[index])), None, "{search:?}");
}

#[test]
fn fields_and_labels_match_the_reference_and_each_other_bit_for_bit() {
    let coverage = Coverage::default();
    check_cases(400, |case, board, piece, rng| {
        let (size, are_goals, squares) = (case.size(), rng.bool(), [(); 2].map(|()| sample_open_square(rng, board)));
        let edges = if are_goals { reverse_edges(&case.build_edges()) } else { case.build_edges() };
        let sources = if are_goals { Sources::goals(&squares) } else { Sources::starts(&squares) };
        let (searches, fields) = (
            create_search_variants(board, piece),
            squares.map(|square| compute_distances(&edges, &[(size.index(square), 0.0)])),
        );
        let field = searches[0].field::<f64>(sources, None).unwrap();
        let distances = field.to_slice().unwrap();
        assert_close(
            &distances,
            &fields[0].iter().zip(&fields[1]).map(|(left, right)| left.min(*right)).collect::<Vec<_>>(),
            &searches[0],
        );
        let mut labels = vec![0; distances.len()];
        field.nearest_into(&mut labels).unwrap();
        let get_distance =
            |(index, &label): (usize, &i32)| fields.get(label as usize).map_or(f64::INFINITY, |field| field[index]);
        assert_close(&distances, &labels.iter().enumerate().map(get_distance).collect::<Vec<_>>(), &searches[0]);
        let mut steps: Vec<_> = list_squares(size).collect();
        field.step_all(&mut steps).unwrap();
        assert!(steps.iter().map(|&step| &labels[size.index(step)]).eq(&labels), "{:?}", searches[0]);
        let limit = distances[size.index(sample_open_square(rng, board))] / 4.0;
        let limited: Vec<_> =
            distances.iter().map(|&distance| if distance > limit { f64::INFINITY } else { distance }).collect();
        for (index, search) in searches.iter().enumerate() {
            assert!(collect_values::<f64>(search.field(sources, None)) == *distances, "variant {index}: {search:?}");
            assert!(collect_values(search.field(sources, Some(limit))) == limited, "variant {index}: {search:?}");
        }
        coverage.record_case(&searches);
    });
    coverage.assert_min_counts(&[
        (EdgeSweep, 200),
        (FloatSweep, 10),
        (IntegerSweep, 3),
        (Levels, 3),
        (Window, 100),
        (AStar, 100),
        (RowLinks, 10),
        (PatchLinks, 30),
    ]);
}

#[test]
fn paths_match_the_reference_with_an_index_and_after_edits() {
    let coverage = Coverage::default();
    check_cases(250, |mut case, board, piece, rng| {
        let variants: [&[Algorithm]; 5] = [&[], &[AStar], &[EdgeSweep], &[EdgeSweep], &[TableAStar]];
        let mut searches = variants.map(|forced| configure_search(board, piece, forced, &[]));
        for _ in 0..2 {
            searches[3..].iter().for_each(|search| search.build_index().unwrap());
            let (size, edges, sites) =
                (case.size(), case.build_edges(), [(); 4].map(|()| sample_open_square(rng, searches[0].board())));
            let fields = sites.map(|site| compute_distances(&edges, &[(size.index(site), 0.0)]));
            for (search, &goal) in searches.iter().flat_map(|search| sites.iter().map(move |goal| (search, goal))) {
                assert_path(search, &edges, [sites[0], goal], fields[0][size.index(goal)]);
            }
            let expected = fields.iter().flat_map(|field| sites.map(|site| field[size.index(site)]));
            assert_close(
                &searches[0].compute_distance_matrix(&sites).unwrap(),
                &expected.collect::<Vec<_>>(),
                &searches[0],
            );
            let [wall, repriced] = [case.links.first().map_or(sites[1], |link| link.to), sites[2]];
            let cost = case.costs.as_mut().filter(|_| repriced != ORIGIN).map(|costs| {
                costs[size.index(repriced)] = if case.zero_cost.is_some() { 0.0 } else { 300.0 };
                Number::Integer(costs[size.index(repriced)] as i64)
            });
            case.is_open[size.index(wall)] = wall == ORIGIN;
            let edits = [
                Edit { square: wall, open: Some(wall == ORIGIN), cost: None },
                Edit { square: repriced, open: None, cost },
            ];
            searches.iter_mut().for_each(|search| search.set(&edits).unwrap());
        }
        coverage.record_case(&searches);
    });
    coverage.assert_min_counts(&[(EdgeSweep, 100), (AStar, 100), (TableAStar, 30)]);
}

#[test]
fn components_and_counts_match_the_reference_or_are_refused() {
    let checked_counts = RefCell::new([0; 2]);
    check_cases(400, |case, board, piece, rng| {
        let (search, size, edges) = (configure_search(board, piece, &[], &[]), case.size(), case.build_edges());
        let (start, goal) = (sample_open_square(rng, board), sample_open_square(rng, board));
        match search.label_components() {
            Ok(components) => {
                let (distances, labels) = (compute_distances(&edges, &[(size.index(start), 0.0)]), components.labels());
                assert!(
                    labels
                        .iter()
                        .zip(distances)
                        .all(|(&label, distance)| (label == labels[size.index(start)]) == distance.is_finite())
                );
                checked_counts.borrow_mut()[0] += 1;
            }
            Err(error) => assert!(
                matches!(error, Error::OneWayRule(_))
                    && (case.heights.is_some() || case.links.len() + case.blocked_moves.len() > 0)
            ),
        }
        if search.distance_type(None) != DistanceType::Float {
            let counts = search.field::<i64>(start, None).unwrap().count_paths();
            let has_free_square = list_squares(size).any(|square| {
                board.is_open(square) && board.costs().and_then(|costs| costs.get(square)) == Some(0.into())
            });
            if has_free_square {
                return assert!(matches!(
                    [counts.err(), search.count_paths(start, goal).err()],
                    [Some(Error::CountOverFreeSquares(_)), Some(Error::CountOverFreeSquares(_))]
                ));
            }
            let expected = reference_graph::count_paths(&edges, size.index(start));
            assert_eq!(
                search.count_paths(start, goal).unwrap().map(|paths| paths.count).unwrap_or_default(),
                expected[size.index(goal)]
            );
            assert!(counts.unwrap().iter().eq(expected), "{search:?}");
            checked_counts.borrow_mut()[1] += 1;
        }
    });
    assert!(checked_counts.borrow()[0] > 150 && checked_counts.borrow()[1] > 20, "{checked_counts:?}");
}

#[test]
fn a_walking_knight_pays_for_the_river_that_it_crosses() {
    let river = attach_costs(&Board::open(2, 3).unwrap(), |index| if index % 3 == 1 { 1000 } else { 1 });
    assert_eq!(create_search(&river, "knight; walk; pay=mean").distance(ORIGIN, (1, 2)), Ok(Some(500.5)));
    assert_eq!(create_search(&river, "knight; pay=mean").distance(ORIGIN, (1, 2)), Ok(Some(1.0)));
}

#[test]
fn a_rider_follows_links() {
    let board = Board::from_fn(5, 5, |square| square.col != 2).unwrap();
    let search = create_search(
        &board.with_links(&[Link { from: Square::new(4, 1), to: Square::new(2, 3), cost: 3.into() }]).unwrap(),
        "rook",
    );
    assert_eq!(
        search.path(ORIGIN, (2, 4)).unwrap().map(|path| (path.distance, path.squares.len())),
        Some((6.into(), 5))
    );
    assert_eq!(search.count_paths(ORIGIN, (2, 4)).unwrap().unwrap().count, 2u32.into());
}
