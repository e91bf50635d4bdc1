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
use rustc_hash::FxHashSet;

const NO_MEMORY: &str = "#llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, \
                         errnoMem = none, targetMem0 = none, targetMem1 = none>";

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

/// Whether the op calls a function of libdevice that only computes, and says so as the builders' calls do. The name
/// alone is not enough: CUDA's headers give barriers the same prefix.
pub fn is_pure_call(op: Op) -> bool {
    let touches_nothing = |effects| Ctx::of(op).attribute(NO_MEMORY) == Some(effects);
    callee(op).is_some()
        && mlir::attribute(op, "memory_effects").is_some_and(touches_nothing)
        && mlir::attribute(op, "convergent").is_none()
}

/// The functions that a module names as libdevice does.
pub fn namesakes(module: Op) -> FxHashSet<String> {
    let names = mlir::walk(module).filter_map(|op| mlir::text_of(op, "sym_name"));
    names.filter(|name| name.starts_with(LIBDEVICE_PREFIX)).map(String::from).collect()
}

/// Marks as pure the calls that lowering made of math. libdevice does not, so LLVM would inline two equal ones and
/// keep both. `earlier` are the [`namesakes`] from before, which may do anything.
pub fn state_purity(root: Op, earlier: &FxHashSet<String>) -> Result<()> {
    let is_math = |op: &Op| callee(*op).is_some_and(|name| !earlier.contains(&name));
    let takes_no_pointer = |op: &Op| mlir::operands(*op).into_iter().all(|value| type_of(value).space().is_none());
    for call in mlir::walk(root).filter(is_math).filter(takes_no_pointer) {
        for (name, text) in [("memory_effects", NO_MEMORY), ("no_unwind", "unit"), ("will_return", "unit")] {
            mlir::set_attribute(call, name, emit::parse_attribute(Ctx::of(root), text)?);
        }
    }
    Ok(())
}
