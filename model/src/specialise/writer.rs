//! Writes a program's steps. It folds constants, and computes nothing twice.

use super::{
    Failure, Outcome,
    value::{Bits, Value},
};
use crate::does::{Action, Constant, Operation, Program, Slot, Step, Type, mask};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Writer {
    pub(super) program: Program,
    /// The condition under which the current branch runs.
    pub(super) guard: Option<Slot>,
    /// How many low bits of each register and temporary may be set.
    pub(super) widths: FxHashMap<Slot, u32>,
    constants: FxHashMap<Constant, Slot>,
    computed: FxHashMap<(Operation, [Slot; 3]), Slot>,
}

impl Writer {
    pub(super) fn constant(&mut self, constant: Constant) -> Slot {
        *self.constants.entry(constant).or_insert_with_key(|constant| {
            self.program.constants.push(constant.clone());
            Slot::Constant(self.program.constants.len() as u32 - 1)
        })
    }

    fn known(&self, slot: Slot) -> Option<&Constant> {
        if let Slot::Constant(index) = slot { self.program.constants.get(index as usize) } else { None }
    }

    fn temporary(&mut self, bits: u32) -> Slot {
        let slot = Slot::Temporary(self.program.temporaries);
        self.program.temporaries += 1;
        self.widths.insert(slot, bits);
        slot
    }

    /// The operand that a step would only pass on, as `x + 0` does.
    fn unchanged(&self, operation: Operation, [a, b, c]: [Slot; 3], bits: u32) -> Option<Slot> {
        let is = |slot: Slot, value: u64| self.known(slot) == Some(&Constant::Same(value));
        match operation {
            Operation::Add(_) | Operation::Or | Operation::Xor if is(a, 0) => Some(b),
            Operation::Add(_) | Operation::Subtract(_) | Operation::Or | Operation::Xor if is(b, 0) => Some(a),
            Operation::And if is(a, 0) || is(b, mask(bits)) => Some(a),
            Operation::And if is(b, 0) || is(a, mask(bits)) => Some(b),
            Operation::Select if is(a, 0) => Some(c),
            Operation::Select if is(a, 1) => Some(b),
            _ => None,
        }
    }

    pub(super) fn step(&mut self, operation: Operation, operands: &[Slot], bits: u32) -> Slot {
        let from: [Slot; 3] = std::array::from_fn(|index| *operands.get(index).unwrap_or(&operands[0]));
        if let Some(slot) = self.computed.get(&(operation, from)).copied().or(self.unchanged(operation, from, bits)) {
            return slot;
        }
        let to = if let [Some(a), Some(b), Some(c)] = from.map(|slot| self.known(slot)) {
            let at = |lane: usize| operation.apply([a, b, c].map(|constant| constant.lane(lane)));
            let is_same = [a, b, c].iter().all(|constant| matches!(constant, Constant::Same(_)));
            let folded = if is_same { Constant::Same(at(0)) } else { Constant::ByLane(std::array::from_fn(at).into()) };
            self.constant(folded)
        } else {
            let to = self.temporary(bits);
            self.program.steps.push(Step::Compute { operation, to, from });
            to
        };
        self.computed.insert((operation, from), to);
        to
    }

    pub(super) fn compute(&mut self, operation: Operation, operands: &[&Bits], ty: Type) -> Outcome<Value> {
        let slots = operands.iter().map(|bits| self.slot(bits)).collect::<Outcome<Vec<_>>>()?;
        Ok(Value::Bits(Bits::of(self.step(operation, &slots, ty.bits()), ty)))
    }

    /// Gives the action's results.
    pub(super) fn act(&mut self, action: Action, results: &[Type]) -> Vec<Value> {
        let first = self.program.temporaries;
        let values = results.iter().map(|ty| Value::Bits(Bits::of(self.temporary(ty.bits()), *ty))).collect();
        let (action, to) = (action.into(), first..self.program.temporaries);
        self.program.steps.push(Step::Act { action, to, guard: self.guard });
        values
    }

