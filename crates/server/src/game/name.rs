//! What a player calls themselves.

use serde::Deserialize;

/// One short line of text, which may be empty.
#[derive(Default, Deserialize)]
#[serde(try_from = "Option<String>")]
pub struct Name(pub String);

impl Name {
    pub const MAX_CHARACTERS: usize = 30;
}

impl TryFrom<Option<String>> for Name {
    type Error = String;

    fn try_from(text: Option<String>) -> Result<Self, String> {
        let text = text.as_deref().unwrap_or_default().trim();
        if text.chars().count() > Self::MAX_CHARACTERS {
            return Err(format!("a name has at most {} characters", Self::MAX_CHARACTERS));
        }
        // These are the line and paragraph separators, and the marks that override the direction of text.
        let disturbs_layout = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if text.chars().any(|c| c.is_control() || disturbs_layout(c)) {
            return Err("a name is one line of text, with no control characters".into());
        }
        Ok(Self(text.into()))
    }
}
