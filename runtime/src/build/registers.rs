//! Makes vectors and the fragments of matrix ops, and takes them apart by element.

use super::{
    builder::{AtCursor, argument_error},
    kind::{Any, I32},
    lanes::vector_of,
    literal,
    ty::TypeArgument,
    value::{FromValues, Input, Operand, Typed},
};
use melior::ir::Value;
use nvvm_model::{
    Fragment, Result,
    op::{Scalar, Ty},
    plan::{Id, Plan},
};

/// Adds the elements of one value to `found`. False if they are not of the type `wanted`.
fn split(plan: &mut Plan, (value, ty): (Id, Ty), wanted: Ty, found: &mut Vec<Id>) -> bool {
    match (ty, wanted) {
        _ if ty == wanted => found.push(value),
        (Ty::Struct(count, ..), _) => {
            return (0..count.into()).all(|index| {
                let member = plan.extract_member(value, index, ty.member());
                split(plan, (member, ty.member()), wanted, found)
            });
        }
        (Ty::Vector(lanes, _), _) => {
            return (0..lanes.into()).all(|lane| {
                let lane = plan.constant(Ty::I32, lane);
                let element = plan.value("llvm.extractelement", &[value, lane], vec![], ty.element());
                split(plan, (element, ty.element()), wanted, found)
            });
        }
        (Ty::I32, Ty::Scalar(narrow)) if matches!(narrow.bits(), 8 | 16) => {
            let lanes = Ty::Vector(32 / narrow.bits() as u16, narrow);
            let cast = plan.value("llvm.bitcast", &[value], vec![], lanes);
            return split(plan, (cast, lanes), wanted, found);
        }
        _ => return false,
    }
    true
}

/// The one scalar type of all these.
fn common(types: &[Ty]) -> Option<Scalar> {
    match types {
        [first @ Ty::Scalar(scalar), rest @ ..] if rest.iter().all(|ty| ty == first) => Some(*scalar),
        _ => None,
    }
}

fn inputs<'c, 'a>(values: &[impl Operand<'c, 'a, Any>]) -> Vec<Input<'c, 'a>> {
    values.iter().map(|value| value.input()).collect()
}

/// Vectors and the fragments of matrix ops, as methods of the cursor.
pub trait RegisterOps<'c: 'a, 'a>: AtCursor<'c, 'a> {
    /// A vector with these lanes.
    fn vector(&self, lanes: &[impl Operand<'c, 'a, Any>]) -> Result<Value<'c, 'a>> {
        self.cursor().computed(&inputs(lanes), |plan, types| {
            let ty = common(types).zip(types.len().try_into().ok()).map(|(lane, count)| Ty::Vector(count, lane));
            let ty = ty.filter(|ty| ty.fits_registers()).ok_or_else(|| {
                argument_error(
                    "cannot make a vector of these values".into(),
                    "give numbers of one type, which fill 16 bits or a multiple of 32",
                )
            })?;
            Ok(vector_of(plan, &Vec::from_iter(0..types.len()), ty))
        })
    }

    /// The registers of a fragment that has `value` in every element, such as a new accumulator.
    /// Where elements are packed, an `i32` value stands for a whole register.
    /// `wgmma` takes them as one struct, which [`pack`](crate::Cursor::pack) makes.
    fn filled(&self, fragment: Fragment, value: impl Operand<'c, 'a, Any>) -> Result<Vec<Value<'c, 'a>>> {
        Ok(vec![self.cursor().filled_register(fragment, value.input())?; fragment.count()])
    }

    /// Every element of some registers, vectors or structs, in order. Each must be of the type `of`, but an `i32`
    /// also splits into elements of 8 or 16 bits, as `ldmatrix` loads them.
    fn elements<T: TypeArgument<'c, 'a>>(
        &self,
        registers: &[impl Operand<'c, 'a, Any>],
        of: T,
    ) -> Result<Vec<T::Value>> {
        let wanted = of.value_type().0;
        let found = self.cursor().planned(&inputs(registers), |plan, types| {
            let mut found = Vec::new();
            match types.iter().copied().enumerate().find(|register| !split(plan, *register, wanted, &mut found)) {
                None => Ok(found),
                Some((_, ty)) => Err(argument_error(
                    format!("{ty} has no elements of {wanted}"),
                    "ask for the type that it holds, then `convert` or `bitcast` each element",
                )),
            }
        })?;
        Ok(Vec::from_values(&mut found.into_iter()).unwrap_or_default())
    }

    /// Converts elements to a type of 8 or 16 bits, and packs them into registers, the first in the low bits.
    /// Floats are rounded to the nearest value, and integers keep their low bits.
    ///
    /// Every matrix op takes such registers, so this turns one product's sums into the input of the next.
    fn words(
        &self,
        elements: &[impl Operand<'c, 'a, Any>],
        to: impl TypeArgument<'c, 'a>,
    ) -> Result<Vec<Typed<'c, 'a, I32>>> {
        let to = to.value_type().0;
        let words = self.cursor().planned(&inputs(elements), |plan, types| {
            let refuse = |help: &str| argument_error(format!("cannot pack these values as {to}"), help);
            let (narrow, each) = match to {
                Ty::Scalar(narrow) if matches!(narrow.bits(), 8 | 16) => (narrow, 32 / narrow.bits() as usize),
                _ => return Err(refuse("the elements of a word are f16, bf16, i16 or i8")),
            };
            let narrows = |from: &Scalar| literal::may_become(Ty::Scalar(*from), to) && from.bits() > narrow.bits();
            let from = common(types).filter(|from| *from == narrow || narrows(from));
            let from = from.ok_or_else(|| refuse("give values of that type, or all of one wider type of its sort"))?;
            if types.len() % each != 0 {
                return Err(refuse(&format!("give a multiple of {each} values, to fill each word")));
            }
            let narrowing = if literal::is_float(to) { "llvm.fptrunc" } else { "llvm.trunc" };
            let word = |lanes: &[Id]| {
                let mut whole = vector_of(plan, lanes, Ty::Vector(each as u16, from));
                if from != narrow {
                    whole = plan.value(narrowing, &[whole], vec![], Ty::Vector(each as u16, narrow));
                }
                plan.value("llvm.bitcast", &[whole], vec![], Ty::I32)
            };
            Ok(Vec::from_iter(0..types.len()).chunks(each).map(word).collect())
        })?;
        Ok(words.into_iter().map(Typed::new).collect())
    }
}

impl<'c: 'a, 'a> RegisterOps<'c, 'a> for dyn AtCursor<'c, 'a> + '_ {}
