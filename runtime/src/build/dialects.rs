//! What the passes know of MLIR 22's other dialects. The C API has no effect interface to ask.

use super::value::type_of;
use crate::ffi::mlir::{self, Op};
use melior::ir::{BlockLike, BlockRef, RegionLike, Value, operation::OperationLike};
use nvvm_model::{EffectSet, Resource, op::Space, plan::TAG_HOLDER};
use std::borrow::Cow;

pub const INLINE_ASM: &str = "llvm.inline_asm";
pub const CALL: &str = "llvm.call";
pub const CALL_INTRINSIC: &str = "llvm.call_intrinsic";
pub const FUNCTION: &str = "llvm.func";
pub const FUNC_CALL: &str = "func.call";
pub const FUNC_FUNCTION: &str = "func.func";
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
/// The attribute of a loop, or of its back edge, that says how to unroll it.
pub const LOOP_HINT: &str = "loop_annotation";

/// Put before the name of an attribute or a type of a dump, to make MLIR keep it unread.
pub const DISGUISE: &str = "nvvm_ops$";
/// Likewise for an op. The LLVM dialect allows ops that it does not define, and symbols can be found through them.
pub const OP_DISGUISE: &str = "llvm.nvvm_ops$";

#[rustfmt::skip]
const PURE_LLVM: &[&str] = &[
    "add", "addrspacecast", "and", "ashr", "bitcast", "extractelement", "extractvalue", "fadd", "fcmp", "fdiv",
    "fmul", "fneg", "fpext", "fptosi", "fptoui", "fptrunc", "frem", "fsub", "getelementptr", "icmp", "insertelement",
    "insertvalue", "inttoptr", "lshr", "mlir.addressof", "mlir.constant", "mlir.poison", "mlir.undef", "mlir.zero",
    "mul", "or", "ptrtoint", "sdiv", "select", "sext", "shl", "shufflevector", "sitofp", "srem", "sub", "trunc",
    "udiv", "uitofp", "urem", "xor", "zext",
];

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

/// Every dialect's functions have a `function_type`, so this knows another compiler's too.
pub fn is_function(op: Op) -> bool {
    op.region_count() > 0 && mlir::attribute(op, "function_type").is_some()
}

pub fn is_call(op: Op) -> bool {
    matches!(mlir::name(op), CALL | FUNC_CALL)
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
        Some(("llvm", name)) => PURE_LLVM.contains(&name) || is_tag_holder(op),
        _ => false,
    }
}

/// Whether it is the call that does nothing, which carries the block tag of the op after it.
pub fn is_tag_holder(op: Op) -> bool {
    mlir::name(op) == CALL_INTRINSIC
        && op.result_count() == 0
        && mlir::text_of(op, "intrin").is_some_and(|name| name == TAG_HOLDER)
}

pub fn is_repacking(op: Op) -> bool {
    REPACKING.contains(&mlir::name(op))
}

/// Whether the op does nothing but run its regions, which see the values around it.
pub fn is_structured(op: Op) -> bool {
    matches!(mlir::name(op), "scf.if" | "scf.for" | "scf.while" | "scf.execute_region" | "scf.index_switch")
}

/// Whether a function of this name is known to hold no wait for an asynchronous op.
pub fn never_waits(callee: &str) -> bool {
    ["llvm.", nvvm_model::pipeline::LIBDEVICE_PREFIX].iter().any(|start| callee.starts_with(start))
        || [PRINT, FAIL].contains(&callee)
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
    let op =
        mlir::defining_op(value).filter(|op| matches!(mlir::name(*op), "llvm.mlir.constant" | "arith.constant"))?;
    mlir::integer(mlir::attribute(op, "value")?)
}

/// The value that a pointer is an offset or a cast of.
pub fn pointer_root<'c: 'a, 'a>(pointer: Value<'c, 'a>) -> Value<'c, 'a> {
    const MAX_STEPS: usize = 64;
    let source = |value: &Value<'c, 'a>| {
        let op = mlir::defining_op(*value)
            .filter(|op| matches!(mlir::name(*op), "llvm.getelementptr" | "llvm.addrspacecast"))?;
        mlir::operands(op).first().copied()
    };
    std::iter::successors(Some(pointer), source).take(MAX_STEPS).last().unwrap_or(pointer)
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
