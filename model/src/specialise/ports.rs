//! Ties a variant's operands and results to registers.

use super::{
    Failure, Outcome,
    value::{Bits, Value},
    writer::Writer,
};
use crate::{
    does::{Format, Operation, Program, Slot, Step, Type, Window, Words},
    op::{Scalar, Ty, Variant},
};

/// The registers of an instruction. They are numbered field by field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ports {
    /// For each field, the widths of its registers, up to 64. Its bits are shared out evenly among them, the
    /// lowest first, and each share lies in the low end of its register.
    pub widths: Vec<Vec<u32>>,
    /// A share of so many bits fills the rest of its register with its sign.
    pub signed_share: Option<u32>,
    /// Whether the program should work out where its result is undefined.
    pub finds_undefined: bool,
}

/// The types of a value's elements, nested as its fields are indexed.
pub(super) fn layout(ty: Ty) -> Value {
    match ty {
        Ty::Scalar(scalar) => Value::Type(match scalar {
            Scalar::Int(bits) => Type::Unsigned(bits.into()),
            Scalar::F16 => Type::Float(Format::F16),
            Scalar::Bf16 => Type::Float(Format::Bf16),
            Scalar::F32 => Type::Float(Format::F32),
            Scalar::F64 => Type::Float(Format::F64),
            Scalar::Ptr(space) => Type::Pointer(Window::named(space.name()).unwrap_or(Window::Generic)),
        }),
        Ty::Vector(count, _) | Ty::Struct(count, ..) => Value::List(vec![layout(ty.element()); count.into()]),
        Ty::Other | Ty::Unknown => Value::Nothing,
    }
}

pub(super) fn field_layout(variant: &Variant, field: usize) -> Value {
    match variant.values[field].types() {
        [only] if !variant.op.fields[field].is_variadic() => layout(*only),
        all => Value::List(all.iter().map(|ty| layout(*ty)).collect()),
    }
}

impl Ports {
    /// One register for each element, and two for one of 128 bits.
    pub fn of(variant: &Variant) -> Self {
        let widths = (0..variant.values.len()).map(|field| {
            let widths = field_layout(variant, field).elements().into_iter().filter_map(|ty| ty.width().ok());
            widths.flat_map(|bits| vec![bits.min(64); bits.div_ceil(64) as usize]).collect()
        });
        Self { widths: widths.collect(), signed_share: None, finds_undefined: true }
    }

    /// The type of the single values in a field.
    pub fn element(variant: &Variant, field: usize) -> Option<Type> {
        field_layout(variant, field).type_of().ok()
    }

    /// The number of a field's first register.
    pub fn first(&self, field: usize) -> u32 {
        self.widths[..field].iter().map(Vec::len).sum::<usize>() as u32
    }

    /// Each register of a field with its width, and how many of the field's bits each holds.
    fn shares(&self, field: usize, total: u32) -> Outcome<(impl Iterator<Item = (Slot, u32)>, u32)> {
        let widths = &self.widths[field];
        let share = total.checked_div(widths.len() as u32).filter(|share| share * widths.len() as u32 == total);
        let share = share.filter(|share| (1..=64).contains(share));
        let share = share.ok_or_else(|| Failure::new(format!("{total} bits do not fit {} registers", widths.len())))?;
        Ok(((self.first(field)..).map(Slot::Register).zip(widths.iter().copied()), share))
    }
}

/// Gives each type in `layout` the next bits of `all`.
fn fill(layout: &mut Value, all: &Bits, at: &mut u32) {
    match layout {
        Value::List(items) => items.iter_mut().for_each(|item| fill(item, all, at)),
        Value::Type(ty) => {
            *at += ty.bits();
            *layout = Value::Bits(all.slice(*at - ty.bits(), *at).viewed(*ty));
        }
        _ => {}
    }
}

