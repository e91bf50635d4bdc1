//! Adds empty inline assembly, which emits nothing but binds the code generator.

use super::{
    sys,
    value::{Instruction, context_of},
};
use std::ptr;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

impl Instruction<'_> {
    /// Gives a call of assembly another text, and keeps all else.
    pub fn set_assembly(self, text: &str) {
        let Some((old, (constraints, side_effects))) = self.called(sys::LLVMIsAInlineAsm).zip(self.assembly_flags())
        else {
            return;
        };
        // SAFETY: see the module's note. Each length goes with its text, and a call's last operand is what it calls.
        unsafe {
            let new = sys::LLVMGetInlineAsm(
                sys::LLVMGetInlineAsmFunctionType(old),
                text.as_ptr().cast(),
                text.len(),
                constraints.as_ptr().cast(),
                constraints.len(),
                side_effects.into(),
                sys::LLVMGetInlineAsmNeedsAlignedStack(old),
                sys::LLVMGetInlineAsmDialect(old),
                sys::LLVMGetInlineAsmCanUnwind(old),
            );
            sys::LLVMSetOperand(self.raw, sys::LLVMGetNumOperands(self.raw).cast_unsigned() - 1, new);
        }
    }

    /// Puts empty assembly with side effects and these clobbers beside it. Nothing can follow a terminator.
    pub fn add_empty_assembly(self, side: Side, clobbers: &str) -> Option<Self> {
        let (context, dialect) = (context_of(self.raw), sys::LLVMInlineAsmDialect_LLVMInlineAsmDialectATT);
        // SAFETY: see the module's note; the position is tested for null, and the builder is freed once.
        unsafe {
            let next = if side == Side::Before { self.raw } else { sys::LLVMGetNextInstruction(self.raw) };
            let builder = (!next.is_null()).then(|| sys::LLVMCreateBuilderInContext(context))?;
            sys::LLVMPositionBuilderBefore(builder, next);
            let ty = sys::LLVMFunctionType(sys::LLVMVoidTypeInContext(context), ptr::null_mut(), 0, 0);
            let assembly =
                sys::LLVMGetInlineAsm(ty, ptr::null(), 0, clobbers.as_ptr().cast(), clobbers.len(), 1, 0, dialect, 0);
            let raw = sys::LLVMBuildCall2(builder, ty, assembly, ptr::null_mut(), 0, c"".as_ptr());
            sys::LLVMDisposeBuilder(builder);
            Some(Self { raw, ..self })
        }
    }
}
