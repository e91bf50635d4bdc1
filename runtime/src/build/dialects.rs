//! What the passes know of MLIR 22's other dialects. The C API has no effect interface to ask.

use super::value::type_of;
use crate::ffi::mlir::{self, Op};
use melior::ir::{BlockLike, BlockRef, RegionLike, TypeLike, Value, ValueLike, operation::OperationLike};
use nvvm_model::{EffectSet, Resource, op::Space, plan::TAG_HOLDER};
use std::borrow::Cow;

pub const INLINE_ASM: &str = "llvm.inline_asm";
pub const CALL: &str = "llvm.call";
pub const CALL_INTRINSIC: &str = "llvm.call_intrinsic";
pub const FUNCTION: &str = "llvm.func";
pub const FUNC_CALL: &str = "func.call";
pub const FUNC_FUNCTION: &str = "func.func";
pub const CONSTANT: &str = "llvm.mlir.constant";
pub const ALLOCA: &str = "llvm.alloca";
pub const UNREACHABLE: &str = "llvm.unreachable";
pub const GPU_MODULE: &str = "gpu.module";
/// The driver's functions behind `printf` and `assert`.
pub const PRINT: &str = "vprintf";
pub const FAIL: &str = "__assertfail";
pub const RETURN: &str = "llvm.return";
pub const IF: &str = "scf.if";
pub const FOR: &str = "scf.for";
pub const WHILE: &str = "scf.while";
pub const CONDITION: &str = "scf.condition";
pub const YIELD: &str = "scf.yield";
/// Marks the `scf.yield` that stands for a `break`, or a `continue`.
pub const BREAK: &str = "nvvm_ops.break";
pub const CONTINUE: &str = "nvvm_ops.continue";
/// The attribute of a loop, or of its back edge, that says how to unroll it.
pub const LOOP_HINT: &str = "loop_annotation";

/// Put before the name of an attribute or a type of a dump, to make MLIR keep it unread.
pub const DISGUISE: &str = "nvvm_ops$";
/// Likewise for an op. The LLVM dialect allows ops that it does not define, and symbols can be found through them.
pub const OP_DISGUISE: &str = "llvm.nvvm_ops$";

#[rustfmt::skip]
fn is_pure_in_llvm(name: &str) -> bool {
    matches!(
        name,
        "add" | "addrspacecast" | "and" | "ashr" | "bitcast" | "extractelement" | "extractvalue" | "fadd" | "fcmp"
            | "fdiv" | "fmul" | "fneg" | "fpext" | "fptosi" | "fptoui" | "fptrunc" | "frem" | "fsub" | "getelementptr"
            | "icmp" | "insertelement" | "insertvalue" | "inttoptr" | "lshr" | "mlir.addressof" | "mlir.constant"
            | "mlir.poison" | "mlir.undef" | "mlir.zero" | "mul" | "or" | "ptrtoint" | "sdiv" | "select" | "sext"
            | "shl" | "shufflevector" | "sitofp" | "srem" | "sub" | "trunc" | "udiv" | "uitofp" | "urem" | "xor" | "zext"
    )
}

/// Ops that only move a value's bits, as between registers and the types that hold them.
const REPACKING: [&str; 9] = [
    "llvm.bitcast",
    "llvm.extractelement",
    "llvm.extractvalue",
    "llvm.insertelement",
    "llvm.insertvalue",
    "llvm.inttoptr",
    "llvm.ptrtoint",
    "llvm.trunc",
    "llvm.zext",
];

/// Text with the names that the dump had.
pub fn undisguised(text: &str) -> Cow<'_, str> {
    if text.contains(DISGUISE) { text.replace(OP_DISGUISE, "").replace(DISGUISE, "").into() } else { text.into() }
}

pub fn is_nvvm(name: &str) -> bool {
    name.starts_with("nvvm.")
}

/// Whether the LLVM dialect can load and store a type that is printed so.
pub fn is_llvm_type(printed: &str) -> bool {
    let is_vector = printed.strip_prefix("vector<").is_some_and(|shape| shape.matches('x').count() == 1);
    let is_number = printed.trim_start_matches(['i', 'b', 'f']).parse::<u32>().is_ok();
    printed.starts_with("!llvm.") || is_vector || is_number
}

pub fn is_module(op: Op) -> bool {
    matches!(mlir::name(op), "builtin.module" | GPU_MODULE)
}

/// Whether it is a module, or some other compiler's op that has functions in it.
pub fn holds_functions(op: Op) -> bool {
    op.region_count() > 0 && (is_module(op) || mlir::own_blocks(op).into_iter().flat_map(mlir::ops).any(is_function))
}

