//! Atomic file replacement.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use leapers_formats::Result;
use same_file::Handle;

use crate::signals::SignalGuard;

/// The same limit as in Linux.
const MAX_SYMLINK_DEPTH: usize = 40;
/// Longer writes are split, so that a signal is detected promptly.
const MAX_WRITE_BYTES: usize = 4 << 20;

pub trait SeekableWrite: Write + Seek {}

impl<T: Write + Seek> SeekableWrite for T {}

/// The regular file that writing to `path` creates or replaces. `None` for a device or a pipe, which cannot seek.
pub fn find_target(path: &Path) -> io::Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) { Ok(None) } else { follow_links(path) }
}

pub fn replace_atomically(path: &Path, write: impl FnOnce(&mut dyn SeekableWrite) -> Result<()>) -> Result<()> {
    let existing_metadata = fs::metadata(path).ok();
    let Some(target) = find_target(path)? else { return write(&mut OpenOptions::new().append(true).open(path)?) };
    if existing_metadata.is_some() {
        // A rename would succeed even if `target` is read-only.
        OpenOptions::new().write(true).open(&target)?;
    }
    let signal_guard = SignalGuard::new()?;
    let directory = target.parent().unwrap_or(&target);
    let temporary_file =
        tempfile::Builder::new().prefix(".leapers-").make_in(directory, |path| File::create_new(path))?;
    if let Some(existing_metadata) = existing_metadata {
        temporary_file.as_file().set_permissions(existing_metadata.permissions())?;
    }
    let mut out = InterruptibleWriter { file: temporary_file.as_file(), signal_guard: &signal_guard };
    write(&mut out)?;
    out.flush()?;
    Ok(temporary_file.persist(target).map(drop).map_err(io::Error::from)?)
}

/// Whether writing to `output` would replace `input`, which is `-` for standard input.
pub fn is_same_file(output: &Path, input: &Path) -> bool {
    // Opening a FIFO would block.
    let open_handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    open_handle(output)
        .is_some_and(|output| Some(output) == if input == "-" { Handle::stdin().ok() } else { open_handle(input) })
}

/// Resolves symlinks in `path`. The result need not exist. Returns `None` for a file descriptor such as `/dev/stdout`.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_SYMLINK_DEPTH {
        let directory = fs::canonicalize(path.parent().unwrap_or(&path))?;
        if directory.starts_with("/proc") || directory.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(link) => path = directory.join(link),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

struct InterruptibleWriter<'a> {
    file: &'a File,
    signal_guard: &'a SignalGuard,
}

impl Seek for InterruptibleWriter<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

impl Write for InterruptibleWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.file.write(&bytes[..bytes.len().min(MAX_WRITE_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.signal_guard.is_signalled() { Err(io::Error::other("interrupted")) } else { Ok(()) }
    }
}
