//! Numbers as spreadsheets in any country write them.

/// What stands before a number's fraction. The other of the two may group its thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    /// As in `0.5`.
    Point,
    /// As in `0,5`.
    Comma,
}

impl DecimalMark {
    /// The mark that a cell proves its file to use: `0,5` does, while `1,250` reads both ways.
    pub fn proved_by(cell: &[u8]) -> Option<DecimalMark> {
        if !has_mark(cell) {
            return None;
        }
        match (parse_number(cell, DecimalMark::Point), parse_number(cell, DecimalMark::Comma)) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }
}

/// Whether a cell holds a point or a comma.
#[inline]
pub fn has_mark(cell: &[u8]) -> bool {
    cell.iter().any(|byte| matches!(byte, b'.' | b','))
}

/// A finite number, which may have grouped thousands, a typographic minus or a percent sign, or be true or false.
pub fn parse_number(cell: &[u8], mark: DecimalMark) -> Option<f64> {
    let text = str::from_utf8(cell).ok()?.trim();
    let is_bare = mark == DecimalMark::Point || !text.contains('.');
    let bare = is_bare.then(|| text.parse().ok()).flatten();
    bare.or_else(|| formatted_number(text, mark)).filter(|number: &f64| number.is_finite())
}

fn formatted_number(text: &str, mark: DecimalMark) -> Option<f64> {
    if let Some(truth) = ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word)) {
        return Some(truth as f64);
    }
    let (text, scale) = text.strip_suffix('%').map_or((text, 1.0), |text| (text.trim_end(), 100.0));
    let negative = text.strip_prefix(['-', '\u{2212}']).or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let (text, sign) = negative.map_or((text.strip_prefix('+').unwrap_or(text), 1.0), |text| (text, -1.0));
    let (mark, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (whole, fraction) = text.split_once(mark).map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
    let groups: Vec<&str> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']).collect();
    if let [lead, rest @ ..] = &groups[..]
        && !rest.is_empty()
        && (lead.len() > 3 || lead.starts_with('0') || rest.iter().any(|group| group.len() != 3))
    {
        return None;
    }
    let digits = fraction.map_or(groups.concat(), |fraction| format!("{}.{fraction}", groups.concat()));
    digits.parse().ok().map(|number: f64| sign * number / scale)
}
