//! LLVM's optimiser and code generator for one GPU. Nothing here sets a process-wide option.

use super::{module::Module, sys};
use nvvm_model::Target;
use std::{
    ffi::{CStr, CString},
    ptr,
    sync::Once,
};

const TRIPLE: &CStr = c"nvptx64-nvidia-cuda";

pub struct Machine {
    raw: sys::Opaque,
    level: u8,
    target: Target,
}

fn c_string(text: String) -> CString {
    CString::new(text).unwrap_or_default()
}

impl Machine {
    /// `target` must be one that this LLVM knows, and `level` is from 0 to 3.
    pub fn new(target: Target, level: u8) -> Result<Self, String> {
        static REGISTERED: Once = Once::new();
        let cpu = c_string(target.to_string());
        let features = c_string(target.ptx().map(|version| format!("+ptx{}", version.number())).unwrap_or_default());
        let level = level.min(3);
        // SAFETY: the back end is registered once, and LLVM copies each C string.
        unsafe {
            REGISTERED.call_once(|| {
                sys::LLVMInitializeNVPTXTargetInfo();
                sys::LLVMInitializeNVPTXTarget();
                sys::LLVMInitializeNVPTXTargetMC();
                sys::LLVMInitializeNVPTXAsmPrinter();
            });
            let (mut back_end, mut error) = (ptr::null_mut(), ptr::null_mut());
            if sys::LLVMGetTargetFromTriple(TRIPLE.as_ptr(), &raw mut back_end, &raw mut error) != 0 {
                return Err(sys::take_message(error));
            }
            let raw = sys::LLVMCreateTargetMachine(
                back_end,
                TRIPLE.as_ptr(),
                cpu.as_ptr(),
                features.as_ptr(),
                level.into(),
                0,
                0,
            );
            Ok(Self { raw, level, target })
        }
    }

    pub fn sm(&self) -> u16 {
        self.target.sm()
    }

    pub fn triple(&self) -> String {
        TRIPLE.to_string_lossy().into_owned()
    }

    pub fn data_layout(&self) -> String {
        // SAFETY: the layout is freed after its text has been copied.
        unsafe {
            let layout = sys::LLVMCreateTargetDataLayout(self.raw);
            let text = sys::take_message(sys::LLVMCopyStringRepOfTargetData(layout));
            sys::LLVMDisposeTargetData(layout);
            text
        }
    }

    /// Runs LLVM's standard passes for the level.
    pub fn optimise(&self, module: &mut Module) -> Result<(), String> {
        self.run_passes(module, &format!("default<O{}>", self.level))
    }

    /// Runs a pipeline as `opt -passes` spells it.
    pub fn run_passes(&self, module: &mut Module, passes: &str) -> Result<(), String> {
        let passes = c_string(passes.into());
        // SAFETY: the module is borrowed mutably. The options and the error are each freed once.
        unsafe {
            let options = sys::LLVMCreatePassBuilderOptions();
            sys::LLVMPassBuilderOptionsSetSLPVectorization(options, (self.level > 1).into());
            let error = sys::LLVMRunPasses(module.raw, passes.as_ptr(), self.raw, options);
            sys::LLVMDisposePassBuilderOptions(options);
            if !error.is_null() {
                let message = sys::LLVMGetErrorMessage(error);
                let text = CStr::from_ptr(message).to_string_lossy().into_owned();
                sys::LLVMDisposeErrorMessage(message);
                return Err(text);
            }
        }
        module.context.check()
    }

    pub fn emit_ptx(&self, module: Module) -> Result<String, String> {
        const ASSEMBLY: i32 = 0;
        let (mut error, mut buffer) = (ptr::null_mut(), ptr::null_mut());
        // SAFETY: the module is owned here. The buffer is freed after its text has been copied.
        let ptx = unsafe {
            if sys::LLVMTargetMachineEmitToMemoryBuffer(self.raw, module.raw, ASSEMBLY, &raw mut error, &raw mut buffer)
                != 0
            {
                return Err(sys::take_message(error));
            }
            let ptx = sys::sized_text(|length| {
                *length = sys::LLVMGetBufferSize(buffer);
                sys::LLVMGetBufferStart(buffer)
            });
            sys::LLVMDisposeMemoryBuffer(buffer);
            ptx
        };
        module.context.check().map(|()| ptx)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: this is its one owner.
        unsafe { sys::LLVMDisposeTargetMachine(self.raw) }
    }
}
