//! Prints an op without verifying it again, which melior cannot. See the note in [`mlir`](super::mlir).

use super::mlir::{Op, bytes};
use mlir_sys as sys;
use std::ffi::c_void;

/// How to print.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub generic: bool,
    pub locations: bool,
}

/// Unless the style is generic, the op must have passed the verifier: MLIR's custom printers may crash on any other.
pub fn op_text(op: Op, style: Style) -> String {
    extern "C" fn append(piece: sys::MlirStringRef, text: *mut c_void) {
        // SAFETY: `text` is the vector below, and the piece lives until this returns.
        unsafe { (*text.cast::<Vec<u8>>()).extend_from_slice(bytes(piece)) }
    }
    let mut text: Vec<u8> = Vec::new();
    // SAFETY: see the module's note. The flags are freed once.
    unsafe {
        let flags = sys::mlirOpPrintingFlagsCreate();
        sys::mlirOpPrintingFlagsAssumeVerified(flags);
        sys::mlirOpPrintingFlagsEnableDebugInfo(flags, style.locations, false);
        if style.generic {
            sys::mlirOpPrintingFlagsPrintGenericOpForm(flags);
        }
        sys::mlirOperationPrintWithFlags(op.to_raw(), flags, Some(append), (&raw mut text).cast());
        sys::mlirOpPrintingFlagsDestroy(flags);
    }
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}
