//! A text in plain letters. The build script folds the tables' names with this too.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

pub(super) const APOSTROPHES: [char; 5] = ['\'', '’', '‘', 'ʼ', '`'];

/// Lower-case, unaccented words with one space between them.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(text, &mut folded);
    folded
}

pub(super) fn fold_into(text: &str, folded: &mut String) {
    for c in text.chars() {
        if c.is_ascii_alphanumeric() {
            folded.push(c.to_ascii_lowercase());
        } else if c.is_ascii() {
            fold_char(c, folded);
        } else {
            decompose_compatible(c, |c| fold_char(c, folded));
        }
    }
    if folded.ends_with(' ') {
        folded.pop();
    }
}

fn fold_char(c: char, folded: &mut String) {
    match c {
        // The press writes Đorđe as Djordje.
        'đ' | 'Đ' => folded.push_str("dj"),
        'ð' | 'Ð' => folded.push('d'),
        'ø' | 'Ø' => folded.push('o'),
        'ł' | 'Ł' => folded.push('l'),
        'ı' => folded.push('i'),
        'ß' => folded.push_str("ss"),
        'æ' | 'Æ' => folded.push_str("ae"),
        'œ' | 'Œ' => folded.push_str("oe"),
        'þ' | 'Þ' => folded.push_str("th"),
        _ if APOSTROPHES.contains(&c) || is_combining_mark(c) => {}
        _ if c.is_alphanumeric() => folded.extend(c.to_lowercase()),
        _ if folded.is_empty() || folded.ends_with(' ') => {}
        _ => folded.push(' '),
    }
}
