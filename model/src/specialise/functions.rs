//! The built-in functions.

use super::{
    Failure, Outcome,
    value::{Bits, Value},
    writer::Writer,
};
use crate::does::{Builtin, Constant, Format, MAX_BITS, Operation, Type, Window};

fn whole(bits: Bits) -> Outcome<Value> {
    if bits.width() > MAX_BITS {
        Err(Failure::new(format!("a value has at most {MAX_BITS} bits")))
    } else {
        Ok(Value::Bits(bits))
    }
}

impl Writer {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: Vec<Value>) -> Outcome<Value> {
        use Builtin::*;
        match builtin {
            Not | Invert | Negate => self.each_element(arguments, &mut |writer, [a]| writer.unary(builtin, a)),
            Add | Subtract | Multiply | Divide | Remainder | And | Or | Xor | ShiftLeft | ShiftRight | Equal
            | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | Both | Either | Min | Max | HighProduct => {
                self.each_element(arguments, &mut |writer, [a, b]| writer.binary(builtin, a, b))
            }
            WideProduct => self.each_element(arguments, &mut |writer, [a, b]| match writer.alike(a, b)? {
                (a @ Bits { ty: Type::Signed(bits @ ..=32), .. }, b) => {
                    writer.compute(Operation::SignedProduct(bits), &[&a, &b], Type::Signed(2 * bits))
                }
                (a @ Bits { ty: Type::Unsigned(bits @ ..=32), .. }, b) => {
                    writer.compute(Operation::Multiply(2 * bits), &[&a, &b], Type::Unsigned(2 * bits))
                }
                (a, _) => Err(Value::Bits(a).unwanted("an integer of up to 32 bits")),
            }),
            Signed | Unsigned | CountOnes | LeadingZeros | ReverseBits | Flush => {
                self.each_element(arguments, &mut |writer, [value]| writer.of_one(builtin, value.joined()?))
            }
            Cast => self
                .each_element(arguments, &mut |writer, [value, to]| writer.cast(value, to.as_type()?).map(Value::Bits)),
            View => self.each_element(arguments, &mut |writer, [value, to]| {
                let to = to.as_type()?;
                match writer.typed(value, Type::Unsigned(to.bits()))? {
                    bits if bits.width() == to.bits() => Ok(Value::Bits(bits.viewed(to))),
                    bits => Err(Failure::new(format!("a `{}` and a `{to}` differ in size", bits.ty))),
                }
            }),
            Sum | Product | Quotient => self
                .each_element(arguments, &mut |writer, [a, b, rounding]| writer.rounded(builtin, vec![a, b], rounding)),
            Fused => self.each_element(arguments, &mut |writer, [a, b, c, rounding]| {
                writer.rounded(builtin, vec![a, b, c], rounding)
            }),
            Root | Integral => self.each_element(arguments, &mut |writer, [value, rounding]| {
                writer.rounded(builtin, vec![value], rounding)
            }),
            Convert | ConvertFinite => self.each_element(arguments, &mut |writer, [value, to, rounding]| {
                let (value, to, rounding) = (value.joined()?, to.as_type()?, rounding.among()?);
                if value.ty.format().or(to.format()).is_none() || to.bits() > 64 {
                    return Err(Failure::new("`convert` goes from or to a float; integers have `cast`"));
                }
                let stays_finite = builtin == ConvertFinite;
                writer.compute(Operation::Convert { from: value.ty, to, rounding, stays_finite }, &[&value], to)
            }),
            Estimate => self.each_element(arguments, &mut |writer, [curve, value]| {
                let (format, curve) = (float_format(&value)?, curve.among()?);
                writer.program.is_approximate = true;
                writer.compute(Operation::Estimate(format, curve), &[&value.joined()?], Type::Float(format))
            }),
            _ => {
                let mut arguments = arguments.into_iter();
                let mut next = || arguments.next().unwrap_or(Value::Nothing);
                self.of_whole(builtin, next(), next())
            }
        }
    }

    fn of_one(&mut self, builtin: Builtin, value: Bits) -> Outcome<Value> {
        let bits = value.width();
        match builtin {
            Builtin::Signed => Ok(Value::Bits(value.viewed(Type::Signed(bits)))),
            Builtin::Unsigned => Ok(Value::Bits(value.viewed(Type::Unsigned(bits)))),
            Builtin::CountOnes => self.compute(Operation::CountOnes, &[&value], Type::U32),
            Builtin::LeadingZeros => self.compute(Operation::LeadingZeros(bits), &[&value], Type::U32),
            Builtin::ReverseBits => self.compute(Operation::ReverseBits(bits), &[&value], value.ty),
            _ => self.compute(Operation::Flush(float_format(&Value::Type(value.ty))?), &[&value], value.ty),
        }
    }

    fn rounded(&mut self, builtin: Builtin, operands: Vec<Value>, rounding: Value) -> Outcome<Value> {
        let typed = operands.iter().find(|operand| matches!(operand, Value::Bits(_))).unwrap_or(&operands[0]).clone();
        let (format, rounding) = (float_format(&typed)?, rounding.among()?);
        let operands = operands.into_iter().map(|operand| Ok(self.alike(operand, typed.clone())?.0));
        let operands = operands.collect::<Outcome<Vec<Bits>>>()?;
        let operation = match builtin {
            Builtin::Sum => Operation::Sum,
            Builtin::Product => Operation::Product,
            Builtin::Fused => Operation::Fused,
            Builtin::Quotient => Operation::Quotient,
            Builtin::Root => Operation::Root,
            _ => Operation::Integral,
        };
        self.compute(operation(format, rounding), &Vec::from_iter(&operands), Type::Float(format))
    }

    /// The functions that take a list as a whole.
    fn of_whole(&mut self, builtin: Builtin, a: Value, b: Value) -> Outcome<Value> {
        Ok(match builtin {
            Builtin::In => self.contains(a, b)?,
            Builtin::Index => self.index(a, b)?,
            Builtin::Range => Value::Range(a.int()?, b.int()?),
            Builtin::RangeTo => Value::Range(a.int()?, b.int()? + 1),
            Builtin::Given => Value::Flag(a.truth() != Some(false)),
            Builtin::TypeOf => Value::Type(a.type_of()?),
            Builtin::Width => Value::Int(a.width()?.into()),
            Builtin::Count => Value::Int(if let Value::List(items) = a { items.len() as i128 } else { 1 }),
            Builtin::IsSigned => Value::Flag(a.type_of()?.is_signed()),
            Builtin::IsFloat => Value::Flag(a.type_of()?.format().is_some()),
            Builtin::Space => match a.type_of()? {
                Type::Pointer(window) => Value::word(window.name()),
                _ => return Err(a.unwanted("a pointer")),
            },
            Builtin::Number => {
                let Value::Word(word, _) = &a else { return Err(a.unwanted("a word")) };
                let numbers =
                    Vec::from_iter(word.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse::<u32>().ok()));
                Value::Int(numbers[super::operators::position(b.int()?, numbers.len())?].into())
            }
            Builtin::Integer => {
                let letter = if b.flag()? { 's' } else { 'u' };
                Value::Type(Value::word(&format!("{letter}{}", a.int()?)).as_type()?)
            }
            Builtin::Elements => Value::List(a.elements()),
            Builtin::Join => whole(Bits::join([a.joined()?]))?,
            Builtin::Split => match (a.joined()?, b.as_type()?) {
                (bits, ty) if bits.width() % ty.bits() == 0 => Value::List(bits.split(ty).map(Value::Bits).collect()),
                (bits, ty) => return Err(Failure::new(format!("{} bits are no whole number of `{ty}`", bits.width()))),
            },
            Builtin::Pointer => {
                let window = b.among()?;
                Value::Bits(self.cast(a, Type::Pointer(window))?)
            }
            Builtin::WindowStart => Value::Int(a.among::<Window>()?.start().into()),
            Builtin::Lane => {
                self.program.depends_on_lane = true;
                let lanes = Constant::ByLane(std::array::from_fn(|lane| lane as u64).into());
                Value::Bits(Bits::of(self.constant(lanes), Type::U32))
            }
            Builtin::Approximate => {
                self.program.is_approximate = true;
                a
            }
            Builtin::UndefinedIf => {
                for condition in a.elements() {
                    let own = self.condition(condition).and_then(|bit| self.slot(&bit))?;
                    let guarded = self.guard.map_or(own, |guard| self.step(Operation::And, &[guard, own], 1));
                    self.program.undefined_if.push(guarded);
                }
                Value::Nothing
            }
            Builtin::Unmodelled => match a {
                Value::Word(reason, _) => return Err(Failure::unmodelled(&reason)),
                _ => return Err(a.unwanted("a string")),
            },
            _ => return Err(Failure::new("nothing here fits this variant")),
        })
    }
}

fn float_format(value: &Value) -> Outcome<Format> {
    value.type_of().ok().and_then(Type::format).ok_or_else(|| value.unwanted("a float"))
}
