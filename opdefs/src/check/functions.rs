//! Resolves operators and built-in functions.

use super::{
    expr::{Resolver, Typed, call},
    mismatch::mismatch,
    scope::{Env, Kind},
    types::{self, Shape, Want},
};
use crate::{
    diagnostic::Diagnostic,
    source::Span,
    syntax::ast::{self, Word},
};
use Kind::{Any, Bits, Bool, Condition, Int, Named, Space, Text, Type, Values};
use nvvm_model::{
    op::{Expr, Func},
    support::counted,
};

/// The functions whose arguments are single values of fixed kinds.
const SIGNATURES: &[(&str, Func, &[Kind], Kind)] = &[
    ("!", Func::Not, &[Condition], Bool),
    ("&&", Func::And, &[Condition, Condition], Bool),
    ("||", Func::Or, &[Condition, Condition], Bool),
    ("vector", Func::Vector, &[Bits, Type], Type),
    ("struct", Func::Struct, &[Bits, Type], Type),
    ("type", Func::TypeOf, &[Values], Type),
    ("space", Func::SpaceOf, &[Values], Space),
    ("known", Func::Known, &[Values, Bits], Int),
    ("bits", Func::Bits, &[Type], Int),
    ("lanes", Func::Lanes, &[Type], Int),
    ("element", Func::Element, &[Type], Type),
    ("name", Func::Name, &[Named], Kind::Word),
    ("number", Func::Number, &[Named, Bits], Int),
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
    pub(super) fn call(&mut self, name: Word, args: &'a [ast::Expr], span: Span, env: &Env<'a>, want: &Want) -> Typed {
        let one = |kind: Kind| types::Type::one(kind, span);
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
            ("+", [left, right]) => self.arithmetic(Func::Add, [left, right], span, env),
            ("-", [left, right]) => self.arithmetic(Func::Sub, [left, right], span, env),
            ("*", [left, right]) => self.arithmetic(Func::Mul, [left, right], span, env),
            ("/", [left, right]) => self.arithmetic(Func::Div, [left, right], span, env),
            ("%", [left, right]) => self.arithmetic(Func::Rem, [left, right], span, env),
            (".." | "..=", [first, end]) => self.range([first, end], name.text == "..=", span, env, want),
            ("step", [range, step]) => self.stepped(range, step, name.span, env, want),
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
                (call(Func::Constant, vec![Expr::Word(ty), self.expect(value, env, Bits).0]), one(Kind::Constant))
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
        let mut want = Want::compared_with(ty.compared_kind(), left.span);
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
