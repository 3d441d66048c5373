//! Keeping a spreadsheet from running a user's text as a formula.

/// A spreadsheet runs a cell that starts with one of these as a formula.
const FORMULA_STARTS: &[u8] = b"=+-@\t\r";

/// Whether text needs an apostrophe in front. Text that already has apostrophes before a formula gets one more, so that
/// reading can always drop exactly one.
#[inline]
pub fn needs_guard(text: &[u8]) -> bool {
    text.iter().find(|&&byte| byte != b'\'').is_some_and(|first| FORMULA_STARTS.contains(first))
}

/// The text, with an apostrophe in front if a spreadsheet would run it as a formula.
pub fn guarded(text: &str) -> String {
    if needs_guard(text.as_bytes()) { format!("'{text}") } else { text.into() }
}

/// Text without the apostrophe that kept a spreadsheet from running it.
pub(super) fn unguarded(cell: &[u8]) -> &[u8] {
    cell.strip_prefix(b"'").filter(|text| needs_guard(text)).unwrap_or(cell)
}
