//! The arguments that add costs, heights and other terrain to a board.

use std::path::{Path, PathBuf};

use clap::Args;
use leapers::{Spacing, ZeroCost};
use leapers_formats::read::{self, BoardFile, Options, Source};

use crate::error::{Error, Result};

#[derive(Args)]
#[command(next_help_heading = "Terrain")]
pub struct TerrainArgs {
    /// Each square's cost, as text, npy, GeoTIFF or an ESRI ASCII grid; inf and nodata are walls. With it, BOARD may be
    /// omitted
    #[arg(long, value_name = "FILE")]
    cost: Option<PathBuf>,
    /// Each square's height, likewise; nan and nodata are walls
    #[arg(long, value_name = "FILE")]
    elevation: Option<PathBuf>,
    /// What a cost of 0 means; without this, it is an error
    #[arg(long, value_name = "wall|free")]
    zero_cost: Option<ZeroCost>,
    /// The step from row to row and from column to column, for Euclidean lengths [default: the raster's cell size, or 1]
    #[arg(long, value_name = "ROW,COLUMN", allow_hyphen_values = true, value_parser = parse_pair)]
    spacing: Option<[f64; 2]>,
    /// One more value that is a wall, in a raster, the costs and the heights
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    nodata: Option<f64>,
    /// The band to read of a raster that has several, from 1
    #[arg(long, value_name = "N")]
    band: Option<usize>,
    /// Extra one-way moves, one on each line, as R1 C1 R2 C2 COST
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    /// Moves that the piece may not make, one on each line, as R1 C1 R2 C2
    #[arg(long, value_name = "FILE")]
    blocked_moves: Option<PathBuf>,
}

/// Reads two finite numbers with a comma between them.
pub fn parse_pair(text: &str) -> Result<[f64; 2], &'static str> {
    let parse_number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let pair = text.split_once(',').and_then(|(first, second)| Some([parse_number(first)?, parse_number(second)?]));
    pair.ok_or("expected two numbers with a comma between them, such as 30,12.5")
}

impl TerrainArgs {
    /// Whether a file gives the board's size.
    pub fn has_layer(&self) -> bool {
        self.cost.is_some() || self.elevation.is_some()
    }

    pub fn create_options(&self) -> Options<'static> {
        Options { nodata: self.nodata, band: self.band, zero_cost: self.zero_cost, ..Options::default() }
    }

    /// Without `file`, the board is open and of the layers' size.
    pub fn apply_to(
        &self,
        file: Option<BoardFile>,
        mut read_source: impl FnMut(&Path) -> Result<Source<'static>>,
    ) -> Result<BoardFile> {
        if self.zero_cost.is_some() && self.cost.is_none() {
            return Err(Error::Usage("--zero-cost applies only to costs: add --cost, or remove --zero-cost".into()));
        }
        let mut read_optional = |path: &Option<PathBuf>| path.as_deref().map(&mut read_source).transpose();
        let mut file = read::add_layers(
            file,
            read_optional(&self.elevation)?,
            read_optional(&self.cost)?,
            &self.create_options(),
        )?;
        if let Some(steps) = self.spacing {
            file.board = file.board.with_spacing(Spacing::Planar(steps))?;
        }
        if let Some(source) = read_optional(&self.links)? {
            file.board = read::add_links(&file.board, &source)?;
        }
        if let Some(source) = read_optional(&self.blocked_moves)? {
            file.board = read::add_blocked_moves(&file.board, &source)?;
        }
        Ok(file)
    }

    pub fn get_cost_file(&self) -> Option<&Path> {
        self.cost.as_deref()
    }

    /// All arguments but `--cost`.
    pub fn list_other_arguments(&self) -> Vec<String> {
        let format_path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let options = [
            ("elevation", format_path(&self.elevation)),
            ("zero-cost", self.zero_cost.map(|zero_cost| zero_cost.to_string())),
            ("spacing", self.spacing.map(|[row_step, column_step]| format!("{row_step},{column_step}"))),
            ("nodata", self.nodata.map(|nodata| nodata.to_string())),
            ("band", self.band.map(|band| band.to_string())),
            ("links", format_path(&self.links)),
            ("blocked-moves", format_path(&self.blocked_moves)),
        ];
        options.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?))).collect()
    }
}
