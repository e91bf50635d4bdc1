//! Writes calls, and says who calls whom.

use super::{
    access::stated_alignment,
    build::{Builder, UNNAMED},
    constant::raw_values,
    operand::Value,
    sys,
    types::Type,
    value::{Attribute, Function, Instruction, WHOLE, context_of},
};
use std::{ffi::CString, marker::PhantomData};

fn signature(result: Type, arguments: &[Value]) -> sys::LLVMTypeRef {
    let mut types: Vec<_> = arguments.iter().map(|argument| argument.llvm_type().raw).collect();
    // SAFETY: see the module's note. LLVM copies the list.
    unsafe { sys::LLVMFunctionType(result.raw, types.as_mut_ptr(), types.len() as u32, 0) }
}

impl<'m> Builder<'m> {
    fn call_as(&self, ty: sys::LLVMTypeRef, callee: sys::LLVMValueRef, arguments: &[Value<'m>]) -> Instruction<'m> {
        let mut arguments = raw_values(arguments);
        // SAFETY: see the module's note. LLVM copies the list.
        let raw = unsafe {
            sys::LLVMBuildCall2(self.raw, ty, callee, arguments.as_mut_ptr(), arguments.len() as u32, UNNAMED)
        };
        Instruction { raw, module: PhantomData }
    }

    /// Calls a function, which is declared if the module lacks it.
    pub fn call(&self, name: &str, result: Type<'m>, arguments: &[Value<'m>]) -> Instruction<'m> {
        let (name, ty) = (CString::new(name).unwrap_or_default(), signature(result, arguments));
        // SAFETY: see the module's note. LLVM copies the name.
        let callee = unsafe {
            let known = sys::LLVMGetNamedFunction(self.module, name.as_ptr());
            if known.is_null() { sys::LLVMAddFunction(self.module, name.as_ptr(), ty) } else { known }
        };
        self.call_as(ty, callee, arguments)
    }

    /// Calls one of LLVM's intrinsics. `types` are those that its full name would end with.
    pub fn intrinsic(&self, name: &str, types: &[Type<'m>], arguments: &[Value<'m>]) -> Instruction<'m> {
        let mut types: Vec<_> = types.iter().map(|ty| ty.raw).collect();
        // SAFETY: see the module's note. Every intrinsic that this crate names is one that LLVM has.
        let (ty, callee) = unsafe {
            let id = sys::LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            let callee = sys::LLVMGetIntrinsicDeclaration(self.module, id, types.as_mut_ptr(), types.len());
            (sys::LLVMGlobalGetValueType(callee), callee)
        };
        self.call_as(ty, callee, arguments)
    }

    /// Inline assembly. It has side effects if its constraints clobber memory, and is otherwise pure.
    pub fn assembly(&self, text: &str, constraints: &str, result: Type<'m>, arguments: &[Value<'m>]) -> Value<'m> {
        let (ty, has_effects) = (signature(result, arguments), constraints.ends_with("~{memory}"));
        let (start, rules) = (text.as_ptr().cast(), constraints.as_ptr().cast());
        let dialect = sys::LLVMInlineAsmDialect_LLVMInlineAsmDialectATT;
        // SAFETY: see the module's note. Each length goes with its text, which LLVM copies.
        let callee = unsafe {
            sys::LLVMGetInlineAsm(ty, start, text.len(), rules, constraints.len(), has_effects.into(), 0, dialect, 0)
        };
        let call = self.call_as(ty, callee, arguments);
        call.add(Attribute::named("nounwind"));
        if !has_effects {
            [Attribute::NO_MEMORY, Attribute::named("willreturn")].into_iter().for_each(|promise| call.add(promise));
        }
        call.value()
    }
}

impl<'m> Instruction<'m> {
    pub fn function(self) -> Function<'m> {
        // SAFETY: see the module's note. Every instruction that has a handle lies in a function.
        Function::new(unsafe { sys::LLVMGetBasicBlockParent(sys::LLVMGetInstructionParent(self.raw)) })
    }

    /// The name of the intrinsic that it calls, without the types at its end.
    pub fn intrinsic(self) -> Option<String> {
        let callee = self.callee().filter(|callee| callee.is_intrinsic())?;
        // SAFETY: see the module's note. LLVM keeps the text.
        Some(unsafe {
            sys::sized_text(|length| sys::LLVMIntrinsicGetName(sys::LLVMGetIntrinsicID(callee.raw), length))
        })
    }

    /// The alignment that a call states for an argument, if it states one.
    pub fn argument_alignment(self, index: usize) -> Option<u32> {
        let (index, kind) = (index as u32 + 1, Attribute::named("align").kind());
        // SAFETY: see the module's note; the getter follows the test for its kind, and reads an attribute that is there.
        unsafe {
            let found = self.is_call().then(|| sys::LLVMGetCallSiteEnumAttribute(self.raw, index, kind))?;
            (!found.is_null()).then(|| stated_alignment(sys::LLVMGetEnumAttributeValue(found) as u32))
        }
    }

    /// Takes an attribute from a call.
    pub fn withdraw(self, attribute: Attribute) {
        if self.is_call() {
            // SAFETY: see the module's note; the setter follows the test for its kind.
            unsafe { sys::LLVMRemoveCallSiteEnumAttribute(self.raw, WHOLE, attribute.kind()) }
        }
    }
}

const BY_VALUE: Attribute = Attribute::named("byval");

impl<'m> Function<'m> {
    pub fn value(self) -> Value<'m> {
        Value::new(self.raw)
    }

    /// The calls that name it.
    pub fn call_sites(self) -> impl Iterator<Item = Instruction<'m>> {
        self.value().users().into_iter().filter(move |user| user.callee().is_some_and(|callee| callee.raw == self.raw))
    }

    // Parameters are counted from 1 in what follows, and one that is not there has no attributes.

    pub fn withdraw_from_parameter(self, index: usize, attribute: Attribute) {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMRemoveEnumAttributeAtIndex(self.raw, index as u32 + 1, attribute.kind()) }
    }

    pub fn parameter_has_setting(self, index: usize, name: &str) -> bool {
        let (index, length) = (index as u32 + 1, name.len() as u32);
        // SAFETY: see the module's note. The length goes with the text.
        unsafe { !sys::LLVMGetStringAttributeAtIndex(self.raw, index, name.as_ptr().cast(), length).is_null() }
    }

    /// The type that a `byval` parameter points to, and the alignment that it states.
    pub fn passed_by_value(self, index: usize) -> Option<(Type<'m>, Option<u32>)> {
        // SAFETY: see the module's note; each value is read only from an attribute that is there.
        unsafe {
            let find = |attribute: Attribute| {
                let found = sys::LLVMGetEnumAttributeAtIndex(self.raw, index as u32 + 1, attribute.kind());
                (!found.is_null()).then_some(found)
            };
            let ty = Type::new(sys::LLVMGetTypeAttributeValue(find(BY_VALUE)?));
            Some((ty, find(Attribute::named("align")).map(|found| sys::LLVMGetEnumAttributeValue(found) as u32)))
        }
    }

    pub fn pass_by_value(self, index: usize, ty: Type<'m>, alignment: u32) {
        // SAFETY: see the module's note. `byval` takes a type, and `align` a number.
        unsafe {
            let context = context_of(self.raw);
            let alignment = sys::LLVMCreateEnumAttribute(context, Attribute::named("align").kind(), alignment.into());
            for attribute in [sys::LLVMCreateTypeAttribute(context, BY_VALUE.kind(), ty.raw), alignment] {
                sys::LLVMAddAttributeAtIndex(self.raw, index as u32 + 1, attribute);
            }
        }
    }
}