    /// Brings a value's pieces together in one slot.
    pub fn slot(&mut self, value: &Bits) -> Outcome<Slot> {
        if value.width() > 64 {
            return Err(Failure::new(format!("a `{}` is too wide to compute with; `split` it", value.ty)));
        }
        let (mut whole, mut at) = (None, 0);
        for piece in &value.pieces {
            if let Some(mut slot) = piece.slot {
                if piece.offset > 0 || self.widths.get(&slot).is_none_or(|width| *width > piece.bits) {
                    slot =
                        self.step(Operation::Extract { offset: piece.offset, bits: piece.bits }, &[slot], piece.bits);
                }
                if at > 0 {
                    let below = whole.unwrap_or_else(|| self.constant(Constant::Same(0)));
                    slot = self.step(Operation::Insert(at), &[below, slot], at + piece.bits);
                }
                whole = Some(slot);
            }
            at += piece.bits;
        }
        Ok(whole.unwrap_or_else(|| self.constant(Constant::Same(0))))
    }

    /// A value as it is, or a literal in this type.
    pub fn typed(&mut self, value: Value, ty: Type) -> Outcome<Bits> {
        let width = ty.bits();
        let bits = match (&value, ty.format()) {
            (Value::Bits(_) | Value::List(_), _) => return value.joined(),
            (Value::Real(real), Some(format)) => format.nearest(*real),
            (Value::Int(_) | Value::Flag(_), None) if width <= 64 => match value.int()? {
                number if (-(1 << (width - 1))..1 << width).contains(&number) => number as u64 & mask(width),
                number => return Err(Failure::new(format!("{number} does not fit a `{ty}`"))),
            },
            _ => return Err(value.unwanted(format!("a `{ty}`"))),
        };
        Ok(Bits::of(self.constant(Constant::Same(bits)), ty))
    }

    /// Two values of one type, which a literal takes from the other.
    pub(super) fn alike(&mut self, a: Value, b: Value) -> Outcome<(Bits, Bits)> {
        let ty = match (&a, &b) {
            (Value::Bits(bits), _) | (_, Value::Bits(bits)) => bits.ty,
            (Value::Flag(_), Value::Flag(_)) => Type::BIT,
            _ => return Err(Failure::new(format!("neither {a} nor {b} has a type; write it like `u32(..)`"))),
        };
        match (self.typed(a, ty)?, self.typed(b, ty)?) {
            (a, b) if a.ty == b.ty => Ok((a, b)),
            (a, b) => Err(Failure::new(format!("a `{}` and a `{}` do not go together; `cast` one", a.ty, b.ty))),
        }
    }

    /// An integer cut to a type, or extended by its own sign.
    pub fn cast(&mut self, value: Value, ty: Type) -> Outcome<Bits> {
        let value = self.typed(value, ty)?;
        let (from, to) = (value.width(), ty.bits());
        if value.ty != ty && value.ty.format().or(ty.format()).is_some() {
            let message = format!("a `{}` cannot be cast to `{ty}`; use `convert` or `view`", value.ty);
            return Err(Failure::new(message));
        }
        Ok(match value.ty {
            _ if to <= from => value.slice(0, to),
            Type::Signed(_) if to <= 64 => self.compute(Operation::SignExtend { from, to }, &[&value], ty)?.joined()?,
            Type::Signed(_) => return Err(Failure::new(format!("a `{ty}` is too wide to extend a sign into"))),
            _ => Bits::join([value, Bits::zeros(to - from)]),
        }
        .viewed(ty))
    }

    pub(super) fn select(&mut self, condition: &Bits, then: Value, otherwise: Value) -> Outcome<Value> {
        match (then, otherwise) {
            (then, otherwise) if then == otherwise => Ok(then),
            (Value::Nothing, _) | (_, Value::Nothing) => Ok(Value::Nothing),
            (Value::List(then), Value::List(otherwise)) if then.len() == otherwise.len() => {
                let pairs = then.into_iter().zip(otherwise);
                pairs
                    .map(|(then, otherwise)| self.select(condition, then, otherwise))
                    .collect::<Outcome<_>>()
                    .map(Value::List)
            }
            (then, otherwise) => {
                let (then, otherwise) = self.alike(then, otherwise)?;
                self.compute(Operation::Select, &[condition, &then, &otherwise], then.ty)
            }
        }
    }
}
