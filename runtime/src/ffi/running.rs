//! Runs MLIR's parser and passes, and catches what they report. See the note in [`mlir`](super::mlir).

use super::mlir::{Ctx, Op, source_location, string_ref};
use melior::{
    Context,
    diagnostic::{Diagnostic, DiagnosticSeverity},
    ir::Module,
};
use mlir_sys as sys;
use nvvm_model::SourceLocation;
use std::{cell::OnceCell, ffi::c_void, ptr};

/// An error's text and place.
pub type Reported = (String, Option<SourceLocation>);

struct Handler<'c>(Ctx<'c>, sys::MlirDiagnosticHandlerID);

impl Drop for Handler<'_> {
    fn drop(&mut self) {
        // SAFETY: see the module's note.
        unsafe { sys::mlirContextDetachDiagnosticHandler(self.0.0, self.1) }
    }
}

impl Ctx<'_> {
    /// Runs `work` with nothing shown, and gives the first error that MLIR reported meanwhile.
    pub fn catching_errors<T>(self, work: impl FnOnce() -> T) -> (T, Option<Reported>) {
        extern "C" fn keep(diagnostic: sys::MlirDiagnostic, first: *mut c_void) -> sys::MlirLogicalResult {
            // SAFETY: `first` is the cell below, and MLIR calls one handler at a time.
            let (diagnostic, first) =
                unsafe { (Diagnostic::from_raw(diagnostic), &*first.cast::<OnceCell<Reported>>()) };
            if matches!(diagnostic.severity(), DiagnosticSeverity::Error) {
                first.get_or_init(|| (diagnostic.to_string(), source_location(diagnostic.location())));
            }
            sys::MlirLogicalResult { value: 1 }
        }
        let first: OnceCell<Reported> = OnceCell::new();
        let cell = ptr::from_ref(&first).cast_mut().cast();
        // SAFETY: the handler is detached before the cell goes, even on a panic.
        let handler = Handler(self, unsafe { sys::mlirContextAttachDiagnosticHandler(self.0, Some(keep), cell, None) });
        let result = work();
        drop(handler);
        (result, first.into_inner())
    }

    /// Runs a pass pipeline, given as text. Handles to ops below `root`'s children do not survive it.
    pub fn run_passes(self, root: Op, pipeline: &str) -> bool {
        extern "C" fn ignore(_: sys::MlirStringRef, _: *mut c_void) {}
        // SAFETY: see the module's note. The manager is freed once.
        unsafe {
            let manager = sys::mlirPassManagerCreate(self.0);
            // The caller verifies once at the end, which is cheaper than after every pass.
            sys::mlirPassManagerEnableVerifier(manager, false);
            let passes = sys::mlirPassManagerGetAsOpPassManager(manager);
            let ran = sys::mlirParsePassPipeline(passes, string_ref(pipeline), Some(ignore), ptr::null_mut()).value
                != 0
                && sys::mlirPassManagerRunOnOp(manager, root.to_raw()).value != 0;
            sys::mlirPassManagerDestroy(manager);
            ran
        }
    }

    /// Lets the context's dialects be translated to LLVM IR.
    pub fn register_translations(self) {
        // SAFETY: see the module's note. Registering twice does nothing.
        unsafe { sys::mlirRegisterAllLLVMTranslations(self.0) }
    }
}

impl<'c> Ctx<'c> {
    /// Parses and verifies a module, from text or bytecode.
    pub fn parse_module(self, bytes: &[u8]) -> Option<Module<'c>> {
        let terminated = [bytes, b"\0"].concat();
        let text = sys::MlirStringRef { data: terminated.as_ptr().cast(), length: bytes.len() };
        // SAFETY: the lexer needs a NUL just past the text, and has one.
        unsafe { Module::from_option_raw(sys::mlirModuleCreateParse(self.0, text)) }
    }
}

/// [`Ctx::parse_module`] in melior's context.
pub fn parse_module<'c>(context: &'c Context, bytes: &[u8]) -> Option<Module<'c>> {
    Ctx::new(context).parse_module(bytes)
}
