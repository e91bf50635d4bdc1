//! Looks into instructions: their operands, their blocks and their assembly.

use super::{
    operand::{Opcode, Value},
    sys,
    value::{Attribute, Instruction, WHOLE},
};
use std::{ffi::c_uint, ptr::NonNull};

impl<'m> Instruction<'m> {
    /// The values that it takes, without blocks or a callee. A store's address comes first, like a load's.
    pub fn operands(self) -> Vec<Value<'m>> {
        // SAFETY: see the module's note; each index is below the count.
        let mut operands: Vec<Value> = unsafe {
            let all = || sys::LLVMGetNumOperands(self.raw) as c_uint;
            let count = if self.is_call() { sys::LLVMGetNumArgOperands(self.raw) } else { all() };
            (0..count).map(|index| Value::new(sys::LLVMGetOperand(self.raw, index))).collect()
        };
        operands.retain(|operand| !operand.is(sys::LLVMIsABasicBlock));
        if self.opcode() == Opcode::Store {
            operands.reverse();
        }
        operands
    }

    /// Numbers that are the same for two instructions that do the same to their operands.
    pub fn operation(self) -> Vec<usize> {
        let value = self.value();
        // SAFETY: see the module's note; each getter follows the test for its kind.
        unsafe {
            let mut numbers = vec![sys::LLVMGetInstructionOpcode(self.raw) as usize, value.type_id()];
            if self.is_call() {
                numbers.push(sys::LLVMGetCalledValue(self.raw).addr());
            } else if value.is(sys::LLVMIsAICmpInst) {
                numbers.push(sys::LLVMGetICmpPredicate(self.raw) as usize);
            } else if value.is(sys::LLVMIsAFCmpInst) {
                numbers.push(sys::LLVMGetFCmpPredicate(self.raw) as usize);
            } else if value.is(sys::LLVMIsAGetElementPtrInst) {
                numbers.push(sys::LLVMGetGEPSourceElementType(self.raw).addr());
            } else if self.opcode() == Opcode::Repack {
                numbers.extend(self.indices());
            } else if value.is(sys::LLVMIsAShuffleVectorInst) || self.opcode() == Opcode::Alloca {
                numbers.push(self.raw.addr());
            }
            numbers
        }
    }

    /// Which part of a struct it takes or gives.
    pub fn indices(self) -> Vec<usize> {
        if self.opcode() != Opcode::Repack {
            return Vec::new();
        }
        // SAFETY: see the module's note. There is at least one.
        let indices = unsafe {
            std::slice::from_raw_parts(sys::LLVMGetIndices(self.raw), sys::LLVMGetNumIndices(self.raw) as usize)
        };
        indices.iter().map(|index| *index as usize).collect()
    }

    /// Whether it is a load or a store that is neither volatile nor atomic.
    pub fn is_plain_access(self) -> bool {
        // SAFETY: see the module's note; the getters follow the test for their kind.
        matches!(self.opcode(), Opcode::Load | Opcode::Store)
            && unsafe { sys::LLVMGetVolatile(self.raw) == 0 && sys::LLVMGetOrdering(self.raw) == 0 }
    }

    /// A number for its block.
    pub fn block(self) -> usize {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMGetInstructionParent(self.raw).addr() }
    }

    /// The numbers of the blocks that it leads to.
    pub fn successors(self) -> Vec<usize> {
        // SAFETY: see the module's note; the getters follow the test for their kind.
        unsafe {
            let count = if self.opcode() == Opcode::Terminator { sys::LLVMGetNumSuccessors(self.raw) } else { 0 };
            (0..count).map(|index| sys::LLVMGetSuccessor(self.raw, index).addr()).collect()
        }
    }

    /// For a phi: the number of the block that each operand comes from.
    pub fn incoming(self) -> Vec<usize> {
        // SAFETY: see the module's note; the getters follow the test for their kind.
        unsafe {
            let count = if self.opcode() == Opcode::Phi { sys::LLVMCountIncoming(self.raw) } else { 0 };
            (0..count).map(|index| sys::LLVMGetIncomingBlock(self.raw, index).addr()).collect()
        }
    }

    /// Whether it tests two integers or addresses for being equal, or unequal.
    pub fn tests_equality(self) -> bool {
        let equalities = [sys::LLVMIntPredicate_LLVMIntEQ, sys::LLVMIntPredicate_LLVMIntNE];
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.value().is(sys::LLVMIsAICmpInst) && equalities.contains(&unsafe { sys::LLVMGetICmpPredicate(self.raw) })
    }

    /// The constraints of the assembly that it runs, and whether that has side effects.
    pub fn assembly_flags(self) -> Option<(String, bool)> {
        let assembly = self.called(sys::LLVMIsAInlineAsm)?;
        // SAFETY: see the module's note.
        unsafe {
            let constraints = sys::sized_text(|length| sys::LLVMGetInlineAsmConstraintString(assembly, length));
            Some((constraints, sys::LLVMGetInlineAsmHasSideEffects(assembly) != 0))
        }
    }

    /// Whether a call may read memory, and whether it may write, as far as its attributes and its callee's tell.
    pub fn claimed_access(self) -> (bool, bool) {
        let kind = Attribute::NO_MEMORY.kind();
        // SAFETY: see the module's note; each getter follows the test for its kind.
        let own = unsafe {
            let found = self.is_call().then(|| sys::LLVMGetCallSiteEnumAttribute(self.raw, WHOLE, kind));
            found.and_then(NonNull::new).map(|found| sys::LLVMGetEnumAttributeValue(found.as_ptr()))
        };
        let declared = self.callee().and_then(|callee| callee.get(Attribute::NO_MEMORY)).map(|found| found.1);
        let bits = own.unwrap_or(u64::MAX) & declared.unwrap_or(u64::MAX);
        (bits & Attribute::READS_MEMORY.1 != 0, bits & !Attribute::READS_MEMORY.1 != 0)
    }
}
