//! Decides the conditions that no call can change, such as `llvm >= 23`.
//!
//! A lowering or a rule that is meant for another LLVM is checked and then dropped. So nothing
//! after the checker ever meets an op or an intrinsic that this LLVM lacks.

use super::{
    Checker,
    expr::call,
    scope::{Env, Kind, NO_OP},
};
use crate::syntax::ast;
use nvvm_model::op::{Expr, Func, Variant};

pub(super) const NEVER: Expr = Expr::Bool(false);

/// Whether an expression is made of literals alone.
pub(super) fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Int(_) | Expr::Word(_) => true,
        Expr::List(parts) | Expr::Call(_, parts) => parts.iter().all(is_literal),
        _ => false,
    }
}

/// A condition without its constant parts.
pub(super) fn simplified(condition: Expr, lets: &[Expr]) -> Expr {
    match condition {
        Expr::Let(index) => match simplified(lets[index], lets) {
            decided @ Expr::Bool(_) => decided,
            _ => condition,
        },
        Expr::Call(Func::Not, &[inner]) => match simplified(inner, lets) {
            Expr::Bool(holds) => Expr::Bool(!holds),
            inner => call(Func::Not, vec![inner]),
        },
        Expr::Call(func @ (Func::And | Func::Or), &[left, right]) => {
            match (simplified(left, lets), simplified(right, lets)) {
                (Expr::Bool(holds), _) | (_, Expr::Bool(holds)) if holds == (func == Func::Or) => Expr::Bool(holds),
                (Expr::Bool(_), other) | (other, Expr::Bool(_)) => other,
                (left, right) => call(func, vec![left, right]),
            }
        }
        _ if is_literal(&condition) => Variant::unknown(&NO_OP).holds(&condition).map_or(condition, Expr::Bool),
        _ => condition,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn constant_condition(&mut self, when: &'a ast::Expr, env: &Env<'a>) -> bool {
        Variant::unknown(&NO_OP).holds(&self.resolve(when, env, &[], Kind::Condition).0) == Some(true)
    }
}
