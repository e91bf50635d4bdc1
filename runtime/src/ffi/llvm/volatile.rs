//! Keeps volatile loads in their blocks while the optimiser runs.
//!
//! Where each arm of a branch has such a load with one use, LLVM makes them one at the join. It does so even past
//! an intrinsic with side effects, such as a clock. A second use rules that out.

use super::{
    module::Module,
    sys,
    value::{Function, Instruction, context_of},
};
use std::{ffi::CStr, ptr};

/// LLVM's intrinsic that uses a value and does nothing.
const FAKE_USE: &CStr = c"llvm.fake.use";

impl Instruction<'_> {
    fn is_volatile_load(self) -> bool {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        unsafe { !sys::LLVMIsALoadInst(self.raw).is_null() && sys::LLVMGetVolatile(self.raw) != 0 }
    }

    fn add_fake_use(self) {
        let context = context_of(self.raw);
        // SAFETY: see the module's note. A load lies in a function, and is never last in its block.
        unsafe {
            let module =
                sys::LLVMGetGlobalParent(sys::LLVMGetBasicBlockParent(sys::LLVMGetInstructionParent(self.raw)));
            let ty = sys::LLVMFunctionType(sys::LLVMVoidTypeInContext(context), ptr::null_mut(), 0, 1);
            let declared = Some(sys::LLVMGetNamedFunction(module, FAKE_USE.as_ptr())).filter(|found| !found.is_null());
            let callee = declared.unwrap_or_else(|| sys::LLVMAddFunction(module, FAKE_USE.as_ptr(), ty));
            let builder = sys::LLVMCreateBuilderInContext(context);
            sys::LLVMPositionBuilderBefore(builder, sys::LLVMGetNextInstruction(self.raw));
            sys::LLVMBuildCall2(builder, ty, callee, [self.raw].as_mut_ptr(), 1, c"".as_ptr());
            sys::LLVMDisposeBuilder(builder);
        }
    }
}

impl Module<'_> {
    /// Gives each volatile load a second use while `optimise` runs.
    pub fn holding_volatile_loads<T>(&mut self, optimise: impl FnOnce(&mut Self) -> T) -> T {
        let loads: Vec<Instruction> =
            self.functions().flat_map(Function::instructions).filter(|found| found.is_volatile_load()).collect();
        if loads.is_empty() {
            return optimise(self);
        }
        loads.into_iter().for_each(Instruction::add_fake_use);
        let outcome = optimise(self);
        let is_fake = |callee: Function| callee.name().as_bytes() == FAKE_USE.to_bytes();
        self.remove(|module| {
            module.functions().flat_map(Function::calls).filter(|call| call.callee().is_some_and(is_fake)).collect()
        });
        outcome
    }
}
