//! Writes new instructions. With constant operands, LLVM gives a constant and writes nothing.
//!
//! LLVM does not check the types of operands here. A debug build verifies the module after each rewrite.

use super::{
    assembly::Side,
    constant::raw_values,
    module::Module,
    op::Op,
    operand::Value,
    sys,
    types::{Shape, Type},
    value::Instruction,
};
use std::{ffi::c_char, marker::PhantomData};

pub(super) const UNNAMED: *const c_char = c"".as_ptr();

pub struct Builder<'m> {
    pub(super) raw: sys::LLVMBuilderRef,
    pub(super) module: sys::LLVMModuleRef,
    pub(super) context: sys::LLVMContextRef,
    borrowed: PhantomData<&'m ()>,
}

/// A comparison: of unsigned integers, or of floats that are not NaN.
#[derive(Clone, Copy)]
pub enum Test {
    Equal,
    AtLeast,
    AtMost,
}

impl Module<'_> {
    /// Place it before writing an instruction.
    pub fn builder(&self) -> Builder<'_> {
        let context = self.context.raw;
        // SAFETY: see the module's note.
        let raw = unsafe { sys::LLVMCreateBuilderInContext(context) };
        Builder { raw, module: self.raw, context, borrowed: PhantomData }
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // SAFETY: this is its one owner.
        unsafe { sys::LLVMDisposeBuilder(self.raw) }
    }
}

