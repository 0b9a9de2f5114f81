//! A file's bytes, its text, and errors at locations within it.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::Path;

use super::Token;
use super::extension::Extension;
use super::number::{self, Decimal};
use crate::error::quote;
use crate::{Error, Result};

pub struct Source<'a> {
    /// The name in messages. Its extension can select the format.
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

pub struct Text<'a> {
    pub(super) name: &'a str,
    pub(super) content: Cow<'a, str>,
    pub(super) extension: Extension,
}

impl Source<'_> {
    /// Reads a file, or standard input for `-`.
    pub fn from_argument(path: &Path) -> Result<Self> {
        if path != Path::new("-") {
            return Self::from_file(path);
        }
        let mut bytes = Vec::new();
        Self::from_read_result("standard input".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    }

    pub(super) fn from_file(path: &Path) -> Result<Self> {
        Self::from_read_result(path.display().to_string(), std::fs::read(path))
    }

    fn from_read_result(name: String, bytes: io::Result<Vec<u8>>) -> Result<Self> {
        match bytes {
            Ok(bytes) => Ok(Self { name, bytes: bytes.into() }),
            Err(cause) => Err(Error::Read { name, cause }),
        }
    }

    /// The same file, without a copy of its bytes.
    pub fn borrow(&self) -> Source<'_> {
        Source { name: self.name.clone(), bytes: self.bytes[..].into() }
    }

    /// Decodes the bytes as UTF-8, or as their byte order mark specifies.
    pub fn decode_text(&self) -> Text<'_> {
        Text {
            name: &self.name,
            content: encoding_rs::UTF_8.decode(&self.bytes).0,
            extension: Extension::from_name(&self.name),
        }
    }
}

impl Text<'_> {
    pub(super) fn format_location(&self, offset: usize) -> String {
        let prefix = &self.content[..offset];
        let line_breaks = memchr::memchr2_iter(b'\n', b'\r', prefix.as_bytes());
        let line = 1 + line_breaks.filter(|&end| !prefix[end..].starts_with("\r\n")).count();
        let column = 1 + prefix.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
        format!("{}, line {line}, column {column}", self.name)
    }

    #[cold]
    pub fn make_error(&self, offset: usize, message: impl ToString) -> Error {
        Error::input(self.format_location(offset), message)
    }

    #[cold]
    pub(super) fn make_unexpected_error(&self, offset: usize, actual: &str, expected: &str) -> Error {
        self.make_error(offset, format!("found {}, expected {expected}", quote(actual)))
    }

    #[cold]
    pub(super) fn make_end_of_file_error(&self, expected: &str) -> Error {
        self.make_error(self.content.trim_end().len(), format!("found the end of the file, expected {expected}"))
    }

    #[cold]
    pub(super) fn make_row_length_error(&self, offset: usize, actual: usize, expected: usize) -> Error {
        let message = format!("found a row of length {actual}, expected {expected} as in the first row");
        self.make_error(offset, message + ": rows must be equally long, with no title line")
    }

    #[cold]
    pub(super) fn make_empty_cell_error(&self, offset: usize) -> Error {
        let hint = "fill it (0 is a wall in a grid, and inf among costs)";
        self.make_error(offset, format!("found an empty cell, expected a value in every cell: {hint}"))
    }

    #[cold]
    pub(super) fn make_value_error(&self, token: Token, expected: &str) -> Error {
        let (prefix, suffix) = self.content.split_at(token.offset);
        let is_first_line = !prefix.trim_start().contains(['\n', '\r']) && suffix.trim_end().contains(['\n', '\r']);
        let has_separator =
            token.text.contains(|character: char| character.is_whitespace() || ",;".contains(character));
        let (kind, hint) = match number::parse_exact(token.text) {
            Some(Decimal::Fraction) => ("the fraction ", ""),
            None if has_separator && !token.text.contains(char::is_alphabetic) => {
                ("", "; use one kind of delimiter, and write numbers without a thousands separator or a decimal comma")
            }
            None if is_first_line => ("", "; if this is a title line, remove it"),
            _ => ("", ""),
        };
        self.make_error(token.offset, format!("found {kind}{}, expected {expected}{hint}", quote(token.text)))
    }

    #[cold]
    pub(super) fn make_range_error(&self, token: Token, description: &str, range: RangeInclusive<i64>) -> Error {
        let [min, max] = [*range.start(), *range.end()].map(|bound| match bound.unsigned_abs() as i64 {
            leapers::MAX_SQUARES => "2^31 - 1".into(),
            leapers::MAX_COORDINATE => format!("{}10^18", if bound < 0 { "-" } else { "" }),
            leapers::MAX_MOVE => "10^9".into(),
            _ => bound.to_string(),
        });
        self.make_value_error(token, &format!("{description}, an integer from {min} to {max}"))
    }
}
