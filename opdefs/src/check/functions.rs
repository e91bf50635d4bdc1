//! Resolves operators and built-in functions.

use super::{
    expr::{Resolver, Typed, call},
    scope::{Env, Kind},
};
use crate::{
    diagnostic::Diagnostic,
    syntax::ast::{self, Word},
};
use Kind::{Any, Bool, Int, Space, Text, Type, Values};
use nvvm_model::op::{Expr, Func};

const SIGNATURES: [(&str, Func, &[Kind], Kind); 26] = [
    ("!", Func::Not, &[Bool], Bool),
    ("&&", Func::And, &[Bool, Bool], Bool),
    ("||", Func::Or, &[Bool, Bool], Bool),
    ("<", Func::Lt, &[Int, Int], Bool),
    ("<=", Func::Le, &[Int, Int], Bool),
    ("+", Func::Add, &[Int, Int], Int),
    ("-", Func::Sub, &[Int, Int], Int),
    ("*", Func::Mul, &[Int, Int], Int),
    ("/", Func::Div, &[Int, Int], Int),
    ("%", Func::Rem, &[Int, Int], Int),
    ("..=", Func::Range, &[Int, Int], Int),
    ("min", Func::Min, &[Int, Int], Int),
    ("max", Func::Max, &[Int, Int], Int),
    ("start", Func::Start, &[Any], Int),
    ("end", Func::End, &[Any], Int),
    ("vector", Func::Vector, &[Int, Type], Type),
    ("struct", Func::Struct, &[Int, Type], Type),
    ("type", Func::TypeOf, &[Values], Type),
    ("space", Func::SpaceOf, &[Values], Space),
    ("count", Func::Count, &[Any], Int),
    ("bits", Func::Bits, &[Type], Int),
    ("name", Func::Name, &[Any], Any),
    ("number", Func::Number, &[Any, Int], Int),
    ("unit", Func::Unit, &[Bool], Text),
    ("splice", Func::Splice, &[Text, Values, Values, Values], Text),
    ("statements", Func::Statements, &[Text], Int),
];

const CONSTANT_TYPES: [&str; 5] = ["i1", "i8", "i16", "i32", "i64"];

impl<'a> Resolver<'_, 'a> {
    pub(super) fn call(&mut self, name: Word, args: &'a [ast::Expr], env: &Env<'a>) -> Typed {
        match (name.text, args) {
            ("==" | "!=" | "in", [left, right]) => {
                let (left, kind) = self.expect(left, env, Any);
                if kind == Values && right.word().is_none_or(|word| word.text != "absent") {
                    return self.fail(
                        Diagnostic::new("an operand has no value to compare", name.span)
                            .help("compare its `type(..)`, `space(..)` or `count(..)`"),
                    );
                }
                let right = self.expect(right, env, kind).0;
                let test = call(if name.text == "in" { Func::In } else { Func::Eq }, vec![left, right]);
                (if name.text == "!=" { call(Func::Not, vec![test]) } else { test }, Bool)
            }
            (">" | ">=", [left, right]) => {
                let swapped = vec![self.expect(right, env, Int).0, self.expect(left, env, Int).0];
                (call(if name.text == ">" { Func::Lt } else { Func::Le }, swapped), Bool)
            }
            ("..", [first, end]) => {
                let first = self.expect(first, env, Int).0;
                let last = match self.expect(end, env, Int).0 {
                    Expr::Int(end) => Expr::Int(end.saturating_sub(1)),
                    end => call(Func::Sub, vec![end, Expr::Int(1)]),
                };
                (call(Func::Range, vec![first, last]), Int)
            }
            ("step", [range, step]) => match self.expect(range, env, Int).0 {
                Expr::Call(Func::Range, &[first, last]) => match self.expect(step, env, Int).0 {
                    Expr::Int(..=0) => self.fail(Diagnostic::new("a step is 1 or more", step.span)),
                    step => (call(Func::Range, vec![first, last, step]), Int),
                },
                _ if self.too_large() => (Expr::Absent, Any),
                _ => self
                    .fail(Diagnostic::new("`step` follows a range", name.span).help("write it like `8..=256 step 8`")),
            },
            ("ptr", [_, ..]) => {
                let pointers: Vec<Expr> =
                    args.iter().map(|space| call(Func::Ptr, vec![self.expect(space, env, Space).0])).collect();
                (if let [only] = pointers[..] { only } else { Expr::List(pointers.leak()) }, Type)
            }
            (ty, [value]) if CONSTANT_TYPES.contains(&ty) => {
                (call(Func::Constant, vec![Expr::Word(ty), self.expect(value, env, Int).0]), Values)
            }
            _ => match SIGNATURES.iter().find(|signature| signature.0 == name.text) {
                Some((_, func, params, result)) if params.len() == args.len() => (
                    call(*func, args.iter().zip(*params).map(|(arg, param)| self.expect(arg, env, *param).0).collect()),
                    *result,
                ),
                Some((_, _, params, _)) => self.fail(Diagnostic::new(
                    format!("`{}` takes {} arguments, not {}", name.text, params.len(), args.len()),
                    name.span,
                )),
                None => {
                    let known = SIGNATURES
                        .iter()
                        .map(|signature| signature.0)
                        .filter(|name| name.len() > 2)
                        .chain(CONSTANT_TYPES);
                    self.fail(
                        Diagnostic::new(format!("unknown function `{}`", name.text), name.span)
                            .suggest(name.text, known),
                    )
                }
            },
        }
    }
}
