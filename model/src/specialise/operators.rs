//! The operators, on numbers that the variant fixes and on values that the thread holds.

use super::{
    Failure, Outcome,
    value::{Bits, Value},
    writer::Writer,
};
use crate::does::{Builtin, Constant, Operation, Relation, Type, mask};

pub(super) fn position(index: i128, length: usize) -> Outcome<usize> {
    let inside = usize::try_from(index).ok().filter(|index| *index < length);
    inside.ok_or_else(|| Failure::new(format!("there is no place {index} among {length}")))
}

fn calculate(builtin: Builtin, a: i128, b: i128) -> Outcome<Value> {
    let shift = || u32::try_from(b).ok().filter(|amount| *amount <= 64);
    let number = match builtin {
        Builtin::Equal => return Ok(Value::Flag(a == b)),
        Builtin::NotEqual => return Ok(Value::Flag(a != b)),
        Builtin::Less => return Ok(Value::Flag(a < b)),
        Builtin::LessOrEqual => return Ok(Value::Flag(a <= b)),
        Builtin::Add => a.checked_add(b),
        Builtin::Subtract => a.checked_sub(b),
        Builtin::Multiply => a.checked_mul(b),
        Builtin::Divide => a.checked_div(b),
        Builtin::Remainder => a.checked_rem(b),
        Builtin::And => Some(a & b),
        Builtin::Or => Some(a | b),
        Builtin::Xor => Some(a ^ b),
        Builtin::ShiftLeft => shift().and_then(|amount| a.checked_mul(1 << amount)),
        Builtin::ShiftRight => shift().map(|amount| a >> amount),
        Builtin::Min => Some(a.min(b)),
        Builtin::Max => Some(a.max(b)),
        _ => None,
    };
    let number = number.filter(|number| number.unsigned_abs() <= 1 << 100).map(Value::Int);
    number.ok_or_else(|| Failure::new(format!("`{}` has no answer for {a} and {b}", builtin.name())))
}

/// Whether two words, types or absent fields are the same; `None` for anything else.
fn same_word(a: &Value, b: &Value) -> Option<Outcome<bool>> {
    Some(match (a, b) {
        (Value::Word(word, None), Value::Word(_, Some(info)))
        | (Value::Word(_, Some(info)), Value::Word(word, None))
            if info.cases.iter().all(|case| case.name != &**word) =>
        {
            Err(Failure::new(format!("`{word}` is not a case of `{}`", info.name)))
        }
        (Value::Word(a, _), Value::Word(b, _)) => Ok(a == b),
        (Value::Absent, Value::Absent | Value::Word(..)) | (Value::Word(..), Value::Absent) => Ok(a == b),
        (Value::Type(ty), other) | (other, Value::Type(ty)) => other.as_type().map(|other| other == *ty),
        _ => return None,
    })
}

impl Writer {
    /// Applies `each` to the operands, or if some are lists, to their items in turn.
    pub(super) fn each_element<const N: usize>(
        &mut self,
        operands: Vec<Value>,
        each: &mut dyn FnMut(&mut Self, [Value; N]) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let mut lengths =
            operands.iter().filter_map(|one| if let Value::List(all) = one { Some(all.len()) } else { None });
        let Some(length) = lengths.next() else {
            return each(self, operands.try_into().map_err(|_| Failure::new(format!("expected {N} arguments")))?);
        };
        if let Some(other) = lengths.find(|other| *other != length) {
            return Err(Failure::new(format!("a list of {length} and one of {other} do not go together")));
        }
        let at = |index: usize| {
            let item = |one: &Value| if let Value::List(all) = one { all[index].clone() } else { one.clone() };
            self.each_element(operands.iter().map(item).collect(), each)
        };
        (0..length).map(at).collect::<Outcome<_>>().map(Value::List)
    }

    pub fn condition(&mut self, value: Value) -> Outcome<Bits> {
        match (value.truth(), value) {
            (Some(holds), _) => self.typed(Value::Flag(holds), Type::BIT),
            (_, Value::Bits(bits)) if bits.width() == 1 => Ok(bits.viewed(Type::BIT)),
            (_, value) => Err(value.unwanted("a condition, such as a comparison or `given(..)`")),
        }
    }

    pub(super) fn unary(&mut self, builtin: Builtin, value: Value) -> Outcome<Value> {
        match (builtin, value) {
            (Builtin::Not, value) => match value.truth() {
                Some(holds) => Ok(Value::Flag(!holds)),
                None => self.condition(value).and_then(|bit| self.unary(Builtin::Invert, Value::Bits(bit))),
            },
            (Builtin::Negate, Value::Real(real)) => Ok(Value::Real(-real)),
            (Builtin::Negate, Value::Bits(bits @ Bits { ty: Type::Float(format), .. })) => {
                let sign = Bits::of(self.constant(Constant::Same(format.sign())), bits.ty);
                self.compute(Operation::Xor, &[&bits, &sign], bits.ty)
            }
            (Builtin::Negate, value) => self.binary(Builtin::Subtract, Value::Int(0), value),
            (_, value) => self.binary(Builtin::Xor, value, Value::Int(-1)),
        }
    }

