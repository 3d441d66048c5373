//! Pieces of error messages.

/// The start of `text`, short enough to quote in an error.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The one of `names` that a mistyped `text` most likely meant.
pub fn nearest_name<N: AsRef<str>>(text: &str, names: impl IntoIterator<Item = N>) -> Option<N> {
    let text = excerpt(text);
    let likeness = |name: &N| strsim::jaro_winkler(&text, name.as_ref());
    names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
