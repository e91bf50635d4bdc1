//! Resolves operators and built-in functions.

use super::{
    expr::{Resolver, Typed, broken, call},
    mismatch::mismatch,
    scope::{Env, Kind},
    types::{self, Shape, Want},
};
use crate::{
    diagnostic::Diagnostic,
    source::Span,
    syntax::ast::{self, Word},
};
use Kind::{Any, Bool, Condition, Int, Named, Space, Text, Type, Values};
use nvvm_model::{
    op::{Expr, Func},
    support::counted,
};

/// The functions whose arguments are single values of fixed kinds.
const SIGNATURES: &[(&str, Func, &[Kind], Kind)] = &[
    ("!", Func::Not, &[Condition], Bool),
    ("&&", Func::And, &[Condition, Condition], Bool),
    ("||", Func::Or, &[Condition, Condition], Bool),
    ("+", Func::Add, &[Int, Int], Int),
    ("-", Func::Sub, &[Int, Int], Int),
    ("*", Func::Mul, &[Int, Int], Int),
    ("/", Func::Div, &[Int, Int], Int),
    ("%", Func::Rem, &[Int, Int], Int),
    ("vector", Func::Vector, &[Int, Type], Type),
    ("struct", Func::Struct, &[Int, Type], Type),
    ("type", Func::TypeOf, &[Values], Type),
    ("space", Func::SpaceOf, &[Values], Space),
    ("known", Func::Known, &[Values, Int], Int),
    ("bits", Func::Bits, &[Type], Int),
    ("name", Func::Name, &[Named], Kind::Word),
    ("number", Func::Number, &[Named, Int], Int),
    ("unit", Func::Unit, &[Condition], Text),
    ("splice", Func::Splice, &[Text, Values, Values, Values], Text),
    ("statements", Func::Statements, &[Text], Int),
];

/// The other functions, each with its number of arguments.
const SPECIAL: [(&str, usize); 10] = [
    ("min", 2),
    ("max", 2),
    ("start", 1),
    ("end", 1),
    ("count", 1),
    ("i1", 1),
    ("i8", 1),
    ("i16", 1),
    ("i32", 1),
    ("i64", 1),
];

