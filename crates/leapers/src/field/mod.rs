//! Distance fields, and the paths that distances imply.

mod backtrack;
mod counting;
mod distance_field;
mod labels;
mod patch_links;
mod path_counts;
mod plateau;
mod rider_links;
mod rider_segments;
mod roots;
mod row_links;
mod steps;
mod unit_steps;
mod values;

pub(crate) use backtrack::Backtracker;
pub use distance_field::Field;
pub use path_counts::PathCounts;
pub(crate) use rider_segments::Segments;
pub(crate) use roots::Roots;
pub use values::Values;

#[cfg(test)]
mod tests;
