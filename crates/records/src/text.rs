//! Text files of any size, read in blocks that can later be fetched again in any order.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use loa_notation::text::{self, HEAD_BYTES, TextBlock, line_ends};
use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

const BLOCK_BYTES: usize = 1 << 20;
/// The most that one row or one game may take, with its comments and variations.
const MAX_ITEM_BYTES: usize = 16 << 20;
/// A gzipped file may unpack to this many times its size, or to `ALWAYS_UNPACKED_BYTES` if that is more.
const MAX_EXPANSION: u64 = 100;
const ALWAYS_UNPACKED_BYTES: u64 = 128 << 20;

/// A file of UTF-8 text.
#[derive(Debug)]
pub(crate) struct TextFile {
    path: PathBuf,
    /// Blocks are found again by their UTF-8 offsets, so a gzipped or UTF-16 file is decoded once, into this.
    decoded: Option<TempPath>,
    start: u64,
}

impl TextFile {
    pub fn open(path: &Path) -> Result<TextFile> {
        let mut file = TextFile { path: path.into(), decoded: None, start: 0 };
        let mark = file.read(0..3)?;
        if text::is_gzipped(path) || matches!(mark[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            file.decoded = Some(decode(path).map_err(|cause| Error::file(path, format!("cannot decode it: {cause}")))?);
        } else if mark == "\u{feff}".as_bytes() {
            file.start = 3;
        }
        Ok(file)
    }

    /// Text that was made from the file at `path`, and stands in for it.
    pub fn standing_in_for(path: &Path, text: TempPath) -> TextFile {
        TextFile { path: path.into(), decoded: Some(text), start: 0 }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes in `range`, or as many as the file has.
    pub fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let read = || {
            let mut file = File::open(self.decoded.as_deref().unwrap_or(&self.path))?;
            let length = (range.end - range.start).min(file.metadata()?.len());
            file.seek(SeekFrom::Start(self.start + range.start))?;
            let mut bytes = Vec::with_capacity(length as usize);
            file.take(length).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        read().map_err(Error::io(&self.path))
    }

    /// The beginning of the file, provided that it is text.
    pub fn head(&self) -> Result<Vec<u8>> {
        let head = self.read(0..HEAD_BYTES as u64)?;
        text::check_is_text(&head).map_err(|cause| Error::file(&self.path, cause))?;
        Ok(head)
    }

    /// Hands `take` each block from `offset` on, with its offset. It answers how many bytes held whole items; the
    /// next block starts there.
    pub fn for_each_block(
        &self,
        (mut offset, mut line): (u64, u64),
        mut take: impl FnMut(u64, TextBlock) -> Result<usize>,
    ) -> Result<()> {
        let mut size = BLOCK_BYTES;
        loop {
            let bytes = self.read(offset..offset + size as u64)?;
            let is_whole = bytes.len() < size;
            let taken = take(offset, TextBlock { bytes: &bytes, line, is_whole })?;
            if is_whole {
                return Ok(());
            }
            size = if taken == 0 { size * 2 } else { BLOCK_BYTES };
            if size > MAX_ITEM_BYTES {
                let limit = MAX_ITEM_BYTES >> 20;
                let cause =
                    format!("the row or game at line {line} is over {limit} MiB: is a quote or bracket left open?");
                return Err(Error::file(&self.path, cause));
            }
            offset += taken as u64;
            line += line_ends(&bytes, 0..taken);
        }
    }
}

/// Writes the file's text as UTF-8 to a temporary file.
fn decode(path: &Path) -> io::Result<TempPath> {
    let file = File::open(path)?;
    let limit = ALWAYS_UNPACKED_BYTES.max(file.metadata()?.len().saturating_mul(MAX_EXPANSION));
    let mut decoded = NamedTempFile::new()?;
    if io::copy(&mut text::decoded(path, file).take(limit + 1), &mut decoded)? > limit {
        let cause = format!("it unpacks to over {MAX_EXPANSION} times its size: unpack it yourself if that is right");
        return Err(io::Error::other(cause));
    }
    Ok(decoded.into_temp_path())
}
