use std::path::{Path, PathBuf};

use clap::Args;
use leapers::{DynArray, match_dynamic};
use leapers_formats::read;
use leapers_formats::write::{json, text};

use super::Outcome;
use crate::board_args::BoardArgs;
use crate::endpoint_args::EndpointArgs;
use crate::error::Result;
use crate::output::{Format, Output, OutputArgs};
use crate::query_context::QueryContext;

#[derive(Args)]
#[command(after_help = "\
Examples:
  leapers distance inf --from 0,0 --to 1000000000000,1 --piece 13,30
  leapers distance 8x8 --pairs examples/pairs.txt
  leapers distance --cost examples/costs.csv --from 0,0 --to 3,5 --to 0,5 --piece king")]
pub struct Distance {
    /// Compute the distance for each line R1 C1 R2 C2 of this file, or each of a Moving AI .scen; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "from_xy", "to_xy", "from_file", "to_file"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    endpoints: EndpointArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Distance {
    pub fn run(self) -> Result<Outcome> {
        let mut output = self.output.select_output(&[])?;
        let context = self.board.load_context(self.endpoints, &mut output)?;
        if let Some(path) = &self.pairs {
            return write_pair_distances(path, context, output).map(|()| Outcome::Success);
        }
        let [starts, goals] = context.resolve_endpoints()?;
        let distance = context.search.distance(&starts, &goals)?;
        let write = if output.format == Format::Json { json::write_distance } else { text::write_distance };
        output.write(|out| write(out, distance))?;
        Ok(Outcome::from_success(distance.is_some()))
    }
}

fn write_pair_distances(path: &Path, mut context: QueryContext, mut output: Output) -> Result<()> {
    let source = context.input_reader.read_source(path, &mut output)?;
    output.progress.track_search(&mut context.search);
    let distances =
        read::read_pairs(&source, context.file.board.size(), |pairs| DynArray::compute_pairs(&context.search, pairs))?;
    match_dynamic!(&distances, distances => match output.format {
        Format::Json => output.write(|out| json::write_distances(out, distances)),
        _ => output.write(|out| text::write_table(out, distances, 1, b' ')),
    })
}
