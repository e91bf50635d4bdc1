//! Declares the functions of libdevice that the builders call.

use super::{dialects, emit};
use crate::ffi::mlir::{self, Op};
use melior::ir::{Value, ValueLike};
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

/// If the op calls into libdevice from inside a module, declares its callee there, unless the module has it.
pub(super) fn declare_callee(call: Op) -> Result<()> {
    let callee = (mlir::name(call) == dialects::CALL).then(|| mlir::text_of(call, "callee")).flatten();
    let module = || emit::enclosing_module(mlir::block_of(call)?);
    let Some((name, module)) =
        callee.filter(|name| name.starts_with(LIBDEVICE_PREFIX)).and_then(|name| Some((name, module()?)))
    else {
        return Ok(());
    };
    if emit::find_symbol(module, &name).is_none() {
        let types = |values: &[Value]| comma_list(values.iter().map(|value| value.r#type()));
        let results = Some(types(&mlir::results(call))).filter(|types| !types.is_empty()).unwrap_or("void".into());
        let ty = format!("!llvm.func<{results} ({})>", types(&mlir::operands(call)));
        emit::declare(
            module,
            true,
            dialects::FUNCTION,
            module.location(),
            &[("sym_name", quote(&name)), ("function_type", ty)],
        )?;
    }
    Ok(())
}
