//! From the dialects that kernels are written in to LLVM's own.
//!
//! Only conversions run here. MLIR's optimisations do not know what convergence is, so they are left to LLVM.

use super::{
    diagnostics::{diagnosed, verify},
    math,
    options::CompileOptions,
};
use crate::{
    build::{emit, libdevice},
    ffi::{
        llvm::Machine,
        mlir::{self, Ctx, Op},
    },
    passes::repair::keep_private,
};
use melior::{
    ir::{BlockLike, Module, operation::OperationLike},
    utility,
};
use nvvm_model::{
    Error, ErrorKind, Result,
    pipeline::{Protection, Workaround},
    plan::{BLOCK_TAG, quote},
};
use rustc_hash::FxHashSet;

/// One pass, and the starts of the names of the ops that call for it.
struct Conversion {
    needed_by: &'static [&'static str],
    pass: &'static str,
    /// It runs MLIR's greedy rewriter, which makes one block of two that look alike.
    merges_blocks: bool,
}

const fn converting(needed_by: &'static [&'static str], pass: &'static str) -> Conversion {
    Conversion { needed_by, pass, merges_blocks: false }
}

/// Left to itself, it compares only the low 32 bits of an index when it makes a mask.
const VECTORS: &str = "convert-vector-to-llvm{force-32bit-vector-indices=false}";

const CONVERSIONS: [Conversion; 11] = [
    converting(&["scf."], "convert-scf-to-cf"),
    Conversion { needed_by: &["vector."], pass: VECTORS, merges_blocks: true },
    // Before `gpu`, whose conversion gives each `func.func` a C wrapper and renames the ones that are only declared.
    converting(&["func."], "convert-func-to-llvm"),
    // This one also turns math into calls to libdevice, and assertions into calls to the driver.
    Conversion {
        needed_by: &["gpu.", "math.", "memref.", math::REMAINDER, "cf.assert"],
        pass: "gpu.module(convert-gpu-to-nvvm)",
        merges_blocks: true,
    },
    converting(&["math."], "convert-math-to-llvm"),
    converting(&["nvvm."], "convert-nvvm-to-llvm"),
    converting(&["cf."], "convert-cf-to-llvm"),
    converting(&["arith."], "convert-arith-to-llvm"),
    converting(&["index."], "convert-index-to-llvm"),
    converting(&["ub."], "convert-ub-to-llvm"),
    converting(&["builtin.unrealized"], "reconcile-unrealized-casts"),
];

const LINE_INFO: &str = "ensure-debug-info-scope-on-llvm-func{emission-kind=DebugDirectivesOnly}";

/// Lowers the one `gpu.module` of `module`, and gives it.
pub fn to_llvm_dialect<'c, 'a>(
    module: &'a Module<'c>,
    machine: &Machine,
    options: &CompileOptions,
) -> Result<Op<'c, 'a>> {
    let (root, context) = (module.as_operation(), Ctx::of(module.as_operation()));
    let kernels = module.body().first_operation().ok_or_else(|| Error::new(ErrorKind::Ir, "the module is empty"))?;
    utility::register_all_passes();
    let run =
        |pass: &str| diagnosed(context, || context.run_passes(root, &format!("builtin.module({pass})")).then_some(()));
    mlir::walk(kernels).try_for_each(refuse_unguardable)?;
    mlir::own_blocks(kernels).into_iter().flat_map(mlir::ops).try_for_each(keep_private)?;

    if options.has(Protection::Avoid(Workaround::DoubleRounding)) {
        crate::avoid::keep_fma_narrow(kernels);
    }
    math::call_by_name(kernels)?;
    math::make_remainders_exact(kernels);

    let names = || mlir::walk(kernels).map(mlir::name).collect::<FxHashSet<&str>>();
    let mut present = names();
    let has_math = present.iter().any(|name| name.starts_with("math.") || *name == math::REMAINDER);
    let before_math = has_math.then(|| libdevice::namesakes(kernels));
    for Conversion { needed_by, pass, merges_blocks } in CONVERSIONS {
        let is_needed = present.iter().any(|name| needed_by.iter().any(|start| name.starts_with(start)));
        let is_unprotected = merges_blocks && !options.has(Protection::DistinctBlocks);
        if is_needed || is_unprotected {
            if merges_blocks && !is_unprotected {
                tag_blocks(kernels);
            }
            run(pass)?;
            present = names();
        }
    }
    if present.iter().any(|name| is_leftover(name)) {
        mlir::walk(kernels).try_for_each(refuse_leftover)?;
    }
    if options.has(Protection::Avoid(Workaround::PackedLanes)) {
        crate::avoid::cast_through_integers(kernels);
    }
    if let Some(earlier) = &before_math {
        libdevice::state_purity(kernels, earlier)?;
    }
    if options.line_info == Some(true) && mlir::walk(kernels).any(|op| mlir::place(op).is_some()) {
        mlir::own_blocks(kernels).into_iter().flat_map(mlir::ops).for_each(spread_locations);
        run(LINE_INFO)?;
    }
    verify(root)?;
    for (name, value) in [("llvm.target_triple", machine.triple()), ("llvm.data_layout", machine.data_layout())] {
        mlir::set_attribute(kernels, name, emit::parse_attribute(context, &quote(&value))?);
    }
    Ok(kernels)
}

/// Makes each block differ from every other, by a number on its last op.
fn tag_blocks(root: Op) {
    let ends = mlir::all_blocks(root).into_iter().filter_map(|block| block.terminator());
    ends.zip(0..).for_each(|(end, number)| mlir::set_attribute(end, BLOCK_TAG, Ctx::of(root).number(number)));
}

/// Whether it is of a dialect that LLVM cannot be given.
fn is_leftover(name: &str) -> bool {
    let dialect = name.split_once('.').map_or(name, |(dialect, _)| dialect);
    matches!(dialect, "arith" | "cf" | "func" | "index" | "math" | "memref" | "scf" | "ub" | "vector")
}

fn refuse_leftover(op: Op) -> Result<()> {
    if !is_leftover(mlir::name(op)) {
        return Ok(());
    }
    let error = Error::new(ErrorKind::Ir, format!("MLIR's conversions cannot lower this `{}`", mlir::name(op)));
    Err(error.with_help("expand it into simpler ops before compiling").at(mlir::place(op)))
}

/// These become matrix ops only during lowering, which is too late to state their effects.
fn refuse_unguardable(op: Op) -> Result<()> {
    if !mlir::name(op).starts_with("gpu.subgroup_mma") {
        return Ok(());
    }
    let error = Error::new(ErrorKind::Ir, format!("`{}` must be lowered before compiling", mlir::name(op)));
    Err(error.with_help("run `convert-gpu-to-nvvm` first").at(mlir::place(op)))
}

/// Gives each op with no place that of the op before it. The function's own place names the source file.
fn spread_locations(function: Op) {
    let ops = || [function].into_iter().chain(mlir::walk(function));
    let Some(mut last) = ops().find(|op| mlir::place(*op).is_some()).map(|op| op.location()) else { return };
    for op in ops() {
        match mlir::place(op) {
            Some(_) => last = op.location(),
            None => mlir::set_location(op, last),
        }
    }
}