/// The name of every function.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    let named = SIGNATURES.iter().map(|(name, ..)| *name).filter(|name| name.len() > 2);
    named.chain(SPECIAL.map(|(name, _)| name))
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn call(&mut self, name: Word, args: &'a [ast::Expr], span: Span, env: &Env<'a>) -> Typed {
        let one = |kind: Kind| types::Type::one(kind, span);
        let range = |bounds: Vec<Expr>| (call(Func::Range, bounds), types::Type::new(Int, Shape::Range, span));
        match (name.text, args) {
            ("==" | "!=" | "in", [left, right]) => (self.equality(name.text, left, right, env), one(Bool)),
            ("<" | "<=" | ">" | ">=", [left, right]) => {
                let (mut sides, _) = self.ordered(left, right, env);
                if name.text.starts_with('>') {
                    sides.reverse();
                }
                (call(if name.text.ends_with('=') { Func::Le } else { Func::Lt }, sides), one(Bool))
            }
            ("min" | "max", [left, right]) => {
                let (sides, kind) = self.ordered(left, right, env);
                (call(if name.text == "min" { Func::Min } else { Func::Max }, sides), one(kind))
            }
            ("..=", [first, last]) => range(vec![self.expect(first, env, Int).0, self.expect(last, env, Int).0]),
            ("..", [first, end]) => {
                let first = self.expect(first, env, Int).0;
                let last = match self.expect(end, env, Int).0 {
                    Expr::Int(end) => Expr::Int(end.saturating_sub(1)),
                    end => call(Func::Sub, vec![end, Expr::Int(1)]),
                };
                range(vec![first, last])
            }
            ("step", [stepped, step]) => match self.expect(stepped, env, Want::set(Int)).0 {
                Expr::Call(Func::Range, &[first, last]) => match self.expect(step, env, Int).0 {
                    Expr::Int(..=0) => self.fail(Diagnostic::new("a step is 1 or more", step.span)),
                    step => range(vec![first, last, step]),
                },
                _ if self.too_large() => broken(span),
                _ => self
                    .fail(Diagnostic::new("`step` follows a range", name.span).help("write it like `8..=256 step 8`")),
            },
            ("start" | "end", [bounded]) => {
                let func = if name.text == "start" { Func::Start } else { Func::End };
                (call(func, vec![self.expect(bounded, env, Want::RANGE).0]), one(Int))
            }
            ("count", [counted]) => (self.count(counted, env), one(Int)),
            ("ptr", [only]) => (self.pointer(only, env), one(Type)),
            ("ptr", [_, _, ..]) => {
                let pointers: Vec<Expr> = args.iter().map(|space| self.pointer(space, env)).collect();
                (Expr::List(pointers.leak()), one(Type).shaped(Shape::List))
            }
            (ty @ ("i1" | "i8" | "i16" | "i32" | "i64"), [value]) => {
                (call(Func::Constant, vec![Expr::Word(ty), self.expect(value, env, Kind::Bits).0]), one(Kind::Constant))
            }
            _ => {
                match SIGNATURES.iter().find(|(known, _, params, _)| *known == name.text && params.len() == args.len())
                {
                    Some((_, func, params, result)) => {
                        let args = args.iter().zip(*params).map(|(arg, param)| self.expect(arg, env, *param).0);
                        (call(*func, args.collect()), one(*result))
                    }
                    None => self.fail(wrong_call(name, args.len())),
                }
            }
        }
    }

    fn pointer(&mut self, space: &'a ast::Expr, env: &Env<'a>) -> Expr {
        call(Func::Ptr, vec![self.expect(space, env, Space).0])
    }

    fn count(&mut self, counted: &'a ast::Expr, env: &Env<'a>) -> Expr {
        let (resolved, ty) = self.expect(counted, env, Any);
        let want = Want::from(Values);
        if let Some(found) = ty.outcomes().find(|one| one.shape != Shape::List && !want.accepts_kind(one.kind)) {
            let mut diagnostic = mismatch(&want, &found, counted.span);
            diagnostic.help = Some("`count` takes an operand, a result or a list".into());
            self.fail(diagnostic);
        }
        call(Func::Count, vec![resolved])
    }

    /// Two numbers, or two PTX versions.
    fn ordered(&mut self, left: &'a ast::Expr, right: &'a ast::Expr, env: &Env<'a>) -> (Vec<Expr>, Kind) {
        let (resolved, ty) = self.expect(left, env, Kind::Ordered);
        let (want, kind) = match ty.kind() {
            kind @ (Int | Kind::Version) => (Want::compared_with(kind, left.span).shaped(Shape::One), kind),
            _ => (Kind::Ordered.into(), Any),
        };
        (vec![resolved, self.expect(right, env, want).0], kind)
    }

    /// The left side of a comparison, or the subject of a `match`.
    pub(super) fn compared(&mut self, expr: &'a ast::Expr, env: &Env<'a>, needs_value: bool) -> Typed {
        let (resolved, ty) = self.expect(expr, env, Any);
        if needs_value && ty.kind() == Values {
            return self.fail(
                Diagnostic::new("an operand has no value to compare", expr.span)
                    .label("its value is known only when the kernel runs")
                    .help("compare its `type(..)`, `space(..)` or `count(..)`"),
            );
        }
        (resolved, ty)
    }

    fn equality(&mut self, operator: &str, left: &'a ast::Expr, right: &'a ast::Expr, env: &Env<'a>) -> Expr {
        let (value, ty) = self.compared(left, env, right.word().is_none_or(|word| word.text != "absent"));
        let mut want = Want::compared_with(ty.kind(), left.span);
        if operator != "in" && !ty.can_be(Shape::List) && !ty.can_be(Shape::Range) {
            want = want.shaped(Shape::One);
        }
        let (other, other_type) = self.expect(right, env, want);
        // A word on the left was read before the enum on the right was known.
        if let (Expr::Word(word), Type, Kind::Enum(info)) = (value, ty.kind(), other_type.kind())
            && info.cases.iter().all(|case| case.name != word)
        {
            self.word(word, left.span, &Env::default(), &Want::compared_with(other_type.kind(), right.span));
        }
        let test = call(if operator == "in" { Func::In } else { Func::Eq }, vec![value, other]);
        if operator == "!=" { call(Func::Not, vec![test]) } else { test }
    }
}

fn wrong_call(name: Word, given: usize) -> Diagnostic {
    let mut arities = SIGNATURES.iter().map(|(name, _, params, _)| (*name, params.len())).chain(SPECIAL);
    match arities.find(|(known, _)| *known == name.text) {
        Some((_, wanted)) => {
            Diagnostic::new(format!("`{}` takes {}, not {given}", name.text, counted(wanted, "argument")), name.span)
        }
        None => {
            Diagnostic::new(format!("unknown function `{}`", name.text), name.span).suggest(name.text, function_names())
        }
    }
}
