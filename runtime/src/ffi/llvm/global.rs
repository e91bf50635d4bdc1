//! A module's variables, and the names and linkage of its symbols.

use super::{module::Module, operand::Value, sys, types::Type};
use std::{iter, ptr::NonNull};

#[derive(Clone, Copy)]
pub struct Variable<'m>(Value<'m>);

impl Module<'_> {
    /// Without LLVM's own lists, such as `llvm.used`.
    pub fn variables(&self) -> Vec<Variable<'_>> {
        // SAFETY: see the module's note; each handle is tested for null before it is used.
        let all = unsafe {
            let first = NonNull::new(sys::LLVMGetFirstGlobal(self.raw));
            iter::successors(first, |last| NonNull::new(sys::LLVMGetNextGlobal(last.as_ptr())))
        };
        all.map(|raw| Value::new(raw.as_ptr()))
            .filter(|found| !found.name().starts_with("llvm."))
            .map(Variable)
            .collect()
    }

    /// Removes the first variable of each pair that `choose` gives. Its users get the second.
    pub fn merge_variables(&mut self, choose: impl for<'m> FnOnce(&'m Self) -> Vec<[Variable<'m>; 2]>) {
        for [old, new] in choose(self) {
            old.0.replace_uses(new.0);
            // SAFETY: the module is borrowed mutably, so no handle is left, and nothing uses this one.
            unsafe {
                if sys::LLVMGetFirstUse(old.0.raw).is_null() {
                    sys::LLVMDeleteGlobal(old.0.raw);
                }
            }
        }
    }
}

impl<'m> Variable<'m> {
    pub fn value(self) -> Value<'m> {
        self.0
    }

    pub fn content_type(self) -> Type<'m> {
        // SAFETY: see the module's note.
        Type::new(unsafe { sys::LLVMGlobalGetValueType(self.0.raw) })
    }

    /// A declaration has none.
    pub fn initial_value(self) -> Option<Value<'m>> {
        // SAFETY: see the module's note.
        NonNull::new(unsafe { sys::LLVMGetInitializer(self.0.raw) }).map(|raw| Value::new(raw.as_ptr()))
    }

    /// The one that it states.
    pub fn alignment(self) -> Option<u32> {
        // SAFETY: see the module's note.
        Some(unsafe { sys::LLVMGetAlignment(self.0.raw) }).filter(|bytes| *bytes > 0)
    }

    pub fn set_alignment(self, bytes: u32) {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMSetAlignment(self.0.raw, bytes) }
    }

    pub fn is_read_only(self) -> bool {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMIsGlobalConstant(self.0.raw) != 0 }
    }

    /// Leaves only a declaration of it.
    pub fn make_external(self) {
        // SAFETY: see the module's note. A null takes the initial value away.
        unsafe {
            sys::LLVMSetInitializer(self.0.raw, std::ptr::null_mut());
            sys::LLVMSetLinkage(self.0.raw, sys::LLVMLinkage_LLVMExternalLinkage);
        }
    }

    pub fn make_writable(self) {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMSetGlobalConstant(self.0.raw, 0) }
    }

    /// Adds a variable of another type, which takes over this one's name and is like it in all else.
    pub fn successor(self, ty: Type<'m>, initial_value: Option<Value<'m>>) -> Self {
        let (old, name) = (self.0.raw, self.0.name());
        // SAFETY: see the module's note. Each index is below the count, and the entries are freed once.
        let new = unsafe {
            let space = sys::LLVMGetPointerAddressSpace(sys::LLVMTypeOf(old));
            let new = sys::LLVMAddGlobalInAddressSpace(sys::LLVMGetGlobalParent(old), ty.raw, c"".as_ptr(), space);
            initial_value.into_iter().for_each(|value| sys::LLVMSetInitializer(new, value.raw));
            sys::LLVMSetLinkage(new, sys::LLVMGetLinkage(old));
            sys::LLVMSetGlobalConstant(new, sys::LLVMIsGlobalConstant(old));
            sys::LLVMSetExternallyInitialized(new, sys::LLVMIsExternallyInitialized(old));
            if !sys::LLVMGetSection(old).is_null() {
                sys::LLVMSetSection(new, sys::LLVMGetSection(old));
            }
            let mut count = 0;
            let entries = sys::LLVMGlobalCopyAllMetadata(old, &raw mut count);
            for index in 0..count as u32 {
                let kind = sys::LLVMValueMetadataEntriesGetKind(entries, index);
                sys::LLVMGlobalAddMetadata(new, kind, sys::LLVMValueMetadataEntriesGetMetadata(entries, index));
            }
            sys::LLVMDisposeValueMetadataEntries(entries);
            Value::new(new)
        };
        self.0.set_name("");
        new.set_name(&name);
        Self(new)
    }
}

impl Value<'_> {
    pub fn name(self) -> String {
        // SAFETY: see the module's note.
        unsafe { sys::sized_text(|length| sys::LLVMGetValueName2(self.raw, length)) }
    }

    /// LLVM adds a number to a name that is taken.
    pub fn set_name(self, name: &str) {
        // SAFETY: see the module's note. LLVM copies the text.
        unsafe { sys::LLVMSetValueName2(self.raw, name.as_ptr().cast(), name.len()) }
    }

    /// Whether it is a function or a variable that nothing outside the module can name.
    pub fn is_private(self) -> bool {
        let private = [sys::LLVMLinkage_LLVMInternalLinkage, sys::LLVMLinkage_LLVMPrivateLinkage];
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.is(sys::LLVMIsAGlobalValue) && private.contains(&unsafe { sys::LLVMGetLinkage(self.raw) })
    }
}