/// Defines methods that each make one call to LLVM, and wrap what it gives.
macro_rules! methods {
    ($b:ident: $($(#[$doc:meta])* fn $name:ident($($argument:ident: $ty:ty),*) -> $made:ident $call:block)*) => {
        impl<'m> Builder<'m> {
            $($(#[$doc])*
            pub fn $name(&self, $($argument: $ty),*) -> $made<'m> {
                let $b = self;
                // SAFETY: see the module's note. LLVM copies each list and each text, whose length goes with it.
                $made::new(unsafe { $call })
            })*
        }
    };
}

methods! { b:
    fn void() -> Type { sys::LLVMVoidTypeInContext(b.context) }
    fn int(bits: u32) -> Type { sys::LLVMIntTypeInContext(b.context, bits) }
    fn float() -> Type { sys::LLVMFloatTypeInContext(b.context) }
    fn double() -> Type { sys::LLVMDoubleTypeInContext(b.context) }
    fn pointer(space: u32) -> Type { sys::LLVMPointerTypeInContext(b.context, space) }

    fn structure(fields: &[Type<'m>]) -> Type {
        let mut fields = Vec::from_iter(fields.iter().map(|field| field.raw));
        sys::LLVMStructTypeInContext(b.context, fields.as_mut_ptr(), fields.len() as u32, 0)
    }

    /// A constant array.
    fn bytes(bytes: &[u8]) -> Value { sys::LLVMConstStringInContext2(b.context, bytes.as_ptr().cast(), bytes.len(), 1) }
    /// A constant struct with no padding.
    fn packed(fields: &[Value<'m>]) -> Value {
        sys::LLVMConstStructInContext(b.context, raw_values(fields).as_mut_ptr(), fields.len() as u32, 1)
    }

    fn binary(op: Op, x: Value<'m>, y: Value<'m>) -> Value { sys::LLVMBuildBinOp(b.raw, op.0, x.raw, y.raw, UNNAMED) }
    /// A value that has the type already is given back.
    fn cast(op: Op, x: Value<'m>, ty: Type<'m>) -> Value { sys::LLVMBuildCast(b.raw, op.0, x.raw, ty.raw, UNNAMED) }
    /// Cuts an integer, or extends its sign.
    fn resize(x: Value<'m>, ty: Type<'m>) -> Value { sys::LLVMBuildIntCast2(b.raw, x.raw, ty.raw, 1, UNNAMED) }
    fn select(test: Value<'m>, x: Value<'m>, y: Value<'m>) -> Value {
        sys::LLVMBuildSelect(b.raw, test.raw, x.raw, y.raw, UNNAMED)
    }
    fn compare(x: Value<'m>, test: Test, y: Value<'m>) -> Value {
        let (integers, floats) = match test {
            Test::Equal => (sys::LLVMIntPredicate_LLVMIntEQ, sys::LLVMRealPredicate_LLVMRealOEQ),
            Test::AtLeast => (sys::LLVMIntPredicate_LLVMIntUGE, sys::LLVMRealPredicate_LLVMRealOGE),
            Test::AtMost => (sys::LLVMIntPredicate_LLVMIntULE, sys::LLVMRealPredicate_LLVMRealOLE),
        };
        match x.lane_shape() {
            Shape::Int(_) | Shape::Pointer(_) => sys::LLVMBuildICmp(b.raw, integers, x.raw, y.raw, UNNAMED),
            _ => sys::LLVMBuildFCmp(b.raw, floats, x.raw, y.raw, UNNAMED),
        }
    }

    /// A lane, an element or a field.
    fn part(whole: Value<'m>, index: u64) -> Value {
        match whole.llvm_type().shape() {
            Shape::Vector(..) => sys::LLVMBuildExtractElement(b.raw, whole.raw, b.index(index).raw, UNNAMED),
            _ => sys::LLVMBuildExtractValue(b.raw, whole.raw, index as u32, UNNAMED),
        }
    }
    fn with_part(whole: Value<'m>, index: u64, part: Value<'m>) -> Value {
        match whole.llvm_type().shape() {
            Shape::Vector(..) => sys::LLVMBuildInsertElement(b.raw, whole.raw, part.raw, b.index(index).raw, UNNAMED),
            _ => sys::LLVMBuildInsertValue(b.raw, whole.raw, part.raw, index as u32, UNNAMED),
        }
    }

    fn offset(address: Value<'m>, bytes: Value<'m>) -> Value {
        sys::LLVMBuildGEP2(b.raw, b.int(8).raw, address.raw, [bytes.raw].as_mut_ptr(), 1, UNNAMED)
    }
    fn stack_slot(ty: Type<'m>, count: Value<'m>, alignment: u32) -> Value {
        let slot = sys::LLVMBuildArrayAlloca(b.raw, ty.raw, count.raw, UNNAMED);
        sys::LLVMSetAlignment(slot, alignment);
        slot
    }
}

impl<'m> Builder<'m> {
    /// What it writes from now on goes beside `instruction`, and has its place in the source.
    pub fn place(&self, side: Side, instruction: Instruction<'m>) -> &Self {
        // SAFETY: see the module's note. Where nothing follows, the null stands for the block's end.
        unsafe {
            let next =
                if side == Side::Before { instruction.raw } else { sys::LLVMGetNextInstruction(instruction.raw) };
            sys::LLVMPositionBuilder(self.raw, sys::LLVMGetInstructionParent(instruction.raw), next);
            sys::LLVMSetCurrentDebugLocation2(self.raw, sys::LLVMInstructionGetDebugLoc(instruction.raw));
        }
        self
    }

    pub fn index(&self, index: u64) -> Value<'m> {
        self.int(64).number(index as i64)
    }

    /// A vector, an array or a struct of these parts.
    pub fn gather(&self, ty: Type<'m>, parts: impl IntoIterator<Item = Value<'m>>) -> Value<'m> {
        (0..).zip(parts).fold(ty.poison(), |whole, (index, part)| self.with_part(whole, index, part))
    }

    /// A value of type `ty`, each lane of which `compute` makes from that lane of the operands.
    pub fn each_lane(
        &self,
        ty: Type<'m>,
        operands: &[Value<'m>],
        compute: impl Fn(&[Value<'m>]) -> Value<'m>,
    ) -> Value<'m> {
        let lane = |index| compute(&Vec::from_iter(operands.iter().map(|operand| self.part(*operand, index))));
        if ty.parts() == 0 { compute(operands) } else { self.gather(ty, (0..ty.parts()).map(lane)) }
    }
}
