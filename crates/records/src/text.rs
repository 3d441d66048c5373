//! Text files of any size, read in blocks that can later be fetched again in any order.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{Error, Result};

const BLOCK_BYTES: usize = 1 << 20;
/// The most that one row or one game may take, with its comments and variations.
const MAX_ITEM_BYTES: usize = 16 << 20;

/// A file of UTF-8 text.
#[derive(Debug)]
pub(crate) struct TextFile {
    path: PathBuf,
    /// Blocks are found again by their UTF-8 offsets, so a UTF-16 file is decoded once, into this.
    decoded: Option<TempPath>,
    start: u64,
}

/// Part of a file, from the start of an item to an arbitrary byte.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub bytes: &'a [u8],
    /// The line that it starts on, from 1.
    pub line: u64,
    /// Whether the last item in it is known to be whole.
    pub is_whole: bool,
}

impl<'a> Block<'a> {
    pub fn whole(bytes: &'a [u8], line: u64) -> Block<'a> {
        Block { bytes, line, is_whole: true }
    }
}

impl TextFile {
    pub fn open(path: &Path) -> Result<TextFile> {
        let mut file = TextFile { path: path.into(), decoded: None, start: 0 };
        match file.read(0..3)?[..] {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                let mut text = loa_jobs::open_text(path)?;
                let mut decode = || {
                    let mut decoded = NamedTempFile::new()?;
                    io::copy(&mut text, &mut decoded).map(|_| decoded.into_temp_path())
                };
                file.decoded = Some(decode().map_err(Error::io(path))?);
            }
            [0xef, 0xbb, 0xbf] => file.start = 3,
            _ => {}
        }
        Ok(file)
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
        let head = self.read(0..1 << 18)?;
        if head.contains(&0) {
            let cause = "it is not text: the extension must match the contents, and UTF-16 needs a byte order mark";
            return Err(Error::file(&self.path, cause));
        }
        Ok(head)
    }

    /// Hands `take` each block from `offset` on, with its offset. It answers how many bytes held whole items; the
    /// next block starts there.
    pub fn for_each_block(
        &self,
        (mut offset, mut line): (u64, u64),
        mut take: impl FnMut(u64, Block) -> Result<usize>,
    ) -> Result<()> {
        let mut size = BLOCK_BYTES;
        loop {
            let bytes = self.read(offset..offset + size as u64)?;
            let is_whole = bytes.len() < size;
            let taken = take(offset, Block { bytes: &bytes, line, is_whole })?;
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

/// How many lines end within `range`, whether by LF, CRLF or CR.
pub(crate) fn line_ends(bytes: &[u8], range: Range<usize>) -> u64 {
    let next = bytes.get(range.start + 1..).unwrap_or_default();
    let ends =
        bytes[range.clone()].iter().zip(next).map(|(&a, &b)| u32::from((a == b'\n') | ((a == b'\r') & (b != b'\n'))));
    let ends_the_text = !range.is_empty() && range.end == bytes.len() && bytes.ends_with(b"\n");
    u64::from(ends.sum::<u32>()) + u64::from(ends_the_text)
}

/// A piece of a file as an error message quotes it.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    let text = loa_wording::printable(&String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)]));
    format!("`{text}{}`", if bytes.len() > SHOWN { "..." } else { "" })
}
