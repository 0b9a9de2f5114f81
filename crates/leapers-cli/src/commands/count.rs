use std::io::Write;

use clap::Args;
use leapers_formats::write::json;

use super::Outcome;
use crate::board_args::BoardArgs;
use crate::endpoint_args::EndpointArgs;
use crate::error::Result;
use crate::output::{Format, OutputArgs};

#[derive(Args)]
#[command(after_help = "\
Examples:
  leapers count 8x8 --from a1 --to h8
  leapers count 8x8 --from a1 --to h5 --piece king --lengths 2,3
  leapers count 103x103 --from 0,0 --to 102,102 --format json")]
pub struct Count {
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    endpoints: EndpointArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Count {
    pub fn run(self) -> Result<Outcome> {
        let mut output = self.output.select_output(&[])?;
        let context = self.board.load_context(self.endpoints, &mut output)?;
        let [start, goal] = context.resolve_single_endpoints()?;
        let paths = context.search.count_paths(start, goal)?;
        match (output.format, &paths) {
            (Format::Json, _) => output.write(|out| json::write_count(out, paths.as_ref(), context.distance_type()))?,
            (_, Some(paths)) => output.write(|out| writeln!(out, "{}", paths.count))?,
            (_, None) => output.write(|out| writeln!(out, "0"))?,
        }
        Ok(Outcome::from_success(paths.is_some()))
    }
}
