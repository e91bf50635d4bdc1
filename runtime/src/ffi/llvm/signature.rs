//! Changes the types in which functions take and give their values.

use super::{
    assembly::Side,
    build::{Builder, UNNAMED},
    constant::raw_values,
    module::Module,
    op::Op,
    operand::Value,
    sys,
    types::Type,
    value::{Function, Instruction, WHOLE},
};
use std::{iter, ptr};

/// The type in which a value travels between functions.
pub type Carrier = for<'m> fn(&Builder<'m>, Type<'m>) -> Type<'m>;

/// Turns a value into its carrier, or a carrier back into a value of the given type.
pub type Convert = for<'m> fn(&Builder<'m>, Value<'m>, Type<'m>) -> Value<'m>;

/// The signature with carriers, if that differs.
unsafe fn carried(b: &Builder, signature: sys::LLVMTypeRef, carrier: Carrier) -> Option<sys::LLVMTypeRef> {
    // SAFETY: the caller gives the type of a function, and the list has room for each parameter.
    unsafe {
        let mut types = vec![ptr::null_mut(); sys::LLVMCountParamTypes(signature) as usize];
        sys::LLVMGetParamTypes(signature, types.as_mut_ptr());
        types.iter_mut().for_each(|ty| *ty = carrier(b, Type::new(*ty)).raw);
        let (result, is_open) =
            (carrier(b, Type::new(sys::LLVMGetReturnType(signature))), sys::LLVMIsFunctionVarArg(signature));
        Some(sys::LLVMFunctionType(result.raw, types.as_mut_ptr(), types.len() as u32, is_open))
            .filter(|new| *new != signature)
    }
}

impl Module<'_> {
    /// Makes every function and every call, but for intrinsics and assembly, pass its values in their carriers.
    pub fn carry_values(&mut self, carrier: Carrier, convert: Convert) {
        self.replace(&[Op::CALL], |b, call| {
            let is_ordinary = call.assembly().is_none() && call.intrinsic().is_none();
            is_ordinary.then(|| call_with_carriers(b, call, carrier, convert))?
        });
        self.replace_functions(|function| !function.is_intrinsic(), carrier, convert);
    }

    /// The same for the kernels alone, which nothing calls.
    pub fn carry_kernel_parameters(&mut self, carrier: Carrier, convert: Convert) {
        self.replace_functions(|function| function.is_kernel(), carrier, convert);
    }

    fn replace_functions(&mut self, is_wanted: fn(&Function) -> bool, carrier: Carrier, convert: Convert) {
        let b = self.builder();
        for function in Vec::from_iter(self.functions().filter(is_wanted)) {
            self.replace_function(&b, function, carrier, convert);
        }
    }

    fn replace_function<'m>(&'m self, b: &Builder<'m>, old: Function<'m>, carrier: Carrier, convert: Convert) {
        // SAFETY: see the module's note. Each list has room for what LLVM counted. Nothing uses the old function, or its
        // parameters, when it is deleted.
        unsafe {
            let Some(signature) = carried(b, sys::LLVMGlobalGetValueType(old.raw), carrier) else { return };
            let (name, new) = (old.name(), sys::LLVMAddFunction(self.raw, UNNAMED, signature));
            sys::LLVMSetLinkage(new, sys::LLVMGetLinkage(old.raw));
            sys::LLVMSetVisibility(new, sys::LLVMGetVisibility(old.raw));
            sys::LLVMSetFunctionCallConv(new, sys::LLVMGetFunctionCallConv(old.raw));
            let is_kept = |value: &(u32, Value)| carrier(b, value.1.llvm_type()) == value.1.llvm_type();
            for index in iter::once(WHOLE).chain((1..).zip(old.parameters()).filter(is_kept).map(|kept| kept.0)) {
                let mut attributes = vec![ptr::null_mut(); sys::LLVMGetAttributeCountAtIndex(old.raw, index) as usize];
                sys::LLVMGetAttributesAtIndex(old.raw, index, attributes.as_mut_ptr());
                attributes.into_iter().for_each(|attribute| sys::LLVMAddAttributeAtIndex(new, index, attribute));
            }
            let mut count = 0;
            let notes = sys::LLVMGlobalCopyAllMetadata(old.raw, &mut count);
            for at in 0..count as u32 {
                let kind = sys::LLVMValueMetadataEntriesGetKind(notes, at);
                sys::LLVMGlobalSetMetadata(new, kind, sys::LLVMValueMetadataEntriesGetMetadata(notes, at));
            }
            sys::LLVMDisposeValueMetadataEntries(notes);

            let body = Vec::from_iter(old.instructions());
            for (index, parameter) in (0..).zip(old.parameters()).filter(|_| !body.is_empty()) {
                let given = Value::new(sys::LLVMGetParam(new, index));
                parameter.replace_uses(convert(b.place(Side::Before, body[0]), given, parameter.llvm_type()));
            }
            for end in body.into_iter().filter(|instruction| instruction.op() == Op::RET) {
                let Some(result) = end.value().operand(0) else { continue };
                let carried = convert(b.place(Side::Before, end), result, carrier(b, result.llvm_type()));
                sys::LLVMSetOperand(end.raw, 0, carried.raw);
            }
            while old.has_body() {
                let block = sys::LLVMGetFirstBasicBlock(old.raw);
                sys::LLVMRemoveBasicBlockFromParent(block);
                sys::LLVMAppendExistingBasicBlock(new, block);
            }
            sys::LLVMReplaceAllUsesWith(old.raw, new);
            sys::LLVMDeleteFunction(old.raw);
            sys::LLVMSetValueName2(new, name.as_ptr().cast(), name.len());
        }
    }
}

fn call_with_carriers<'m>(
    b: &Builder<'m>,
    old: Instruction<'m>,
    carrier: Carrier,
    convert: Convert,
) -> Option<Value<'m>> {
    // SAFETY: see the module's note. Each list has room for what LLVM counted, and LLVM copies the arguments.
    unsafe {
        let signature = carried(b, sys::LLVMGetCalledFunctionType(old.raw), carrier)?;
        let given = Vec::from_iter((0..sys::LLVMGetNumArgOperands(old.raw)).filter_map(|at| old.value().operand(at)));
        let passed = Vec::from_iter(given.iter().map(|value| convert(b, *value, carrier(b, value.llvm_type()))));
        let (callee, mut raw) = (sys::LLVMGetCalledValue(old.raw), raw_values(&passed));
        let new = sys::LLVMBuildCall2(b.raw, signature, callee, raw.as_mut_ptr(), raw.len() as u32, UNNAMED);
        sys::LLVMSetInstructionCallConv(new, sys::LLVMGetInstructionCallConv(old.raw));
        for index in
            iter::once(WHOLE).chain((1..).zip(iter::zip(given, passed)).filter(|(_, (a, b))| a == b).map(|kept| kept.0))
        {
            let mut attributes = vec![ptr::null_mut(); sys::LLVMGetCallSiteAttributeCount(old.raw, index) as usize];
            sys::LLVMGetCallSiteAttributes(old.raw, index, attributes.as_mut_ptr());
            attributes.into_iter().for_each(|attribute| sys::LLVMAddCallSiteAttribute(new, index, attribute));
        }
        Some(convert(b, Value::new(new), old.value().llvm_type()))
    }
}
