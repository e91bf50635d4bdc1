//! Resolves the names in expressions, and checks their types.

use super::{
    Checker,
    mismatch::mismatch,
    scope::{Env, Kind, NO_OP, Name, Size},
    types::{Shape, Type, Want},
};
use crate::{
    diagnostic::Diagnostic,
    limits::{BYTES_PER_TERM, MAX_DEPTH, MAX_TERMS},
    source::Span,
    syntax::ast::{self, ExprKind},
};
use nvvm_model::op::{Expr, Func, Value, Variant};

pub(super) struct Resolver<'r, 'a> {
    pub checker: &'r mut Checker<'a>,
    pub names: &'r [Name],
    size: Size,
    depth: usize,
}

pub(super) type Typed = (Expr, Type);

pub(super) fn call(func: Func, args: Vec<Expr>) -> Expr {
    Expr::Call(func, args.leak())
}

pub(super) fn choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    Expr::If(Box::leak(Box::new([condition, then, otherwise])))
}

/// Stands for an expression that has an error. It fits everywhere, so the error is reported once.
pub(super) fn broken(span: Span) -> Typed {
    (Expr::Absent, Type::one(Kind::Any, span))
}

impl<'a> Checker<'a> {
    pub(super) fn resolve(
        &mut self,
        expr: &'a ast::Expr,
        env: &Env<'a>,
        names: &[Name],
        want: impl Into<Want>,
    ) -> (Expr, Type, Size) {
        let mut resolver = Resolver { checker: self, names, size: Size::default(), depth: 0 };
        let (resolved, ty) = resolver.expect(expr, env, want);
        let (size, too_large) = (resolver.size, resolver.too_large());
        self.spend(size.terms.min(MAX_TERMS), expr.span);
        if too_large {
            let message = format!(
                "with its lets and arguments expanded, this has more than {MAX_TERMS} terms or {MAX_DEPTH} levels"
            );
            self.error(Diagnostic::new(message, expr.span).help("use a `table` for a long choice"));
            return (Expr::Absent, Type::one(Kind::Any, expr.span), Size::default());
        }
        (resolved, ty, size)
    }

    pub(super) fn constant(&mut self, expr: &'a ast::Expr, env: &Env<'a>, want: impl Into<Want>) -> (Value, Type) {
        let (resolved, ty, _) = self.resolve(expr, env, &[], want);
        (Variant::unknown(&NO_OP).eval(&resolved), ty)
    }

    pub(super) fn constant_text(&mut self, expr: &'a ast::Expr, env: &Env<'a>) -> String {
        Variant::unknown(&NO_OP).text(&self.resolve(expr, env, &[], Kind::Text).0)
    }

    pub(super) fn constant_name(&mut self, expr: &'a ast::Expr, env: &Env<'a>) -> String {
        Variant::unknown(&NO_OP).text(&self.resolve(expr, env, &[], Kind::OpName).0)
    }
}

