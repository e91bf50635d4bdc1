//! Finds the op that LLVM cannot compile, since LLVM's own messages seldom have a place.
//!
//! It compiles copies of the module in which every op from some point on is replaced by a harmless one, and
//! moves that point by bisection until the failure comes and goes with one op.

use crate::{
    build::{dialects, emit::emit_once},
    ffi::{
        Trash,
        mlir::{self, Ctx, Op},
    },
};
use melior::ir::{Module, Operation, Value, ValueLike, operation::OperationLike};
use nvvm_model::{Error, ErrorKind, Result, SourceLocation, plan::Plan};
use std::cell::Cell;

/// An op that MLIR has no definition of cannot be lowered.
pub fn refuse_unknown_ops(module: Op) -> Result<()> {
    let Some(op) = mlir::walk(module).find(|op| !Ctx::of(*op).knows(mlir::name(*op))) else { return Ok(()) };
    let message =
        format!("`{}` cannot be compiled, since MLIR 22 does not know it", dialects::undisguised(mlir::name(op)));
    Err(Error::new(ErrorKind::Ir, message).with_help("lower it with the compiler that made it").at(mlir::place(op)))
}

/// The place of the first assembly that has the instruction of this line of PTX.
pub fn place_of_assembly(module: &Module, line: &str) -> Option<SourceLocation> {
    let words = line.split(|sign: char| sign.is_whitespace() || "{};,".contains(sign));
    let names: Vec<&str> = words.filter(|word| word.starts_with(|sign: char| sign.is_ascii_alphabetic())).collect();
    let has_line = |op: &Op| {
        let mut texts = mlir::attributes(*op).filter_map(|(_, value)| mlir::text(value));
        op.region_count() == 0 && texts.any(|text| names.iter().all(|name| text.contains(name)))
    };
    mlir::walk(module.as_operation()).filter(|_| !names.is_empty()).find(has_line).and_then(mlir::place)
}

/// `error`, with the name and the place of the op that causes it if one does. `compile` gave it for `module`.
pub fn with_culprit<'c>(
    error: Error,
    module: Op<'c, '_>,
    compile: impl for<'a> Fn(Op<'c, 'a>) -> Result<String>,
) -> Error {
    let suspects = suspects(module);
    let is_placed = |op: &Op| error.location().is_some() && mlir::place(*op).as_ref() == error.location();
    if error.kind() == ErrorKind::Interrupted || suspects.iter().any(is_placed) {
        return error;
    }
    // LLVM's messages hold addresses and the numbers of values.
    let gist = |error: &Error| String::from_iter(error.message().chars().filter(char::is_ascii_alphabetic).take(44));
    let was_killed = Cell::new(false);
    let fails_with_first = |count: usize| {
        let outcome = keeping_first(count, module).map(|copy| compile(mlir::op_ref(&copy)));
        was_killed
            .set(was_killed.get() || matches!(&outcome, Ok(Err(other)) if other.kind() == ErrorKind::Interrupted));
        outcome.is_ok_and(|outcome| outcome.is_err_and(|other| gist(&other) == gist(&error)))
    };
    // A failure that does not come again is no op's fault.
    if suspects.is_empty() || fails_with_first(0) || !fails_with_first(suspects.len()) {
        return error;
    }
    let counts = Vec::from_iter(1..suspects.len());
    let op = suspects[counts.partition_point(|count| !fails_with_first(*count))];
    if was_killed.get() {
        return error;
    }
    let named = dialects::called_name(op);
    let subject = named.map(|callee| format!(" of `{callee}`")).unwrap_or_default();
    let blamed =
        Error::new(error.kind(), format!("{}, in this `{}`{subject}", error.message().trim_end(), mlir::name(op)));
    let blamed = error.help().into_iter().fold(blamed, Error::with_help);
    blamed.at(mlir::place(op)).at(error.location().cloned())
}

fn suspects<'c: 'a, 'a>(module: Op<'c, 'a>) -> Vec<Op<'c, 'a>> {
    let is_suspect = |op: &Op| {
        op.region_count() == 0
            && mlir::next(*op).is_some()
            && !mlir::parent(*op).is_some_and(dialects::is_module)
            && (op.operand_count() > 0 || !dialects::is_pure(*op))
    };
    mlir::walk(module).filter(is_suspect).collect()
}

/// A copy in which each suspect after the first `count` only stores its operands and loads its results, so
/// that the optimiser removes none of the others.
fn keeping_first<'c>(count: usize, module: Op<'c, '_>) -> Result<Operation<'c>> {
    let (copy, mut trash) = (Operation::clone(&module), Trash::default());
    let fits_memory = |value: &Value| dialects::is_llvm_type(&value.r#type().to_string());
    for op in suspects(mlir::op_ref(&copy)).into_iter().skip(count) {
        let (operands, results) = (mlir::operands(op), mlir::results(op));
        let Some(block) = mlir::block_of(op).filter(|_| operands.iter().chain(&results).all(fits_memory)) else {
            continue;
        };
        let mut plan = Plan::with_inputs(operands.iter().map(|value| value.r#type().to_string()).collect());
        let volatile = || vec![("volatile_", "unit".to_string())];
        let nowhere = plan.push("llvm.mlir.zero", vec![], vec![], vec!["!llvm.ptr<1>".into()]).start;
        for operand in 0..operands.len() {
            plan.push("llvm.store", vec![operand, nowhere], volatile(), vec![]);
        }
        let load =
            |result: &Value| plan.push("llvm.load", vec![nowhere], volatile(), vec![result.r#type().to_string()]).start;
        let loaded: Vec<usize> = results.iter().map(load).collect();
        let values = emit_once(Ctx::of(op), &plan, (block, Some(op)), op.location(), &operands)?;
        results.iter().zip(loaded).for_each(|(old, new)| mlir::replace_uses(*old, values[new]));
        trash.discard(op);
    }
    drop(trash);
    Ok(copy)
}
