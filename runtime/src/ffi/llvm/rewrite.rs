//! The few changes to a module that was read which go beyond attributes.

use super::{
    machine::Machine,
    module::Module,
    operand::{Opcode, Value},
    sys,
    value::{Function, Instruction},
};
use std::{
    ffi::{CString, c_uint},
    ptr,
};

impl Module<'_> {
    /// Gives it the machine's data layout, whose pointers are all as wide as LLVM's back end needs them.
    /// One that the module took for shorter keeps its size in memory.
    pub fn adopt_layout(&mut self, machine: &Machine) {
        let layout = CString::new(machine.data_layout()).unwrap_or_default();
        // SAFETY: see the module's note. LLVM copies the C string.
        unsafe {
            let is_own = std::ffi::CStr::from_ptr(sys::LLVMGetDataLayoutStr(self.raw)) == layout.as_c_str();
            if !is_own {
                self.remove(|module| {
                    let instructions: Vec<_> = module.functions().flat_map(Function::instructions).collect();
                    instructions.into_iter().filter(|access| module.access_as_integer(*access)).collect()
                });
                sys::LLVMSetDataLayout(self.raw, layout.as_ptr());
            }
        }
    }

    /// If `access` loads or stores a 32-bit pointer, does the same through an integer, and leaves it unused.
    fn access_as_integer(&self, access: Instruction) -> bool {
        let is_load = access.opcode() == Opcode::Load;
        if !is_load && access.opcode() != Opcode::Store {
            return false;
        }
        let operands = access.operands();
        let (address, value) = (operands[0].raw, if is_load { access.raw } else { operands[1].raw });
        // SAFETY: see the module's note; each getter follows the test for its kind, and the builder is freed once.
        unsafe {
            let (ty, layout) = (sys::LLVMTypeOf(value), sys::LLVMGetModuleDataLayout(self.raw));
            if sys::LLVMGetTypeKind(ty) != sys::LLVMTypeKind_LLVMPointerTypeKind
                || sys::LLVMPointerSizeForAS(layout, sys::LLVMGetPointerAddressSpace(ty)) != 4
            {
                return false;
            }
            let (builder, unnamed) = (sys::LLVMCreateBuilderInContext(self.context.raw), c"".as_ptr());
            let word = sys::LLVMInt32TypeInContext(self.context.raw);
            sys::LLVMPositionBuilderBefore(builder, access.raw);
            let new = if is_load {
                let loaded = sys::LLVMBuildLoad2(builder, word, address, unnamed);
                sys::LLVMReplaceAllUsesWith(access.raw, sys::LLVMBuildIntToPtr(builder, loaded, ty, unnamed));
                loaded
            } else {
                sys::LLVMBuildStore(builder, sys::LLVMBuildPtrToInt(builder, value, word, unnamed), address)
            };
            sys::LLVMSetAlignment(new, sys::LLVMGetAlignment(access.raw));
            sys::LLVMSetVolatile(new, sys::LLVMGetVolatile(access.raw));
            sys::LLVMSetOrdering(new, sys::LLVMGetOrdering(access.raw));
            sys::LLVMSetAtomicSyncScopeID(new, sys::LLVMGetAtomicSyncScopeID(access.raw));
            sys::LLVMDisposeBuilder(builder);
        }
        true
    }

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