impl<'a> Resolver<'_, 'a> {
    pub fn too_large(&self) -> bool {
        self.size.terms > MAX_TERMS || self.size.depth > MAX_DEPTH
    }

    pub fn grow(&mut self, size: Size) {
        self.size = Size { terms: self.size.terms + size.terms, depth: self.size.depth.max(self.depth + size.depth) };
    }

    /// Counts a literal's text, which templates could otherwise multiply without bound.
    pub fn literal(&mut self, value: Expr) -> Expr {
        if let Expr::Text(text) = value {
            self.grow(Size { terms: text.len() / BYTES_PER_TERM, depth: 0 });
        }
        if self.too_large() { Expr::Absent } else { value }
    }

    pub fn fail(&mut self, diagnostic: Diagnostic) -> Typed {
        let span = diagnostic.span;
        self.checker.error(diagnostic);
        broken(span)
    }

    pub fn expect(&mut self, expr: &'a ast::Expr, env: &Env<'a>, want: impl Into<Want>) -> Typed {
        let want = want.into();
        self.grow(Size { terms: 1, depth: 1 });
        if self.too_large() || self.checker.has_given_up() {
            return broken(expr.span);
        }
        self.depth += 1;
        let (resolved, ty) = self.infer(expr, env, &want);
        self.depth -= 1;
        match want.misfit(ty) {
            Some(found) => self.fail(mismatch(&want, &found, expr.span)),
            None if want.kind == Kind::Condition && is_always_there(expr, ty) => self.fail(
                Diagnostic::new("as a condition, this is always true", expr.span)
                    .label("a value is true whenever it is there, even 0")
                    .help("compare it, like `n % 2 != 0` or `n in [1, 2]`"),
            ),
            None => (resolved, ty),
        }
    }

    fn infer(&mut self, expr: &'a ast::Expr, env: &Env<'a>, want: &Want) -> Typed {
        let one = |kind: Kind| Type::one(kind, expr.span);
        match &expr.kind {
            ExprKind::Number(text) if matches!(want.kind, Kind::Enum(_)) => self.word(text, expr.span, env, want),
            ExprKind::Number(text) => match number(text) {
                Some(value) => {
                    let kind = if text.contains('.') { Kind::Version } else { Kind::Int };
                    (Expr::Int(value), Type::of_literal(Expr::Int(value), kind, expr.span))
                }
                None => self.fail(Diagnostic::new("this number does not fit in 64 bits", expr.span)),
            },
            ExprKind::Word(text) => self.word(text, expr.span, env, want),
            ExprKind::Text(text) if text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace()) => {
                self.fail(Diagnostic::new("a string cannot hold a control character", expr.span).help("remove it"))
            }
            ExprKind::Text(text) => (self.literal(Expr::Text(text)), one(Kind::Text)),
            ExprKind::Template(parts) => {
                let of_part = if want.kind == Kind::OpName { Kind::OpName } else { Kind::Any };
                (concat(parts.iter().map(|part| self.expect(part, env, of_part).0)), one(Kind::Text))
            }
            ExprKind::Hole(affix, inner) => (self.hole(affix, inner, env, want), one(Kind::Text)),
            ExprKind::List(items) => self.list(items, expr.span, env, want),
            ExprKind::Call(name, args) => self.call(*name, args, expr.span, env, want),
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.expect(condition, env, Kind::Condition).0;
                let (then, ty) = self.expect(then, env, want.of_branch());
                match otherwise.as_ref().map(|otherwise| self.expect(otherwise, env, want.of_branch())) {
                    Some((otherwise, other)) => (choice(condition, then, otherwise), ty.or(other)),
                    None => (choice(condition, then, Expr::Absent), ty),
                }
            }
            ExprKind::Match(subject, arms) => self.matching(subject, arms, env, want),
            ExprKind::Statement(_) => broken(expr.span),
        }
    }

    fn list(&mut self, items: &'a [ast::Expr], span: Span, env: &Env<'a>, want: &Want) -> Typed {
        let (mut resolved, mut all) = (Vec::with_capacity(items.len()), None::<Type>);
        for item in items {
            let (item, ty) = self.expect(item, env, Want { shape: None, ..want.of_branch() });
            resolved.push(item);
            all = Some(all.map_or(ty, |all| all.or(ty)));
        }
        (Expr::List(resolved.leak()), all.unwrap_or(Type::one(Kind::Any, span)).shaped(Shape::List))
    }

    fn matching(
        &mut self,
        subject: &'a ast::Expr,
        arms: &'a [(ast::Expr, ast::Expr)],
        env: &Env<'a>,
        want: &Want,
    ) -> Typed {
        let (before, span) = (self.size.terms, subject.span);
        let (subject, subject_type) = self.compared(subject, env, true);
        // Each arm evaluates the subject again, one level further down.
        self.grow(Size { terms: (self.size.terms - before) * arms.len(), depth: arms.len() });
        let patterns = Want::compared_with(subject_type.compared_kind(), span);
        let mut arm = |(pattern, value): &'a (ast::Expr, ast::Expr)| {
            let wildcard = matches!(pattern.kind, ExprKind::Word("_"));
            ((!wildcard).then(|| self.expect(pattern, env, patterns).0), self.expect(value, env, want.of_branch()))
        };
        let arms: Vec<(Option<Expr>, Typed)> = arms.iter().map(&mut arm).collect();
        let ty = arms.iter().map(|(_, (_, ty))| *ty).reduce(Type::or);
        let chain = arms.into_iter().rfold(Expr::Absent, |rest, (pattern, (value, _))| {
            pattern.map_or(value, |pattern| choice(call(Func::In, vec![subject, pattern]), value, rest))
        });
        (chain, ty.unwrap_or(Type::one(Kind::Absent, span)))
    }

    fn hole(&mut self, affix: &'static str, inner: &'a ast::Expr, env: &Env<'a>, want: &Want) -> Expr {
        let (mut value, ty) = self.expect(inner, env, Kind::Any);
        if ty.has_version() && want.kind != Kind::OpName {
            let version = Want::from(Kind::Version);
            if let Some(found) = version.misfit(ty) {
                return self.fail(mismatch(&version, &found, inner.span)).0;
            }
            value = call(Func::Decimal, vec![value]);
        }
        match (value, inner.word()) {
            (_, Some(flag)) if ty.is_flag() => {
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
}

/// Whether this is true even where it looks false: a list, a string, or a number that may be 0.
fn is_always_there(expr: &ast::Expr, ty: Type) -> bool {
    match &expr.kind {
        ExprKind::Number(text) => number(text) == Some(0),
        ExprKind::Template(_) | ExprKind::List(_) => true,
        ExprKind::Call(name, _) => ty.kind() == Kind::Int && !matches!(name.text, "number" | "known" | "bits" | "end"),
        _ => false,
    }
}

/// An integer, or a PTX version times ten.
fn number(text: &str) -> Option<i64> {
    if let Ok(plain) = text.parse() {
        return Some(plain);
    }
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
