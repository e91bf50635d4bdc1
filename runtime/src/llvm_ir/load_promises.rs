//! The ways in which LLVM IR promises that nothing else writes what a load reads, and how to take each back.

use super::{
    describe::Described,
    harden::Repair,
    nodes::root,
    survey::{Site, Survey},
};
use crate::ffi::llvm::Attribute;

pub const INVARIANT: &str = "invariant.load";

/// What a `noalias` parameter leaves on its accesses when its function is inlined.
const SCOPE: &str = "alias.scope";

/// The scopes that an instruction is said not to touch.
const EXCLUDED_SCOPES: &str = "noalias";

pub struct Promises<'s> {
    survey: &'s Survey<'s>,
    described: &'s Described<'s>,
    /// The load in the input, if it is marked invariant.
    invariant: Option<Site<'s>>,
    /// The same, if it has a scope.
    scoped: Option<Site<'s>>,
    /// The `noalias` parameter that it reads through.
    parameter: Option<usize>,
}

impl<'s> Promises<'s> {
    /// `load` is a node of `described`.
    pub fn of(survey: &'s Survey<'s>, described: &'s Described<'s>, load: usize) -> Self {
        let site = described.origins[load].site.map(|site| survey.sites[site]);
        let marked = |name: &str| site.filter(|site| site.instruction.has_metadata(name));
        let base = root(described.origins[described.body.nodes[load].operands[0]].value);
        let function = survey.defined[described.function];
        let is_noalias = |index: &usize| function.parameter_has(*index, Attribute::named("noalias"));
        let parameter = described.numbers.get(&base).copied().filter(is_noalias);
        Self { survey, described, invariant: marked(INVARIANT), scoped: marked(SCOPE), parameter }
    }

    pub fn is_invariant(&self) -> bool {
        self.invariant.is_some()
    }

    /// A scope, in contrast, holds only against the ops that name it.
    pub fn covers_every_op(&self) -> bool {
        self.is_invariant() || self.parameter.is_some()
    }

    /// Whether a node is said not to touch the load's scope.
    pub fn scope_excludes(&self, node: usize) -> bool {
        let (Some(load), origin) = (self.scoped, &self.described.origins[node]) else { return false };
        match origin.site.map(|site| self.survey.sites[site]).filter(|other| other.function == load.function) {
            Some(other) => {
                let excluded = other.instruction.metadata_items(EXCLUDED_SCOPES);
                load.instruction.metadata_items(SCOPE).iter().any(|scope| excluded.contains(scope))
            }
            // It has the marks of the call that it was inlined at.
            None => origin.value.instruction().is_some_and(|own| own.has_metadata(EXCLUDED_SCOPES)),
        }
    }

    pub fn repairs(&self, with_scope: bool) -> impl Iterator<Item = Repair> {
        let drop = |site: Option<Site>, name| Some(Repair::DropMetadata { tag: site?.tag?, name });
        let function = self.described.function;
        let of_parameter = self.parameter.map(|parameter| Repair::DropNoalias { function, parameter });
        [drop(self.invariant, INVARIANT), of_parameter, drop(self.scoped.filter(|_| with_scope), SCOPE)]
            .into_iter()
            .flatten()
    }
}

/// What a finding calls the load, and its fix.
pub fn wording(repair: Repair) -> (&'static str, &'static str) {
    match repair {
        Repair::DropNoalias { .. } => ("a load through a `noalias` parameter", "drop `noalias`, or run `--harden`"),
        Repair::DropMetadata { name: SCOPE, .. } => {
            ("a load through an inlined `noalias` parameter", "drop its `!alias.scope`, or run `--harden`")
        }
        _ => ("an invariant load", "use a plain load, or run `--harden`"),
    }
}