/// Every dialect's functions have a `function_type`, so this knows another compiler's too.
pub fn is_function(op: Op) -> bool {
    op.region_count() > 0 && mlir::attribute(op, "function_type").is_some()
}

pub fn is_call(op: Op) -> bool {
    matches!(mlir::name(op), CALL | FUNC_CALL)
}

/// Whether it is a call that says it is convergent, or an op of MLIR's other GPU dialects that becomes such an op.
pub fn is_convergent(op: Op) -> bool {
    match mlir::name(op).split_once('.') {
        Some(("gpu", name)) => {
            matches!(name, "all_reduce" | "barrier" | "rotate" | "shuffle" | "subgroup_broadcast" | "subgroup_reduce")
                || name.starts_with("subgroup_mma_")
        }
        Some(("nvgpu", name)) => matches!(name, "ldmatrix" | "mma.sync" | "mma.sp.sync" | "warpgroup.mma"),
        _ => is_call(op) && mlir::attribute(op, "convergent").is_some(),
    }
}

/// The function or the intrinsic that an op calls by name.
pub fn called_name<'c>(op: Op<'c, '_>) -> Option<Cow<'c, str>> {
    mlir::text_of(op, "intrin").or_else(|| mlir::text_of(op, "callee"))
}

pub fn is_indirect_call(op: Op) -> bool {
    match mlir::name(op) {
        CALL => mlir::attribute(op, "callee").is_none(),
        name => name == "func.call_indirect",
    }
}

/// The symbol whose address the op takes.
pub fn address_taken<'c>(op: Op<'c, '_>) -> Option<Cow<'c, str>> {
    match mlir::name(op) {
        "llvm.mlir.addressof" => mlir::text_of(op, "global_name"),
        "func.constant" => mlir::text_of(op, "value"),
        _ => None,
    }
}

/// Whether MLIR could merge a block with another. A function's first block it cannot.
pub fn may_be_merged(block: BlockRef) -> bool {
    let is_first = |function: Op| mlir::regions(function)[0].first_block() == Some(block);
    !block.parent_operation().is_some_and(|parent| is_function(parent) && is_first(parent))
}

pub fn is_kernel(function: Op) -> bool {
    let marks = ["nvvm.kernel", "gpu.kernel", &format!("{DISGUISE}nvvm.kernel")];
    marks.iter().any(|name| mlir::attribute(function, name).is_some())
        || mlir::attribute(function, "CConv").is_some_and(|convention| convention.to_string().contains("ptx_kernelcc"))
}

/// Whether two equal uses give the same value, and an unused one may go.
pub fn is_pure(op: Op) -> bool {
    match mlir::name(op).split_once('.') {
        Some(("arith" | "index" | "math", _)) => op.region_count() == 0,
        Some(("llvm", name)) => is_pure_in_llvm(name) || is_tag_holder(op),
        _ => false,
    }
}

/// Whether it is one of LLVM's intrinsics or a vector op, and can only compute.
pub fn is_arithmetic(op: Op) -> bool {
    let is_address = |operand: &Value| type_of(*operand).space().is_some() || operand.r#type().is_mem_ref();
    ["llvm.intr.", "vector.", "llvm.freeze"].iter().any(|start| mlir::name(op).starts_with(start))
        && op.result_count() > 0
        && op.region_count() == 0
        && !mlir::operands(op).iter().any(is_address)
}

/// Whether it only tells the optimiser or a debugger something, or makes room for a variable.
pub fn is_annotation(op: Op) -> bool {
    let starts = ["llvm.intr.dbg.", "llvm.intr.lifetime.", "llvm.intr.assume", "llvm.intr.experimental.noalias"];
    starts.iter().any(|start| mlir::name(op).starts_with(start))
}

/// A guess, for an op that nobody has declared: whether its results depend on its operands alone.
pub fn seems_to_compute(op: Op) -> bool {
    let name = mlir::name(op).rsplit_once('.').map_or("", |(_, last)| last);
    let is_stateful = ["load", "read", "alloc", "atom", "call"].iter().any(|word| name.contains(word));
    op.result_count() > 0 && op.region_count() == 0 && !is_stateful && !is_nvvm(&undisguised(mlir::name(op)))
}

/// Whether an op that is not understood may give an integer that differs between lanes.
pub fn may_give_lane_number(op: Op) -> bool {
    let is_uniform = ["gpu.block_", "gpu.grid_", "gpu.cluster_"].iter().any(|start| mlir::name(op).starts_with(start));
    let is_number = |result: Value| result.r#type().is_integer() || result.r#type().is_index();
    !is_uniform && mlir::each_result(op).any(is_number)
}

