//! The `leapers` command: parses the arguments, calls the library and writes the output.

mod board_args;
mod commands;
mod endpoint_args;
mod error;
mod file;
mod input_reader;
mod layer;
mod output;
mod piece;
mod progress;
mod query_context;
mod signals;
mod terrain_args;
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use commands::{Command, Outcome};

/// Exact shortest paths on grids, for the knight, any (a,b)-leaper and any other table of moves
#[derive(Parser)]
#[command(name = "leapers", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Examples:
  leapers map 8x8 --from b1
  leapers path examples/maze.txt --piece king
  leapers distance --cost examples/terrain.csv --piece octile --from 0,0 --to 4,7
  leapers solve ab-knight examples/ab-knight.txt

A square is ROW,COLUMN, from 0 at the top left.
Exit status: 0 done; 1 no path, or a failure found by check; 2 bad input, a limit, or failed I/O.
Large jobs use all cores, or as many as LEAPERS_THREADS says.";

fn main() -> ExitCode {
    match Arguments::parse().command.run() {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::NoPathOrFailure) => ExitCode::from(1),
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
    }
}
