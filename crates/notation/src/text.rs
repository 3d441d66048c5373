//! Turning a file's bytes into text, and pointing to places in it.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

/// How much of a file's beginning is enough to show what it holds.
pub const HEAD_BYTES: usize = 1 << 18;

/// Part of a file, from the start of an item, such as a row or a game, to an arbitrary byte.
#[derive(Clone, Copy)]
pub struct TextBlock<'a> {
    /// The text.
    pub bytes: &'a [u8],
    /// The line that it starts on, from 1.
    pub line: u64,
    /// Whether the last item in it is known to be whole.
    pub is_whole: bool,
}

impl<'a> TextBlock<'a> {
    /// A block that ends where an item does.
    pub fn whole(bytes: &'a [u8], line: u64) -> TextBlock<'a> {
        TextBlock { bytes, line, is_whole: true }
    }
}

/// Whether the file's name ends in `.gz`.
pub fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The extension that gives a file's format, in lower case. That of `games.PGN.gz` is `pgn`.
pub fn extension(path: &Path) -> String {
    let name = if is_gzipped(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The bytes of the file at `path` as UTF-8. A `.gz` file is unpacked, and a byte order mark is obeyed and dropped.
pub fn decoded<'a>(path: &Path, bytes: impl Read + 'a) -> impl Read + 'a {
    let unpacked: Box<dyn Read> = if is_gzipped(path) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked)
}

/// Refuses bytes that are not text.
pub fn check_is_text(bytes: &[u8]) -> Result<(), &'static str> {
    match memchr::memchr(0, bytes) {
        Some(_) => {
            Err("it is not text: the extension must match the contents, a gzipped file's name must end in .gz, \
                        and UTF-16 needs a byte order mark")
        }
        None => Ok(()),
    }
}

/// How many lines end within `range`, whether by LF, CRLF or CR.
pub fn line_ends(bytes: &[u8], range: Range<usize>) -> u64 {
    let next = bytes.get(range.start + 1..).unwrap_or_default();
    let ends =
        bytes[range.clone()].iter().zip(next).map(|(&a, &b)| u32::from((a == b'\n') | ((a == b'\r') & (b != b'\n'))));
    let ends_the_text = !range.is_empty() && range.end == bytes.len() && bytes.ends_with(b"\n");
    u64::from(ends.sum::<u32>()) + u64::from(ends_the_text)
}

/// Finds the lines of rising offsets in a text, in one pass over it.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: u64,
}

impl<'a> LineCounter<'a> {
    /// A counter for a text that starts on `first_line` of its file.
    pub fn new(text: &'a [u8], first_line: u64) -> Self {
        LineCounter { text, offset: 0, line: first_line }
    }

    /// The line that holds `offset`, which is no less than the last one asked for.
    pub fn line_of(&mut self, offset: usize) -> u64 {
        let offset = offset.max(self.offset);
        self.line += line_ends(self.text, self.offset..offset);
        self.offset = offset;
        self.line
    }
}

/// A piece of a file as an error message quotes it.
pub fn quoted(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    let text = loa_wording::printable(&String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)]));
    format!("`{text}{}`", if bytes.len() > SHOWN { "..." } else { "" })
}
