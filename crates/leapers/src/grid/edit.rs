//! Changing some squares of a board.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bitmap::Bitmap;
use super::board::{Board, CostLayer};
use super::cost_grid::{CostGrid, Storage};
use super::costs::{Costs, ZeroCost, create_cost_error, is_passable};
use crate::base::Number;
use crate::base::memory::{Buffer, map_reserve_error, try_filled};
use crate::base::{Error, Result};
use crate::base::{Size, Square};

/// A change to one square, for [`Board::set`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edit {
    /// The square to change.
    pub square: Square,
    /// Whether it becomes open or a wall. `None` leaves that as it is.
    pub open: Option<bool>,
    /// Its new cost, if any. Infinity makes it a wall until it gets a finite one.
    pub cost: Option<Number>,
}

/// All that is known of a square once it has been edited.
#[derive(Clone, Copy)]
struct State {
    base_open: bool,
    cost: Number,
    is_passable: bool,
    /// Whether the cost is passable, or makes a wall.
    is_valid: bool,
}

impl State {
    fn set_cost(&mut self, cost: Number, zero_cost: Option<ZeroCost>) {
        let zero_cost = zero_cost.filter(|_| cost.to_f64() == 0.0);
        (self.cost, self.is_passable) = (cost, is_passable(cost) || zero_cost == Some(ZeroCost::Free));
        self.is_valid = self.is_passable || zero_cost.is_some() || cost.to_f64() == f64::INFINITY;
    }
}

impl Board {
    /// Makes the edits, in order: all of them, or on an error none. Clones of the board do not change.
    ///
    /// It takes O(edits), after one copy if a clone shares the memory. The first cost on a board that had none makes
    /// all others 1, and the first cost that is wider than those stored converts them; those too take O(squares), once.
    ///
    /// ```
    /// use leapers::{Board, Edit, Square};
    /// let (mut board, door) = (Board::open(1, 3)?, Square::new(0, 1));
    /// board.set(&[Edit { square: door, open: Some(false), cost: None }])?;
    /// assert!(!board.is_open(door));
    /// # Ok::<(), leapers::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Board::field_size`]; `NoSuchSquare`, `BadCost`, `BadFloatCost` or `OpenWithoutCost` for an edit.
    pub fn set(&mut self, edits: &[Edit]) -> Result<()> {
        let size = self.field_size()?;
        let states = self.compute_states(size, edits)?;
        let costs = || edits.iter().filter_map(|edit| edit.cost);
        let mut cost_layer = None;
        if self.cost_layer.is_none() && costs().next().is_some() {
            let ones = Costs::new(self, &try_filled(size.count_squares()?, 1u32)?)?;
            cost_layer = Some(CostLayer { costs: ones, base_open: self.open.clone() });
        }

        // Whatever can fail comes first, and changes no result: taking memory that no clone shares.
        let has_exception = |test: fn(State) -> bool| !states.values().copied().all(test);
        make_unique(&mut self.open, size, has_exception(|state| state.base_open && state.is_passable))?;
        if let Some(CostLayer { costs: grid, base_open }) = cost_layer.as_mut().or(self.cost_layer.as_mut()) {
            make_unique(base_open, size, has_exception(|state| state.base_open))?;
            make_unique(&mut grid.passable, size, has_exception(|state| state.is_passable))?;
            make_unique(&mut grid.valid, size, has_exception(|state| state.is_valid))?;
            if costs().next().is_some() {
                make_unique_costs(grid, costs().any(|cost| cost.as_integer().is_none()))?;
            }
        }
        self.cost_layer = cost_layer.or(self.cost_layer.take());

        for (&square, &state) in &states {
            set_bit(&mut self.open, square, state.base_open && state.is_passable);
            if let Some(CostLayer { costs, base_open }) = &mut self.cost_layer {
                set_bit(base_open, square, state.base_open);
                set_cost(costs, square, state);
            }
        }
        Ok(())
    }

