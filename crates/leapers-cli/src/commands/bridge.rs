use std::io::Write;

use clap::{Arg, Args};
use leapers_formats::picture::{Scene, SceneOptions};
use leapers_formats::write::{json, text};

use super::Outcome;
use crate::board_args::BoardArgs;
use crate::endpoint_args::EndpointArgs;
use crate::error::Result;
use crate::output::{Format, OutputArgs};

#[derive(Args)]
#[command(after_help = "\
Examples:
  leapers bridge examples/silver-pond.txt
  leapers bridge examples/lake.txt --piece camel+wazir -o bridge.png")]
#[command(mut_args = hide_unsupported_option)]
pub struct Bridge {
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    endpoints: EndpointArgs,
    #[command(flatten)]
    output: OutputArgs,
}

/// Hides the options that `bridge` does not support. If one is given, the core returns an error.
fn hide_unsupported_option(arg: Arg) -> Arg {
    let is_unsupported = arg.get_help_heading() == Some("Terrain")
        || ["lengths", "walk", "cut_corners", "pay", "max_climb", "max_drop", "slope_cost", "wrap"]
            .contains(&arg.get_id().as_str());
    arg.hide(is_unsupported)
}

impl Bridge {
    pub fn run(mut self) -> Result<Outcome> {
        self.board.implies_knight = true;
        let mut output = self.output.select_output(&[Format::Png, Format::Svg, Format::Drawing])?;
        let context = self.board.load_context(self.endpoints, &mut output)?;
        let [start, goal] = context.resolve_single_endpoints()?;
        let bridge = context.search.bridge(&context.file.to_water_mask()?, start, goal)?;
        match output.format {
            Format::Text => output.write(|out| bridge.iter().try_for_each(|bridge| text::write_bridge(out, bridge)))?,
            Format::Json => output.write(|out| json::write_bridge(out, bridge.as_ref()))?,
            _ => {
                let path = bridge.as_ref().map_or(&[][..], |bridge| &bridge.path);
                let (starts, goals) = (&[start], &[goal]);
                let scene = Scene::new(
                    context.search.board(),
                    SceneOptions { starts, goals, path, ..context.scene_options() },
                )?;
                output.write_picture(&scene, |out, _| match &bridge {
                    Some(bridge) => text::write_bridge(out, bridge),
                    None => writeln!(out, "no path"),
                })?;
            }
        }
        Ok(Outcome::from_success(bridge.is_some()))
    }
}
