//! Follows and changes the uses of values.

use super::{
    assembly::Side,
    build::Builder,
    module::Module,
    op::Op,
    operand::Value,
    sys,
    types::Type,
    value::{Function, Instruction},
};
use std::{iter, ptr::NonNull};

impl Module<'_> {
    /// Every instruction with one of these opcodes.
    pub fn all(&self, ops: &[Op]) -> Vec<Instruction<'_>> {
        self.functions().flat_map(Function::instructions).filter(|found| ops.contains(&found.op())).collect()
    }

    /// Shows `rewrite` each instruction with one of these opcodes, and a builder that writes in front of it.
    /// A value that it gives takes the instruction's place. For one with no result, any value will do.
    pub fn replace(
        &mut self,
        ops: &[Op],
        mut rewrite: impl for<'m> FnMut(&Builder<'m>, Instruction<'m>) -> Option<Value<'m>>,
    ) {
        self.remove(|module| {
            let (builder, mut found) = (module.builder(), module.all(ops));
            found.retain(|old| {
                let new = rewrite(builder.place(Side::Before, *old), *old);
                new.inspect(|new| old.value().replace_uses(*new)).is_some()
            });
            found
        });
    }
}

impl<'m> Value<'m> {
    /// An operand of an instruction or of a constant expression, in LLVM's order.
    pub fn operand(self, index: u32) -> Option<Self> {
        // SAFETY: see the module's note; the index is below the count.
        unsafe {
            let is_there = self.op().is_some() && index < sys::LLVMGetNumOperands(self.raw) as u32;
            is_there.then(|| Self::new(sys::LLVMGetOperand(self.raw, index)))
        }
    }

    /// The instructions that use it, once for each use. Those that use it inside a constant expression count too.
    pub fn users(self) -> Vec<Instruction<'m>> {
        // SAFETY: see the module's note; each handle is tested for null before it is used.
        let users = unsafe {
            let next = |last: &NonNull<_>| NonNull::new(sys::LLVMGetNextUse(last.as_ptr()));
            let uses = iter::successors(NonNull::new(sys::LLVMGetFirstUse(self.raw)), next);
            uses.map(|place| Self::new(sys::LLVMGetUser(place.as_ptr()))).filter(|user| user.op().is_some())
        };
        users.flat_map(|user| user.instruction().map_or_else(|| user.users(), |found| vec![found])).collect()
    }

    /// Makes its users use `new`, if that has the same type.
    pub fn replace_uses(self, new: Self) {
        if self != new && self.llvm_type() == new.llvm_type() {
            // SAFETY: see the module's note. LLVM frees the constants that held `self`, so no rewrite keeps one.
            unsafe { sys::LLVMReplaceAllUsesWith(self.raw, new.raw) }
        }
    }

    /// The type that a `getelementptr` steps through, or that an `alloca` makes room for.
    pub fn pointee(self) -> Option<Type<'m>> {
        // SAFETY: see the module's note; each getter follows the test for its kind.
        unsafe {
            match self.op()? {
                Op::GEP => Some(Type::new(sys::LLVMGetGEPSourceElementType(self.raw))),
                Op::ALLOCA => Some(Type::new(sys::LLVMGetAllocatedType(self.raw))),
                _ => None,
            }
        }
    }
}

impl<'m> Instruction<'m> {
    pub fn set_operand(self, index: u32, value: Value<'m>) {
        if self.value().operand(index).is_some_and(|old| old.llvm_type() == value.llvm_type()) {
            // SAFETY: see the module's note; the operand is there, and has this type.
            unsafe { sys::LLVMSetOperand(self.raw, index, value.raw) }
        }
    }

    /// The one after it in its block.
    pub fn next(self) -> Option<Self> {
        // SAFETY: see the module's note.
        NonNull::new(unsafe { sys::LLVMGetNextInstruction(self.raw) }).map(|raw| Self { raw: raw.as_ptr(), ..self })
    }
}
