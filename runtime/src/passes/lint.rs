//! Reports what the optimiser could break, and what MLIR's conversions get wrong.

use super::describe::{Described, describe, outwards};
use crate::{
    build::dialects,
    expand,
    ffi::{
        mlir::{self, Op},
        places,
    },
    read::Reader,
};
use melior::ir::Module;
use nvvm_analysis::{Finding, FindingKind, Lint};
use nvvm_model::{Registry, Target};

/// Looks for ops and assembly whose meaning the optimiser could change.
pub fn lint(module: &Module, registry: &Registry) -> Lint {
    let root = module.as_operation();
    lint_described(root, &describe(root, &Reader::for_one_pass(registry)), None)
}

pub(super) fn lint_described(root: Op, described: &Described, target: Option<Target>) -> Lint {
    let mut lint = described.analysis.lint(target);
    lint.findings.extend(mlir::walk(root).filter_map(wrong_conversion));
    lint.findings.sort_by_key(|finding| finding.location.as_ref().map(|place| (place.line, place.column)));
    lint
}

fn wrong_conversion(op: Op) -> Option<Finding> {
    let (danger, message) = (expand::fault(op)?, format!("stock MLIR converts this `{}` wrongly", mlir::name(op)));
    let mut finding = Finding::new(FindingKind::UnsoundOp, message, danger, "run `--harden`");
    let function = outwards(op).find(|op| dialects::is_function(*op));
    finding.location = mlir::place(op);
    finding.source = outwards(op).take_while(|op| !dialects::is_module(*op)).find_map(places::source);
    finding.function = function.and_then(|function| mlir::text_of(function, "sym_name")).map(String::from);
    Some(finding)
}
