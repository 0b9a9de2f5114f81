use std::path::PathBuf;

use clap::Args;
use leapers::{DynArray, Size, match_dynamic};
use leapers_formats::read;
use leapers_formats::write::{ArrayHeader, write_array};

use super::Outcome;
use crate::board_args::BoardArgs;
use crate::endpoint_args::{EndpointArgs, SnapArgs};
use crate::error::Result;
use crate::output::{Format, OutputArgs};

#[derive(Args)]
#[command(after_help = "\
Examples:
  leapers matrix inf --sites examples/sites.txt
  leapers matrix --cost examples/terrain.csv --piece octile --pay mean --sites examples/sites.txt -o matrix.npy")]
pub struct Matrix {
    /// The sites, as lines of ROW COLUMN or of a chess name, as GeoJSON points, or as CSV with x and y columns; - is
    /// standard input
    #[arg(long, value_name = "FILE")]
    sites: PathBuf,
    #[command(flatten)]
    snap: SnapArgs,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Matrix {
    pub fn run(self) -> Result<Outcome> {
        let mut output = self.output.select_output(&[Format::Csv, Format::Npy])?;
        let mut context = self.board.load_context(EndpointArgs::default(), &mut output)?;
        let source = context.input_reader.read_source(&self.sites, &mut output)?;
        output.progress.track_search(&mut context.search);
        let sites = read::read_points(&source, &context.file, self.snap.snap)?;
        self.snap.check_is_used(sites.has_coordinates)?;
        let (site_count, matrix) =
            (sites.squares.len() as i64, DynArray::compute_matrix(&context.search, &sites.squares)?);
        let header = ArrayHeader { name: "distances", size: Size { rows: site_count, cols: site_count }, origin: None };
        let format = output.format.to_array_format(b',');
        output.write(|out| match_dynamic!(&matrix, matrix => write_array(out, format, header, matrix)))?;
        Ok(Outcome::Success)
    }
}
