//! What names mean while one op is checked.

pub use super::types::Kind;
use super::types::Type;
use crate::{source::Span, syntax::ast};
use nvvm_model::{
    OpInfo,
    op::{Expr, Written},
    target::Platform,
};
use std::rc::Rc;

pub static NO_PLATFORM: Platform = Platform { gpus: &[], versions: &[] };

/// An op with no field, for evaluating constants.
pub static NO_OP: OpInfo = OpInfo {
    name: "",
    rust_name: "",
    fields: &[],
    lets: &[],
    tables: &[],
    constraints: &[],
    effect_rules: &[],
    requirements: &[],
    lowerings: &[],
    written: Written::As { lowered: Expr::Absent, spelt: &[] },
    does: None,
    platform: &NO_PLATFORM,
};

#[derive(Clone)]
pub enum Binding<'a> {
    /// A loop's variable.
    Value(Expr, Kind),
    /// A class's argument, resolved at each use, since its meaning depends on the place.
    Argument(&'a ast::Expr, Env<'a>),
}

/// The loop variables and class parameters in scope.
#[derive(Clone, Default)]
pub struct Env<'a>(Option<Rc<(ast::Word, Binding<'a>, Env<'a>)>>);

impl<'a> Env<'a> {
    pub fn with(&self, name: ast::Word, binding: Binding<'a>) -> Self {
        Self(Some(Rc::new((name, binding, self.clone()))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn links(&self) -> impl Iterator<Item = &(ast::Word, Binding<'a>, Env<'a>)> {
        std::iter::successors(self.0.as_deref(), |link| link.2.0.as_deref())
    }

    /// Where a variable or a parameter is declared.
    pub fn declaration(&self, name: &str) -> Option<Span> {
        self.links().find(|link| link.0.text == name).map(|link| link.0.span)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Binding<'a>)> {
        self.links().map(|link| (link.0.text, &link.1))
    }

    pub fn get(&self, name: &str) -> Option<&Binding<'a>> {
        self.iter().find(|(bound, _)| *bound == name).map(|(_, binding)| binding)
    }
}

/// How much evaluating an expression can cost.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub terms: usize,
    pub depth: usize,
}

/// A field, a let or a table's column.
#[derive(Clone, Copy)]
pub struct Name {
    pub text: &'static str,
    pub span: Span,
    pub expr: Expr,
    pub ty: Type,
    pub size: Size,
}
