use clap::Args;
use leapers::{Endpoint, Number, Sources};
use leapers_formats::picture::{Scene, svg, terminal};

use super::Outcome;
use crate::board_args::BoardArgs;
use crate::endpoint_args::EndpointArgs;
use crate::error::{Error, Result};
use crate::layer::{Layer, LayerKind};
use crate::output::{Format, OutputArgs};

#[derive(Args)]
#[command(after_help = "\
Examples:
  leapers map 8x8 --from b1
  leapers map inf --from 0,0 --piece octile --within 2.5
  leapers map --cost examples/terrain.csv --to 0,0 --piece king --wrap cols
  leapers map --cost examples/friction.tif --to-file examples/clinics.geojson -o time.tif
  leapers map 500x500 --from 250,250 --piece 13,30 -o map.png
  leapers map 601x601 --from 300,300 --piece 5,8 --cycle 8 -o pattern.png
  leapers map 8x8 --from a1 --layer counts
  leapers map 12x12 --piece 2,4 --layer components -o components.png
  leapers map examples/maze.txt --piece wazir --within 10 --format json")]
#[command(mut_arg("to", |arg| arg.help("A goal, instead of starts: each square gets its distance to the nearest goal")))]
pub struct Map {
    /// The maximum distance, in jumps unless there are lengths or costs; required on the board inf
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = parse_within)]
    within: Option<Number>,
    /// What each square gets: its distance, the index of its nearest start or goal, its number of shortest paths, or
    /// its connected component, which needs no start
    #[arg(long, value_name = "LAYER", ignore_case = true, default_value = "distances")]
    layer: LayerKind,
    /// In a picture, repeat the colors after every N jumps or N of cost, which shows a long leaper's pattern
    #[arg(long, value_name = "N", value_parser = parse_cycle)]
    cycle: Option<f64>,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    endpoints: EndpointArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn parse_within(text: &str) -> Result<Number, &'static str> {
    text.parse().ok().filter(|within: &Number| within.to_f64() >= 0.0).ok_or("expected a number, 0 or more")
}

fn parse_cycle(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&cycle: &f64| cycle > 0.0 && cycle.is_finite()).ok_or("expected a number above 0")
}

impl Map {
    pub fn run(self) -> Result<Outcome> {
        use Format::*;
        self.check_layer_options()?;
        let mut output = self.output.select_output(&[Csv, Npy, Tif, Png, Svg, Gif, Drawing])?;
        if output.format == Gif && self.layer != LayerKind::Distances {
            return Err(Error::Usage("gif animates only --layer distances: write png or svg instead".into()));
        }
        if self.cycle.is_some() && !matches!(output.format, Png | Svg | Gif | Drawing) {
            return Err(Error::Usage("--cycle applies only to a picture: add -o FILE.png, or remove --cycle".into()));
        }
        let context = self.board.load_context(self.endpoints, &mut output)?;
        // With --within, only the search shows how much of the board is drawn.
        if let (Svg, None, Some(size)) = (output.format, self.within, context.file.board.size()) {
            svg::check_size(size)?;
        }
        let endpoint =
            if context.endpoints.find_option(Endpoint::Goal).is_some() { Endpoint::Goal } else { Endpoint::Start };
        let squares =
            if self.layer == LayerKind::Components { Vec::new() } else { context.resolve_squares(endpoint)? };
        let (board, format) = (context.search.board(), output.format);
        let sources = if endpoint == Endpoint::Start { Sources::starts(&squares) } else { Sources::goals(&squares) };
        let layer = Layer::compute(self.layer, &context.search, sources.with_limit(self.within))?;
        if matches!(format, Png | Svg | Gif | Drawing) {
            let heatmap = layer.create_heatmap()?.with_cycle(self.cycle);
            let scene = Scene::new(board, context.scene_options().with_field(&heatmap, &squares, endpoint))?;
            output.write_picture(
                &scene,
                |out, is_drawn| if is_drawn { Ok(()) } else { terminal::write_summary(out, &scene) },
            )?;
        } else if format == Tif {
            output.write_seekable(|mut out| layer.write_geotiff(&mut out, context.file.georeference.as_ref()))?;
        } else {
            output.write(|out| layer.write_values(out, format.to_array_format(b' '), board))?;
        }
        Ok(Outcome::Success)
    }

    /// Fails if an option does not apply to the layer.
    fn check_layer_options(&self) -> Result<()> {
        let is_components = self.layer == LayerKind::Components;
        let [start_option, goal_option] =
            [Endpoint::Start, Endpoint::Goal].map(|endpoint| self.endpoints.find_option(endpoint));
        if let (Some(start_option), Some(goal_option)) = (&start_option, &goal_option) {
            return Err(Error::Usage(format!(
                "{start_option} cannot be used with {goal_option}: a map is from starts or to goals; for a path, use leapers path"
            )));
        }
        let source_option = start_option.or(goal_option).unwrap_or_default();
        let conflicts = [
            (source_option.as_str(), is_components && !source_option.is_empty()),
            ("--within", is_components && self.within.is_some()),
            ("--cycle", self.layer != LayerKind::Distances && self.cycle.is_some()),
        ];
        let Some((option, _)) = conflicts.iter().find(|(_, is_conflict)| *is_conflict) else { return Ok(()) };
        Err(Error::Usage(format!("{option} does not apply to this --layer: remove {option}")))
    }
}
