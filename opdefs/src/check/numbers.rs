//! Resolves arithmetic, order and ranges.
//!
//! A flag counts as 0 or 1. A PTX version is held as a number of tenths, so it may do only what is right for tenths.

use super::{
    expr::{Resolver, Typed, broken, call},
    mismatch::mismatch,
    scope::{Env, Kind},
    types::{Shape, Type, Want},
};
use crate::{diagnostic::Diagnostic, source::Span, syntax::ast};
use nvvm_model::op::{Expr, Func};

/// The kind of a number that is made from these two.
fn joined(left: Type, right: Type) -> Kind {
    if left.has_version() || right.has_version() { Kind::Version } else { Kind::Int }
}

/// What a range's bounds may be, in a place that wants this.
fn bound_kind(want: &Want) -> Kind {
    if want.kind == Kind::Int { Kind::Bits } else { Kind::Ordered }
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn arithmetic(&mut self, func: Func, sides: [&'a ast::Expr; 2], span: Span, env: &Env<'a>) -> Typed {
        let [(left, left_type), (right, right_type)] = sides.map(|side| self.expect(side, env, Kind::Ordered));
        let kind = match func {
            Func::Add | Func::Sub => joined(left_type, right_type),
            Func::Mul if left_type.is_flag() || right_type.is_flag() => joined(left_type, right_type),
            // These take a version apart.
            Func::Div | Func::Rem if right == Expr::Int(10) && !right_type.has_version() => Kind::Int,
            _ => {
                let whole = Want::from(Kind::Bits);
                for (side, ty) in sides.iter().zip([left_type, right_type]) {
                    if let Some(found) = whole.misfit(ty) {
                        return self.fail(mismatch(&whole, &found, side.span));
                    }
                }
                Kind::Int
            }
        };
        (call(func, vec![left, right]), Type::one(kind, span))
    }

    /// Two numbers or two PTX versions, and which of those they are.
    pub(super) fn ordered(&mut self, left: &'a ast::Expr, right: &'a ast::Expr, env: &Env<'a>) -> (Vec<Expr>, Kind) {
        let (resolved, ty) = self.expect(left, env, Kind::Ordered);
        let want = match ty.compared_kind() {
            Kind::Int | Kind::Bool => Want::compared_with(Kind::Bits, left.span).shaped(Shape::One),
            Kind::Version => Want::compared_with(Kind::Version, left.span).shaped(Shape::One),
            _ => Kind::Ordered.into(),
        };
        let (other, other_type) = self.expect(right, env, want);
        (vec![resolved, other], joined(ty, other_type))
    }

    pub(super) fn range(
        &mut self,
        bounds: [&'a ast::Expr; 2],
        is_inclusive: bool,
        span: Span,
        env: &Env<'a>,
        want: &Want,
    ) -> Typed {
        let [(first, first_type), (end, end_type)] = bounds.map(|bound| self.expect(bound, env, bound_kind(want)));
        let last = match end {
            _ if is_inclusive => end,
            Expr::Int(end) => Expr::Int(end.saturating_sub(1)),
            _ => call(Func::Sub, vec![end, Expr::Int(1)]),
        };
        (call(Func::Range, vec![first, last]), Type::new(joined(first_type, end_type), Shape::Range, span))
    }

    pub(super) fn stepped(
        &mut self,
        range: &'a ast::Expr,
        step: &'a ast::Expr,
        keyword: Span,
        env: &Env<'a>,
        want: &Want,
    ) -> Typed {
        let items = if want.kind == Kind::Int { Kind::Int } else { Kind::Ordered };
        match self.expect(range, env, Want::set(items)) {
            (Expr::Call(Func::Range, &[first, last]), ty) => {
                match self.expect(step, env, if ty.has_version() { Kind::Ordered } else { Kind::Bits }).0 {
                    Expr::Int(..=0) => self.fail(Diagnostic::new("a step is 1 or more", step.span)),
                    step => (call(Func::Range, vec![first, last, step]), ty),
                }
            }
            _ if self.too_large() => broken(keyword),
            _ => self.fail(Diagnostic::new("`step` follows a range", keyword).help("write it like `8..=256 step 8`")),
        }
    }
}
