//! A dump's text, with some of its names disguised so that MLIR takes them for another dialect's.
//!
//! MLIR's C API cannot parse without verifying. But it keeps as written, and never judges, an op or an
//! attribute that it does not know.

use super::scan::{self, Kind, Piece};
use nvvm_model::SourceLocation;
use nvvm_runtime::toolbox::dialects::{DISGUISE, OP_DISGUISE};
use std::{borrow::Cow, collections::BTreeSet, ops::Range};

pub struct Draft<'t> {
    pub text: &'t str,
    pub pieces: Vec<Piece>,
    /// The numbers of the pieces that are disguised.
    pub disguised: BTreeSet<usize>,
    line_starts: Vec<usize>,
}

impl<'t> Draft<'t> {
    pub fn new(text: &'t str) -> Self {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, pieces: scan::pieces(text), disguised: BTreeSet::new(), line_starts }
    }

    pub fn name(&self, piece: usize) -> &'t str {
        &self.text[self.pieces[piece].span.clone()]
    }

    /// The numbers of the pieces of one kind.
    pub fn all(&self, kind: Kind) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.pieces.len()).filter(move |piece| self.pieces[*piece].kind == kind)
    }

    /// Where a piece is with all that belongs to it. An op reaches up to the next op, or its own location.
    pub fn extent(&self, piece: usize) -> Range<usize> {
        let Piece { kind, span } = &self.pieces[piece];
        let end = match kind {
            Kind::Op => {
                let next = self.pieces[piece + 1..].iter().find(|next| matches!(next.kind, Kind::Op | Kind::Location));
                next.map_or(self.text.len(), |next| next.span.start)
            }
            Kind::Dialect => scan::past_bracket(self.text, span.end, '<'),
            Kind::Key => span.start + scan::entry(self.text, span.start).len(),
            Kind::Alias | Kind::Location => span.end,
        };
        span.start..end
    }

    /// Equal for two pieces that are written alike, but for the names of values.
    pub fn shape(&self, piece: usize) -> String {
        let mut parts = self.text[self.extent(piece)].split('%');
        let is_in_name = |sign: char| sign.is_ascii_alphanumeric() || "_#:".contains(sign);
        let first = parts.next().into_iter();
        let whole: String = first.chain(parts.map(|part| part.trim_start_matches(is_in_name))).collect();
        whole.trim_end_matches([' ', '\n', '=', '"']).into()
    }

    /// The pieces of the same kind and name as this one.
    pub fn namesakes(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.all(self.pieces[piece].kind).filter(move |other| self.name(*other) == self.name(piece))
    }

    /// The pieces that are written like this one.
    pub fn alike(&self, piece: usize) -> Vec<usize> {
        let shape = self.shape(piece);
        self.namesakes(piece).filter(|other| self.shape(*other) == shape).collect()
    }

    fn disguise_of(&self, piece: usize) -> &'static str {
        if self.pieces[piece].kind == Kind::Op { OP_DISGUISE } else { DISGUISE }
    }

    /// The text for MLIR. Without `locations` they become spaces, so that each op gets its place in the text.
    pub fn written(&self, locations: bool) -> Cow<'t, str> {
        let (mut out, mut copied) = (String::new(), 0);
        for (number, Piece { kind, span }) in self.pieces.iter().enumerate() {
            if *kind == Kind::Location && !locations {
                out += &self.text[copied..span.start];
                out.extend(self.text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
                copied = span.end;
            } else if self.disguised.contains(&number) {
                out.extend([&self.text[copied..span.start], self.disguise_of(number)]);
                copied = span.start;
            }
        }
        if copied == 0 { self.text.into() } else { (out + &self.text[copied..]).into() }
    }

    /// The offset in the dump of a line and column of the text that was [`written`](Self::written).
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let start = self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        let mut offset = start + column.saturating_sub(1);
        for &piece in self.disguised.range(self.pieces_before(start)..) {
            let at = self.pieces[piece].span.start;
            if at >= offset {
                break;
            }
            offset = at.max(offset.saturating_sub(self.disguise_of(piece).len()));
        }
        offset.min(self.text.len())
    }

    /// How many pieces start before an offset.
    pub fn pieces_before(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.span.start < offset)
    }

    /// The op in generic form whose opening quote is at this offset.
    pub fn op_at(&self, offset: usize) -> Option<usize> {
        let piece = self.pieces_before(offset + 1);
        self.pieces.get(piece).filter(|found| found.kind == Kind::Op && found.span.start == offset + 1).map(|_| piece)
    }

    pub fn place(&self, offset: usize, file: &str) -> SourceLocation {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        SourceLocation::new(file, line, offset - self.line_starts[line - 1] + 1)
    }

    /// Where a piece starts, with its quote or its sign.
    pub fn place_of(&self, piece: usize, file: &str) -> SourceLocation {
        let Piece { kind, span } = &self.pieces[piece];
        self.place(span.start - usize::from(matches!(kind, Kind::Op | Kind::Dialect)), file)
    }
}
