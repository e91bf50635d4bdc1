//! The functions and instructions of a module, and their attributes.

use super::sys;
use std::{ffi::c_uint, iter, marker::PhantomData, ptr::NonNull};

/// Where LLVM keeps the attributes of a function or a call as a whole.
pub(super) const WHOLE: c_uint = c_uint::MAX;

/// An attribute that LLVM knows by name, with its number if it takes one.
#[derive(Clone, Copy)]
pub struct Attribute(pub &'static str, pub u64);

impl Attribute {
    pub const CONVERGENT: Self = Self::named("convergent");
    pub const NO_MEMORY: Self = Self("memory", 0);
    /// One bit of each pair says "may read", for each of LLVM's kinds of memory.
    pub const READS_MEMORY: Self = Self("memory", 0x555);

    pub const fn named(name: &'static str) -> Self {
        Self(name, 0)
    }

    pub(super) fn kind(self) -> c_uint {
        // SAFETY: the length goes with the text.
        unsafe { sys::LLVMGetEnumAttributeKindForName(self.0.as_ptr().cast(), self.0.len()) }
    }

    fn create(self, owner: sys::LLVMValueRef) -> sys::LLVMAttributeRef {
        // SAFETY: see the module's note. Every attribute named in this crate is a flag or a number.
        unsafe { sys::LLVMCreateEnumAttribute(context_of(owner), self.kind(), self.1) }
    }
}

pub(super) fn context_of(value: sys::LLVMValueRef) -> sys::LLVMContextRef {
    // SAFETY: see the module's note.
    unsafe { sys::LLVMGetTypeContext(sys::LLVMTypeOf(value)) }
}

#[derive(Clone, Copy)]
pub struct Function<'m> {
    pub(super) raw: sys::LLVMValueRef,
    module: PhantomData<&'m ()>,
}

impl<'m> Function<'m> {
    pub(super) fn new(raw: sys::LLVMValueRef) -> Self {
        Self { raw, module: PhantomData }
    }

    pub fn name(self) -> String {
        self.value().name()
    }

