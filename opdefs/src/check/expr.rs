//! Resolves the names in expressions.

use super::{
    Checker,
    scope::{Binding, Env, Kind, NO_OP, Name, Size},
};
use crate::{
    diagnostic::Diagnostic,
    limits::{BYTES_PER_TERM, MAX_DEPTH, MAX_TERMS},
    source::Span,
    syntax::ast::{self, ExprKind},
};
use nvvm_model::{
    op::{Expr, Func, Scalar, Space, Value, Variant},
    support::comma_list,
};

const TYPE_NAMES: [&str; 11] = ["i1", "i8", "i16", "i32", "i64", "i128", "f16", "bf16", "f32", "f64", "any"];

pub(super) struct Resolver<'r, 'a> {
    pub checker: &'r mut Checker<'a>,
    names: &'r [Name],
    size: Size,
    depth: usize,
}

pub(super) type Typed = (Expr, Kind);

pub(super) fn call(func: Func, args: Vec<Expr>) -> Expr {
    Expr::Call(func, args.leak())
}

pub(super) fn choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr::If(Box::leak(Box::new([condition, then, otherwise])))
}

impl<'a> Checker<'a> {
    pub(super) fn resolve(
        &mut self,
        expr: &'a ast::Expr,
        env: &Env<'a>,
        names: &[Name],
        expected: Kind,
    ) -> (Expr, Kind, Size) {
        if self.has_given_up() {
            return (Expr::Absent, Kind::Any, Size::default());
        }
        let mut resolver = Resolver { checker: self, names, size: Size::default(), depth: 0 };
        let (resolved, kind) = resolver.expect(expr, env, expected);
        let (size, too_large) = (resolver.size, resolver.too_large());
        self.spend(size.terms.min(MAX_TERMS), expr.span);
        if too_large {
            let message = format!(
                "with its lets and arguments expanded, this has more than {MAX_TERMS} terms or {MAX_DEPTH} levels"
            );
            self.error(Diagnostic::new(message, expr.span).help("use a `table` for a long choice"));
            return (Expr::Absent, Kind::Any, Size::default());
        }
        (resolved, kind, size)
    }

    pub(super) fn constant(&mut self, expr: &'a ast::Expr, env: &Env<'a>) -> Value {
        Variant::unknown(&NO_OP).eval(&self.resolve(expr, env, &[], Kind::Word).0)
    }

    pub(super) fn constant_text(&mut self, expr: &'a ast::Expr, env: &Env<'a>) -> String {
        Variant::unknown(&NO_OP).text(&self.resolve(expr, env, &[], Kind::Text).0)
    }
}

impl Kind {
    fn describe(self) -> String {
        match self {
            Self::Bool => "a condition".into(),
            Self::Int => "a number".into(),
            Self::Text => "a string".into(),
            Self::Type => "a type".into(),
            Self::Space => "an address space".into(),
            Self::Values => "an operand or a result".into(),
            Self::Enum(info) => format!("a `{}`", info.name),
            Self::Any | Self::Word => "a value".into(),
        }
    }

    fn accepts(self, found: Self) -> bool {
        match (self, found) {
            // Any value is a condition: whether it is there.
            (Self::Any | Self::Word | Self::Bool, _) | (_, Self::Any | Self::Word) => true,
            // A case names a type or a space, or equals the case of the same name.
            (Self::Type | Self::Space | Self::Enum(_), Self::Enum(_))
            | (Self::Enum(_), Self::Type)
            | (Self::Int, Self::Bool) => true,
            _ => self == found,
        }
    }
}

