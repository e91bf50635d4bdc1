//! The rules. Each gives errors, findings or repairs, and knows nothing of the IR that they are for.

mod assembly;
mod check;
mod convergence;
mod declarations;
mod judge;
mod loads;
mod ordinary;
mod pending;
mod promises;
mod timed_loads;

pub use check::Checked;

use crate::{
    description::{Module, Places, Site},
    finding::Lint,
};
use nvvm_model::Target;
use std::collections::BTreeSet;

type Judge<'p> = judge::Judge<'p, pending::Found>;

/// A change that only a look at more than one op calls for. What a single op [lacks](crate::description::Lacks) is
/// mended wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Repair {
    /// Marks a function or a call.
    MarkConvergent(Site),
    /// Takes from a function or a call what it promises of memory and side effects.
    DropPromises(Site),
    /// Takes an attribute, by LLVM's name for it, from a function's parameter.
    DropFromParameter { function: usize, parameter: usize, name: &'static str },
    /// Makes an invariant load a plain one.
    DropInvariant(Site),
    /// Takes a load out of its alias scopes.
    DropScopes(Site),
    /// Puts empty assembly after a volatile load, which keeps it in its block.
    KeepInBlock(Site),
    /// Passes an operand through empty assembly, which keeps its user below the wait before it.
    Pin { user: Site, operand: usize },
    /// Has a phi carry a vector that is still being written as separate lanes.
    CarryLanes(Site),
}

/// A module, and what has been worked out of it so far.
pub struct Analysis<'p>(Judge<'p>);

impl<'p> Analysis<'p> {
    pub fn new(module: Module, places: impl Places + 'p) -> Self {
        Self(Judge::new(module, Box::new(places)))
    }

    pub fn module(&self) -> &Module {
        &self.0.module
    }

    /// What the optimiser could break, on this target if one is known.
    pub fn lint(&self, target: Option<Target>) -> Lint {
        let judge = &self.0;
        let mut findings = declarations::findings(judge, target);
        findings.extend(convergence::findings(judge));
        findings.extend(loads::findings(judge).into_iter().map(|(finding, _)| finding));
        findings.extend(pending::findings(judge));
        findings.extend(ordinary::findings(judge));
        findings.extend(timed_loads::findings(judge));
        findings.sort_by_key(|finding| finding.location.as_ref().map(|place| (place.line, place.column)));
        Lint { findings, unidentified: judge.module.unidentified() }
    }

    /// What keeps a stock pipeline from LLVM's own faults. Ours needs none of it.
    pub fn workarounds(&self) -> crate::description::ordinary::Workarounds {
        ordinary::workarounds(&self.0)
    }

    /// What must change so that the optimiser cannot break it.
    pub fn repairs(&self) -> BTreeSet<Repair> {
        let judge = &self.0;
        let stale = loads::findings(judge).into_iter().flat_map(|(_, repairs)| repairs);
        stale
            .chain(convergence::repairs(judge))
            .chain(promises::repairs(judge))
            .chain(pending::repairs(judge))
            .chain(timed_loads::repairs(judge))
            .collect()
    }
}
