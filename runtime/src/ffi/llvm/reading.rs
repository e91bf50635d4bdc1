//! A module from text or bitcode and back, and what it says of itself.

use super::{
    machine::Machine,
    module::{Context, Module},
    sys,
    value::{Attribute, Function, Instruction, WHOLE},
};
use nvvm_model::SourceLocation;
use std::{
    ffi::{CStr, CString, c_uint},
    iter,
    path::Path,
    ptr::{self, NonNull},
};

impl<'c> Module<'c> {
    /// Reads and verifies text or bitcode. LLVM may abort on input that has not been tried in a worker.
    pub fn parse(context: &'c Context, input: &[u8]) -> Result<Self, String> {
        // LLVM gives the line of an error only if the buffer has a name.
        let (mut raw, mut error) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the buffer is a copy that ends with a zero, as the parser needs. It and each message are freed once.
        unsafe {
            let buffer =
                sys::LLVMCreateMemoryBufferWithMemoryRangeCopy(input.as_ptr().cast(), input.len(), c"input".as_ptr());
            let failed = sys::LLVMParseIRInContext2(context.raw, buffer, &raw mut raw, &raw mut error) != 0;
            sys::LLVMDisposeMemoryBuffer(buffer);
            if failed {
                return Err(sys::take_message(error));
            }
            let module = Self { raw, context };
            module.verify().and_then(|()| context.check()).map(|()| module)
        }
    }

    pub fn verify(&self) -> Result<(), String> {
        const RETURN_STATUS: i32 = 2;
        let mut error = ptr::null_mut();
        // SAFETY: see the module's note. The message is freed once.
        unsafe {
            let is_broken = sys::LLVMVerifyModule(self.raw, RETURN_STATUS, &raw mut error) != 0;
            let complaint = sys::take_message(error);
            if is_broken { Err(complaint) } else { Ok(()) }
        }
    }

    pub fn text(&self) -> String {
        // SAFETY: the text is the caller's to free.
        unsafe { sys::take_message(sys::LLVMPrintModuleToString(self.raw)) }
    }

    pub fn triple(&self) -> String {
        // SAFETY: the module keeps the C string.
        unsafe { CStr::from_ptr(sys::LLVMGetTarget(self.raw)).to_string_lossy().into_owned() }
    }

    /// The assembly outside its functions.
    pub fn assembly(&self) -> String {
        // SAFETY: see the module's note.
        unsafe { sys::sized_text(|length| sys::LLVMGetModuleInlineAsm(self.raw, length)) }
    }

    pub fn set_triple(&mut self, machine: &Machine) {
        let triple = CString::new(machine.triple()).unwrap_or_default();
        // SAFETY: LLVM copies the C string.
        unsafe { sys::LLVMSetTarget(self.raw, triple.as_ptr()) }
    }

    pub fn strip_debug_info(&mut self) {
        // SAFETY: the module is borrowed mutably, so no handle is left.
        unsafe { sys::LLVMStripModuleDebugInfo(self.raw) };
    }
}

impl Function<'_> {
    /// The value of a text attribute.
    pub fn setting(self, name: &str) -> Option<String> {
        // SAFETY: see the module's note; the value is read only from an attribute that is there.
        unsafe {
            let found = sys::LLVMGetStringAttributeAtIndex(self.raw, WHOLE, name.as_ptr().cast(), name.len() as c_uint);
            (!found.is_null()).then(|| sys::short_text(|length| sys::LLVMGetStringAttributeValue(found, length)))
        }
    }

    pub fn parameter_has(self, index: usize, attribute: Attribute) -> bool {
        // SAFETY: see the module's note. Parameters are counted from 1, and one that is not there has no attributes.
        unsafe { !sys::LLVMGetEnumAttributeAtIndex(self.raw, index as c_uint + 1, attribute.kind()).is_null() }
    }

    /// Whether code outside the module can call it.
    pub fn is_exported(self) -> bool {
        !self.value().is_private()
    }
}

impl Instruction<'_> {
    pub(super) fn metadata_kind(self, name: &str) -> c_uint {
        let context = super::value::context_of(self.raw);
        // SAFETY: the length goes with the text.
        unsafe { sys::LLVMGetMDKindIDInContext(context, name.as_ptr().cast(), name.len() as c_uint) }
    }

    fn metadata(self, name: &str) -> Option<sys::LLVMValueRef> {
        // SAFETY: see the module's note.
        NonNull::new(unsafe { sys::LLVMGetMetadata(self.raw, self.metadata_kind(name)) }).map(NonNull::as_ptr)
    }

    pub fn has_metadata(self, name: &str) -> bool {
        self.metadata(name).is_some()
    }

    /// An id for each item of its metadata of this name.
    pub fn metadata_items(self, name: &str) -> Vec<usize> {
        // SAFETY: see the module's note. What an instruction carries is a node, and each index is below the count.
        let items = |node| unsafe {
            Vec::from_iter((0..sys::LLVMGetMDNodeNumOperands(node)).map(|at| sys::LLVMGetOperand(node, at) as usize))
        };
        self.metadata(name).map(items).unwrap_or_default()
    }

    /// The one number in its metadata of this name.
    pub fn metadata_number(self, name: &str) -> Option<usize> {
        let node = self.metadata(name)?;
        // SAFETY: see the module's note; each getter follows the test for its kind.
        unsafe {
            let first = (sys::LLVMGetMDNodeNumOperands(node) == 1).then(|| sys::LLVMGetOperand(node, 0))?;
            let number = NonNull::new(sys::LLVMIsAConstantInt(first))?.as_ptr();
            (sys::LLVMGetIntTypeWidth(sys::LLVMTypeOf(number)) <= 64)
                .then(|| sys::LLVMConstIntGetZExtValue(number) as usize)
        }
    }

    /// Its place in the source, and then that of each call that it was inlined through.
    pub fn sources(self) -> Vec<SourceLocation> {
        // SAFETY: see the module's note. The verifier has seen that each location has a scope.
        unsafe {
            let first = NonNull::new(sys::LLVMInstructionGetDebugLoc(self.raw));
            let places = iter::successors(first, |last| NonNull::new(sys::LLVMDILocationGetInlinedAt(last.as_ptr())));
            let located = places.take(256).map(NonNull::as_ptr).filter_map(|place| {
                let file = NonNull::new(sys::LLVMDIScopeGetFile(sys::LLVMDILocationGetScope(place)))?.as_ptr();
                let folder = sys::short_text(|length| sys::LLVMDIFileGetDirectory(file, length));
                let path = Path::new(&folder).join(sys::short_text(|length| sys::LLVMDIFileGetFilename(file, length)));
                let (line, column) = (sys::LLVMDILocationGetLine(place), sys::LLVMDILocationGetColumn(place));
                (line > 0).then(|| SourceLocation::new(path.to_string_lossy(), line as usize, column.max(1) as usize))
            });
            located.collect()
        }
    }
}
