//! Checks `does` blocks and the functions that they call: first their names, and then, variant by variant, their
//! types and their effects.

mod names;
mod variants;

use super::{
    Checker,
    namespaces::Owner,
    op::{Draft, Resolved},
    scope::Env,
};
use crate::{
    definitions::FunctionDef,
    diagnostic::Diagnostic,
    limits::MAX_NESTING,
    source::Span,
    syntax::ast::{self, Word},
};
use names::{Namer, Spans};
use nvvm_model::{
    does::{Builtin, Function, Primitive, Type},
    op::Does,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub(super) struct Functions<'a> {
    declared: FxHashMap<(Owner, &'static str), &'a ast::Function>,
    /// By the span of their names. One that has an error is `None`.
    checked: FxHashMap<Span, Option<FunctionDef>>,
    /// Those being checked, each called by the one before.
    path: Vec<Word>,
    spans: Spans,
}

impl Functions<'_> {
    pub fn definitions(&self) -> Vec<FunctionDef> {
        let mut all: Vec<FunctionDef> = self.checked.values().flatten().cloned().collect();
        all.sort_by_key(|function| function.name_span);
        all
    }
}

/// The functions and primitives of the language itself.
pub(super) fn built_in_names() -> impl Iterator<Item = &'static str> + Clone {
    let builtins = Builtin::ALL.iter().filter(|(builtin, ..)| !builtin.is_operator());
    builtins.map(|(_, name, ..)| *name).chain(Primitive::ALL.iter().map(|one| one.name))
}

impl<'a> Checker<'a> {
    pub(super) fn declare_function(&mut self, function: &'a ast::Function) {
        let Word { text, span } = function.name;
        if !crate::names::is_snake_case(text) || Type::named(text).is_some() {
            let help = "give it a snake_case name that is not a type's";
            self.error(Diagnostic::new(format!("`{text}` cannot name a function"), span).help(help));
        } else if self.claim("function", text, span) {
            let owner = self.owner(span);
            self.functions.to_mut().declared.insert((owner, text), function);
        }
    }

    /// Call it once the enums are declared.
    pub(super) fn check_functions(&mut self) {
        let mut all: Vec<&ast::Function> = self.functions.declared.values().copied().collect();
        all.sort_by_key(|function| function.name.span);
        all.into_iter().for_each(|function| _ = self.function(function, function.name.span));
    }

    /// Checks a function the first time that it is asked for.
    fn function(&mut self, function: &'a ast::Function, used: Span) -> Option<&'static Function> {
        let (name, path) = (function.name, &self.functions.path);
        if let Some(checked) = self.functions.checked.get(&name.span) {
            return checked.as_ref().map(|checked| checked.info);
        } else if path.len() >= MAX_NESTING || path.iter().any(|caller| caller.span == name.span) {
            let message = format!("`{}` leads back to itself, or calls nest more than {MAX_NESTING} deep", name.text);
            self.error(Diagnostic::new(message, used).help("write the repetition as a `for` loop"));
            return None;
        }
        self.functions.to_mut().path.push(name);
        let (body, _, spans) = Namer::new(self, &[], function.params.clone()).whole(&function.body, &Env::default());
        let checked = body.map(|body| FunctionDef {
            info: Box::leak(Box::new(Function { name: name.text, body })),
            parameters: function.params.iter().map(|param| param.text).collect(),
            doc: self.doc_text(&function.doc, &Env::default(), name.span),
            span: function.span,
            name_span: name.span,
        });
        let (info, functions) = (checked.as_ref().map(|checked| checked.info), self.functions.to_mut());
        functions.path.pop();
        functions.spans.extend(spans);
        functions.checked.insert(name.span, checked);
        info
    }
}

impl<'a> Draft<'_, 'a> {
    pub(super) fn does(&mut self, body: &'a ast::Expr, env: &Env<'a>) {
        if let Some(first) = self.def.does.replace(body.span) {
            let diagnostic = Diagnostic::new(format!("`{}` has a second `does`", self.name), body.span);
            return self
                .error(diagnostic.related(first, "the first is here").help("put what they share in a function"));
        }
        let (body, outer, spans) = Namer::new(self.checker, &self.names, Vec::new()).whole(body, env);
        self.does = body.map(|body| Resolved { does: Box::leak(Box::new(Does { body, outer: outer.leak() })), spans });
    }
}