    pub fn has_body(self) -> bool {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMIsDeclaration(self.raw) == 0 }
    }

    pub fn is_intrinsic(self) -> bool {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMGetIntrinsicID(self.raw) != 0 }
    }

    pub fn is_kernel(self) -> bool {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMGetFunctionCallConv(self.raw) == sys::LLVMCallConv_LLVMPTXKernelCallConv }
    }

    pub fn is_used(self) -> bool {
        // SAFETY: see the module's note.
        unsafe { !sys::LLVMGetFirstUse(self.raw).is_null() }
    }

    /// Whether it has a use other than being called by name.
    pub fn is_pointed_at(self) -> bool {
        // SAFETY: see the module's note. A call's last operand is what it calls.
        unsafe {
            let next = |last: &NonNull<_>| NonNull::new(sys::LLVMGetNextUse(last.as_ptr()));
            iter::successors(NonNull::new(sys::LLVMGetFirstUse(self.raw)), next).any(|place| {
                let user = sys::LLVMGetUser(place.as_ptr());
                sys::LLVMIsACallInst(user).is_null()
                    || sys::LLVMGetOperandUse(user, sys::LLVMGetNumOperands(user).cast_unsigned() - 1) != place.as_ptr()
            })
        }
    }

    /// The attribute with the number that it has here, if the function has it.
    pub fn get(self, attribute: Attribute) -> Option<Attribute> {
        // SAFETY: see the module's note; the value is read only from an attribute that is there.
        unsafe {
            let found = sys::LLVMGetEnumAttributeAtIndex(self.raw, WHOLE, attribute.kind());
            (!found.is_null()).then(|| Attribute(attribute.0, sys::LLVMGetEnumAttributeValue(found)))
        }
    }

    pub fn add(self, attribute: Attribute) {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMAddAttributeAtIndex(self.raw, WHOLE, attribute.create(self.raw)) }
    }

    pub fn remove(self, attribute: Attribute) {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMRemoveEnumAttributeAtIndex(self.raw, WHOLE, attribute.kind()) }
    }

    pub fn remove_from_parameters(self, attribute: Attribute) {
        // SAFETY: see the module's note. Parameters are counted from 1.
        unsafe {
            for index in 1..=sys::LLVMCountParams(self.raw) {
                sys::LLVMRemoveEnumAttributeAtIndex(self.raw, index, attribute.kind());
            }
        }
    }

    /// Gives it a text attribute, unless it has that one already.
    pub fn set_default(self, name: &str, value: &str) {
        let (key, length) = (name.as_ptr().cast(), name.len() as c_uint);
        // SAFETY: see the module's note. Each length goes with its text, which LLVM copies.
        unsafe {
            if sys::LLVMGetStringAttributeAtIndex(self.raw, WHOLE, key, length).is_null() {
                let context = context_of(self.raw);
                let made =
                    sys::LLVMCreateStringAttribute(context, key, length, value.as_ptr().cast(), value.len() as c_uint);
                sys::LLVMAddAttributeAtIndex(self.raw, WHOLE, made);
            }
        }
    }

    /// Its instructions, block by block. One that is added after the current one is skipped.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'m>> {
        // SAFETY: see the module's note; each handle is tested for null before it is used.
        unsafe {
            let first = NonNull::new(sys::LLVMGetFirstBasicBlock(self.raw));
            let blocks = iter::successors(first, |block| NonNull::new(sys::LLVMGetNextBasicBlock(block.as_ptr())));
            let instructions = blocks.flat_map(|block| {
                let first = NonNull::new(sys::LLVMGetFirstInstruction(block.as_ptr()));
                iter::successors(first, |last| NonNull::new(sys::LLVMGetNextInstruction(last.as_ptr())))
            });
            instructions.map(|raw| Instruction { raw: raw.as_ptr(), module: PhantomData })
        }
    }

    pub fn calls(self) -> impl Iterator<Item = Instruction<'m>> {
        self.instructions().filter(|instruction| instruction.is_call())
    }
}

#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub(super) raw: sys::LLVMValueRef,
    pub(super) module: PhantomData<&'m ()>,
}

impl<'m> Instruction<'m> {
    /// Whether it calls something. A `callbr` and an `invoke` end their block too.
    pub fn is_call(self) -> bool {
        // SAFETY: see the module's note.
        unsafe {
            matches!(
                sys::LLVMGetInstructionOpcode(self.raw),
                sys::LLVMOpcode_LLVMCall | sys::LLVMOpcode_LLVMCallBr | sys::LLVMOpcode_LLVMInvoke
            )
        }
    }

    /// What a call calls, if it passes one of LLVM's `LLVMIsA` tests.
    pub(super) fn called(
        self,
        test: unsafe extern "C" fn(sys::LLVMValueRef) -> sys::LLVMValueRef,
    ) -> Option<sys::LLVMValueRef> {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.is_call().then(|| unsafe { test(sys::LLVMGetCalledValue(self.raw)) }).filter(|found| !found.is_null())
    }

