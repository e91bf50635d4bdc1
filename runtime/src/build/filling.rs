//! The register of a fragment that has one value in every element.

use super::{
    builder::{Cursor, argument_error},
    lanes::vector_of,
    literal,
    value::Input,
};
use melior::ir::Value;
use nvvm_model::{
    Fragment, Result,
    op::{Meaning, Scalar, Ty},
};

/// A word of integers that are each `number`, for a type such as `s8`, `u4` or `b1`.
fn repeated(number: i128, element: &str) -> Option<i128> {
    let sign = if element.starts_with('s') { Meaning::Signed } else { Meaning::Unsigned };
    let width: u32 = element.strip_prefix(['s', 'u', 'b'])?.parse().ok().filter(|width| (1..=32).contains(width))?;
    let word = (0..32 / width).fold(0, |word, _| word << width | number & ((1 << width) - 1));
    literal::integers(width, Some(sign)).contains(&number).then_some(word)
}

/// An `f32`, rounded to the 10 bits of fraction that a `tf32` has.
fn as_tf32(bits: i128) -> Option<i128> {
    const DROPPED: i128 = (1 << 13) - 1;
    let number = |bits: i128| f32::from_bits(bits as u32);
    if !number(bits).is_finite() {
        return Some(bits);
    }
    let rounded = (bits + (DROPPED >> 1) + (bits >> 13 & 1)) & !DROPPED;
    (number(rounded).is_finite() && (number(rounded) == 0.0) == (number(bits) == 0.0)).then_some(rounded)
}

/// A Rust number as one lane, or as the whole register.
fn adopted<'c, 'a>(bits: i128, own: Ty, lane: Ty, packed: Option<&str>) -> Option<Input<'c, 'a>> {
    let Ty::Scalar(scalar) = lane else { return None };
    let word = |bits| Input::Literal(bits, Scalar::Int(32));
    match packed {
        Some(_) if bits == 0 => Some(word(0)),
        Some(element) if literal::is_integer(own) => repeated(bits, element).map(word),
        Some("tf32") => as_tf32(literal::converted(bits, own, lane, None)?).map(word),
        _ => literal::converted(bits, own, lane, None).map(|bits| Input::Literal(bits, scalar)),
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    pub(super) fn filled_register(&self, fragment: Fragment, input: Input<'c, 'a>) -> Result<Value<'c, 'a>> {
        let (register, packed) = (fragment.register(), fragment.packed_element());
        let lane = match packed {
            Some("tf32") => Ty::Scalar(Scalar::F32),
            Some(name) => Scalar::from_name(name).map_or(register, Ty::Scalar),
            None => register.element(),
        };
        let refuse = |given: String| {
            let element = packed.map_or(lane.to_string(), String::from);
            let help = match packed {
                Some(name) if name.starts_with('e') => {
                    "give 0.0, or an i32 value that holds a whole register's bits".into()
                }
                _ => format!("give a value that fits {element}"),
            };
            argument_error(format!("cannot fill registers of {element} with this {given}"), &help)
        };
        let input = match input.literal() {
            Some((bits, own)) => adopted(bits, own, lane, packed)
                .ok_or_else(|| refuse(format!("{own}, {}", literal::shown(bits, own))))?,
            None => input,
        };
        self.computed(&[input], |plan, types| {
            let whole = match (types[0], lane) {
                (given, _) if given == register => return Ok(0),
                (given, Ty::Scalar(scalar)) if given == lane => match register.bits() / lane.bits() {
                    1 => 0,
                    count => vector_of(plan, &vec![0; count as usize], Ty::Vector(count as u16, scalar)),
                },
                (given, _) => return Err(refuse(given.to_string())),
            };
            Ok(if packed.is_some() { plan.value("llvm.bitcast", &[whole], vec![], register) } else { whole })
        })
    }
}
