//! Applies to MLIR what keeps a stock pipeline from LLVM's faults.

use super::{
    describe::{Described, ordinary},
    repair::{drop_from_parameter, drop_promises, set},
};
use crate::{
    expand,
    ffi::{
        Trash,
        mlir::{self, Op},
    },
};
use nvvm_analysis::description::ordinary::{Fix, Workarounds};
use nvvm_model::{Result, plan::quote};

/// Gives how many things it changed. If any, the description is out of date.
pub fn apply<'c>(root: Op<'c, '_>, described: &Described<'c, '_>) -> Result<usize> {
    let Workarounds { fixes, merges } = described.analysis.workarounds();
    let (mut trash, mut changes) = (Trash::default(), merges.len());
    let variables = if merges.is_empty() { Vec::new() } else { ordinary::variables(root) };
    merges.into_iter().try_for_each(|(old, kept)| merge(variables[old], variables[kept]))?;
    // An op's place is gone once it has been replaced, so that comes last.
    let (replacing, others): (Vec<_>, Vec<_>) = fixes.iter().partition(|(_, fix)| matches!(fix, Fix::Fences { .. }));
    for (site, fix) in others.into_iter().chain(replacing) {
        let op = described.origins.op(*site);
        changes += usize::from(match fix {
            Fix::DropPromises => drop_promises(op),
            Fix::DropNoalias(parameter) => drop_from_parameter(op, *parameter, "noalias"),
            _ => expand::workarounds::apply(op, fix, &mut trash).map(|()| true)?,
        });
    }
    Ok(changes)
}

fn merge<'c>(old: Op<'c, '_>, kept: Op<'c, '_>) -> Result<()> {
    let alignments = [old, kept].into_iter().filter_map(|array| mlir::attribute(array, "alignment"));
    alignments
        .max_by_key(|bytes| mlir::integer(*bytes))
        .into_iter()
        .for_each(|bytes| mlir::set_attribute(kept, "alignment", bytes));
    let (name, new) = (mlir::text_of(old, "sym_name"), quote(&mlir::text_of(kept, "sym_name").unwrap_or_default()));
    let is_use = |op: &Op| mlir::name(*op) == "llvm.mlir.addressof" && mlir::text_of(*op, "global_name") == name;
    let mut uses = mlir::parent(old).into_iter().flat_map(mlir::walk).filter(is_use);
    uses.try_for_each(|op| set(op, "global_name", &format!("@{new}")))
}
