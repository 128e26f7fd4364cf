//! Text that stays text, wherever it is shown.

use std::fmt::Write;

pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Every unsafe character starts with one of these bytes. The fold has no branch, so it runs many bytes a step.
pub(crate) fn may_be_unsafe(text: &str) -> bool {
    text.bytes().fold(false, |any, byte| {
        any | matches!(byte, ..0x20 | 0x7f | 0xc2 | 0xe2)
    })
}

/// Text that a terminal will only show: no control codes, and nothing that reverses the line.
pub fn printable(text: &str) -> String {
    if !may_be_unsafe(text) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if !is_unsafe(c) {
                c
            } else if c.is_whitespace() {
                ' '
            } else {
                '\u{fffd}'
            }
        })
        .collect()
}

/// JSON escapes the low control codes itself. This escapes the rest.
pub fn json_line(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).unwrap_or_default();
    if !may_be_unsafe(&json) {
        return json;
    }
    json.chars()
        .fold(String::with_capacity(json.len()), |mut line, c| {
            _ = if is_unsafe(c) {
                write!(line, "\\u{:04x}", u32::from(c))
            } else {
                line.write_char(c)
            };
            line
        })
}
