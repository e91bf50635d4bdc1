//! Finds what each name in a `does` block or a function means.

use super::built_in_names;
use crate::{
    check::{
        Checker,
        scope::{Binding, Env, Kind, Name},
    },
    diagnostic::Diagnostic,
    source::Span,
    syntax::ast::{self, ExprKind, Statement, Word},
};
use nvvm_model::{
    does::{Builtin, Primitive, Term, Type, WORD_SETS},
    op::Expr,
    support::counted,
};

/// Where each term is written, by its address.
pub(super) type Spans = Vec<(usize, Span)>;

type Placed = (Term, Span);

const NOTHING: Term = Term::Block(&[]);

pub(super) struct Namer<'n, 'a> {
    checker: &'n mut Checker<'a>,
    names: &'n [Name],
    locals: Vec<Word>,
    outer: Vec<Expr>,
    spans: Spans,
    is_broken: bool,
}

impl<'n, 'a> Namer<'n, 'a> {
    pub fn new(checker: &'n mut Checker<'a>, names: &'n [Name], locals: Vec<Word>) -> Self {
        Self { checker, names, locals, outer: Vec::new(), spans: Spans::new(), is_broken: false }
    }

    /// The term, unless it has an error; what its `Term::Outer`s stand for; and its places.
    pub fn whole(mut self, body: &'a ast::Expr, env: &Env<'a>) -> (Option<Term>, Vec<Expr>, Spans) {
        let body = self.term(body, env);
        let body = Term::Block(self.kept(vec![body]));
        self.checker.spend(self.spans.len(), self.spans[0].1);
        ((!self.is_broken).then_some(body), self.outer, self.spans)
    }

    fn fail(&mut self, diagnostic: Diagnostic) -> Term {
        self.is_broken = true;
        self.checker.error(diagnostic);
        NOTHING
    }