impl<'a> Resolver<'_, 'a> {
    pub fn too_large(&self) -> bool {
        self.size.terms > MAX_TERMS || self.size.depth > MAX_DEPTH
    }

    fn grow(&mut self, size: Size) {
        self.size = Size { terms: self.size.terms + size.terms, depth: self.size.depth.max(self.depth + size.depth) };
    }

    /// Counts a literal's text, which templates could otherwise multiply without bound.
    fn literal(&mut self, value: Expr) -> Expr {
        if let Expr::Text(text) = value {
            self.grow(Size { terms: text.len() / BYTES_PER_TERM, depth: 0 });
        }
        if self.too_large() { Expr::Absent } else { value }
    }

    pub fn fail(&mut self, diagnostic: Diagnostic) -> Typed {
        self.checker.error(diagnostic);
        (Expr::Absent, Kind::Any)
    }

    pub fn expect(&mut self, expr: &'a ast::Expr, env: &Env<'a>, expected: Kind) -> Typed {
        self.grow(Size { terms: 1, depth: 1 });
        if self.too_large() || self.checker.has_given_up() {
            return (Expr::Absent, Kind::Any);
        }
        self.depth += 1;
        let (resolved, kind) = self.infer(expr, env, expected);
        self.depth -= 1;
        if expected.accepts(kind) {
            return (resolved, kind);
        }
        self.fail(Diagnostic::new(format!("expected {}, found {}", expected.describe(), kind.describe()), expr.span))
    }

    fn infer(&mut self, expr: &'a ast::Expr, env: &Env<'a>, expected: Kind) -> Typed {
        match &expr.kind {
            ExprKind::Number(text) if matches!(expected, Kind::Enum(_)) => self.word(text, expr.span, env, expected),
            ExprKind::Number(text) => match number(text) {
                Some(value) => (Expr::Int(value), Kind::Int),
                None => self.fail(Diagnostic::new("this number does not fit in 64 bits", expr.span)),
            },
            ExprKind::Word(text) => self.word(text, expr.span, env, expected),
            ExprKind::Text(text) if text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace()) => {
                self.fail(Diagnostic::new("a string cannot hold a control character", expr.span).help("remove it"))
            }
            ExprKind::Text(text) => (self.literal(Expr::Text(text)), Kind::Text),
            ExprKind::Template(parts) => {
                (concat(parts.iter().map(|part| self.expect(part, env, Kind::Any).0)), Kind::Text)
            }
            ExprKind::Hole(affix, inner) => (self.hole(affix, inner, env), Kind::Text),
            ExprKind::List(items) => {
                let items: Vec<Typed> = items.iter().map(|item| self.expect(item, env, expected)).collect();
                let kind = items.first().map_or(Kind::Any, |first| first.1);
                (Expr::List(items.into_iter().map(|item| item.0).collect::<Vec<_>>().leak()), kind)
            }
            ExprKind::Call(name, args) => self.call(*name, args, env),
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.expect(condition, env, Kind::Bool).0;
                let (then, kind) = self.expect(then, env, expected);
                let otherwise =
                    otherwise.as_ref().map_or((Expr::Absent, kind), |otherwise| self.expect(otherwise, env, expected));
                (choice(condition, then, otherwise.0), if otherwise.1 == kind { kind } else { Kind::Any })
            }
            ExprKind::Match(subject, arms) => {
                let before = self.size.terms;
                let (subject, subject_kind) = self.expect(subject, env, Kind::Any);
                // Each arm evaluates the subject again, one level further down.
                self.grow(Size { terms: (self.size.terms - before) * arms.len(), depth: arms.len() });
                let mut arm = |(pattern, value): &'a (ast::Expr, ast::Expr)| {
                    let wildcard = matches!(pattern.kind, ExprKind::Word("_"));
                    ((!wildcard).then(|| self.expect(pattern, env, subject_kind).0), self.expect(value, env, expected))
                };
                let arms: Vec<(Option<Expr>, Typed)> = arms.iter().map(&mut arm).collect();
                let kind = arms.iter().map(|arm| arm.1.1).reduce(|all, kind| if all == kind { all } else { Kind::Any });
                let chain = arms.into_iter().rfold(Expr::Absent, |rest, (pattern, (value, _))| {
                    pattern.map_or(value, |pattern| choice(call(Func::In, vec![subject, pattern]), value, rest))
                });
                (chain, kind.unwrap_or(Kind::Any))
            }
        }
    }

    fn hole(&mut self, affix: &'static str, inner: &'a ast::Expr, env: &Env<'a>) -> Expr {
        let (value, kind) = self.expect(inner, env, Kind::Any);
        match (value, inner.word()) {
            (_, Some(flag)) if kind == Kind::Bool => {
                choice(value, Expr::Text(format!("{affix}{}", flag.text).leak()), Expr::Absent)
            }
            (Expr::Text(""), _) => value,
            (Expr::Text(_), _) if affix.is_empty() => value,
            (Expr::Text(text) | Expr::Word(text), _) if affix != "@" => Expr::Text(format!("{affix}{text}").leak()),
            (Expr::Int(number), _) if affix != "@" => Expr::Text(format!("{affix}{number}").leak()),
            _ if affix.is_empty() => value,
            _ => Expr::Affix(affix, Box::leak(Box::new(value)), if affix == "@" { " " } else { "" }),
        }
    }

    fn word(&mut self, text: &'static str, span: Span, env: &Env<'a>, expected: Kind) -> Typed {
        match env.get(text) {
            Some(Binding::Argument(argument, env)) => return self.expect(argument, env, expected),
            Some(Binding::Value(Expr::Word(word))) if matches!(expected, Kind::Enum(_) | Kind::Space | Kind::Type) => {
                return self.word(word, span, &Env::default(), expected);
            }
            Some(Binding::Value(value)) => return (self.literal(*value), Kind::Any),
            None => {}
        }
        let literals: Vec<&str> = match expected {
            Kind::Enum(info) => info.cases.iter().map(|case| case.name).collect(),
            Kind::Space => Space::NAMED.map(|(name, _)| name).into(),
            Kind::Type => TYPE_NAMES.into(),
            _ => Vec::new(),
        };
        if literals.contains(&text) {
            return (Expr::Word(text), expected);
        }
        if let Some(name) = self.names.iter().find(|name| name.text == text) {
            self.grow(name.size);
            return (name.expr, name.kind);
        }
        let open = matches!(expected, Kind::Any | Kind::Type);
        match text {
            "true" | "false" => (Expr::Bool(text == "true"), Kind::Bool),
            "absent" => (Expr::Absent, Kind::Any),
            _ if expected == Kind::Word => (Expr::Word(text), Kind::Any),
            "llvm" => (Expr::Int(self.checker.llvm.into()), Kind::Int),
            _ if open && Scalar::from_name(text).is_some() => (Expr::Word(text), Kind::Type),
            _ => {
                let message = match expected {
                    Kind::Enum(info) => format!("`{text}` is not a case of `{}`", info.name),
                    Kind::Space => format!("unknown address space `{text}`"),
                    Kind::Type => format!("unknown type `{text}`"),
                    _ => format!("unknown field `{text}`"),
                };
                let names: Vec<&str> =
                    self.names.iter().map(|name| name.text).chain(env.iter().map(|(name, _)| name)).collect();
                let known = if literals.is_empty() { &names } else { &literals };
                let help = if known.is_empty() {
                    "declare it above this line".into()
                } else {
                    format!("known here: {}", comma_list(known))
                };
                self.fail(
                    Diagnostic::new(message, span).suggest(text, literals.iter().chain(&names).copied()).help(help),
                )
            }
        }
    }
}

/// An integer, or a PTX version times ten.
fn number(text: &str) -> Option<i64> {
    let digits = text.replace(['_', '.'], "");
    match digits.split_once("0x") {
        Some((sign, hex)) => i64::from_str_radix(&format!("{sign}{hex}"), 16).ok(),
        None => digits.parse().ok(),
    }
}

/// Joins a template's parts, merging neighbouring text.
fn concat(parts: impl Iterator<Item = Expr>) -> Expr {
    let parts: Vec<Expr> = parts.collect();
    let text = |part: &Expr| if let Expr::Text(text) = *part { Some(text) } else { None };
    let join = |run: &[Expr]| match run {
        [only] => *only,
        _ => Expr::Text(run.iter().filter_map(text).collect::<String>().leak()),
    };
    let merged: Vec<Expr> = parts.chunk_by(|left, right| text(left).and(text(right)).is_some()).map(join).collect();
    match merged[..] {
        [] => Expr::Text(""),
        [text @ Expr::Text(_)] => text,
        _ => Expr::Concat(merged.leak()),
    }
}
