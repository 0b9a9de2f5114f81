//! Reads a board file or a contest input into a document.

use std::sync::Arc;

use leapers::{Board, Piece, Search, SlopeCost};
use leapers_formats::read::{self, BoardFile, Options, Quantity, Source};
use leapers_judge::{PROBLEMS, Problem, SolvedCase};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, MAX_SQUARE_COUNT, check_size};
use super::export::FileArguments;

use crate::error::{Error, Result};

/// A longer file is not tried as a contest input.
const MAX_CONTEST_BYTES: usize = 4 << 20;
const MAX_OUTPUT_BYTES: usize = 64 << 10;

/// The contest input that a board came from.
#[derive(Clone)]
pub struct Contest {
    source: Arc<Source<'static>>,
    /// The problems whose input format it has.
    candidates: Vec<&'static str>,
    problem: &'static str,
    index: usize,
    case_count: usize,
    output: Option<String>,
    pub is_bridge: bool,
    /// Whether the board, the piece or an endpoint has changed since.
    pub is_edited: bool,
}

/// The header of an upload. The files' bytes follow it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Upload {
    /// For each file, its name, which is only a label, and its length.
    files: Vec<(String, usize)>,
    /// `costs`, `elevation`, a problem's name, `board`, or none to detect a board file or a contest input.
    format: Option<String>,
    /// As `--wall`, `--band` and `--zero-cost`.
    wall: Option<String>,
    band: Option<usize>,
    zero_cost: Option<String>,
    is_pasted: bool,
}

impl Contest {
    pub fn has_chess_names(&self) -> bool {
        self.problem == "uva-439"
    }

    pub fn to_json(&self) -> Value {
        let output = self.output.as_ref().map(|output| match output.floor_char_boundary(MAX_OUTPUT_BYTES) {
            end if end < output.len() => format!("{}…", &output[..end]),
            _ => output.clone(),
        });
        let Self { candidates, problem, index, case_count, is_edited, .. } = self;
        json!({ "candidates": candidates, "problem": problem, "index": index, "caseCount": case_count, "output": output, "isEdited": is_edited })
    }
}

/// Reads `source` as the case of a problem that `selection` names or, without one, as whatever it appears to be.
pub fn read_input(
    source: &Source,
    options: &Options,
    selection: Option<(Problem, usize)>,
) -> leapers_formats::Result<(BoardFile, Option<Contest>)> {
    let has_options =
        options.wall.or(options.open).is_some() || options.spaces.is_some() || !options.markers.is_empty();
    let text =
        (selection.is_some() || !has_options && source.bytes.len() <= MAX_CONTEST_BYTES).then(|| source.decode_text());
    let Some(text) = text else { return Ok((read::read_board(source, options)?, None)) };
    let mut cases: Vec<_> =
        PROBLEMS.iter().filter_map(|problem| Some((*problem, (problem.read_case)(&text, 0).ok()?))).collect();
    cases.sort_by_key(|(_, case)| !case.is_valid);
    let candidates = cases.iter().map(|(problem, _)| problem.name).collect();
    let (problem, index, case) = match selection {
        Some((problem, index)) => (problem, index, (problem.read_case)(&text, index)?),
        None => {
            // Several rows of 0 and 1 are more likely a grid.
            let has_rows = source.bytes.trim_ascii().contains(&b'\n');
            let prefers_board =
                cases.is_empty() || has_rows && !source.bytes.iter().any(|byte| (b'2'..=b'9').contains(byte));
            match prefers_board.then(|| read::read_board(source, options)) {
                Some(file) if file.is_ok() || cases.is_empty() => return Ok((file?, None)),
                _ => {
                    let (problem, case) = cases.swap_remove(0);
                    (problem, 0, case)
                }
            }
        }
    };
    let SolvedCase { board, case_count, output, .. } = case;
    let source = Arc::new(Source { name: source.name.clone(), bytes: source.bytes.to_vec().into() });
    let contest = Contest {
        source,
        candidates,
        problem: problem.name,
        index,
        case_count,
        output,
        is_bridge: board.is_bridge,
        is_edited: false,
    };
    Ok((board.file, Some(contest)))
}

/// Returns the new document, and a notice about any default that it took.
pub fn open_upload(current: &Document, upload: &Upload, mut bytes: &[u8]) -> Result<(Document, Option<String>)> {
    let mut sources = Vec::new();
    for (name, length) in &upload.files {
        let content = bytes.split_off(..*length).ok_or_else(|| Error::Usage(format!("{name} is truncated")))?;
        sources.push(Source { name: name.clone(), bytes: content.into() });
    }
    let source = match &sources[..] {
        [source] => Some(source),
        sources => sources
            .iter()
            .find(|source| [".yaml", ".yml", ".asc"].iter().any(|extension| source.name.ends_with(extension))),
    };
    let source = source.ok_or_else(|| {
        Error::Usage("open one file, a ROS map's .yaml with its image, or an .asc with its .prj".into())
    })?;
    // The name must not look like an option.
    let file_name =
        (!upload.is_pasted).then(|| format!("{}{}", if source.name.starts_with('-') { "./" } else { "" }, source.name));
    let zero_cost = upload.zero_cost.as_deref().map(str::parse).transpose()?;
    let options = Options { wall: upload.wall.as_deref(), band: upload.band, zero_cost, ..create_options(&sources) };
    let (file, contest) = match upload.format.as_deref() {
        Some("costs") => return open_layer(current, source, Quantity::Cost, &options, file_name),
        Some("elevation") => return open_layer(current, source, Quantity::Height, &options, file_name),
        Some("board") => (read::read_board(source, &options)?, None),
        None if read::is_raster(source) => match read::read_board(source, &options) {
            Err(_) if upload.wall.is_none() => {
                let (document, _) = open_layer(current, source, Quantity::Cost, &options, file_name)?;
                return Ok((
                    document,
                    Some("The raster is read as costs. If it holds heights, undo, and open it as an elevation.".into()),
                ));
            }
            file => (file?, None),
        },
        name => read_input(source, &options, name.map(find_problem).transpose()?.map(|problem| (problem, 0)))?,
    };
    let option_arguments =
        [upload.wall.as_ref().map(|wall| format!("--wall={wall}")), upload.band.map(|band| format!("--band={band}"))];
    let board = file_name.map(|name| [name].into_iter().chain(option_arguments.into_iter().flatten()).collect());
    create_document(current, file, FileArguments { board, ..Default::default() }, contest)
}

