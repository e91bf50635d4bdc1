//! The functions of LLVM's C API that mlir-sys links, but does not declare.

pub use mlir_sys::*;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

pub type Opaque = *mut c_void;

unsafe extern "C" {
    pub fn LLVMInitializeNVPTXTargetInfo();
    pub fn LLVMInitializeNVPTXTarget();
    pub fn LLVMInitializeNVPTXTargetMC();
    pub fn LLVMInitializeNVPTXAsmPrinter();
    pub fn LLVMGetTargetFromTriple(triple: *const c_char, target: *mut Opaque, error: *mut *mut c_char) -> LLVMBool;
    pub fn LLVMCreateTargetMachine(
        target: Opaque,
        triple: *const c_char,
        cpu: *const c_char,
        features: *const c_char,
        level: c_int,
        relocation: c_int,
        code_model: c_int,
    ) -> Opaque;
    pub fn LLVMDisposeTargetMachine(machine: Opaque);
    pub fn LLVMCreateTargetDataLayout(machine: Opaque) -> Opaque;
    pub fn LLVMCopyStringRepOfTargetData(layout: Opaque) -> *mut c_char;
    pub fn LLVMDisposeTargetData(layout: Opaque);
    pub fn LLVMTargetMachineEmitToMemoryBuffer(
        machine: Opaque,
        module: LLVMModuleRef,
        file_type: c_int,
        error: *mut *mut c_char,
        buffer: *mut LLVMMemoryBufferRef,
    ) -> LLVMBool;
    pub fn LLVMCreatePassBuilderOptions() -> Opaque;
    pub fn LLVMPassBuilderOptionsSetSLPVectorization(options: Opaque, on: LLVMBool);
    pub fn LLVMDisposePassBuilderOptions(options: Opaque);
    pub fn LLVMRunPasses(module: LLVMModuleRef, passes: *const c_char, machine: Opaque, options: Opaque) -> Opaque;
    pub fn LLVMGetErrorMessage(error: Opaque) -> *mut c_char;
    pub fn LLVMDisposeErrorMessage(message: *mut c_char);
    pub fn LLVMGetBitcodeModuleInContext2(
        context: LLVMContextRef,
        buffer: LLVMMemoryBufferRef,
        module: *mut LLVMModuleRef,
    ) -> LLVMBool;
    pub fn LLVMParseIRInContext2(
        context: LLVMContextRef,
        buffer: LLVMMemoryBufferRef,
        module: *mut LLVMModuleRef,
        error: *mut *mut c_char,
    ) -> LLVMBool;
    pub fn LLVMVerifyModule(module: LLVMModuleRef, action: c_int, error: *mut *mut c_char) -> LLVMBool;
    pub fn LLVMStripModuleDebugInfo(module: LLVMModuleRef) -> LLVMBool;
    pub fn LLVMInstructionGetDebugLoc(instruction: LLVMValueRef) -> LLVMMetadataRef;
    pub fn LLVMDILocationGetInlinedAt(location: LLVMMetadataRef) -> LLVMMetadataRef;
    pub fn LLVMDILocationGetScope(location: LLVMMetadataRef) -> LLVMMetadataRef;
    pub fn LLVMDILocationGetLine(location: LLVMMetadataRef) -> c_uint;
    pub fn LLVMDILocationGetColumn(location: LLVMMetadataRef) -> c_uint;
    pub fn LLVMDIScopeGetFile(scope: LLVMMetadataRef) -> LLVMMetadataRef;
    pub fn LLVMDIFileGetFilename(file: LLVMMetadataRef, length: *mut c_uint) -> *const c_char;
    pub fn LLVMDIFileGetDirectory(file: LLVMMetadataRef, length: *mut c_uint) -> *const c_char;
    pub fn LLVMCreateTargetData(text: *const c_char) -> Opaque;
    pub fn LLVMSizeOfTypeInBits(layout: Opaque, ty: LLVMTypeRef) -> u64;
    pub fn LLVMABISizeOfType(layout: Opaque, ty: LLVMTypeRef) -> u64;
    pub fn LLVMPreferredAlignmentOfType(layout: Opaque, ty: LLVMTypeRef) -> c_uint;
    pub fn LLVMOffsetOfElement(layout: Opaque, ty: LLVMTypeRef, index: c_uint) -> u64;
    pub fn LLVMLinkModules2(into: LLVMModuleRef, from: LLVMModuleRef) -> LLVMBool;
}

/// Copies a message that LLVM allocated, and frees it.
///
/// # Safety
/// `message` must be null, or a C string that LLVM gave the caller to own.
pub unsafe fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: the caller vouches for it.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}

/// Copies text that LLVM gives as a pointer, with its length through `read`'s argument.
///
/// # Safety
/// `read` must give that many readable bytes.
pub unsafe fn sized_text(read: impl FnOnce(*mut usize) -> *const c_char) -> String {
    let mut length = 0;
    let start = read(&raw mut length);
    // SAFETY: the caller vouches for the bytes; an empty text may have a null pointer.
    let bytes = if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), length) } };
    String::from_utf8_lossy(bytes).into_owned()
}

/// [`sized_text`] for the functions that give a 32-bit length.
///
/// # Safety
/// As there.
pub unsafe fn short_text(read: impl FnOnce(*mut c_uint) -> *const c_char) -> String {
    let mut length = 0;
    let start = read(&raw mut length);
    // SAFETY: the caller vouches for the bytes.
    unsafe {
        sized_text(|size| {
            *size = length as usize;
            start
        })
    }
}
