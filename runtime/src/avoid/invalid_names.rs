//! LLVM replaces the dots in a private name, and writes every other name as it is, whether or not PTX can spell it.
//! It also leaves out a private variable whose name starts with `filename` or `unrollpragma`.
//!
//! Such a symbol is renamed, unless the host finds it by its name. Then it is refused.

use super::{Outcome, support::points_into};
use crate::ffi::llvm::{Machine, Module, Value};
use nvvm_model::op::Space;

/// What LLVM itself writes for a character that PTX lacks.
const STAND_IN: &str = "_$_";

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    for function in module.functions().filter(|function| !function.is_intrinsic()) {
        mend(function.value(), function.is_kernel())?;
    }
    for variable in module.variables() {
        let is_defined = variable.initial_value().is_some();
        mend(variable.value(), is_defined && !points_into(variable.value(), Space::Shared))?;
    }
    Ok(())
}

fn mend(symbol: Value, host_can_use: bool) -> Outcome {
    let name = symbol.name();
    // That first byte only tells LLVM not to decorate the name.
    let name = name.strip_prefix('\u{1}').unwrap_or(&name);
    let is_left_out = symbol.is_private() && ["filename", "unrollpragma"].iter().any(|start| name.starts_with(start));
    if name.is_empty() || is_identifier(name) && !is_left_out {
        return Ok(());
    }
    if host_can_use && !symbol.is_private() {
        return Err(format!(
            "PTX cannot spell the name `{name}`; use letters, digits and `_`, and start with a letter"
        ));
    }
    let spelt = name.replace(|c| !is_allowed(c), STAND_IN);
    symbol.set_name(&if is_identifier(&spelt) && !is_left_out { spelt } else { format!("{STAND_IN}{spelt}") });
    Ok(())
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(is_allowed)
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && !["_", "$", "WARP_SZ"].contains(&name)
}