/// The values that decide where control goes from an op. For a counted loop, its bounds and step.
pub fn deciding<'c: 'a, 'a>(op: Op<'c, 'a>) -> Vec<Value<'c, 'a>> {
    let (owner, count) = match mlir::name(op) {
        "scf.for" => (Some(op), 3),
        "scf.yield" => (mlir::parent(op).filter(|owner| mlir::name(*owner) == "scf.for"), 3),
        "scf.if" | "scf.index_switch" | "scf.condition" => (Some(op), 1),
        _ => (Some(op).filter(|op| op.successor_count() > 1), 1),
    };
    owner.into_iter().flat_map(mlir::operands).take(count).collect()
}

/// Whether it is the call that does nothing, which carries the block tag of the op after it.
pub fn is_tag_holder(op: Op) -> bool {
    mlir::name(op) == CALL_INTRINSIC
        && op.result_count() == 0
        && mlir::text_of(op, "intrin").is_some_and(|name| name == TAG_HOLDER)
}

/// Whether it has flags, such as `nsw`, that are no attributes. The C API shows those only in the op's text.
pub fn has_hidden_flags(op: Op) -> bool {
    matches!(mlir::name(op), "llvm.add" | "llvm.getelementptr" | "llvm.mul" | "llvm.shl" | "llvm.sub" | "llvm.trunc")
}

pub fn is_repacking(op: Op) -> bool {
    REPACKING.contains(&mlir::name(op))
}

/// Whether the op does nothing but run its regions, which see the values around it.
pub fn is_structured(op: Op) -> bool {
    matches!(mlir::name(op), "scf.if" | "scf.for" | "scf.while" | "scf.execute_region" | "scf.index_switch")
}

pub fn is_loop(op: Op) -> bool {
    matches!(mlir::name(op), FOR | WHILE)
}

/// Whether it is a terminator after which nothing more of an `llvm.func` runs.
pub fn ends_function(op: Op) -> bool {
    matches!(mlir::name(op), RETURN | "llvm.unreachable")
}

/// The pointer of a load, or of a store.
pub fn accessed<'c: 'a, 'a>(op: Op<'c, 'a>) -> Option<Value<'c, 'a>> {
    match mlir::name(op) {
        "llvm.load" => mlir::operands(op).first().copied(),
        "llvm.store" => mlir::operands(op).get(1).copied(),
        _ => None,
    }
}

/// The effects of an op of another dialect, not counting its regions'. `None` if it is not known.
pub fn effects(op: Op) -> Option<EffectSet> {
    if let Some(pointer) = accessed(op) {
        let resource = type_of(pointer).space().map_or(Resource::Memory, Space::resource);
        let atomic = mlir::attribute(op, "ordering").and_then(mlir::integer).is_some_and(|ordering| ordering != 0);
        let access = if op.result_count() == 1 { EffectSet::reading(resource) } else { EffectSet::writing(resource) };
        return (!atomic).then(|| {
            if mlir::attribute(op, "volatile_").is_some() { access.and(EffectSet::VOLATILE) } else { access }
        });
    }
    let passes_control = matches!(
        mlir::name(op),
        "scf.yield"
            | "scf.condition"
            | "llvm.br"
            | "llvm.cond_br"
            | "llvm.switch"
            | "cf.br"
            | "cf.cond_br"
            | "cf.switch"
    );
    (is_pure(op) || is_structured(op) || passes_control).then_some(EffectSet::PURE)
}

pub fn integer_constant(value: Value) -> Option<i64> {
    let op = mlir::defining_op(value).filter(|op| matches!(mlir::name(*op), CONSTANT | "arith.constant"))?;
    mlir::integer(mlir::attribute(op, "value")?)
}

/// The printed attributes of each of a function's parameters.
pub fn parameter_attributes(function: Op) -> Vec<String> {
    let array = mlir::attribute(function, "arg_attrs")
        .and_then(|array| melior::ir::attribute::ArrayAttribute::try_from(array).ok());
    array.map_or(Vec::new(), |array| {
        (0..array.len()).filter_map(|index| Some(array.element(index).ok()?.to_string())).collect()
    })
}

/// Switches MLIR's target check off in the text of a module, since it refuses targets that work
/// and runs while parsing. Only columns after the attribute move.
pub fn without_target_check(text: &str) -> String {
    const OPEN: &str = "#nvvm.target<";
    let mut pieces = text.split(OPEN);
    let first = pieces.next().unwrap_or_default().to_string();
    pieces.fold(first, |out, rest| match rest.split('>').next().unwrap_or_default() {
        settings if settings.contains("verifyTarget") => {
            out + OPEN + &rest.replacen("verifyTarget = true", "verifyTarget = false", 1)
        }
        settings if settings.trim().is_empty() => out + OPEN + "verifyTarget = false" + rest,
        _ => out + OPEN + "verifyTarget = false, " + rest,
    })
}
