//! Demands that the op which made a value can break.

use super::fault::Fault;
use crate::{
    build::{dialects, sources::parameter, value::type_of},
    ffi::mlir,
};
use melior::ir::Value;
use nvvm_model::{
    MatrixDescriptor,
    op::{Meaning, Scalar, Ty, Value as FieldValue},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Writable,
    Nonzero,
    /// Words that hold elements of the type of this name.
    Elements(&'static str),
    Matrix {
        is_for_tcgen05: bool,
    },
    Atom32(bool),
}

impl Wanted {
    pub fn of(meaning: Meaning, argument: &FieldValue, ty: Ty) -> Option<Self> {
        match meaning {
            Meaning::Divisor => Some(Self::Nonzero),
            Meaning::Packed if ty.member() == Ty::I32 => argument.word().map(Self::Elements),
            _ if ty != Ty::int(64) => None,
            Meaning::WgmmaMatrix => Some(Self::Matrix { is_for_tcgen05: false }),
            Meaning::Tcgen05Matrix => Some(Self::Matrix { is_for_tcgen05: true }),
            Meaning::Atom32 => Some(Self::Atom32(true)),
            Meaning::NoAtom32 => Some(Self::Atom32(false)),
            _ => None,
        }
    }

    /// How many of an op's first operands the demand on its result passes to.
    pub fn follows(self, op: &str) -> usize {
        match (self, op) {
            (Self::Writable, "llvm.getelementptr" | "llvm.addrspacecast") => 1,
            (Self::Elements(_), "llvm.insertvalue") => 2,
            // Adding to a descriptor moves it along its matrix.
            (Self::Matrix { .. } | Self::Atom32(_), "llvm.add" | "arith.addi") => 2,
            _ => 0,
        }
    }

    pub fn fault(self, source: Value) -> Option<Fault> {
        let fault = |fault: &str, help: &str| Some((fault.into(), help.into()));
        match self {
            Self::Writable if is_grid_constant(source) => {
                fault("in a grid constant, which is read-only", "copy what you need into shared or global memory")
            }
            Self::Nonzero if has_zero(source) => {
                fault("= 0: an integer cannot be divided by zero", "give another number")
            }
            Self::Elements(wanted) => packed_as(source).filter(|lane| !can_hold(*lane, wanted)).and_then(|lane| {
                fault(
                    &format!("packed from {lane}, since it holds {wanted}"),
                    &format!("pack {wanted} elements, or change the op's types"),
                )
            }),
            Self::Matrix { is_for_tcgen05 } if MatrixDescriptor::is_for_tcgen05(layout(source)?) != is_for_tcgen05 => {
                let [given, wanted] = if is_for_tcgen05 { ["wgmma", "tcgen05"] } else { ["tcgen05", "wgmma"] };
                fault(&format!("from `MatrixDescriptor::{given}`"), &format!("use `MatrixDescriptor::{wanted}`"))
            }
            Self::Atom32(true) if !MatrixDescriptor::has_atom32(layout(source)?) => {
                fault("with this swizzle", "a transposed `tf32` matrix needs `Swizzle::Bytes128Atom32`")
            }
            Self::Atom32(false) if MatrixDescriptor::has_atom32(layout(source)?) => {
                fault("with this swizzle", "of transposed matrices, only `tf32` may have `Swizzle::Bytes128Atom32`")
            }
            _ => None,
        }
    }
}

fn is_grid_constant(pointer: Value) -> bool {
    parameter(pointer).is_some_and(|(function, index)| {
        dialects::parameter_attributes(function).get(index).is_some_and(|all| all.contains("nvvm.grid_constant"))
    })
}

/// The operands of the op that made a value, if it has this name.
fn made_by<'c: 'a, 'a>(name: &str, value: Value<'c, 'a>) -> Option<Vec<Value<'c, 'a>>> {
    mlir::defining_op(value).filter(|op| mlir::name(*op) == name).map(mlir::operands)
}

/// Whether it is the constant zero, or a vector with such a lane.
fn has_zero<'c: 'a, 'a>(mut value: Value<'c, 'a>) -> bool {
    let is_zero = |value| dialects::integer_constant(value) == Some(0) || made_by("llvm.mlir.zero", value).is_some();
    // A later insertion hides an earlier one in its lane.
    let mut filled = Vec::new();
    while let Some(&[rest, element, lane]) = made_by("llvm.insertelement", value).as_deref() {
        let Some(lane) = dialects::integer_constant(lane) else { return false };
        if !filled.contains(&lane) {
            if is_zero(element) {
                return true;
            }
            filled.push(lane);
        }
        value = rest;
    }
    is_zero(value) && (filled.is_empty() || filled.len() < type_of(value).lanes().into())
}

/// The type of the lanes that a word was cast from.
fn packed_as(word: Value) -> Option<Ty> {
    let ty = type_of(*made_by("llvm.bitcast", word)?.first()?);
    matches!(ty, Ty::Vector(..)).then(|| ty.element())
}

/// Integers are the bits of any elements that are no wider.
fn can_hold(lane: Ty, element: &str) -> bool {
    match lane {
        Ty::Scalar(Scalar::F16 | Scalar::Bf16) => lane.to_string() == element,
        Ty::Scalar(Scalar::Int(8)) => !matches!(element, "f16" | "bf16" | "tf32"),
        _ => true,
    }
}

/// The bits of the layout, if the value is as `Cursor::descriptor` makes it.
fn layout(descriptor: Value) -> Option<u64> {
    let &[address, layout] = &made_by("llvm.or", descriptor)?[..] else { return None };
    let masked = *made_by("llvm.lshr", address)?.first()?;
    made_by("llvm.ptrtoint", *made_by("llvm.and", masked)?.first()?)?;
    dialects::integer_constant(layout).map(i64::cast_unsigned)
}
