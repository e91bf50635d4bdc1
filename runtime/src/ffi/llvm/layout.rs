//! Where the parts of a type lie in memory.

use super::{
    module::Module,
    sys,
    types::{Shape, Type},
};
use std::ffi::{CStr, CString};

/// A data layout. A type with no size takes no bytes in it.
pub struct Layout(sys::Opaque);

impl Layout {
    /// Without padding.
    pub fn bits(&self, ty: Type) -> u64 {
        // SAFETY: see the module's note; the type has a size.
        if ty.shape() == Shape::Other { 0 } else { unsafe { sys::LLVMSizeOfTypeInBits(self.0, ty.raw) } }
    }

    /// The bytes from one element of an array to the next.
    pub fn size(&self, ty: Type) -> u64 {
        // SAFETY: see the module's note; the type has a size.
        if ty.shape() == Shape::Other { 0 } else { unsafe { sys::LLVMABISizeOfType(self.0, ty.raw) } }
    }

    pub fn alignment(&self, ty: Type) -> u32 {
        // SAFETY: see the module's note; the type has a size.
        if ty.shape() == Shape::Other { 1 } else { unsafe { sys::LLVMPreferredAlignmentOfType(self.0, ty.raw) } }
    }

    /// The bit at which a lane, an element or a field starts.
    pub fn start(&self, ty: Type, index: u64) -> u64 {
        match ty.shape() {
            Shape::Vector(lane, _) => index * self.bits(lane),
            // SAFETY: see the module's note; the index is below the count.
            Shape::Struct(count) if index < count => unsafe {
                sys::LLVMOffsetOfElement(self.0, ty.raw, index as u32) * 8
            },
            _ => index * self.size(ty.part(0)) * 8,
        }
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        // SAFETY: this is its one owner.
        unsafe { sys::LLVMDisposeTargetData(self.0) }
    }
}

impl Module<'_> {
    /// A copy of the layout that it has now.
    pub fn layout(&self) -> Layout {
        // SAFETY: the text is one that LLVM has accepted.
        Layout(unsafe { sys::LLVMCreateTargetData(sys::LLVMGetDataLayoutStr(self.raw)) })
    }

    pub fn layout_text(&self) -> String {
        // SAFETY: the module keeps the C string.
        unsafe { CStr::from_ptr(sys::LLVMGetDataLayoutStr(self.raw)).to_string_lossy().into_owned() }
    }

    /// `text` must come from a machine.
    pub fn set_layout(&mut self, text: &str) {
        let text = CString::new(text).unwrap_or_default();
        // SAFETY: LLVM copies the C string.
        unsafe { sys::LLVMSetDataLayout(self.raw, text.as_ptr()) }
    }
}
