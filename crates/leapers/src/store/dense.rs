//! A distance for each square of a rectangle, in row-major order.

use super::distance_store::{DistanceStore, Node, has_distance, list_predecessors};
use crate::base::memory::Buffer;
use crate::base::{Distance, Number, Rectangle, Result, Square};
use crate::graph::{Graph, trace_unit_path};
use crate::movement::Rule;
use crate::runtime::Context;

pub(crate) struct DenseStore<T> {
    pub area: Rectangle,
    pub values: Buffer<T>,
}

impl<T: Distance> DenseStore<T> {
    /// Its values are yet to be written.
    pub fn allocate(area: Rectangle) -> Result<Self> {
        Ok(Self { area, values: Buffer::zeroed(area.size.count_squares()?)? })
    }

    /// [`DistanceStore::find`] for many squares: borrowing the buffer's slice costs as much as one lookup.
    #[inline(always)]
    pub fn create_finder(&self) -> impl Fn(Square) -> Option<(Number, usize)> + Copy {
        let (area, values) = (self.area, &*self.values);
        #[inline(always)]
        move |square| {
            let index = area.index(square)?;
            Some((values[index].to_number()?, index))
        }
    }
}

impl<T: Distance> DistanceStore for DenseStore<T> {
    #[inline(always)]
    fn find(&self, square: Square) -> Option<(Number, usize)> {
        self.create_finder()(square)
    }

    fn slot_count(&self) -> usize {
        self.values.len()
    }

    fn as_i32_array(&self) -> Option<(Rectangle, &[i32])> {
        (size_of::<T>() == size_of::<i32>()).then(|| (self.area, bytemuck::cast_slice(&self.values)))
    }

    fn trace_unit_path(
        &self,
        context: &mut Context,
        rules: &[Rule],
        endpoints: [Square; 2],
        distance: i64,
    ) -> Result<Vec<Square>> {
        let find = self.create_finder();
        trace_unit_path(context, rules, endpoints, distance, |square, distance| has_distance(find(square), distance))
    }

    fn list_predecessors(&self, graph: &Graph, rules: &[Rule], to: Square, distance: i64, nodes: &mut Vec<Node>) {
        list_predecessors(graph, rules, self.create_finder(), to, distance, nodes);
    }
}
