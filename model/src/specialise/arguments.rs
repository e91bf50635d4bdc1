//! Reads the arguments of a primitive.

use super::{Failure, Outcome, value::Value, writer::Writer};
use crate::{
    does::{Data, Gives, MAX_BITS, Pointer, Primitive, Slot, Source, Type, Words},
    support::comma_list,
};

struct Arguments<'w> {
    writer: &'w mut Writer,
    /// The next one last.
    left: Vec<Value>,
}

impl Value {
    pub fn among<T: Words>(&self) -> Outcome<T> {
        let found = if let Self::Word(word, _) = self { T::named(word) } else { None };
        found.ok_or_else(|| self.unwanted(format!("one of {}", comma_list(T::ALL.iter().map(|(name, _)| name)))))
    }

    pub fn flag(&self) -> Outcome<bool> {
        self.truth().ok_or_else(|| self.unwanted("a condition that the variant fixes"))
    }
}

impl Writer {
    pub fn primitive(&mut self, primitive: Primitive, mut arguments: Vec<Value>) -> Outcome<Value> {
        arguments.reverse();
        let (action, gives) = primitive.action(&mut Arguments { writer: self, left: arguments })?;
        Ok(match gives {
            Gives::Nothing => self.act(action, &[]).pop().unwrap_or(Value::Nothing),
            Gives::One(ty) => self.act(action, &[ty]).pop().unwrap_or(Value::Nothing),
            Gives::Many(ty, count @ ..=MAX_BITS) => Value::List(self.act(action, &vec![ty; count as usize])),
            Gives::Many(ty, count) => return Err(Failure::new(format!("no primitive gives {count} of `{ty}`"))),
        })
    }
}

impl Arguments<'_> {
    fn next(&mut self) -> Value {
        self.left.pop().unwrap_or(Value::Nothing)
    }
}

impl Source for Arguments<'_> {
    type Error = Failure;

    fn integer(&mut self, bits: u32) -> Outcome<Slot> {
        let value = self.next();
        if value.width().is_ok_and(|width| width > bits) {
            return Err(value.unwanted(format!("at most {bits} bits")));
        }
        let value = self.writer.cast(value, Type::Unsigned(bits))?;
        self.writer.slot(&value)
    }

    fn pointer(&mut self) -> Outcome<Pointer> {
        let value = self.next();
        let Ok(Type::Pointer(window)) = value.type_of() else { return Err(value.unwanted("a pointer")) };
        Ok(Pointer { window, address: self.writer.slot(&value.joined()?)? })
    }

    fn data(&mut self) -> Outcome<Data> {
        let value = self.next();
        let ty = Some(value.type_of()?).filter(|ty| ty.bits() <= 64).unwrap_or(Type::U64);
        let all = value.joined()?;
        if all.width() % ty.bits() != 0 {
            return Err(Failure::new(format!("{} bits are no whole number of `{ty}`", all.width())));
        }
        Ok(Data { ty, slots: all.split(ty).map(|part| self.writer.slot(&part)).collect::<Outcome<_>>()? })
    }

    fn number(&mut self) -> Outcome<u32> {
        let value = self.next();
        value.int()?.try_into().map_err(|_| value.unwanted("a number that fits a `u32`"))
    }

    fn flag(&mut self) -> Outcome<bool> {
        self.next().flag()
    }

    fn ty(&mut self) -> Outcome<Type> {
        let value = self.next();
        value.as_type().ok().filter(|ty| ty.bits() <= 64).ok_or_else(|| value.unwanted("a type of up to 64 bits"))
    }

    fn word<T: Words>(&mut self) -> Outcome<T> {
        self.next().among()
    }

    fn absent(&mut self) -> bool {
        self.left.pop_if(|value| *value == Value::Absent).is_some()
    }

    fn spread(&mut self) -> usize {
        let (elements, before) = (self.next().elements(), self.left.len());
        self.left.extend(elements.into_iter().rev());
        self.left.len() - before
    }
}
