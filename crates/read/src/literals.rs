//! Lists and objects as JavaScript and Python write them, which is JSON with looser rules.

use serde_json::Value;

/// The text from its first word of code.
pub(super) fn past_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// The string that the text starts with, as JSON, and what follows it.
fn string(text: &str, quote: char) -> Option<(String, &str)> {
    let (mut json, mut letters) = (String::from('"'), text[1..].chars());
    loop {
        match letters.next()? {
            end if end == quote => return Some((json + "\"", letters.as_str())),
            '"' => json += "\\\"",
            '\\' => match letters.next()? {
                '\'' => json.push('\''),
                'x' => json += "\\u00",
                other => json.extend(['\\', other]),
            },
            other => json.push(other),
        }
    }
}

/// A key without quotes, a number or a constant, as JSON, and what follows it.
fn word(text: &str) -> Option<(String, &str)> {
    let is_part = |c: char| c.is_alphanumeric() || "_$.+-".contains(c);
    let (word, rest) = text.split_at(text.find(|c| !is_part(c)).filter(|&end| end > 0)?);
    let json = match word {
        _ if rest.trim_start().starts_with(':') => format!("\"{word}\""),
        "None" | "nan" | "NaN" | "undefined" => "null".into(),
        "True" | "False" => word.to_lowercase(),
        _ => word.into(),
    };
    Some((json, rest))
}

/// The list or object that the text starts with, and what follows it. Nothing is evaluated.
pub(super) fn read(text: &str) -> Option<(Value, &str)> {
    let mut rest = Some(text).filter(|text| text.starts_with(['[', '{']))?;
    let (mut json, mut depth) = (String::new(), 0_usize);
    loop {
        let (token, after) = match rest.chars().next()? {
            quote @ ('"' | '\'') => string(rest, quote)?,
            mark @ ('[' | '{' | ']' | '}' | ',' | ':') => (mark.to_string(), &rest[1..]),
            _ => word(rest)?,
        };
        rest = past_comments(after);
        match &*token {
            "[" | "{" => depth += 1,
            "]" | "}" => depth -= 1,
            "," if rest.starts_with([']', '}']) => continue,
            _ => {}
        }
        json += &token;
        if depth == 0 {
            return Some((serde_json::from_str(&json).ok()?, rest));
        }
    }
}
