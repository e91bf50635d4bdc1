//! The control characters that stand for registers and undecided parts in a template's text.

use super::OpInfo;

/// Stands in a template's text for a part that is not decided yet.
pub const UNKNOWN_MARK: char = '\u{3}';

pub(crate) const MARK_OPEN: char = '\u{1}';
pub(crate) const MARK_CLOSE: char = '\u{2}';

/// Stands in a template's text for a field's registers, or for those of one of its values.
pub fn register_mark(field: usize, element: Option<usize>) -> String {
    match element {
        Some(element) => format!("{MARK_OPEN}{field}#{element}{MARK_CLOSE}"),
        None => format!("{MARK_OPEN}{field}{MARK_CLOSE}"),
    }
}

/// The parts of a template's text that are neither registers nor undecided.
pub fn literal_pieces(text: &str) -> impl Iterator<Item = &str> {
    let between_registers =
        text.split(MARK_OPEN).map(|piece| piece.split_once(MARK_CLOSE).map_or(piece, |(_, rest)| rest));
    between_registers.flat_map(|piece| piece.split([UNKNOWN_MARK, '$']))
}

/// A template's text with each field's name where its registers go.
pub fn readable(text: &str, op: &OpInfo) -> String {
    op.fields
        .iter()
        .enumerate()
        .fold(text.into(), |text, (index, field)| text.replace(&register_mark(index, None), field.name))
}
