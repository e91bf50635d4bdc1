//! Looks into instructions: their operands, their blocks and their assembly.

use super::{
    sys,
    value::{Attribute, Function, Instruction, WHOLE},
};
use nvvm_model::op::{Scalar, Space, Ty};
use std::{ffi::c_uint, marker::PhantomData, ptr::NonNull};

/// The kinds of instruction that the lint tells apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Opcode {
    Alloca,
    Load,
    Store,
    /// An atomic update, or a fence.
    Atomic,
    Call,
    Phi,
    Terminator,
    /// It gives an address in the same object as its first operand.
    Offset,
    /// It gives the bits of its first operand another type.
    Cast,
    /// It takes a part out of a struct, or puts one in.
    Repack,
    Arithmetic,
}

/// An operand: an instruction, a parameter or a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'m> {
    pub(super) raw: sys::LLVMValueRef,
    module: PhantomData<&'m ()>,
}

type Test = unsafe extern "C" fn(sys::LLVMValueRef) -> sys::LLVMValueRef;

impl<'m> Value<'m> {
    fn new(raw: sys::LLVMValueRef) -> Self {
        Self { raw, module: PhantomData }
    }

    fn is(self, test: Test) -> bool {
        // SAFETY: see the module's note.
        unsafe { !test(self.raw).is_null() }
    }

    pub fn instruction(self) -> Option<Instruction<'m>> {
        self.is(sys::LLVMIsAInstruction).then_some(Instruction { raw: self.raw, module: PhantomData })
    }

    pub fn is_variable(self) -> bool {
        self.is(sys::LLVMIsAGlobalVariable) && !self.is_declaration()
    }

    fn is_declaration(self) -> bool {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.is(sys::LLVMIsAGlobalValue) && unsafe { sys::LLVMIsDeclaration(self.raw) != 0 }
    }

    /// The address that this one is an offset from, or a cast of.
    pub fn base(self) -> Option<Self> {
        let derives = match self.instruction() {
            Some(instruction) => matches!(instruction.opcode(), Opcode::Offset | Opcode::Cast),
            None => self.is(sys::LLVMIsAConstantExpr),
        };
        // SAFETY: see the module's note. Each of these has an operand.
        derives.then(|| Self::new(unsafe { sys::LLVMGetOperand(self.raw, 0) }))
    }

    /// Its type if that is an integer, a pointer or a 32-bit float, and else [`Ty::Other`].
    pub fn ty(self) -> Ty {
        // SAFETY: see the module's note; each getter follows the test for its kind.
        unsafe {
            let ty = sys::LLVMTypeOf(self.raw);
            match sys::LLVMGetTypeKind(ty) {
                sys::LLVMTypeKind_LLVMIntegerTypeKind => {
                    sys::LLVMGetIntTypeWidth(ty).try_into().map_or(Ty::Other, Ty::int)
                }
                sys::LLVMTypeKind_LLVMFloatTypeKind => Ty::Scalar(Scalar::F32),
                sys::LLVMTypeKind_LLVMPointerTypeKind => {
                    let is_own = |space: &Space| *space as c_uint == sys::LLVMGetPointerAddressSpace(ty);
                    Space::NAMED.into_iter().map(|(_, space)| space).find(is_own).map_or(Ty::Other, Ty::ptr)
                }
                _ => Ty::Other,
            }
        }
    }

    /// Whether it is a struct, an array or a vector.
    pub fn is_aggregate(self) -> bool {
        let kinds = [
            sys::LLVMTypeKind_LLVMStructTypeKind,
            sys::LLVMTypeKind_LLVMArrayTypeKind,
            sys::LLVMTypeKind_LLVMVectorTypeKind,
        ];
        // SAFETY: see the module's note.
        kinds.contains(&unsafe { sys::LLVMGetTypeKind(sys::LLVMTypeOf(self.raw)) })
    }

    /// A number that no other value has.
    pub fn id(self) -> usize {
        self.raw.addr()
    }

    /// A number that is the same for two values of one type.
    pub(super) fn type_id(self) -> usize {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMTypeOf(self.raw).addr() }
    }
}

impl<'m> Function<'m> {
    pub fn parameters(self) -> impl Iterator<Item = Value<'m>> {
        // SAFETY: see the module's note; each index is below the count.
        unsafe { (0..sys::LLVMCountParams(self.raw)).map(move |index| Value::new(sys::LLVMGetParam(self.raw, index))) }
    }
}

impl<'m> Instruction<'m> {
    pub fn value(self) -> Value<'m> {
        Value::new(self.raw)
    }

    pub fn opcode(self) -> Opcode {
        // SAFETY: see the module's note.
        match unsafe { sys::LLVMGetInstructionOpcode(self.raw) } {
            _ if self.value().is(sys::LLVMIsATerminatorInst) => Opcode::Terminator,
            sys::LLVMOpcode_LLVMAlloca => Opcode::Alloca,
            sys::LLVMOpcode_LLVMLoad => Opcode::Load,
            sys::LLVMOpcode_LLVMStore => Opcode::Store,
            sys::LLVMOpcode_LLVMAtomicRMW | sys::LLVMOpcode_LLVMAtomicCmpXchg | sys::LLVMOpcode_LLVMFence => {
                Opcode::Atomic
            }
            sys::LLVMOpcode_LLVMCall => Opcode::Call,
            sys::LLVMOpcode_LLVMPHI => Opcode::Phi,
            sys::LLVMOpcode_LLVMGetElementPtr | sys::LLVMOpcode_LLVMAddrSpaceCast => Opcode::Offset,
            sys::LLVMOpcode_LLVMBitCast | sys::LLVMOpcode_LLVMPtrToInt | sys::LLVMOpcode_LLVMIntToPtr => Opcode::Cast,
            sys::LLVMOpcode_LLVMExtractValue | sys::LLVMOpcode_LLVMInsertValue => Opcode::Repack,
            _ => Opcode::Arithmetic,
        }
    }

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
