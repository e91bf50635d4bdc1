//! The ways in which PTX writes an op.
//!
//! An `instruction` and a `synonym` of the definitions are tables like an op's. Neither has a
//! lowering, and a synonym has no effects either.

use super::{Expr, Form, Lack, Lowering, OpInfo};

impl OpInfo {
    /// Whether it is arithmetic, a load or another op of MLIR's own, for which LLVM picks the instructions.
    /// MLIR and LLVM know such an op's effects, so it needs no guard, and the `Reader` passes over it.
    pub fn is_ordinary(&self) -> bool {
        let is_mlirs = |lowering: &Lowering| {
            matches!(lowering.form, Form::Dialect { name, .. } if !name.starts_with("nvvm."))
                && lowering.lacks.iter().all(|(lack, _)| *lack == Lack::Cse)
        };
        matches!(self.ptx, Expr::Text("*")) && self.lowerings.iter().all(is_mlirs)
    }

    /// The template of what the op lowers to, and then those of its `spelt` lines.
    #[doc(hidden)]
    pub fn spellings(&self) -> &[Expr] {
        match &self.ptx {
            Expr::List(all) => all,
            _ if self.is_ordinary() => &[Expr::Text("")],
            only => std::slice::from_ref(only),
        }
    }

    /// Of a synonym: the instructions that it is for, the modifiers as written, and what they mean.
    #[doc(hidden)]
    pub fn synonym(&self) -> Option<[&'static str; 3]> {
        match *self.spellings() {
            [_, Expr::Text(scope), Expr::Text(written), Expr::Text(meant)] if self.effect_rules.is_empty() => {
                Some([scope, written, meant])
            }
            _ => None,
        }
    }
}

/// The name of the instruction that a template's text starts with.
pub fn instruction_name(text: &str) -> &str {
    let mut words = text.split(|c: char| c.is_whitespace() || c == ';');
    words.find(|word| !word.is_empty() && !word.starts_with('@')).unwrap_or_default()
}
