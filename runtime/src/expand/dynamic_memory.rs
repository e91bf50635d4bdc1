//! MLIR makes `gpu.dynamic_shared_memory` a static array of one byte, in a memref whose size is 0.
//!
//! It also gives `memref.alloc` in shared memory a pointer to the heap.

use super::{
    Expansion, Need, Outcome,
    code::{self, Code},
    refusal,
};
use crate::{
    build::emit::parse_attribute,
    ffi::mlir::{self, Ctx, Op},
};
use melior::ir::ValueLike;
use nvvm_model::Result;

const STATIC: Need = Need::Wrong("the launch's shared memory becomes a static array of one byte");

pub const MEMORY: Expansion = Expansion { need: |_| Some(STATIC), apply: describe };
/// The array in a module that has been through MLIR's conversion already.
pub const ARRAY: Expansion = Expansion { need: |op| is_empty_static(op).then_some(STATIC), apply: make_external };
pub const ALLOCATION: Expansion = Expansion { need: |op| is_off_heap(op).then_some(Need::Incomplete), apply: refuse };

const NAME: &str = "@__dynamic_shared_memory";
const DESCRIPTOR: &str = "!llvm.struct<(ptr<3>, ptr<3>, i64, array<1 x i64>, array<1 x i64>)>";

fn describe(code: &Code) -> Result<Outcome> {
    let attributes = "{addr_space = 3 : i32, alignment = 16 : i64}";
    code.global(format!("llvm.mlir.global external {NAME}() {attributes} : !llvm.array<0 x i8>"));
    let start = code.value("!llvm.ptr<3>", format!("llvm.mlir.addressof {NAME} : !llvm.ptr<3>"));
    let size = code.cast("arith.extui", &code.dynamic_shared_bytes(), "i64");
    let (offset, stride) = (code.constant(0, "i64"), code.constant(1, "i64"));
    let fields = [("0", &start), ("1", &start), ("2", &offset), ("3, 0", &size), ("4, 0", &stride)];
    let empty = code.value(DESCRIPTOR, format!("llvm.mlir.poison : {DESCRIPTOR}"));
    let descriptor = fields.into_iter().fold(empty, |so_far, (position, field)| {
        code.value(DESCRIPTOR, format!("llvm.insertvalue {field}, {so_far}[{position}] : {DESCRIPTOR}"))
    });
    Ok(Outcome::Replaced(vec![code.retype(&descriptor, &code.result_type()?)]))
}

fn is_empty_static(op: Op) -> bool {
    code::number(op, "addr_space") == Some(3)
        && mlir::attribute(op, "global_type").is_some_and(|ty| ty.to_string().starts_with("!llvm.array<0 x"))
        && code::case(op, "linkage").is_some_and(|linkage| ["internal", "private"].contains(&linkage.as_str()))
        && mlir::attribute(op, "value").is_none()
        && mlir::own_blocks(op).is_empty()
}

fn make_external(code: &Code) -> Result<Outcome> {
    mlir::set_attribute(code.op, "linkage", parse_attribute(Ctx::of(code.op), "#llvm.linkage<external>")?);
    Ok(Outcome::Operands(Vec::new()))
}

fn is_off_heap(op: Op) -> bool {
    let spaces = [", 3>", ", 4>", ", 5>", "<workgroup>>", "<private>>"];
    mlir::each_result(op).any(|memory| spaces.iter().any(|space| memory.r#type().to_string().ends_with(space)))
}

fn refuse(code: &Code) -> Result<Outcome> {
    let help = "use a `workgroup` or `private` attribution, a `memref.global` or `gpu.dynamic_shared_memory`";
    Err(refusal(code.op, "only global memory has a heap", help))
}
