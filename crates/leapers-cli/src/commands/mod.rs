//! One module per subcommand.

mod bridge;
#[cfg(unix)]
mod check;
mod completions;
mod count;
mod distance;
mod generate;
mod map;
mod matrix;
mod path;
mod solve;
mod view;

use clap::Subcommand;

use crate::error::Result;

// Building only the chosen command's options saves 5% of the time of a small query.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print the judge's exact output for a contest problem
    Solve(solve::Solve),
    /// The distance to every square, or from every square, with -1 for those unreached
    Map(map::Map),
    /// A shortest path, both endpoints included
    Path(path::Path),
    /// The shortest distance between two squares, or -1
    Distance(distance::Distance),
    /// The distance from each of several sites to each, as CSV, JSON or npy
    Matrix(matrix::Matrix),
    /// The exact number of shortest paths or, with integer lengths and costs, of cheapest ones
    Count(count::Count),
    /// The fewest pads to add on water, then the fewest jumps, and the numbers of paths and placements
    Bridge(bridge::Bridge),
    /// Explore a board and replay its search, in a browser
    View(view::View),
    /// Find the smallest input on which a solution fails
    #[cfg(unix)]
    Check(check::Check),
    /// Write a contest problem's test set, as numbered .in and .out files
    Gen(generate::Generate),
    /// Print a shell's completion script
    Completions(completions::Completions),
}

pub enum Outcome {
    Success,
    NoPathOrFailure,
}

impl Outcome {
    fn from_success(is_success: bool) -> Self {
        if is_success { Self::Success } else { Self::NoPathOrFailure }
    }
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Map(command) => command.run(),
            Self::Path(command) => command.run(),
            Self::Distance(command) => command.run(),
            Self::Matrix(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Bridge(command) => command.run(),
            Self::View(command) => command.run(),
            #[cfg(unix)]
            Self::Check(command) => command.run(),
            Self::Gen(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
