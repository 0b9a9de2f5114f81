use std::io::Write;

use clap::{Arg, Args};
use leapers::Endpoint;
use leapers_formats::Notation;

use super::Outcome;
use crate::board_args::BoardArgs;
use crate::endpoint_args::EndpointArgs;
use crate::error::Result;
use crate::output::OutputArgs;
use crate::view::{Document, FileArguments, Server, read_input};

#[derive(Args)]
#[command(after_help = "\
Examples:
  leapers view
  leapers view examples/maze.txt --piece octile
  leapers view examples/silver-pond.txt
  leapers view --cost examples/terrain.csv --piece octile --port 8000 --no-browser")]
#[command(mut_args = make_board_optional)]
pub struct View {
    /// Keep only the waypoints of straight segments that touch no wall
    #[arg(long)]
    smooth: bool,
    /// The port to listen on, at 127.0.0.1 [default: any free port]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the page's URL
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    endpoints: EndpointArgs,
}

fn make_board_optional(arg: Arg) -> Arg {
    if arg.get_id() != "board" {
        return arg;
    }
    let help = "A size such as 8x8, a board file as for path, or a contest input [default: a chessboard]";
    Arg::new("board").index(1).value_name("BOARD").value_parser(clap::value_parser!(std::path::PathBuf)).help(help)
}

impl View {
    pub fn run(mut self) -> Result<Outcome> {
        let server = Server::bind(self.port.unwrap_or(0), self.load_document()?)?;
        // A closed standard output does not stop the server.
        let _ = writeln!(std::io::stdout(), "{}", server.url());
        let is_open = !self.no_browser && open::that_detached(server.url()).is_ok();
        let hint = if is_open { "" } else { "Open that URL in a browser. " };
        let _ = writeln!(std::io::stderr(), "{hint}Press Ctrl-C to stop.");
        server.run()
    }

    fn load_document(&mut self) -> Result<Document> {
        let is_chessboard = self.board.set_default_board("8x8");
        let (endpoints, mut contest) = (std::mem::take(&mut self.endpoints), None);
        let mut output = OutputArgs::default().select_output(&[])?;
        let context = self.board.load_context_with(endpoints, &mut output, |source, options| {
            let file;
            (file, contest) = read_input(source, options, None)?;
            Ok(file)
        })?;
        let starts = context.resolve_optional_squares(Endpoint::Start)?;
        let goals = context.resolve_optional_squares(Endpoint::Goal)?;
        let is_chess = is_chessboard && context.endpoints.list_all_names().next().is_none()
            || context.notation != Notation::Numbers;
        let [board, cost] = self.board.list_file_arguments();
        let files = FileArguments { board, cost, terrain: self.board.terrain.list_other_arguments() };
        let mut document = Document::new(context.search, context.file, files, contest)?;
        (document.is_chess, document.is_smooth) = (document.is_chess || is_chess, self.smooth);
        document.is_piece_chosen = !is_chessboard;
        document.set_endpoints(starts, goals)?;
        Ok(document)
    }
}