    /// The function that it calls by name.
    pub fn callee(self) -> Option<Function<'m>> {
        self.called(sys::LLVMIsAFunction).map(Function::new)
    }

    /// Whether it calls through a pointer or an alias.
    pub fn is_indirect_call(self) -> bool {
        self.is_call() && self.callee().is_none() && self.called(sys::LLVMIsAInlineAsm).is_none()
    }

    /// The text of the inline assembly that it runs.
    pub fn assembly(self) -> Option<String> {
        let assembly = self.called(sys::LLVMIsAInlineAsm)?;
        // SAFETY: see the module's note.
        Some(unsafe { sys::sized_text(|length| sys::LLVMGetInlineAsmAsmString(assembly, length)) })
    }

    /// Whether the call, or the function that it calls, has an attribute.
    pub fn has(self, attribute: Attribute) -> bool {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        let own = self.is_call()
            && unsafe { !sys::LLVMGetCallSiteEnumAttribute(self.raw, WHOLE, attribute.kind()).is_null() };
        own || self.callee().is_some_and(|callee| callee.get(attribute).is_some())
    }

    /// Adds an attribute to a call.
    pub fn add(self, attribute: Attribute) {
        if self.is_call() {
            // SAFETY: see the module's note.
            unsafe { sys::LLVMAddCallSiteAttribute(self.raw, WHOLE, attribute.create(self.raw)) }
        }
    }

    /// Lets LLVM reassociate and approximate, if this is floating-point arithmetic.
    pub fn allow_fast_math(self) {
        /// Every flag but "no NaN" and "no infinity", which would turn a test for either into poison.
        const FLAGS: c_uint = 0b111_1001;
        // SAFETY: see the module's note; the setter follows the test for its kind.
        unsafe {
            if sys::LLVMCanValueUseFastMathFlags(self.raw) != 0 {
                sys::LLVMSetFastMathFlags(self.raw, sys::LLVMGetFastMathFlags(self.raw) | FLAGS);
            }
        }
    }

    /// The text of the constant string that a call's first argument points to.
    pub fn string_argument(self) -> Option<String> {
        // SAFETY: see the module's note; each getter follows the test for its kind.
        unsafe {
            let mut value = (self.is_call() && sys::LLVMGetNumArgOperands(self.raw) > 0)
                .then(|| sys::LLVMGetOperand(self.raw, 0))?;
            while !sys::LLVMIsAConstantExpr(value).is_null() {
                value = sys::LLVMGetOperand(value, 0);
            }
            let global = NonNull::new(sys::LLVMIsAGlobalVariable(value))?;
            let data = NonNull::new(sys::LLVMIsAConstantDataArray(sys::LLVMGetInitializer(global.as_ptr())))?.as_ptr();
            let text = (sys::LLVMIsConstantString(data) != 0)
                .then(|| sys::sized_text(|length| sys::LLVMGetAsString(data, length)))?;
            Some(text.trim_end_matches('\0').into())
        }
    }

    /// Gives every user of an integer result a constant in its place.
    pub fn replace_with(self, number: u64) {
        // SAFETY: see the module's note; the constant follows the test for its type.
        unsafe {
            let ty = sys::LLVMTypeOf(self.raw);
            if sys::LLVMGetTypeKind(ty) == sys::LLVMTypeKind_LLVMIntegerTypeKind {
                sys::LLVMReplaceAllUsesWith(self.raw, sys::LLVMConstInt(ty, number, 0));
            }
        }
    }

    /// Whether it ends its block, or the code generator may expand it into several.
    pub fn may_end_block(self) -> bool {
        use sys::{
            LLVMOpcode_LLVMAtomicCmpXchg as CMPXCHG, LLVMOpcode_LLVMAtomicRMW as ATOMIC,
            LLVMOpcode_LLVMFPToSI as TO_SIGNED, LLVMOpcode_LLVMFPToUI as TO_UNSIGNED, LLVMOpcode_LLVMFRem as FREM,
            LLVMOpcode_LLVMSDiv as SDIV, LLVMOpcode_LLVMSIToFP as FROM_SIGNED, LLVMOpcode_LLVMSRem as SREM,
            LLVMOpcode_LLVMSelect as SELECT, LLVMOpcode_LLVMUDiv as UDIV, LLVMOpcode_LLVMUIToFP as FROM_UNSIGNED,
            LLVMOpcode_LLVMURem as UREM,
        };
        const EXPANDED: [sys::LLVMOpcode; 12] =
            [CMPXCHG, ATOMIC, TO_SIGNED, TO_UNSIGNED, FROM_SIGNED, FROM_UNSIGNED, FREM, SDIV, SREM, UDIV, UREM, SELECT];
        // SAFETY: see the module's note.
        let is_listed = unsafe {
            !sys::LLVMIsATerminatorInst(self.raw).is_null()
                || EXPANDED.contains(&sys::LLVMGetInstructionOpcode(self.raw))
        };
        is_listed || self.callee().is_some_and(|callee| !callee.name().starts_with("llvm.nvvm."))
    }
}
