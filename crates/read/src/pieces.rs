//! A field that is only a piece of a cell, as in `Al Low 34'` or `2020-05-01_Avon_Brent`.

#[derive(Clone, Copy, Debug)]
pub(super) enum Piece {
    /// What stands before the last figure.
    Name,
    /// That figure, with whatever follows it.
    Figure,
    /// One of the pieces that a mark parts.
    Parted { mark: char, at: usize },
}

impl Piece {
    pub(crate) fn of(self, cell: &str) -> &str {
        let piece = match self {
            Piece::Name => name_and_figure(cell).map_or(cell, |(name, _)| name),
            Piece::Figure => name_and_figure(cell).map_or("", |(_, figure)| figure),
            Piece::Parted { mark, at } => cell.split(mark).nth(at).unwrap_or_default(),
        };
        piece.trim()
    }
}

/// Parts `Avon 2`, `Avon (2)` or `Al Low, 45+2' (pen)`.
pub(super) fn name_and_figure(cell: &str) -> Option<(&str, &str)> {
    const GAPS: [char; 3] = [' ', ',', '('];
    let (at, _) = cell.rmatch_indices(GAPS).find(|&(at, _)| {
        cell[at + 1..].starts_with(|c: char| c.is_ascii_digit()) && !cell[..at].ends_with('+')
    })?;
    let figure = match cell[at..].strip_prefix('(') {
        Some(bracketed) => bracketed.trim_end_matches(')'),
        None => &cell[at + 1..],
    };
    Some((cell[..at].trim_end_matches(GAPS), figure))
}
