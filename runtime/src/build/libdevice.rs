//! Declares the functions of libdevice that the builders call, and says which calls are pure.

use super::{dialects, emit, value::type_of};
use crate::ffi::mlir::{self, Ctx, Op};
use melior::ir::{Value, ValueLike, operation::OperationLike};
use nvvm_model::{
    Result,
    pipeline::LIBDEVICE_PREFIX,
    plan::{Plan, quote},
    support::comma_list,
};

pub(super) fn is_called_by(plan: &Plan) -> bool {
    let names_it = |(name, text): &(&str, String)| *name == "callee" && text.contains(LIBDEVICE_PREFIX);
    plan.steps[plan.main].attributes.iter().any(names_it)
}

fn callee(op: Op) -> Option<String> {
    let name = (mlir::name(op) == dialects::CALL).then(|| mlir::text_of(op, "callee"))??;
    name.starts_with(LIBDEVICE_PREFIX).then(|| name.into())
}

/// If the op calls into libdevice from inside a module, declares its callee there, unless the module has it.
pub(super) fn declare_callee(call: Op) -> Result<()> {
    let found = callee(call).and_then(|name| Some((name, emit::enclosing_module(mlir::block_of(call)?)?)));
    let Some((name, module)) = found.filter(|(name, module)| emit::find_symbol(*module, name).is_none()) else {
        return Ok(());
    };
    let types = |values: &[Value]| comma_list(values.iter().map(|value| value.r#type()));
    let result = if call.result_count() == 0 { "void".into() } else { types(&mlir::results(call)) };
    let ty = format!("!llvm.func<{result} ({})>", types(&mlir::operands(call)));
    let attributes = [("sym_name", quote(&name)), ("function_type", ty)];
    emit::declare(module, true, dialects::FUNCTION, module.location(), &attributes).map(drop)
}

/// Whether the op calls a function of libdevice that takes no pointer, and so only computes.
pub fn is_pure_call(op: Op) -> bool {
    callee(op).is_some() && mlir::operands(op).into_iter().all(|value| type_of(value).space().is_none())
}

/// Marks the pure calls as such. libdevice does not, so LLVM would inline two equal ones and keep both.
pub fn state_purity(root: Op) -> Result<()> {
    const NO_MEMORY: &str = "#llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, \
                             errnoMem = none, targetMem0 = none, targetMem1 = none>";
    for call in mlir::walk(root).filter(|op| is_pure_call(*op)) {
        for (name, text) in [("memory_effects", NO_MEMORY), ("no_unwind", "unit"), ("will_return", "unit")] {
            mlir::set_attribute(call, name, emit::parse_attribute(Ctx::of(root), text)?);
        }
    }
    Ok(())
}
