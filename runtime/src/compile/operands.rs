//! Holds the values that assembly is given against its text. LLVM cuts one that is too wide without a word.

use crate::ffi::llvm::{Function, Instruction, Layout, Module, Shape, Type, Value};
use nvvm_model::{
    Error, Result,
    op::Space,
    recognise::{Bound, check_values},
};
use std::iter;

/// How many casts and offsets an address is followed through.
const MAX_STEPS: usize = 64;

pub fn check(module: &Module) -> Result<()> {
    let layout = module.layout();
    module.functions().flat_map(Function::calls).try_for_each(|call| {
        check_call(call, &layout).map_err(|error| {
            let message = format!("{}, in `{}`", error.message(), call.function().name());
            Error::new(error.kind(), message).with_help(error.help().unwrap_or_default())
        })
    })
}

fn check_call(call: Instruction, layout: &Layout) -> Result<()> {
    let Some((text, (constraints, _))) = call.assembly().zip(call.assembly_flags()) else { return Ok(()) };
    // An output in memory takes an operand, and so would shift the numbers.
    if constraints.contains('*') {
        return Ok(());
    }
    let (outputs, result) = (constraints.matches('=').count() as u64, call.value().llvm_type());
    let output = |index| if outputs == 1 { result } else { result.part(index) };
    let outputs = (0..outputs).map(|index| Bound { bits: bits(output(index), layout), space: None });
    let bound = Vec::from_iter(outputs.chain(call.operands().into_iter().map(|value| input(value, layout))));
    check_values(&text, &constraints, |number| bound.get(number).copied().unwrap_or_default())
}

fn bits(ty: Type, layout: &Layout) -> u32 {
    match ty.shape() {
        Shape::Pointer(space) if space > Space::Global as u32 => 32,
        _ => layout.bits(ty).try_into().unwrap_or(u32::MAX),
    }
}

fn input(value: Value, layout: &Layout) -> Bound {
    let sources = iter::successors(Some(value), |value| value.base()).take(MAX_STEPS);
    let space = sources.filter_map(|source| source.ty().space()).find(|space| *space != Space::Generic);
    // A small constant fits any register, whatever its type.
    let is_small = value.number().is_some_and(|number| i32::try_from(number.cast_signed()).is_ok());
    Bound { bits: if is_small { 0 } else { bits(value.llvm_type(), layout) }, space }
}
