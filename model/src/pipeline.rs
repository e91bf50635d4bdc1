//! How a module is lowered, alike in-process and in the generated tests.

use crate::target::Target;

/// The MLIR passes between the builders' IR and LLVM's.
pub const LOWERING_PASSES: [&str; 7] = [
    "canonicalize",
    "cse",
    "convert-scf-to-cf",
    "convert-nvvm-to-llvm",
    "convert-cf-to-llvm",
    "convert-arith-to-llvm",
    "reconcile-unrealized-casts",
];

/// The `#nvvm.target` attribute. MLIR's own target check is off: it refuses targets that work.
pub fn target_attribute(target: Target) -> String {
    let features = target.ptx.map(|version| format!(", features = \"+ptx{}\"", version.number())).unwrap_or_default();
    format!("#nvvm.target<O = 3, chip = \"{target}\"{features}, verifyTarget = false>")
}
