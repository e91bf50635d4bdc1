//! An LLVM context, and a module in it.

use super::{
    operand::Value,
    sys,
    value::{Function, Instruction},
};
use crate::ffi::mlir::Op;
use std::{
    cell::RefCell,
    ffi::c_void,
    iter,
    mem::ManuallyDrop,
    ptr::{self, NonNull},
};

/// It keeps the errors that LLVM reports, where LLVM's own handler would end the process.
pub struct Context {
    pub(super) raw: sys::LLVMContextRef,
    errors: Box<RefCell<Vec<String>>>,
}

impl Default for Context {
    fn default() -> Self {
        extern "C" fn keep(diagnostic: sys::LLVMDiagnosticInfoRef, errors: *mut c_void) {
            // SAFETY: `errors` is the list below, which lives as long as the context.
            unsafe {
                if sys::LLVMGetDiagInfoSeverity(diagnostic) == sys::LLVMDiagnosticSeverity_LLVMDSError {
                    let message = sys::take_message(sys::LLVMGetDiagInfoDescription(diagnostic));
                    (*errors.cast::<RefCell<Vec<String>>>()).borrow_mut().push(message);
                }
            }
        }
        let errors: Box<RefCell<Vec<String>>> = Box::default();
        // SAFETY: the box does not move, and is dropped after the context.
        unsafe {
            let raw = sys::LLVMContextCreate();
            sys::LLVMContextSetDiagnosticHandler(raw, Some(keep), ptr::from_ref(&*errors).cast_mut().cast());
            Self { raw, errors }
        }
    }
}

impl Context {
    /// Fails with the first error that LLVM has reported since the last call.
    pub(super) fn check(&self) -> Result<(), String> {
        self.errors.take().into_iter().next().map_or(Ok(()), |error| Err(error.trim_end().into()))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: its modules borrow it, so they are gone.
        unsafe { sys::LLVMContextDispose(self.raw) }
    }
}

pub struct Module<'c> {
    pub(super) raw: sys::LLVMModuleRef,
    pub(super) context: &'c Context,
}

impl<'c> Module<'c> {
    /// Translates a module of the LLVM and NVVM dialects. On `None`, MLIR has reported why.
    pub fn translate(context: &'c Context, module: Op) -> Option<Self> {
        // SAFETY: both handles are valid, and the result is the caller's to own.
        let raw = unsafe { sys::mlirTranslateModuleToLLVMIR(module.to_raw(), context.raw) };
        (!raw.is_null()).then(|| Self { raw, context })
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        // SAFETY: see the module's note.
        let first = NonNull::new(unsafe { sys::LLVMGetFirstFunction(self.raw) });
        // SAFETY: as above.
        iter::successors(first, |last| NonNull::new(unsafe { sys::LLVMGetNextFunction(last.as_ptr()) }))
            .map(|raw| Function::new(raw.as_ptr()))
    }

    /// Removes the instructions that `choose` gives, each of which must be unused and given once.
    pub fn remove(&mut self, choose: impl for<'m> FnOnce(&'m Self) -> Vec<Instruction<'m>>) {
        let mut chosen: Vec<sys::LLVMValueRef> = choose(self).into_iter().map(|found| found.raw).collect();
        chosen.sort_unstable();
        chosen.dedup();
        for instruction in chosen {
            // SAFETY: the module is borrowed mutably, so no handle is left, and nothing uses this one.
            unsafe {
                if sys::LLVMGetFirstUse(instruction).is_null() {
                    sys::LLVMInstructionEraseFromParent(instruction);
                }
            }
        }
    }

    /// The node of a module flag: how it is merged, its name and its value.
    fn flag_node(&self, name: &str) -> Option<sys::LLVMValueRef> {
        let flags = c"llvm.module.flags".as_ptr();
        // SAFETY: see the module's note. The list has room for every node, and the verifier has seen their form.
        unsafe {
            let mut nodes = vec![ptr::null_mut(); sys::LLVMGetNamedMetadataNumOperands(self.raw, flags) as usize];
            sys::LLVMGetNamedMetadataOperands(self.raw, flags, nodes.as_mut_ptr());
            nodes.into_iter().find(|node| {
                sys::LLVMGetMDNodeNumOperands(*node) == 3
                    && sys::short_text(|length| sys::LLVMGetMDString(sys::LLVMGetOperand(*node, 1), length)) == name
            })
        }
    }

    /// The number that a module flag has.
    pub fn flag(&self, name: &str) -> Option<u64> {
        // SAFETY: see the module's note. The node has three operands.
        Value::new(unsafe { sys::LLVMGetOperand(self.flag_node(name)?, 2) }).number()
    }

    /// Sets a module flag to a 32-bit number, whatever it was.
    pub fn set_flag(&mut self, name: &str, value: u64) {
        // SAFETY: see the module's note. LLVM copies the name.
        unsafe {
            let number = sys::LLVMConstInt(sys::LLVMInt32TypeInContext(self.context.raw), value, 0);
            let number = sys::LLVMValueAsMetadata(number);
            let behaviour = sys::LLVMModuleFlagBehavior_LLVMModuleFlagBehaviorOverride;
            match self.flag_node(name) {
                Some(node) => sys::LLVMReplaceMDNodeOperandWith(node, 2, number),
                None => sys::LLVMAddModuleFlag(self.raw, behaviour, name.as_ptr().cast(), name.len(), number),
            }
        }
    }

    /// Links those functions of a bitcode library that this module calls, and keeps them private.
    /// The library has no say in the module flag `own_flag`.
    pub fn link(&mut self, bitcode: &[u8], own_flag: &str) -> Result<(), String> {
        let own: rustc_hash::FxHashSet<String> =
            self.functions().filter(|own| own.has_body()).map(Function::name).collect();
        // SAFETY: the library takes the buffer, and the linker takes the library and is done with both
        // before `bitcode` goes.
        unsafe {
            let buffer =
                sys::LLVMCreateMemoryBufferWithMemoryRange(bitcode.as_ptr().cast(), bitcode.len(), c"".as_ptr(), 0);
            let mut raw = ptr::null_mut();
            if sys::LLVMGetBitcodeModuleInContext2(self.context.raw, buffer, &raw mut raw) != 0 {
                return self.context.check().and(Err("it is not LLVM bitcode".into()));
            }
            let mut library = ManuallyDrop::new(Self { raw, context: self.context });
            if library.flag(own_flag).is_some() {
                library.set_flag(own_flag, self.flag(own_flag).unwrap_or(0));
            }
            sys::LLVMSetTarget(raw, sys::LLVMGetTarget(self.raw));
            sys::LLVMSetDataLayout(raw, sys::LLVMGetDataLayoutStr(self.raw));
            // With this linkage the linker reads only the functions that are needed.
            let is_exported = |function: &Function| {
                function.has_body() && sys::LLVMGetLinkage(function.raw) == sys::LLVMLinkage_LLVMExternalLinkage
            };
            for function in library.functions().filter(is_exported) {
                sys::LLVMSetLinkage(function.raw, sys::LLVMLinkage_LLVMLinkOnceODRLinkage);
            }
            sys::LLVMLinkModules2(self.raw, raw);
            for function in self.functions().filter(|linked| linked.has_body() && !own.contains(&linked.name())) {
                sys::LLVMSetLinkage(function.raw, sys::LLVMLinkage_LLVMInternalLinkage);
            }
        }
        self.context.check()
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: this is its one owner.
        unsafe { sys::LLVMDisposeModule(self.raw) }
    }
}
