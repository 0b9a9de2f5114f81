use std::io::{self, Write};

use clap::Args;
use leapers::{DistanceType, DynField, Square};
use leapers_formats::picture::{Heatmap, Scene, SceneOptions, svg};
use leapers_formats::write::{Printer, geojson, json, text};
use leapers_formats::{Interface, Notation};

use super::Outcome;
use crate::board_args::BoardArgs;
use crate::endpoint_args::EndpointArgs;
use crate::error::Result;
use crate::output::{Format, Output, OutputArgs};
use crate::query_context::QueryContext;

/// The picture of a larger board shows the path without a heatmap.
const MAX_HEATMAP_SQUARE_COUNT: i64 = 1 << 26;

/// Among the walls of a longer board, a heatmap reduces the path's contrast.
const MAX_WALLED_HEATMAP_SIDE: i64 = 200;

#[derive(Args)]
#[command(after_help = "\
Examples:
  leapers path 8x8 --from a1 --to h8
  leapers path inf --from 0,0 --to -43,33 --piece 4,5
  leapers path 9x9 --from 4,4 --to 0,8 --to 8,1 --piece octile
  leapers path examples/maze.txt --piece octile --smooth
  leapers path --elevation examples/dem.tif --slope-cost tobler --from-xy 402775,5005475 --to 100,195 -o route.geojson
  leapers path examples/maze.txt --piece king -o path.svg")]
pub struct Path {
    /// Keep only the waypoints of straight segments that touch no wall; the path must not leap or cut corners
    #[arg(long)]
    smooth: bool,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    endpoints: EndpointArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Path {
    pub fn run(self) -> Result<Outcome> {
        let mut output = self.output.select_output(&[Format::Geojson, Format::Png, Format::Svg, Format::Drawing])?;
        let context = self.board.load_context(self.endpoints, &mut output)?;
        let endpoints @ [starts, goals] = &context.resolve_endpoints()?;

        let georeference = (output.format == Format::Geojson)
            .then(|| context.file.get_georeference(Interface::Command))
            .transpose()?;
        if self.smooth {
            // An unsupported board is refused before the search.
            context.search.smooth_path(&[])?;
        }
        let result = context.search.path(starts, goals)?;
        let result = result
            .map(|path| if self.smooth { context.search.smooth_path(&path.squares) } else { Ok(path) })
            .transpose()?;
        let distance_type = if self.smooth { DistanceType::Float } else { context.distance_type() };
        let path = result.as_ref().map_or(&[][..], |result| &result.squares);
        match output.format {
            Format::Text => output.write(|out| text::write_path(out, path, context.notation))?,
            Format::Json => output.write(|out| json::write_path(out, result.as_ref(), distance_type))?,
            _ if let Some(georeference) = georeference => {
                output.write(|out| geojson::write_path(out, result.as_ref(), georeference))?
            }
            _ => draw_path(output, &context, endpoints, result.as_ref())?,
        }
        if result.is_none() {
            let _ = writeln!(io::stderr(), "no route: {}", explain_no_path(&context, starts, goals));
        }
        Ok(Outcome::from_success(result.is_some()))
    }
}

fn explain_no_path(context: &QueryContext, starts: &[Square], goals: &[Square]) -> String {
    let (board, water) = (context.search.board(), context.file.water.as_ref());
    let is_water = |goal| water.zip(board.size()).is_some_and(|(water, size)| water[size.index(goal)] != 0);
    let format_square = |square| context.notation.format_square(square).to_string();
    let from = if let [start] = *starts { format_square(start) } else { "any start".into() };
    match (goals, goals.iter().any(|&goal| board.is_open(goal))) {
        (&[goal], true) => format!("the goal {} cannot be reached from {from}", format_square(goal)),
        (&[goal], false) => {
            format!("the goal {} is on {}", format_square(goal), if is_water(goal) { "water" } else { "a wall" })
        }
        (_, true) => format!("no goal can be reached from {from}"),
        (_, false) => "no goal is on an open square".into(),
    }
}

/// Draws the path of `result` over the field from the starts, where that is small enough.
fn draw_path(
    output: Output,
    context: &QueryContext,
    [starts, goals]: &[Vec<Square>; 2],
    result: Option<&leapers::Path>,
) -> Result<()> {
    let board = context.search.board();
    let has_corridors = board.has_walls() && board.costs().is_none() && result.is_some();
    let has_heatmap = board.field_size().is_ok_and(|size| match output.format {
        // The picture shows the shaded terrain.
        _ if board.has_elevation() => false,
        _ if has_corridors && size.rows.max(size.cols) > MAX_WALLED_HEATMAP_SIDE => false,
        Format::Png => size.rows * size.cols <= MAX_HEATMAP_SQUARE_COUNT,
        format => format == Format::Svg && svg::check_size(size).is_ok(),
    });
    let field = has_heatmap.then(|| DynField::compute(&context.search, starts.into())).transpose()?;
    let heatmap = field.as_ref().map(Heatmap::new).transpose()?;
    let distance = result.map(|result| result.distance).filter(|_| context.distance_type() != DistanceType::Unweighted);
    let path = result.map_or(&[][..], |result| &result.squares);
    let options = SceneOptions { heatmap: heatmap.as_ref(), starts, goals, path, distance, ..context.scene_options() };
    let scene = Scene::new(context.search.board(), options)?;
    output.write_picture(&scene, |out, _| write_summary(out, &options, scene.distance_unit(), context.notation))
}

/// The line under a drawing on a terminal.
fn write_summary(
    out: &mut Printer,
    &SceneOptions { path, distance, .. }: &SceneOptions,
    distance_unit: &str,
    notation: Notation,
) -> io::Result<()> {
    let Some(jump_count) = path.len().checked_sub(1) else { return Ok(()) };
    write!(
        out,
        "jumps {jump_count}{}:",
        distance.map(|distance| format!(", {distance_unit} {distance}")).unwrap_or_default()
    )?;
    for (index, &square) in path.iter().enumerate().filter(|&(index, _)| index <= 24 || index == jump_count) {
        let ellipsis = if index > 25 { " ..." } else { "" };
        write!(out, "{ellipsis} {}", notation.format_square(square))?;
    }
    writeln!(out)
}
