//! Cutting SGF into games and their properties.

/// A name, and one of its values with the backslashes still in it.
pub(super) type Property<'a> = (&'a [u8], &'a [u8]);

/// The game trees of a text. It streams and does not recurse, so no nesting is too deep for it.
pub(super) struct Trees<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Trees<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Trees { text, at: 0 }
    }

    /// Puts the next tree's main line in `properties`, and gives its offset and whether it is closed.
    pub fn next_tree(&mut self, properties: &mut Vec<Property<'a>>) -> Option<(usize, bool)> {
        let text = self.text;
        let from = self.at;
        let is_root = |&open: &usize| text[open + 1..].trim_ascii_start().starts_with(b";");
        let start = memchr::memchr_iter(b'(', &text[from..]).map(|open| from + open).find(is_root)?;
        let mut depth = 0usize;
        let mut on_main_line = true;
        let mut name = &text[..0];
        properties.clear();
        self.at = start;
        while let Some(&byte) = text.get(self.at) {
            let rest = &text[self.at..];
            self.at += 1;
            match byte {
                b'(' => depth += 1,
                b')' if depth == 1 => return Some((start, true)),
                // The main line takes each first variation, so it ends where any variation first does.
                b')' => {
                    depth -= 1;
                    on_main_line = false;
                }
                b'[' => {
                    let mut end = 1;
                    while rest.get(end).is_some_and(|&byte| byte != b']') {
                        end += 1 + usize::from(rest[end] == b'\\');
                    }
                    let end = end.min(rest.len());
                    self.at = text.len().min(self.at + end);
                    properties.extend(on_main_line.then_some((name, &rest[1..end])));
                }
                _ if byte.is_ascii_alphanumeric() => {
                    name = &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()];
                    self.at += name.len() - 1;
                }
                _ => {}
            }
        }
        Some((start, false))
    }
}
