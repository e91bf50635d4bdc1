//! Prints `does` blocks, and the functions that they call, as statics.

use super::{
    Emitter, Module, spaced,
    table::{IMPORTS, exprs, literal, slice},
};
use crate::code::{list, string};
use nvvm_model::{
    does::{Function, Term},
    op::Does,
};

/// No family can have this name.
const MODULE: &str = "__functions";

impl Emitter<'_> {
    /// A user's function may have the name of a built-in one, which the built-in classes still call.
    fn function_name(&self, function: &Function) -> String {
        let declared = self.definitions.functions.iter().find(|declared| std::ptr::eq(declared.info, function));
        let is_imported = declared.is_some_and(|declared| self.definitions.sources[declared.span.file].imported);
        format!("{}_{}", if is_imported { "BASE" } else { "FN" }, function.name.to_ascii_uppercase())
    }

    fn term(&self, term: &Term, depth: usize) -> String {
        let around = |open: &str, terms: &[Term]| slice(open, terms, "])", depth, |term, depth| self.term(term, depth));
        match *term {
            Term::Absent => "T::Absent".into(),
            Term::Flag(value) => format!("T::Flag({value})"),
            Term::Int(value) => format!("T::Int({value})"),
            Term::Real(value) => format!("T::Real(f64::from_bits({:#x}))", value.to_bits()),
            Term::Word(word) => format!("T::Word({})", string(word, depth)),
            Term::Outer(index) => format!("T::Outer({index})"),
            Term::Local(index) => format!("T::Local({index})"),
            Term::List(terms) => around("T::List(&[", terms),
            Term::Builtin(builtin, terms) => around(&format!("T::Builtin(B::{builtin:?}, &["), terms),
            Term::Act(primitive, terms) => around(&format!("T::Act(P::{primitive:?}, &["), terms),
            Term::Call(function, terms) => {
                around(&format!("T::Call(&super::{MODULE}::{}, &[", self.function_name(function)), terms)
            }
            Term::Choose(terms) => around("T::Choose(&[", terms),
            Term::Block(terms) => around("T::Block(&[", terms),
            Term::Declare(value) => list("T::Declare(", &[format!("&{}", self.term(value, depth + 1))], ")", depth),
            Term::Assign(terms) => around("T::Assign(&[", terms),
            Term::Each(terms) => around("T::Each(&[", terms),
        }
    }

    pub(super) fn does(&self, does: &Does, depth: usize) -> String {
        literal("&Does", &[("body", self.term(&does.body, depth + 1)), ("outer", exprs(does.outer, depth + 1))], depth)
    }

    pub(super) fn functions(&self) -> Option<Module> {
        let mut items = self.definitions.ops.iter().chain(&self.definitions.notation);
        if self.definitions.functions.is_empty() || items.all(|item| item.does.is_none()) {
            return None;
        }
        let statics = self.definitions.functions.iter().map(|declared| {
            let members = [("name", format!("{:?}", declared.info.name)), ("body", self.term(&declared.info.body, 1))];
            format!(
                "pub static {}: Function = {};\n",
                self.function_name(declared.info),
                literal("Function", &members, 0)
            )
        });
        let items = spaced([IMPORTS.into()].into_iter().chain(statics));
        Some(Module::new(MODULE, "The functions that `does` blocks call.", items))
    }
}
