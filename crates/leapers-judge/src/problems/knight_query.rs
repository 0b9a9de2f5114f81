//! Shared code for the problems with one knight distance per case.

use leapers::{Board, Piece, Search, Size, Square};
use leapers_formats::Result;

use crate::CaseBoard;

/// The number of queries per batch: many per board size within a problem's limits, and only a few MiB.
const BATCH_SIZE: usize = 1 << 15;

/// Two squares of an open, square board.
#[derive(Clone, Copy)]
pub struct KnightQuery {
    pub side: i64,
    pub start: Square,
    pub goal: Square,
}

impl KnightQuery {
    fn build_search(self) -> Result<Search> {
        Ok(Search::new(&Board::open(self.side, self.side)?, &Piece::knight())?)
    }

    pub fn to_board(self) -> Result<CaseBoard> {
        CaseBoard::from_open_board(Size { rows: self.side, cols: self.side }, [1, 2], self.start, Some(self.goal))
    }

    pub fn find_path(self) -> Result<Option<Vec<Square>>> {
        Ok(self.build_search()?.path(self.start, self.goal)?.map(|path| path.squares))
    }
}

/// Calls `on_result` with each query and its distance, or -1 if the goal is unreachable.
pub fn solve_queries<C>(
    cases: &[C],
    to_query: impl Fn(&C) -> KnightQuery,
    mut on_result: impl FnMut(KnightQuery, i64) -> std::io::Result<()>,
) -> Result<()> {
    for batch in cases.chunks(BATCH_SIZE) {
        let queries: Vec<KnightQuery> = batch.iter().map(&to_query).collect();
        queries
            .iter()
            .zip(compute_distances(&queries)?)
            .try_for_each(|(&query, distance)| on_result(query, distance))?;
    }
    Ok(())
}

/// Groups `queries` by board side, so that the core selects a solver once per group.
fn compute_distances(queries: &[KnightQuery]) -> Result<Vec<i64>> {
    let mut order: Vec<usize> = (0..queries.len()).collect();
    order.sort_unstable_by_key(|&index| queries[index].side);
    let mut distances = vec![0; queries.len()];
    for group in order.chunk_by(|&left, &right| queries[left].side == queries[right].side) {
        let pairs: Vec<_> = group.iter().map(|&index| [queries[index].start, queries[index].goal]).collect();
        let group_distances = queries[group[0]].build_search()?.pair_distances(&pairs)?;
        group.iter().zip(group_distances).for_each(|(&index, distance)| distances[index] = distance);
    }
    Ok(distances)
}

/// One named case per knight move, so that any error in a move table fails at least one case.
pub fn generate_move_cases<C>(make_case: impl Fn(i64, i64) -> C) -> impl Iterator<Item = (&'static str, C)> {
    let moves = Piece::knight().moves().to_vec();
    moves.into_iter().map(move |jump| ("each of the eight moves in turn", make_case(jump.rows, jump.cols)))
}