    pub(super) fn binary(&mut self, builtin: Builtin, a: Value, b: Value) -> Outcome<Value> {
        use Builtin::*;
        if let (Equal | NotEqual, Some(same)) = (builtin, same_word(&a, &b)) {
            return Ok(Value::Flag(same? == (builtin == Equal)));
        }
        let (a, b) = match (builtin, &a, &b) {
            (Greater, ..) => return self.binary(Less, b, a),
            (GreaterOrEqual, ..) => return self.binary(LessOrEqual, b, a),
            (Both | Either, ..) => return self.connect(builtin == Either, a, b),
            (_, Value::Int(_) | Value::Flag(_), Value::Int(_) | Value::Flag(_)) => {
                return calculate(builtin, a.int()?, b.int()?);
            }
            (ShiftLeft | ShiftRight, Value::Bits(_), _) => (a.joined()?, self.typed(b, Type::U32)?),
            (Add | Subtract, Value::Bits(Bits { ty: ty @ Type::Pointer(_), .. }), _) => {
                let offset = self.cast(b, *ty)?;
                (a.joined()?, offset)
            }
            _ => self.alike(a, b)?,
        };
        let (ty, bits) = (a.ty, a.width());
        let operation = match builtin {
            Equal => Operation::Compare(ty, Relation::Equal),
            NotEqual => Operation::Compare(ty, Relation::NotEqual),
            Less => Operation::Compare(ty, Relation::Less),
            LessOrEqual => Operation::Compare(ty, Relation::LessOrEqual),
            Min => Operation::Min(ty),
            Max => Operation::Max(ty),
            _ if ty.format().or(b.ty.format()).is_some() => {
                let message =
                    format!("`{}` takes integers; floats have `sum` and its kin, which round", builtin.name());
                return Err(Failure::new(message));
            }
            Add => Operation::Add(bits),
            Subtract => Operation::Subtract(bits),
            Multiply => Operation::Multiply(bits),
            HighProduct => Operation::HighProduct(ty),
            Divide => Operation::Divide(ty),
            Remainder => Operation::Remainder(ty),
            And => Operation::And,
            Or => Operation::Or,
            Xor => Operation::Xor,
            ShiftLeft => Operation::ShiftLeft(bits),
            _ if ty.is_signed() => Operation::ShiftRightSigned(bits),
            _ => Operation::ShiftRight,
        };
        self.compute(operation, &[&a, &b], if matches!(operation, Operation::Compare(..)) { Type::BIT } else { ty })
    }

    /// `&&` and `||`: a side that is `decisive` settles the answer.
    fn connect(&mut self, decisive: bool, a: Value, b: Value) -> Outcome<Value> {
        match (a.truth(), b.truth()) {
            (Some(holds), _) | (_, Some(holds)) if holds == decisive => Ok(Value::Flag(holds)),
            (Some(_), Some(holds)) => Ok(Value::Flag(holds)),
            (Some(_), None) => self.condition(b).map(Value::Bits),
            (None, Some(_)) => self.condition(a).map(Value::Bits),
            (None, None) => {
                let (a, b) = (self.condition(a)?, self.condition(b)?);
                self.compute(if decisive { Operation::Or } else { Operation::And }, &[&a, &b], Type::BIT)
            }
        }
    }

    pub(super) fn contains(&mut self, value: Value, set: Value) -> Outcome<Value> {
        match set {
            Value::List(items) => items.into_iter().try_fold(Value::Flag(false), |found, item| {
                let here = self.contains(value.clone(), item)?;
                self.connect(true, found, here)
            }),
            Value::Range(start, end) => {
                let above = self.binary(Builtin::LessOrEqual, Value::Int(start), value.clone())?;
                let below = self.binary(Builtin::LessOrEqual, value, Value::Int(end - 1))?;
                self.connect(false, above, below)
            }
            item => self.binary(Builtin::Equal, value, item),
        }
    }

    pub(super) fn index(&mut self, whole: Value, index: Value) -> Outcome<Value> {
        let stretch = |length: usize| match index {
            Value::Range(start, end) if start < end => Ok((position(start, length)?, position(end - 1, length)? + 1)),
            _ => position(index.int()?, length).map(|at| (at, at + 1)),
        };
        match (whole, &index) {
            // Where lanes differ, an index past the end gives the last item.
            (Value::List(mut items), Value::Bits(bits)) if !items.is_empty() => {
                items.truncate(mask(bits.width().min(16)) as usize + 1);
                let last = items.pop().unwrap_or(Value::Nothing);
                items.into_iter().enumerate().try_fold(last, |rest, (at, item)| {
                    let is_here = self.binary(Builtin::Equal, index.clone(), Value::Int(at as i128))?.joined()?;
                    self.select(&is_here, item, rest)
                })
            }
            (whole @ Value::Bits(_), Value::Bits(_)) => {
                Ok(Value::Bits(self.binary(Builtin::ShiftRight, whole, index)?.joined()?.slice(0, 1)))
            }
            (Value::List(items), Value::Range(..)) => {
                stretch(items.len()).map(|(start, end)| Value::List(items[start..end].into()))
            }
            (Value::List(mut items), _) => stretch(items.len()).map(|(at, _)| items.swap_remove(at)),
            (Value::Bits(bits), _) => {
                stretch(bits.width() as usize).map(|(start, end)| Value::Bits(bits.slice(start as u32, end as u32)))
            }
            (other, _) => Err(other.unwanted("a list, or a value with a type")),
        }
    }
}
