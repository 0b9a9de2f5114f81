//! The output destination and format.

use std::io::{self, Cursor, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use leapers::Size;
use leapers_formats::picture::{Scene, gif, png, svg, terminal};
use leapers_formats::write::{ArrayFormat, Printer};

use crate::error::{Error, Result};
use crate::file::{self, SeekableWrite};
use crate::progress::Progress;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
    Npy,
    #[value(aliases = ["tiff", "geotiff", "gtiff"])]
    Tif,
    Geojson,
    Png,
    Svg,
    Gif,
    /// The default on a terminal.
    #[value(skip)]
    Drawing,
}

impl Format {
    /// How an array is written in this format, which is not a picture. Plain text has `text_separator` within a row.
    pub fn to_array_format(self, text_separator: u8) -> ArrayFormat {
        match self {
            Self::Json => ArrayFormat::Json,
            Self::Npy => ArrayFormat::Npy,
            Self::Csv => ArrayFormat::Table(b','),
            Self::Text | Self::Drawing | Self::Tif | Self::Geojson | Self::Png | Self::Svg | Self::Gif => {
                ArrayFormat::Table(text_separator)
            }
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// text or json; also png and svg for map, path and bridge, csv and npy for map and matrix, tif and gif for map,
    /// and geojson for path
    #[arg(long, value_name = "F", ignore_case = true, hide_possible_values = true)]
    format: Option<Format>,
    /// Write to a file, whose extension selects the format unless --format does
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub struct Output {
    pub format: Format,
    file: Option<PathBuf>,
    pub progress: Progress,
}

impl OutputArgs {
    /// `supported_formats` lists the command's formats other than text and JSON.
    pub fn select_output(self, supported_formats: &[Format]) -> Result<Output> {
        let file = self.output.filter(|path| path != Path::new("-"));
        let is_terminal_output = file.is_none() && io::stdout().is_terminal();
        let infer_from_extension = || Format::from_str(file.as_ref()?.extension()?.to_str()?, true).ok();
        let default_format = if is_terminal_output && supported_formats.contains(&Format::Drawing) {
            Format::Drawing
        } else {
            Format::Text
        };
        let supported_formats = [&[Format::Text, Format::Json], supported_formats].concat();
        let format = match self.format.or_else(infer_from_extension) {
            Some(format) => format,
            None => file
                .as_ref()
                .map_or(Ok(()), |path| validate_extension(path, &supported_formats))
                .map(|()| default_format)?,
        };
        let get_format_name = |format: &Format| Some(format.to_possible_value()?.get_name().to_owned());
        let get_requested_name = || get_format_name(&format).unwrap_or_default();
        if !supported_formats.contains(&format) {
            let names = supported_formats.iter().filter_map(get_format_name).collect::<Vec<_>>().join(", ");
            return Err(Error::Usage(format!(
                "this command cannot write {}: expected one of {names}",
                get_requested_name()
            )));
        }
        if is_terminal_output && matches!(format, Format::Npy | Format::Tif | Format::Png | Format::Gif) {
            return Err(Error::Usage(format!(
                "{} is binary and cannot be written to a terminal: add -o FILE",
                get_requested_name()
            )));
        }
        Ok(Output { format, file, progress: Progress::default() })
    }
}

/// Extensions of well-known formats that no command writes. Other programs could not open text under such a name.
const UNSUPPORTED_EXTENSIONS: &str = "\
    apng avif bmp exr heic heif ico jfif jp2 jpe jpeg jpg jxl pam pbm pgm pnm ppm psd qoi svgz tga webp \
    avi mkv mov mp4 mpeg mpg webm \
    doc docx eps htm html odp ods odt pdf ppt pptx ps rtf xls xlsb xlsm xlsx \
    asc dxf fgb gml gpkg gpx kml kmz shp topojson vrt wkb wkt \
    arrow avro cbor db feather fits h5 hdf hdf5 jsonl mat msgpack nc ndjson npz orc parquet pickle pkl rdata rds \
    sqlite toml tsv xml yaml yml zarr \
    7z bz2 gz lz4 rar tar tgz xz zip zst";

/// Fails if the extension of `path` is in [`UNSUPPORTED_EXTENSIONS`]. The message lists those of `formats`.
fn validate_extension(path: &Path, formats: &[Format]) -> Result<()> {
    let extension = path.extension().unwrap_or_default();
    if !UNSUPPORTED_EXTENSIONS.split(' ').any(|unsupported| extension.eq_ignore_ascii_case(unsupported)) {
        return Ok(());
    }
    let get_extension = |format: &Format| match format {
        Format::Text => Some(".txt".into()),
        _ => Some(format!(".{}", format.to_possible_value()?.get_name())),
    };
    Err(Error::Usage(format!(
        "-o {}: cannot write the .{} format; use one of {}, or add --format text to write text under this name",
        path.display(),
        extension.display(),
        formats.iter().filter_map(get_extension).collect::<Vec<_>>().join(", ")
    )))
}

impl Output {
    /// Fails if the output would replace the file `input`.
    pub fn check_not_input(&self, input: &Path) -> Result<()> {
        let Some(path) = self.file.as_ref().filter(|path| file::is_same_file(path, input)) else { return Ok(()) };
        Err(Error::Usage(format!("-o {} would replace an input: name another file", path.display())))
    }

    /// A closed pipe stops `write_body` but is not an error, so the command's exit status still reports its result.
    pub fn write<E>(mut self, write_body: impl FnOnce(&mut Printer) -> Result<(), E>) -> Result<()>
    where
        leapers_formats::Error: From<E>,
    {
        let write_buffered = |out: &mut dyn Write| {
            let mut printer = Printer::new(out);
            write_body(&mut printer)?;
            printer.flush().map_err(leapers_formats::Error::Write)
        };
        match self.file.is_none() && io::stdout().is_terminal() {
            true => self.progress.clear(),
            false => self.progress.begin_activity("writing"),
        }
        let write_result = match &self.file {
            Some(path) => file::replace_atomically(path, |out| write_buffered(out)),
            None if self.format == Format::Drawing => write_buffered(&mut anstream::stdout().lock()),
            None => write_buffered(&mut io::stdout().lock()),
        };
        self.convert_result(write_result)
    }

    /// As [`Output::write`]. A destination that cannot seek gets the bytes from a buffer.
    pub fn write_seekable(
        self,
        write_body: impl FnOnce(&mut dyn SeekableWrite) -> leapers_formats::Result<()>,
    ) -> Result<()> {
        self.progress.begin_activity("writing");
        if let Some(path) = self.file.as_ref().filter(|path| !matches!(file::find_target(path), Ok(None))) {
            let write_result = file::replace_atomically(path, write_body);
            return self.convert_result(write_result);
        }
        let mut buffer = Cursor::new(Vec::new());
        write_body(&mut buffer)?;
        self.write(|out| out.write_all(buffer.get_ref()))
    }

    fn convert_result(self, write_result: leapers_formats::Result<()>) -> Result<()> {
        match write_result {
            Err(leapers_formats::Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Err(leapers_formats::Error::Write(cause)) => {
                let name = self.file.map_or("the output".into(), |path| path.display().to_string());
                Err(Error::Write { name, cause })
            }
            result => Ok(result?),
        }
    }

    /// Writes `scene` as a picture. On a terminal, it then calls `write_footer` with whether the board was drawn.
    pub fn write_picture(
        self,
        scene: &Scene,
        write_footer: impl FnOnce(&mut Printer, bool) -> io::Result<()>,
    ) -> Result<()> {
        let format = self.format;
        self.write(|out| match format {
            Format::Png => png::write_scene(out, scene),
            Format::Svg => svg::write_scene(out, scene),
            Format::Gif => gif::write_scene(out, scene),
            _ => {
                let (cols, rows) = terminal_size::terminal_size().map_or((80, 24), |(cols, rows)| (cols.0, rows.0));
                let is_drawn = terminal::draw_scene(out, scene, Size { rows: rows.into(), cols: cols.into() })?;
                if !is_drawn {
                    terminal::write_caption(out, scene)?;
                }
                write_footer(out, is_drawn)?;
                if !is_drawn {
                    writeln!(out, "{TOO_LARGE_MESSAGE}")?;
                }
                Ok(())
            }
        })
    }
}

const TOO_LARGE_MESSAGE: &str =
    "Too large to draw here. Add -o picture.png to see it, or --format text for the numbers.";
