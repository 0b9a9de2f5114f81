//! Why a TIFF cannot be read, with the command that converts it.

use std::io::ErrorKind;

use tiff::TiffError;

use crate::Error;
use crate::read::sidecars::create_conversion_error;

/// Each holds what was found.
pub(super) enum Fault {
    /// A plain `gdal_translate` converts it.
    Unsupported(String),
    /// With the command that converts it, up to its file names.
    NeedsCommand(&'static str, &'static str),
    Invalid(String),
}

impl From<TiffError> for Fault {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(cause) => Self::Unsupported(format!("a TIFF encoding ({cause})")),
            TiffError::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
                Self::Invalid("a truncated TIFF".into())
            }
            cause => Self::Invalid(format!("a damaged TIFF: {cause}")),
        }
    }
}

pub(super) fn describe_error(file_name: &str, fault: impl Into<Fault>) -> Error {
    match fault.into() {
        Fault::Unsupported(found) => create_conversion_error(file_name, &found, "gdal_translate"),
        Fault::NeedsCommand(found, command) => create_conversion_error(file_name, found, command),
        Fault::Invalid(found) => Error::input(file_name, format!("found {found}")),
    }
}
