//! Reports what the optimiser could break.

use super::describe::describe;
use crate::read::Reader;
use melior::ir::Module;
use nvvm_analysis::Lint;
use nvvm_model::Registry;

/// Looks for ops and assembly whose meaning the optimiser could change.
pub fn lint(module: &Module, registry: &Registry) -> Lint {
    describe(module.as_operation(), &Reader::for_one_pass(registry)).analysis.lint(None)
}
