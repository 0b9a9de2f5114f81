//! The error type of all commands.

use std::io;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Query(#[from] leapers::Error),
    #[error(transparent)]
    File(#[from] leapers_formats::Error),
    #[error("cannot write {name}: {cause}")]
    Write { name: String, cause: io::Error },
}

impl Error {
    pub fn is_cancellation(&self) -> bool {
        use leapers::Error::Cancelled;
        matches!(self, Self::Query(Cancelled) | Self::File(leapers_formats::Error::Query(Cancelled)))
    }
}