impl Writer {
    pub(super) fn read_operand(&mut self, variant: &Variant, ports: &Ports, field: usize) -> Outcome<Value> {
        let mut value = field_layout(variant, field);
        let (registers, share) = ports.shares(field, value.width()?)?;
        let parts: Vec<Bits> = registers
            .map(|(slot, width)| {
                self.widths.insert(slot, width);
                Bits::of(slot, Type::Unsigned(share))
            })
            .collect();
        fill(&mut value, &Bits::join(parts), &mut 0);
        Ok(value)
    }

    /// A value for a result, or for a part of one, in the shape of `layout`.
    pub(super) fn fitted(&mut self, value: Value, mut layout: Value) -> Outcome<Value> {
        match (value, &layout) {
            (Value::List(items), Value::List(types)) if items.len() == types.len() => {
                let fitted = items.into_iter().zip(types).map(|(item, ty)| self.fitted(item, ty.clone()));
                fitted.collect::<Outcome<_>>().map(Value::List)
            }
            (value, _) => {
                let (ty, width) = (layout.type_of()?, layout.width()?);
                let given = value.type_of().ok().and_then(Type::format);
                let bits = self.typed(value, ty)?;
                if bits.width() != width || given.zip(ty.format()).is_some_and(|(given, wanted)| given != wanted) {
                    return Err(Failure::new(format!("a `{}` does not fit {width} bits of `{ty}`", bits.ty)));
                }
                fill(&mut layout, &bits, &mut 0);
                Ok(layout)
            }
        }
    }

    /// Gives each register of a result with the slot that it is to get.
    pub(super) fn result_moves(&mut self, value: Value, ports: &Ports, field: usize) -> Outcome<Vec<(Slot, Slot)>> {
        let all = value.joined()?;
        let (registers, share) = ports.shares(field, all.width())?;
        let ty = if ports.signed_share == Some(share) { Type::Signed(share) } else { Type::Unsigned(share) };
        let one = |((register, width), part): ((Slot, u32), Bits)| {
            let fitted = self.cast(Value::Bits(part), Type::Unsigned(width))?;
            Ok((register, self.slot(&fitted)?))
        };
        registers.zip(all.split(ty)).map(one).collect()
    }

    /// Writes the registers last, and drops the steps that nothing needs.
    pub(super) fn finish(mut self, mut moves: Vec<(Slot, Slot)>) -> Program {
        let is_register = |slot: Slot| matches!(slot, Slot::Register(_));
        // An instruction may name one register as both an operand and a result.
        if moves.len() > 1 {
            for (_, from) in moves.iter_mut().filter(|(_, from)| is_register(*from)) {
                *from = self.step(Operation::Move, &[*from], 64);
            }
        }
        let mut program = self.program;
        let mut uses = vec![0u32; program.temporaries as usize];
        let count = |slot: Slot, uses: &mut [u32]| {
            if let Slot::Temporary(index) = slot {
                uses[index as usize] += 1;
            }
        };
        moves.iter().map(|(_, from)| from).chain(&program.undefined_if).for_each(|slot| count(*slot, &mut uses));
        let (mut kept, mut may_write) = (Vec::new(), true);
        while let Some(mut step) = program.steps.pop() {
            match &mut step {
                Step::Compute { to: Slot::Temporary(index), .. } if uses[*index as usize] == 0 => continue,
                Step::Compute { to, .. } => {
                    let is_only_moved = matches!(*to, Slot::Temporary(index) if uses[index as usize] == 1);
                    if let Some(at) = moves.iter().position(|(_, from)| may_write && is_only_moved && from == to) {
                        *to = moves.remove(at).0;
                    }
                }
                Step::Act { .. } => may_write = false,
            }
            step.each_input(&mut |slot| {
                may_write &= !is_register(*slot);
                count(*slot, &mut uses);
            });
            kept.push(step);
        }
        let moves =
            moves.into_iter().map(|(to, from)| Step::Compute { operation: Operation::Move, to, from: [from; 3] });
        Program { steps: kept.into_iter().rev().chain(moves).collect(), ..program }
    }
}
