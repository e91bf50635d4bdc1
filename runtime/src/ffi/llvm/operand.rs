//! The values that instructions take, and their kinds.

use super::{
    sys,
    value::{Function, Instruction},
};
use nvvm_model::op::{Scalar, Space, Ty};
use std::{ffi::c_uint, marker::PhantomData};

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
    pub(super) fn new(raw: sys::LLVMValueRef) -> Self {
        Self { raw, module: PhantomData }
    }

    pub(super) fn is(self, test: Test) -> bool {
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
}