    fn kept(&mut self, terms: Vec<Placed>) -> &'static [Term] {
        let kept: &[Term] = Vec::from_iter(terms.iter().map(|(term, _)| *term)).leak();
        self.spans.extend(kept.iter().zip(terms).map(|(term, (_, span))| (std::ptr::from_ref(term).addr(), span)));
        kept
    }

    fn array<const N: usize>(&mut self, terms: [Placed; N]) -> &'static [Term; N] {
        self.kept(terms.into()).first_chunk().unwrap_or(&const { [NOTHING; N] })
    }

    fn all(&mut self, exprs: &'a [ast::Expr], env: &Env<'a>) -> Vec<Placed> {
        exprs.iter().map(|expr| self.term(expr, env)).collect()
    }

    fn term(&mut self, expr: &'a ast::Expr, env: &Env<'a>) -> Placed {
        let term = match &expr.kind {
            ExprKind::Number(text) => self.number(text, expr.span),
            ExprKind::Word(text) => self.word(Word { text, span: expr.span }, expr, env),
            ExprKind::Text(text) => Term::Word(text),
            ExprKind::List(items) => {
                let items = self.all(items, env);
                Term::List(self.kept(items))
            }
            ExprKind::Call(name, arguments) => {
                let arguments = self.all(arguments, env);
                self.call(*name, arguments)
            }
            ExprKind::If(condition, then, otherwise) => {
                let (condition, then) = (self.term(condition, env), self.term(then, env));
                let otherwise = otherwise.as_ref().map_or((NOTHING, expr.span), |otherwise| self.term(otherwise, env));
                Term::Choose(self.array([condition, then, otherwise]))
            }
            ExprKind::Match(subject, arms) => self.matching(subject, arms, env),
            ExprKind::Statement(statement) => self.statement(statement, env),
            ExprKind::Template(_) | ExprKind::Hole(..) => self.outer(expr, env),
        };
        (term, expr.span)
    }

    fn statement(&mut self, statement: &'a Statement, env: &Env<'a>) -> Term {
        let outside = self.locals.len();
        let term = match statement {
            Statement::Block(statements) => {
                let terms = self.all(statements, env);
                Term::Block(self.kept(terms))
            }
            Statement::Let(name, value) => {
                let value = self.term(value, env);
                self.locals.push(*name);
                return Term::Declare(&self.kept(vec![value])[0]);
            }
            Statement::Assign(place, value) => {
                let sides = [self.term(place, env), self.term(value, env)];
                Term::Assign(self.array(sides))
            }
            Statement::For(name, values, body) => {
                let values = self.term(values, env);
                self.locals.push(*name);
                let body = self.term(body, env);
                Term::Each(self.array([values, body]))
            }
        };
        self.locals.truncate(outside);
        term
    }

    /// The subject becomes a variable with no name, so that it is worked out once.
    fn matching(&mut self, subject: &'a ast::Expr, arms: &'a [(ast::Expr, ast::Expr)], env: &Env<'a>) -> Term {
        let (span, value) = (subject.span, self.term(subject, env));
        let (declared, subject) = (Term::Declare(&self.kept(vec![value])[0]), Term::Local(self.locals.len()));
        self.locals.push(Word { text: "", span });
        let mut chain = (Term::Builtin(Builtin::Impossible, &[]), span);
        for (pattern, value) in arms.iter().rev() {
            let value = self.term(value, env);
            chain = if matches!(pattern.kind, ExprKind::Word("_")) {
                value
            } else {
                let set = self.term(pattern, env);
                let test = (Term::Builtin(Builtin::In, self.kept(vec![(subject, span), set])), pattern.span);
                (Term::Choose(self.array([test, value, chain])), pattern.span)
            };
        }
        self.locals.pop();
        Term::Block(self.kept(vec![(declared, span), chain]))
    }

    fn number(&mut self, text: &str, span: Span) -> Term {
        let digits = text.replace('_', "");
        let number = match digits.strip_prefix("0x") {
            Some(hex) => u64::from_str_radix(hex, 16).ok().map(Term::Int),
            None if digits.contains('.') => digits.parse().ok().map(Term::Real),
            None => digits.parse().ok().map(Term::Int),
        };
        number.unwrap_or_else(|| self.fail(Diagnostic::new("this number does not fit in 64 bits", span)))
    }

    fn outer(&mut self, expr: &'a ast::Expr, env: &Env<'a>) -> Term {
        let errors = self.checker.diagnostics.len();
        let resolved = self.checker.resolve(expr, env, self.names, Kind::Any).0;
        self.is_broken |= self.checker.diagnostics.len() > errors;
        Term::Outer(self.outer.iter().position(|known| *known == resolved).unwrap_or_else(|| {
            self.outer.push(resolved);
            self.outer.len() - 1
        }))
    }

    fn word(&mut self, word: Word, expr: &'a ast::Expr, env: &Env<'a>) -> Term {
        let Word { text, span } = word;
        if let Some(index) = self.locals.iter().rposition(|local| local.text == text) {
            self.checker.link(span, |_| Some(self.locals[index].span));
            return Term::Local(index);
        }
        self.checker.link(span, |_| env.declaration(text));
        match env.get(text) {
            // A bare word may be a setting, which the rest of the language does not know.
            Some(Binding::Argument(argument, env)) if argument.word().is_some() => {
                let locals = std::mem::take(&mut self.locals);
                let term = self.term(argument, env).0;
                self.locals = locals;
                return term;
            }
            None if !self.names.iter().any(|name| name.text == text)
                && !["true", "false", "absent"].contains(&text) => {}
            _ => return self.outer_word(word, expr, env),
        }
        let cases = self.checker.enums.iter().flat_map(|declared| declared.info.cases).map(|case| case.name);
        let words = WORD_SETS.iter().flat_map(|(_, words)| *words).copied().chain(cases);
        if Type::named(text).is_some() || words.clone().any(|known| known == text) {
            return Term::Word(text);
        }
        let names = self.locals.iter().map(|local| local.text).chain(self.names.iter().map(|name| name.text));
        let diagnostic = Diagnostic::new(format!("unknown name `{text}`"), span).suggest(text, names.chain(words));
        self.fail(diagnostic.help("name a variable, a field, a type, an enum's case or a primitive's setting"))
    }

    /// A function has no op around it, so these three cannot be left to the op.
    fn outer_word(&mut self, word: Word, expr: &'a ast::Expr, env: &Env<'a>) -> Term {
        match word.text {
            "true" => Term::Flag(true),
            "false" => Term::Flag(false),
            "absent" => Term::Absent,
            _ => self.outer(expr, env),
        }
    }

    fn call(&mut self, name: Word, mut arguments: Vec<Placed>) -> Term {
        let (count, functions) = (arguments.len(), &self.checker.functions);
        let declared = self.checker.visible(name.span, |owner| functions.declared.get(&(owner, name.text)).copied());
        let builtins = Builtin::ALL.iter().filter(|(_, known, ..)| *known == name.text);
        let parameters: Vec<&str> = if let Some(declared) = declared {
            self.checker.link(name.span, |_| Some(declared.name.span));
            if declared.params.len() == count {
                let function = self.checker.function(declared, name.span);
                self.is_broken |= function.is_none();
                return function.map_or(NOTHING, |function| Term::Call(function, self.kept(arguments)));
            }
            declared.params.iter().map(|param| param.text).collect()
        } else if let Some((builtin, _, parameters, _)) = builtins.max_by_key(|(_, _, known, _)| known.len() == count) {
            if parameters.len() == count {
                return Term::Builtin(*builtin, self.kept(arguments));
            }
            parameters.to_vec()
        } else if let Some(known) = Primitive::ALL.iter().find(|known| known.name == name.text) {
            if known.parameters.len() == count {
                return Term::Act(known.primitive, self.kept(arguments));
            }
            known.parameters.iter().map(|(name, _)| *name).collect()
        } else if Type::named(name.text).is_some() {
            if count == 1 {
                arguments.push((Term::Word(name.text), name.span));
                return Term::Builtin(Builtin::Cast, self.kept(arguments));
            }
            vec!["value"]
        } else {
            let known = built_in_names().chain(functions.declared.keys().map(|(_, name)| *name));
            let diagnostic = Diagnostic::new(format!("unknown function `{}`", name.text), name.span);
            let diagnostic =
                diagnostic.suggest(name.text, known).help("declare it with `fn`, or include the file that does");
            self.is_broken = true;
            self.checker.missing(name, diagnostic);
            return NOTHING;
        };
        let message = format!("`{}({})` is given {}", name.text, parameters.join(", "), counted(count, "argument"));
        self.fail(Diagnostic::new(message, name.span))
    }
}
