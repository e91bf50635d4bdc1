//! The few changes to a module that was read which go beyond attributes.

use super::{
    module::Module,
    operand::{Opcode, Value},
    sys,
    value::{Function, Instruction},
};
use std::{ffi::c_uint, ptr};

impl Module<'_> {
    /// Adds a function that runs a copy of one instruction on its own parameters. The module must have no debug
    /// information.
    pub fn add_function_running(&self, instruction: Instruction) {
        if matches!(instruction.opcode(), Opcode::Phi | Opcode::Terminator) {
            return;
        }
        // SAFETY: see the module's note. Every operand that belongs to the old function is replaced by one of its type.
        unsafe {
            let operand = |index: &c_uint| sys::LLVMGetOperand(instruction.raw, *index);
            let is_local = |index: &c_uint| {
                !sys::LLVMIsAInstruction(operand(index)).is_null() || !sys::LLVMIsAArgument(operand(index)).is_null()
            };
            let local: Vec<c_uint> = (0..sys::LLVMGetNumOperands(instruction.raw) as c_uint).filter(is_local).collect();
            let mut types: Vec<_> = local.iter().map(|index| sys::LLVMTypeOf(operand(index))).collect();
            let result = sys::LLVMTypeOf(instruction.raw);
            let ty = sys::LLVMFunctionType(result, types.as_mut_ptr(), types.len() as c_uint, 0);
            let function = sys::LLVMAddFunction(self.raw, c"alone".as_ptr(), ty);
            let (builder, copy) =
                (sys::LLVMCreateBuilderInContext(self.context.raw), sys::LLVMInstructionClone(instruction.raw));
            sys::LLVMPositionBuilderAtEnd(
                builder,
                sys::LLVMAppendBasicBlockInContext(self.context.raw, function, c"".as_ptr()),
            );
            for (parameter, index) in (0..).zip(local) {
                sys::LLVMSetOperand(copy, index, sys::LLVMGetParam(function, parameter));
            }
            sys::LLVMInsertIntoBuilder(builder, copy);
            match sys::LLVMGetTypeKind(result) {
                sys::LLVMTypeKind_LLVMVoidTypeKind => sys::LLVMBuildRetVoid(builder),
                _ => sys::LLVMBuildRet(builder, copy),
            };
            sys::LLVMDisposeBuilder(builder);
        }
    }
}

impl Function<'_> {
    /// Sets whether a function with a body must be kept though nothing in the module calls it.
    pub fn set_exported(self, exported: bool) {
        let linkage =
            if exported { sys::LLVMLinkage_LLVMExternalLinkage } else { sys::LLVMLinkage_LLVMInternalLinkage };
        // SAFETY: see the module's note.
        unsafe { sys::LLVMSetLinkage(self.raw, linkage) }
    }
}

impl Instruction<'_> {
    pub fn remove_metadata(self, name: &str) {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMSetMetadata(self.raw, self.metadata_kind(name), ptr::null_mut()) }
    }

    /// Numbers that are the same for two instructions that the code generator treats alike.
    pub fn form(self) -> Vec<usize> {
        self.operation().into_iter().chain(self.operands().into_iter().map(Value::type_id)).collect()
    }
}
