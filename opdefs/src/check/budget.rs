//! Bounds the work of a whole run, which limits on single items cannot: they multiply.

use super::{
    Checker,
    expr::call,
    scope::{Binding, Env, Kind, NO_OP},
};
use crate::{
    diagnostic::Diagnostic,
    limits::{BYTES_PER_TERM, MAX_DOC_BYTES, MAX_ERRORS, MAX_ITERATIONS, MAX_SEARCH_TERMS, MAX_TOTAL_TERMS},
    source::Span,
};
use nvvm_model::op::{Expr, Func, Variant};

/// The work done so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    /// In terms.
    pub expanding: usize,
    /// In terms.
    pub searching: usize,
    /// Of loops.
    pub iterations: usize,
}

impl Spent {
    /// A file that is tried on its own gets an eighth of the limits, so that little is lost if it passes them.
    pub const BEFORE_TRIAL: Self =
        Self { expanding: MAX_TOTAL_TERMS / 8 * 7, searching: MAX_SEARCH_TERMS / 8 * 7, iterations: 0 };

    pub fn plus(self, more: Self) -> Self {
        self.combined(more, usize::saturating_add)
    }

    pub fn since(self, earlier: Self) -> Self {
        self.combined(earlier, usize::saturating_sub)
    }

    fn combined(self, other: Self, by: fn(usize, usize) -> usize) -> Self {
        Self {
            expanding: by(self.expanding, other.expanding),
            searching: by(self.searching, other.searching),
            iterations: by(self.iterations, other.iterations),
        }
    }

    fn has_terms_left(self) -> bool {
        self.expanding <= MAX_TOTAL_TERMS && self.searching <= MAX_SEARCH_TERMS
    }

    pub fn is_within_limits(self) -> bool {
        self.has_terms_left() && self.iterations <= MAX_ITERATIONS
    }
}

impl Checker<'_> {
    /// Whether a limit on the whole run has been passed, and so reported.
    pub(super) fn has_given_up(&self) -> bool {
        Self::are_too_many(self.diagnostics.len()) || !self.spent.has_terms_left()
    }

    /// The same error may come from many ops, and is shown once.
    pub(super) fn are_too_many(errors: usize) -> bool {
        errors > 10 * MAX_ERRORS
    }

    pub(super) fn spend(&mut self, terms: usize, span: Span) {
        let was_within = self.spent.expanding <= MAX_TOTAL_TERMS;
        self.spent.expanding += terms;
        if was_within && self.spent.expanding > MAX_TOTAL_TERMS {
            let message = format!("with loops and classes expanded, the definitions pass {MAX_TOTAL_TERMS} terms here");
            self.error(Diagnostic::new(message, span).help("give one op an attribute in place of many ops"));
        }
    }

    /// A doc comment, with each `{variable}` of a loop filled in. `span` is what it documents.
    pub(super) fn doc_text(&mut self, lines: &[&str], env: &Env, span: Span) -> String {
        let mut text = lines.join("\n");
        let (mut length, has_holes) = (text.len(), text.contains('{'));
        for (name, binding) in env.iter().filter(|_| has_holes) {
            let value = match binding {
                Binding::Value(Expr::Word(value) | Expr::Text(value), _) => value.to_string(),
                Binding::Value(version, Kind::Version) => {
                    Variant::unknown(&NO_OP).text(&call(Func::Decimal, vec![*version]))
                }
                Binding::Value(Expr::Int(value), _) => value.to_string(),
                Binding::Value(Expr::Bool(value), _) => value.to_string(),
                _ => continue,
            };
            let hole = format!("{{{name}}}");
            length += text.matches(&hole).count() * value.len();
            if length <= MAX_DOC_BYTES {
                text = text.replace(&hole, &value);
            }
        }
        self.spend(length.min(text.len()) / BYTES_PER_TERM, span);
        if length > MAX_DOC_BYTES {
            let message = format!("the doc comment of this is longer than {} KiB", MAX_DOC_BYTES >> 10);
            self.error(Diagnostic::new(message, span).help("shorten it"));
        }
        // `explain` prints it to a terminal. Unlike `all`, a fold lets the compiler test many bytes at once.
        let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
        if is_plain { text } else { text.replace(|c: char| c.is_control() && c != '\n', " ") }
    }
}
