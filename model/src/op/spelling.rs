//! The ways in which PTX writes an op.
//!
//! An `instruction` and a `synonym` of the definitions are tables like an op's. Neither has a
//! lowering, and a synonym has no effects either.

use super::{Expr, OpInfo, Written};

impl OpInfo {
    /// Whether it is arithmetic, a load or another op of MLIR's own, for which LLVM picks the instructions.
    /// MLIR and LLVM know such an op's effects, so it needs no guard, and the `Reader` passes over it.
    pub fn is_ordinary(&self) -> bool {
        matches!(self.written, Written::Ordinary)
    }

    /// The template of the instruction that the op lowers to. It is empty if the op has none of its own.
    #[doc(hidden)]
    pub fn template(&self) -> &Expr {
        match &self.written {
            Written::As { lowered, .. } => lowered,
            _ => &Expr::Text(""),
        }
    }

    /// Its [`template`](Self::template), and then those of its `spelt` lines.
    #[doc(hidden)]
    pub fn spellings(&self) -> impl Iterator<Item = &Expr> {
        let spelt = if let Written::As { spelt, .. } = self.written { spelt } else { &[] };
        std::iter::once(self.template()).chain(spelt)
    }

    /// Of a synonym: the instructions that it is for, the modifiers as written, and what they mean.
    #[doc(hidden)]
    pub fn synonym(&self) -> Option<[&'static str; 3]> {
        match self.written {
            Written::Synonym { scope, written, meant } => Some([scope, written, meant]),
            _ => None,
        }
    }
}

/// The name of the instruction that a template's text starts with.
pub fn instruction_name(text: &str) -> &str {
    let mut words = text.split(|c: char| c.is_whitespace() || c == ';');
    words.find(|word| !word.is_empty() && !word.starts_with('@')).unwrap_or_default()
}