/// Reads the contest input of `current` again: as the case at `index` of `problem`, or else as a board file.
pub fn select_case(current: &Document, problem: Option<&str>, index: usize) -> Result<Document> {
    let source = &current.contest.as_ref().ok_or_else(|| Error::Usage("there is no contest input".into()))?.source;
    let (file, contest) = match problem {
        Some(name) => read_input(source, &create_options(&[]), Some((find_problem(name)?, index)))?,
        None => (read::read_board(source, &create_options(&[]))?, None),
    };
    Ok(create_document(current, file, FileArguments::default(), contest)?.0)
}

fn create_options<'a>(attachments: &'a [Source]) -> Options<'a> {
    Options { attachments: Some(attachments), max_square_count: Some(MAX_SQUARE_COUNT), ..Options::default() }
}

fn find_problem(name: &str) -> Result<Problem> {
    Problem::find(name).ok_or_else(|| Error::Usage(format!("unknown problem {name:?}")))
}

/// Adds costs or heights to the current board if it has their grid, and otherwise to a new, open one.
fn open_layer(
    current: &Document,
    source: &Source,
    quantity: Quantity,
    options: &Options,
    file_name: Option<String>,
) -> Result<(Document, Option<String>)> {
    let add_layer = |file| {
        let [elevation, cost] =
            [Quantity::Height, Quantity::Cost].map(|slot| (slot == quantity).then(|| source.borrow()));
        read::add_layers(file, elevation, cost, options)
    };
    let mut current_file = BoardFile::from(if quantity == Quantity::Cost {
        current.board().without_costs()
    } else {
        current.board().clone()
    });
    current_file.georeference.clone_from(&current.georeference);
    let (mut document, mut notices) = (current.clone(), Vec::new());
    let file = match add_layer(Some(current_file)) {
        Ok(file) => file,
        Err(_) => {
            let file = add_layer(None)?;
            let mut open_file =
                BoardFile::from(file.board.field_size().and_then(|size| Board::open(size.rows, size.cols))?);
            open_file.piece = file.piece.clone().or((quantity == Quantity::Height).then(|| "terrain".into()));
            let notice;
            (document, notice) = create_document(
                current,
                open_file,
                FileArguments { board: Some(Vec::new()), ..Default::default() },
                None,
            )?;
            document.starts.clear();
            document.goals.clear();
            notices.push(format!("Its grid differs from that of the {} board, which Undo restores.", current.size));
            notices.extend(notice);
            file
        }
    };
    let mut piece = document.search.piece().clone();
    if quantity == Quantity::Height && !piece.uses_elevation() {
        piece = if piece.is_euclidean() { piece } else { "terrain".parse::<Piece>()? }
            .with_slope_cost(SlopeCost::tobler())?;
        notices.push("Distances are seconds of hiking, by Tobler's function; More rules changes that.".into());
    }
    (document.search, document.georeference) = (Search::new(&file.board, &piece)?, file.georeference);

    let mut arguments = vec![
        options.band.map(|band| format!("--band={band}")),
        options.zero_cost.map(|meaning| format!("--zero-cost={meaning}")),
    ];
    match quantity {
        Quantity::Cost => document.files.cost = file_name.map(|name| vec!["--cost".into(), name]),
        Quantity::Height => {
            arguments.push(Some(format!("--elevation={}", file_name.as_deref().unwrap_or("elevation.csv"))))
        }
    }
    for argument in arguments.into_iter().flatten() {
        document.files.terrain.retain(|previous| previous.split('=').next() != argument.split('=').next());
        document.files.terrain.push(argument);
    }
    let starts = document.starts.iter().copied().filter(|&start| file.board.is_open(start)).collect();
    document.set_endpoints(starts, document.goals.clone())?;
    Ok((document, (!notices.is_empty()).then(|| notices.join(" "))))
}

fn create_document(
    current: &Document,
    file: BoardFile,
    files: FileArguments,
    contest: Option<Contest>,
) -> Result<(Document, Option<String>)> {
    if let Err(error) = check_size(file.board.size()) {
        let output = contest
            .and_then(|contest| contest.output)
            .map(|output| format!(". The answer to its case is {}", output.trim()));
        return Err(Error::Usage(format!("{error}{}", output.unwrap_or_default())));
    }
    let piece = match &file.piece {
        Some(name) => name.parse()?,
        None if current.is_piece_chosen => current.get_piece_without_slopes()?,
        None => "4-way".parse()?,
    };
    let notice =
        file.piece.is_none().then(|| format!("The file names no piece, so it is searched with {}.", piece.name()));
    let (starts, goals) = (file.starts.squares.clone(), file.goals.squares.clone());
    let mut document = Document::new(Search::new(&file.board, &piece)?, file, files, contest)?;
    document.is_bridge |= current.is_bridge && document.water.is_some() && notice.is_some();
    document.set_endpoints(starts, goals)?;
    Ok((document, notice))
}
