//! Loads, stores, atomics and fences: their orderings and scopes, and writing new ones.

use super::{
    build::{Builder, UNNAMED},
    op::Op,
    operand::Value,
    sys,
    types::Type,
    value::{Instruction, context_of},
};
pub use nvvm_analysis::description::atomic::Ordering;

/// LLVM's largest alignment, 2^32, reads as zero in 32 bits. An address that has it is aligned to 2^31 as well.
pub(super) fn stated_alignment(bytes: u32) -> u32 {
    if bytes == 0 { 1 << 31 } else { bytes }
}

/// The threads for which an access is atomic.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scope {
    Thread,
    Block,
    Cluster,
    Device,
    System,
}

impl Scope {
    fn id(self, context: sys::LLVMContextRef) -> u32 {
        let name = ["singlethread", "block", "cluster", "device", ""][self as usize];
        // SAFETY: the length goes with the text.
        unsafe { sys::LLVMGetSyncScopeID(context, name.as_ptr().cast(), name.len()) }
    }
}

impl<'m> Instruction<'m> {
    /// Where a load, a store or an atomic goes.
    pub fn address(self) -> Option<Value<'m>> {
        match self.op() {
            Op::LOAD | Op::ATOMICRMW | Op::CMPXCHG => self.value().operand(0),
            Op::STORE => self.value().operand(1),
            _ => None,
        }
    }

    pub fn is_volatile(self) -> bool {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.address().is_some() && unsafe { sys::LLVMGetVolatile(self.raw) != 0 }
    }

    /// That of an access or of a stack slot.
    pub fn alignment(self) -> u32 {
        let has_one = self.address().is_some() || self.op() == Op::ALLOCA;
        // SAFETY: see the module's note; the getter follows the test for its kind.
        if has_one { stated_alignment(unsafe { sys::LLVMGetAlignment(self.raw) }) } else { 1 }
    }

    /// For a `cmpxchg`, one that is enough whether it succeeds or fails.
    pub fn ordering(self) -> Ordering {
        // SAFETY: see the module's note; each getter follows the test for its kind.
        unsafe {
            match self.op() {
                Op::LOAD | Op::STORE | Op::ATOMICRMW | Op::FENCE => Ordering::of(sys::LLVMGetOrdering(self.raw)),
                Op::CMPXCHG => {
                    let success = sys::LLVMGetCmpXchgSuccessOrdering(self.raw);
                    let failure = sys::LLVMGetCmpXchgFailureOrdering(self.raw);
                    match (Ordering::of(success), Ordering::of(failure)) {
                        (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
                        _ => Ordering::of(success.max(failure)),
                    }
                }
                _ => Ordering::NotAtomic,
            }
        }
    }

    /// A `cmpxchg` that fails becomes relaxed.
    pub fn set_ordering(self, ordering: Ordering) {
        // SAFETY: see the module's note; each setter follows the test for its kind.
        unsafe {
            if self.op() == Op::CMPXCHG {
                sys::LLVMSetCmpXchgSuccessOrdering(self.raw, ordering as u32);
                sys::LLVMSetCmpXchgFailureOrdering(self.raw, Ordering::Relaxed as u32);
            } else if self.address().is_some() {
                sys::LLVMSetOrdering(self.raw, ordering as u32);
            }
        }
    }

    /// A scope that NVPTX does not know counts as the widest.
    pub fn scope(self) -> Scope {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        let id = (self.ordering() != Ordering::NotAtomic).then(|| unsafe { sys::LLVMGetAtomicSyncScopeID(self.raw) });
        let mut narrower = [Scope::Thread, Scope::Block, Scope::Cluster, Scope::Device].into_iter();
        narrower.find(|scope| Some(scope.id(context_of(self.raw))) == id).unwrap_or(Scope::System)
    }

    pub fn set_scope(self, scope: Scope) {
        if self.ordering() != Ordering::NotAtomic {
            // SAFETY: see the module's note; the setter follows the test for its kind.
            unsafe { sys::LLVMSetAtomicSyncScopeID(self.raw, scope.id(context_of(self.raw))) }
        }
    }

    /// Makes a new load or store as volatile and as atomic as `old`, if that is one too.
    pub fn behave_like(self, old: Self) -> Self {
        if self.op() == old.op() && self.address().is_some() {
            // SAFETY: see the module's note; the setter follows the test for its kind.
            unsafe { sys::LLVMSetVolatile(self.raw, old.is_volatile().into()) };
            self.set_ordering(old.ordering());
            self.set_scope(old.scope());
        }
        self
    }
}

impl<'m> Builder<'m> {
    pub fn load(&self, ty: Type<'m>, address: Value<'m>, alignment: u32) -> Instruction<'m> {
        // SAFETY: see the module's note.
        unsafe { aligned(sys::LLVMBuildLoad2(self.raw, ty.raw, address.raw, UNNAMED), alignment) }
    }

    pub fn store(&self, value: Value<'m>, address: Value<'m>, alignment: u32) -> Instruction<'m> {
        // SAFETY: see the module's note.
        unsafe { aligned(sys::LLVMBuildStore(self.raw, value.raw, address.raw), alignment) }
    }

    /// A `memmove`. Each address comes with its alignment.
    pub fn move_bytes(
        &self,
        to: (Value<'m>, u32),
        from: (Value<'m>, u32),
        bytes: Value<'m>,
        volatile: bool,
    ) -> Value<'m> {
        // SAFETY: see the module's note. The call's fourth argument is its `volatile` flag.
        unsafe {
            let call = sys::LLVMBuildMemMove(self.raw, to.0.raw, to.1, from.0.raw, from.1, bytes.raw);
            sys::LLVMSetOperand(call, 3, self.int(1).number(volatile.into()).raw);
            Value::new(call)
        }
    }

    pub fn fence(&self, ordering: Ordering, scope: Scope) {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMBuildFenceSyncScope(self.raw, ordering as u32, scope.id(self.context), UNNAMED) };
    }
}

/// # Safety
/// `raw` must be a load or a store.
unsafe fn aligned<'m>(raw: sys::LLVMValueRef, alignment: u32) -> Instruction<'m> {
    // SAFETY: the caller vouches for it.
    unsafe { sys::LLVMSetAlignment(raw, alignment) };
    Instruction { raw, module: std::marker::PhantomData }
}
