//! The optimiser follows a module's own data layout, and the code generator the machine's. Triton's has shared
//! pointers of four bytes, so one table is indexed in steps of four and of eight.
//!
//! Each type on which the two differ is spelt out in bytes, as the module's own layout has it.

use super::{
    Outcome,
    initial_values::as_bytes,
    support::{address_in_bytes, inside},
};
use crate::ffi::llvm::{Builder, Function, Instruction, Layout, Machine, Module, Op, Shape, Side, Type, Value};

struct Layouts {
    own: Layout,
    machine: Layout,
}

pub fn rewrite(module: &mut Module, machine: &Machine) -> Outcome {
    let wanted = machine.data_layout();
    if module.layout_text() == wanted {
        return Ok(());
    }
    let own = module.layout();
    module.set_layout(&wanted);
    let layouts = Layouts { own, machine: module.layout() };
    let differs = |value: Value| layouts.differ(value.llvm_type());
    if module.all(&[Op::ATOMICRMW, Op::CMPXCHG]).iter().any(|atomic| atomic.operands().into_iter().skip(1).any(differs))
    {
        return Err("an atomic exchanges a pointer whose size the data layout changes; exchange an integer".into());
    }
    module.functions().for_each(|function| layouts.mend_operands_and_parameters(&module.builder(), function));
    module.replace(&[Op::GEP, Op::ALLOCA, Op::LOAD, Op::STORE], |b, old| layouts.mended(b, old));
    as_bytes(module, &layouts.own, |variable| layouts.differ(variable.content_type()))
}

impl Layouts {
    fn differ(&self, ty: Type) -> bool {
        let part_differs =
            |index| self.own.start(ty, index) != self.machine.start(ty, index) || self.differ(ty.part(index));
        let kinds_of_part =
            if matches!(ty.shape(), Shape::Struct(_)) { ty.parts() } else { u64::from(ty.part(0) != ty) };
        self.own.size(ty) != self.machine.size(ty) || (0..kinds_of_part).any(part_differs)
    }

    fn mend_operands_and_parameters<'m>(&self, b: &Builder<'m>, function: Function<'m>) {
        for user in function.instructions() {
            let operands = (0..).map_while(|index| Some((index, user.value().operand(index)?)));
            for (index, constant) in operands.filter(|(_, operand)| operand.is_symbolic()) {
                user.set_operand(index, self.constant(b.place(Side::Before, user), constant));
            }
        }
        // The host lays these out. The parameters of other functions only have to agree with their calls.
        for index in (0..function.parameters().count()).filter(|_| function.is_kernel()) {
            if let Some((ty, alignment)) = function.passed_by_value(index).filter(|(ty, _)| self.differ(*ty)) {
                function.pass_by_value(index, self.bytes(b, ty), alignment.unwrap_or(self.own.alignment(ty)));
            }
        }
    }

    fn bytes<'m>(&self, b: &Builder<'m>, ty: Type) -> Type<'m> {
        b.int(8).array(self.own.size(ty))
    }

    fn constant<'m>(&self, b: &Builder<'m>, value: Value<'m>) -> Value<'m> {
        let mended = |op: Op| {
            let base = self.constant(b, value.operand(0)?);
            match op {
                Op::GEP if Some(base) != value.operand(0) || self.differ(value.pointee()?) => {
                    address_in_bytes(b, &self.own, value, base)
                }
                Op::ADDRSPACECAST | Op::PTRTOINT => Some(b.cast(op, base, value.llvm_type())),
                _ => None,
            }
        };
        value.op().and_then(mended).unwrap_or(value)
    }

    fn mended<'m>(&self, b: &Builder<'m>, old: Instruction<'m>) -> Option<Value<'m>> {
        let (value, first) = (old.value(), old.value().operand(0)?);
        let ty = value.pointee().unwrap_or(if old.op() == Op::LOAD { value } else { first }.llvm_type());
        if !self.differ(ty) {
            return None;
        }
        match old.op() {
            Op::GEP => address_in_bytes(b, &self.own, value, first),
            Op::ALLOCA => {
                let slot = b.stack_slot(self.bytes(b, ty), first, old.alignment());
                Some(b.cast(Op::ADDRSPACECAST, slot, value.llvm_type()))
            }
            Op::LOAD => Some(self.load(b, old, ty, 0)),
            _ => Some(self.store(b, old, first, 0)),
        }
    }

    /// What a value of this type is in memory, or `None` if it must go there in parts.
    fn stored_as<'m>(&self, b: &Builder<'m>, ty: Type<'m>) -> Option<Type<'m>> {
        match ty.lane().shape() {
            Shape::Pointer(_) if self.differ(ty) => Some(ty.with_lane(b.int(self.own.bits(ty.lane()) as u32))),
            Shape::Struct(_) | Shape::Array(..) if self.differ(ty) => None,
            _ => Some(ty),
        }
    }

    fn load<'m>(&self, b: &Builder<'m>, old: Instruction<'m>, ty: Type<'m>, offset: u64) -> Value<'m> {
        let part = |index| self.load(b, old, ty.part(index), offset + self.own.start(ty, index) / 8);
        let Some(stored) = self.stored_as(b, ty) else { return b.gather(ty, (0..ty.parts()).map(part)) };
        let (address, alignment) = inside(b, old, offset);
        b.cast(Op::INTTOPTR, b.load(stored, address, alignment).behave_like(old).value(), ty)
    }

    fn store<'m>(&self, b: &Builder<'m>, old: Instruction<'m>, value: Value<'m>, offset: u64) -> Value<'m> {
        let ty = value.llvm_type();
        let part = |index| self.store(b, old, b.part(value, index), offset + self.own.start(ty, index) / 8);
        let Some(stored) = self.stored_as(b, ty) else { return (0..ty.parts()).fold(value, |_, index| part(index)) };
        let (address, alignment) = inside(b, old, offset);
        b.store(b.cast(Op::PTRTOINT, value, stored), address, alignment).behave_like(old).value()
    }
}
