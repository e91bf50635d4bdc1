//! What an instruction does, by LLVM's own opcodes.

use super::{operand::Value, sys, value::Instruction};
use nvvm_analysis::description::atomic::UPDATES;

/// An opcode. Only those that a rewrite reads or writes have names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Op(pub(super) sys::LLVMOpcode);

macro_rules! opcodes {
    ($($name:ident = $code:ident),* $(,)?) => {
        impl Op {
            $(pub const $name: Self = Self(sys::$code);)*
        }
    };
}

opcodes! {
    ADD = LLVMOpcode_LLVMAdd, SUB = LLVMOpcode_LLVMSub, MUL = LLVMOpcode_LLVMMul,
    AND = LLVMOpcode_LLVMAnd, OR = LLVMOpcode_LLVMOr, XOR = LLVMOpcode_LLVMXor,
    SHL = LLVMOpcode_LLVMShl, LSHR = LLVMOpcode_LLVMLShr, ASHR = LLVMOpcode_LLVMAShr,

    FADD = LLVMOpcode_LLVMFAdd, FSUB = LLVMOpcode_LLVMFSub, FMUL = LLVMOpcode_LLVMFMul, FDIV = LLVMOpcode_LLVMFDiv,
    FREM = LLVMOpcode_LLVMFRem, FNEG = LLVMOpcode_LLVMFNeg, FCMP = LLVMOpcode_LLVMFCmp,

    TRUNC = LLVMOpcode_LLVMTrunc, ZEXT = LLVMOpcode_LLVMZExt, SEXT = LLVMOpcode_LLVMSExt,
    FPTRUNC = LLVMOpcode_LLVMFPTrunc, FPEXT = LLVMOpcode_LLVMFPExt,
    FPTOSI = LLVMOpcode_LLVMFPToSI, FPTOUI = LLVMOpcode_LLVMFPToUI,
    SITOFP = LLVMOpcode_LLVMSIToFP, UITOFP = LLVMOpcode_LLVMUIToFP,
    PTRTOINT = LLVMOpcode_LLVMPtrToInt, INTTOPTR = LLVMOpcode_LLVMIntToPtr,
    BITCAST = LLVMOpcode_LLVMBitCast, ADDRSPACECAST = LLVMOpcode_LLVMAddrSpaceCast,

    ALLOCA = LLVMOpcode_LLVMAlloca, GEP = LLVMOpcode_LLVMGetElementPtr,
    LOAD = LLVMOpcode_LLVMLoad, STORE = LLVMOpcode_LLVMStore, FENCE = LLVMOpcode_LLVMFence,
    ATOMICRMW = LLVMOpcode_LLVMAtomicRMW, CMPXCHG = LLVMOpcode_LLVMAtomicCmpXchg,

    CALL = LLVMOpcode_LLVMCall, RET = LLVMOpcode_LLVMRet,
    PHI = LLVMOpcode_LLVMPHI, SELECT = LLVMOpcode_LLVMSelect, FREEZE = LLVMOpcode_LLVMFreeze,
    EXTRACTELEMENT = LLVMOpcode_LLVMExtractElement, INSERTELEMENT = LLVMOpcode_LLVMInsertElement,
    EXTRACTVALUE = LLVMOpcode_LLVMExtractValue, INSERTVALUE = LLVMOpcode_LLVMInsertValue,
    SHUFFLE = LLVMOpcode_LLVMShuffleVector,
}

impl Value<'_> {
    /// The opcode of an instruction, or of a constant expression.
    pub fn op(self) -> Option<Op> {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        let of_constant =
            || self.is(sys::LLVMIsAConstantExpr).then(|| Op(unsafe { sys::LLVMGetConstOpcode(self.raw) }));
        self.instruction().map(Instruction::op).or_else(of_constant)
    }
}

impl Instruction<'_> {
    pub fn op(self) -> Op {
        // SAFETY: see the module's note.
        Op(unsafe { sys::LLVMGetInstructionOpcode(self.raw) })
    }

    /// What an `fcmp` tests, as LLVM spells it.
    pub fn float_test(self) -> Option<&'static str> {
        #[rustfmt::skip]
        const TESTS: [&str; 16] = [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
            "true",
        ];
        // SAFETY: see the module's note; the getter follows the test for its kind.
        (self.op() == Op::FCMP).then(|| TESTS[unsafe { sys::LLVMGetFCmpPredicate(self.raw) } as usize])
    }

    /// What an `atomicrmw` does, as LLVM spells it.
    pub fn update(self) -> Option<&'static str> {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        (self.op() == Op::ATOMICRMW).then(|| UPDATES[unsafe { sys::LLVMGetAtomicRMWBinOp(self.raw) } as usize])
    }

    /// For each lane of a `shufflevector`, the lane of its two operands that it takes, if any.
    pub fn chosen_lanes(self) -> Vec<Option<u64>> {
        // SAFETY: see the module's note; the getters follow the test for its kind, and each index is below the count.
        unsafe {
            let count = if self.op() == Op::SHUFFLE { sys::LLVMGetNumMaskElements(self.raw) } else { 0 };
            (0..count).map(|lane| sys::LLVMGetMaskValue(self.raw, lane).try_into().ok()).collect()
        }
    }

    /// Whether it is arithmetic that may be fused with its neighbours.
    pub fn may_contract(self) -> bool {
        self.has_fast_flag(1 << 5)
    }

    pub fn may_ignore_zero_signs(self) -> bool {
        self.has_fast_flag(1 << 3)
    }

    fn has_fast_flag(self, flag: u32) -> bool {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        unsafe { sys::LLVMCanValueUseFastMathFlags(self.raw) != 0 && sys::LLVMGetFastMathFlags(self.raw) & flag != 0 }
    }

    /// Whether it is a left shift that promises not to overflow as a signed number.
    pub fn cannot_wrap(self) -> bool {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.op() == Op::SHL && unsafe { sys::LLVMGetNSW(self.raw) != 0 }
    }

    /// Takes back the promise that a sum, a product or a left shift does not overflow as a signed number.
    pub fn allow_signed_wrap(self) {
        if matches!(self.op(), Op::ADD | Op::SUB | Op::MUL | Op::SHL) {
            // SAFETY: see the module's note; the setter follows the test for its kind.
            unsafe { sys::LLVMSetNSW(self.raw, 0) }
        }
    }
}
