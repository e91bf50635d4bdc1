//! Holds what is stored against the type of the `element` that it is stored in.
//!
//! A value of another size is often meant, as when four floats go at once. It is not where rustc chose the type.

use super::fault::Fault;
use crate::{
    build::{dialects, literal, sources::sources, value::type_of},
    ffi::mlir,
};
use melior::ir::{Value, operation::OperationLike};
use nvvm_model::op::{Scalar, Ty};

/// The type of the element that an address was made for.
fn element_at(address: Value) -> Option<Ty> {
    let op = mlir::defining_op(address)?;
    match mlir::name(op) {
        "llvm.addrspacecast" => element_at(*mlir::operands(op).first()?),
        "llvm.getelementptr" if op.operand_count() == 2 => {
            let ty = match &*mlir::attribute(op, "elem_type")?.to_string() {
                "i8" => return None,
                "!llvm.array<1 x i8>" => Ty::int(8),
                text => Ty::from_mlir(text),
            };
            // A second index would lead into the element.
            let has_parts =
                || mlir::attribute(op, "rawConstantIndices").is_some_and(|all| all.to_string().contains(','));
            (ty != Ty::Other && (ty.lanes() == 1 || !has_parts())).then_some(ty)
        }
        _ => None,
    }
}

fn mismatch(given: String, ty: Ty, element: Ty) -> Fault {
    let help = format!(
        "make it {element}, by `convert` or a suffix such as `1.0_f32`; to store {ty} there, pass the address through `offset`"
    );
    (format!("= {given} in an element of {element}"), help)
}

/// A Rust number as it is to be stored. `is_default` if its type is one that rustc gives a number with no suffix.
pub fn adopted((bits, own): (i128, Scalar), is_default: bool, address: Value) -> Result<(i128, Scalar), Fault> {
    let (Some(element), ty) = (element_at(address), Ty::Scalar(own)) else { return Ok((bits, own)) };
    let widens = is_default && literal::may_become(ty, element) && element.bits() > ty.bits();
    match element {
        Ty::Scalar(scalar) if widens || (literal::is_float(ty) && literal::is_float(element)) => {
            literal::converted(bits, ty, element, None).map(|bits| (bits, scalar)).ok_or_else(|| {
                (format!("= {}", literal::shown(bits, ty)), format!("it may be {}", literal::allowed(element, None)))
            })
        }
        _ if is_default && element.bits() != ty.bits() => {
            Err(mismatch(format!("{}, which is {ty},", literal::shown(bits, ty)), ty, element))
        }
        _ => Ok((bits, own)),
    }
}

pub fn fault((value, address): (Value, Value)) -> Option<Fault> {
    let (element, ty) = (element_at(address)?, type_of(value));
    let is_constant = |value: Value| mlir::defining_op(value).is_some_and(|op| mlir::name(op) == dialects::CONSTANT);
    let is_choice_of_numbers = || !is_constant(value) && sources(value, |_| 0).into_iter().all(is_constant);
    let is_wrong = match ty {
        _ if literal::is_float(ty) && literal::is_float(element) => ty != element,
        Ty::I32 | Ty::Scalar(Scalar::F64) => ty.bits() != element.bits() && is_choice_of_numbers(),
        _ => false,
    };
    is_wrong.then(|| mismatch(ty.to_string(), ty, element))
}
