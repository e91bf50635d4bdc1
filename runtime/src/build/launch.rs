//! Reads what a kernel says of its launch. The builders and `check` share the rules about it.

use super::{dialects, size::parameter_bytes};
use crate::ffi::mlir::{self, Op};
use nvvm_analysis::launch::{ATTRIBUTES, Launch};
pub use nvvm_analysis::launch::{CLUSTER, MAX_REGISTERS, MAX_THREADS, MIN_BLOCKS, THREADS, check_bound};
use nvvm_model::{PtxVersion, Result, Target};

/// The most threads that a block can have.
pub const MOST_THREADS: i64 = 1024;

pub fn of(function: Op) -> Launch {
    let bound = |name: &'static str| Some((name, mlir::numbers(mlir::attribute(function, name)?)));
    Launch {
        bounds: ATTRIBUTES.into_iter().filter_map(bound).collect(),
        parameter_bytes: if dialects::is_kernel(function) { parameter_bytes(function) } else { 0 },
        has_grid_constant: dialects::parameter_attributes(function)
            .iter()
            .any(|all| all.contains("nvvm.grid_constant")),
    }
}

/// Checks a function's launch attributes and parameters, and gives the PTX version that they need, if any.
pub fn check(function: Op, target: Option<Target>) -> Result<Option<PtxVersion>> {
    of(function).check(&mlir::text_of(function, "sym_name").unwrap_or_default(), target)
}