    /// Checks the edits, and gives the last state of each square that they name.
    fn compute_states(&self, size: Size, edits: &[Edit]) -> Result<FxHashMap<Square, State>> {
        let without_costs = self.without_costs();
        let mut states = FxHashMap::default();
        states.try_reserve(edits.len()).map_err(map_reserve_error::<Edit, _>(edits.len()))?;
        for &Edit { square, open, cost } in edits {
            if !size.contains(square) {
                return Err(Error::NoSuchSquare { square, size });
            }
            let old_cost = self.costs().and_then(|costs| costs.get(square)).unwrap_or(Number::Integer(1));
            let read_bit = |get_bitmap: fn(&Costs) -> &Option<Arc<Bitmap>>| {
                self.costs().and_then(|costs| get_bitmap(costs).as_ref()).is_none_or(|bits| bits.get(square))
            };
            let (is_passable, is_valid) = (read_bit(|costs| &costs.passable), read_bit(|costs| &costs.valid));
            let state = states.entry(square).or_insert(State {
                base_open: without_costs.is_open(square),
                cost: old_cost,
                is_passable,
                is_valid,
            });
            if open == Some(true) && self.get_height(square).is_some_and(|height| !height.is_finite()) {
                return Err(Error::OpenWithoutElevation(square));
            }
            // Among float costs, an integer has no upper limit.
            let cost = cost.map(|cost| if old_cost.as_integer().is_some() { cost } else { cost.to_f64().into() });
            state.base_open = open.unwrap_or(state.base_open);
            cost.into_iter().for_each(|cost| state.set_cost(cost, self.zero_cost()));
            match cost {
                Some(Number::Integer(cost)) if state.base_open && !state.is_valid => {
                    return Err(create_cost_error(square, cost));
                }
                Some(Number::Float(cost)) if state.base_open && !state.is_valid => {
                    return Err(create_cost_error(square, cost));
                }
                None if open == Some(true) && !state.is_passable => return Err(Error::OpenWithoutCost(square)),
                _ => {}
            }
        }
        Ok(states)
    }
}

/// Makes `bitmap` writable. If there is none, which stands for all ones, it makes one only if it is `is_needed`.
fn make_unique(bitmap: &mut Option<Arc<Bitmap>>, size: Size, is_needed: bool) -> Result<()> {
    match bitmap {
        Some(shared) if Arc::strong_count(shared) > 1 => *shared = Arc::new(shared.try_clone()?),
        None if is_needed => *bitmap = Some(Arc::new(Bitmap::full(size)?)),
        _ => {}
    }
    Ok(())
}

fn make_unique_costs(costs: &mut Costs, as_floats: bool) -> Result<()> {
    let square_count = costs.size.count_squares()?;
    let grid = match &*costs.grid {
        CostGrid::U32(Storage::Owned(_)) if !as_floats && Arc::strong_count(&costs.grid) == 1 => return Ok(()),
        CostGrid::F64(Storage::Owned(_)) if Arc::strong_count(&costs.grid) == 1 => return Ok(()),
        CostGrid::U32(values) if !as_floats => CostGrid::U32(Storage::Owned(Buffer::from_slice(values)?)),
        grid if as_floats || grid.holds_floats() => {
            let mut floats = Buffer::zeroed(square_count)?;
            grid.read_floats(0, &mut floats);
            CostGrid::F64(Storage::Owned(floats))
        }
        grid => {
            let mut integers = Buffer::zeroed(square_count)?;
            integers.iter_mut().enumerate().for_each(|(index, integer)| *integer = grid.get_float(index) as u32);
            CostGrid::U32(Storage::Owned(integers))
        }
    };
    costs.grid = Arc::new(grid);
    Ok(())
}

fn set_bit(bitmap: &mut Option<Arc<Bitmap>>, square: Square, value: bool) {
    if let Some(bitmap) = bitmap {
        Arc::get_mut(bitmap).expect("it was unshared").set(square, value);
    }
}

fn set_cost(costs: &mut Costs, square: Square, state: State) {
    set_bit(&mut costs.passable, square, state.is_passable);
    set_bit(&mut costs.valid, square, state.is_valid);
    let (index, cost) = (costs.size.index(square), state.cost.to_f64());
    if state.is_passable {
        costs.bounds = [costs.bounds[0].min(cost), costs.bounds[1].max(cost)];
    }
    // The grid is still shared or narrow only if no edit gave a cost.
    match Arc::get_mut(&mut costs.grid) {
        Some(CostGrid::U32(Storage::Owned(values))) => values[index] = if state.is_passable { cost as u32 } else { 0 },
        Some(CostGrid::F64(Storage::Owned(values))) => {
            values[index] = if state.is_valid { cost + 0.0 } else { cost.min(0.0) }
        }
        _ => {}
    }
}
