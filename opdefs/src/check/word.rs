//! Finds what a bare word means. That depends on what its place wants.

use super::{
    expr::{Resolver, Typed},
    scope::{Binding, Env, Kind},
    types::{Type, Want},
};
use crate::{diagnostic::Diagnostic, source::Span};
use nvvm_model::{
    op::{Expr, Scalar, Space, TypeSet},
    support::comma_list,
};

const SCALAR_NAMES: [&str; 10] = ["i1", "i8", "i16", "i32", "i64", "i128", "f16", "bf16", "f32", "f64"];

pub(super) fn type_names() -> impl Iterator<Item = &'static str> + Clone {
    SCALAR_NAMES.into_iter().chain(TypeSet::ALL.iter().map(|set| set.name))
}

/// The words that stand for themselves where `kind` is wanted.
fn literals(kind: Kind) -> impl Iterator<Item = &'static str> + Clone {
    let cases = if let Kind::Enum(info) = kind { info.cases } else { &[] };
    let spaces: &[(&str, Space)] = if kind == Kind::Space { &Space::NAMED } else { &[] };
    let types = (kind == Kind::Type).then(type_names).into_iter().flatten();
    cases.iter().map(|case| case.name).chain(spaces.iter().map(|(name, _)| *name)).chain(types)
}

impl<'a> Resolver<'_, 'a> {
    pub(super) fn word(&mut self, text: &'static str, span: Span, env: &Env<'a>, want: &Want) -> Typed {
        let one = |kind: Kind| Type::one(kind, span);
        let has_literals = matches!(want.kind, Kind::Enum(_) | Kind::Space | Kind::Type);
        self.checker.link(span, |_| env.declaration(text));
        match env.get(text) {
            Some(Binding::Argument(argument, env)) => {
                // A class may ask whether it was given an argument, whatever that is.
                return self.expect(argument, env, Want { cause: want.cause.or(Some(span)), ..want.of_branch() });
            }
            Some(Binding::Value(Expr::Word(word), _)) if has_literals => {
                return self.word(word, span, &Env::default(), want);
            }
            // A string shows a loop's `true` as it is, where it shows a flag by its name.
            Some(Binding::Value(value, Kind::Bool)) => return (*value, one(Kind::Bool).or(one(Kind::Absent))),
            Some(Binding::Value(value, kind)) => return (self.literal(*value), Type::of_literal(*value, *kind, span)),
            None => {}
        }
        if has_literals && literals(want.kind).any(|literal| literal == text) {
            self.checker.link(span, |checker| {
                let declared = checker.enums.iter().find(|declared| want.kind.is_enum(declared.info))?;
                Some(declared.case_spans[declared.info.cases.iter().position(|case| case.name == text)?])
            });
            return (Expr::Word(text), one(want.kind));
        }
        if let Some(name) = self.names.iter().find(|name| name.text == text) {
            self.checker.link(span, |_| Some(name.span));
            self.grow(name.size);
            return (name.expr, name.ty);
        }
        match text {
            "true" | "false" => {
                let value = Expr::Bool(text == "true");
                (value, Type::of_literal(value, Kind::Bool, span))
            }
            "absent" => (Expr::Absent, one(Kind::Absent)),
            _ if want.kind == Kind::Word && !want.compared => (Expr::Word(text), one(Kind::Word)),
            "llvm" => (Expr::Int(self.checker.llvm.into()), one(Kind::Int)),
            _ if !matches!(want.kind, Kind::Enum(_) | Kind::Space | Kind::Condition)
                && Scalar::from_name(text).is_some() =>
            {
                (Expr::Word(text), one(Kind::Type))
            }
            _ => self.unknown_word(text, span, env, want),
        }
    }

    fn unknown_word(&mut self, text: &'static str, span: Span, env: &Env<'a>, want: &Want) -> Typed {
        let message = match want.kind {
            Kind::Enum(info) => format!("`{text}` is not a case of `{}`", info.name),
            Kind::Space => format!("unknown address space `{text}`"),
            Kind::Type => format!("unknown type `{text}`"),
            _ => format!("unknown field `{text}`"),
        };
        let literals: Vec<&str> = literals(want.kind).collect();
        let names: Vec<&str> =
            self.names.iter().map(|name| name.text).chain(env.iter().map(|(name, _)| name)).collect();
        let known = if literals.is_empty() { &names } else { &literals };
        let help = if known.is_empty() {
            "declare it above this line".into()
        } else {
            format!("known here: {}", comma_list(known))
        };
        let diagnostic =
            Diagnostic::new(message, span).suggest(text, literals.iter().chain(&names).copied()).help(help);
        self.fail(match (want.kind, want.cause) {
            (Kind::Enum(info), Some(cause)) if want.compared => {
                diagnostic.related(cause, format!("this is a case of `{}`", info.name))
            }
            _ => diagnostic,
        })
    }
}
