//! Adds empty inline assembly, which emits nothing but binds the code generator.

use super::{
    sys,
    value::{Instruction, context_of},
};
use std::{ffi::c_uint, ptr};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Before,
    After,
}

impl Instruction<'_> {
    /// Puts empty assembly with side effects and these constraints beside it.
    pub fn add_empty_assembly(self, side: Side, constraints: &str) -> Option<Self> {
        self.build(side, |builder| empty_assembly(builder, constraints, None))
    }

    /// Passes a call's first argument through empty assembly, and gives that.
    pub fn pass_argument_through_assembly(self) -> Option<Self> {
        self.build(Side::Before, |builder| {
            // SAFETY: see the module's note. The new operand has the type of the old.
            unsafe {
                let has_argument = self.is_call() && sys::LLVMGetNumArgOperands(self.raw) > 0;
                let argument = has_argument.then(|| sys::LLVMGetOperand(self.raw, 0))?;
                let passed = empty_assembly(builder, &format!("={},0", constraint(argument)?), Some(argument))?;
                sys::LLVMSetOperand(self.raw, 0, passed);
                Some(passed)
            }
        })
    }

    /// Puts empty assembly in front of it that uses the first result of an earlier instruction of its block.
    pub fn add_use_of(self, earlier: Self) -> Option<Self> {
        self.build(Side::Before, |builder| {
            // SAFETY: see the module's note; a member is taken only from a struct that has one.
            let first = unsafe {
                let ty = sys::LLVMTypeOf(earlier.raw);
                let is_struct = sys::LLVMGetTypeKind(ty) == sys::LLVMTypeKind_LLVMStructTypeKind
                    && sys::LLVMCountStructElementTypes(ty) > 0;
                if is_struct { sys::LLVMBuildExtractValue(builder, earlier.raw, 0, c"".as_ptr()) } else { earlier.raw }
            };
            empty_assembly(builder, constraint(first)?, Some(first))
        })
    }

    fn build(self, side: Side, add: impl FnOnce(sys::LLVMBuilderRef) -> Option<sys::LLVMValueRef>) -> Option<Self> {
        // SAFETY: see the module's note; the position is tested for null, and the builder is freed once.
        unsafe {
            let next = if side == Side::Before { self.raw } else { sys::LLVMGetNextInstruction(self.raw) };
            let builder = (!next.is_null()).then(|| sys::LLVMCreateBuilderInContext(context_of(self.raw)))?;
            sys::LLVMPositionBuilderBefore(builder, next);
            let added = add(builder);
            sys::LLVMDisposeBuilder(builder);
            added.map(|raw| Self { raw, ..self })
        }
    }
}

/// The assembly constraint of the register that holds a value, if one does.
fn constraint(value: sys::LLVMValueRef) -> Option<&'static str> {
    // SAFETY: see the module's note.
    let printed = unsafe { sys::take_message(sys::LLVMPrintTypeToString(sys::LLVMTypeOf(value))) };
    Some(match printed.as_str() {
        "i16" | "half" | "bfloat" => "h",
        "i32" | "<2 x half>" | "<2 x bfloat>" | "<2 x i16>" | "ptr addrspace(6)" => "r",
        "float" => "f",
        "double" => "d",
        other if other == "i64" || other.starts_with("ptr") => "l",
        _ => return None,
    })
}

/// It has side effects, unless it returns its input.
fn empty_assembly(
    builder: sys::LLVMBuilderRef,
    constraints: &str,
    mut input: Option<sys::LLVMValueRef>,
) -> Option<sys::LLVMValueRef> {
    // SAFETY: the builder has a position, and each length goes with its array.
    unsafe {
        let returns_input = constraints.starts_with('=');
        let context = context_of(sys::LLVMBasicBlockAsValue(sys::LLVMGetInsertBlock(builder)));
        let mut input_type = input.map(|input| sys::LLVMTypeOf(input));
        let result = input_type.filter(|_| returns_input).unwrap_or_else(|| sys::LLVMVoidTypeInContext(context));
        let count = c_uint::from(input.is_some());
        let ty = sys::LLVMFunctionType(result, input_type.as_mut_slice().as_mut_ptr(), count, 0);
        let dialect = sys::LLVMInlineAsmDialect_LLVMInlineAsmDialectATT;
        let assembly = sys::LLVMGetInlineAsm(
            ty,
            ptr::null(),
            0,
            constraints.as_ptr().cast(),
            constraints.len(),
            (!returns_input).into(),
            0,
            dialect,
            0,
        );
        Some(sys::LLVMBuildCall2(builder, ty, assembly, input.as_mut_slice().as_mut_ptr(), count, c"".as_ptr()))
    }
}
