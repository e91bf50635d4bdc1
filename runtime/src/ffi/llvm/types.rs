//! The types of values.

use super::{operand::Value, sys};
use nvvm_analysis::description::ordinary::Lane;
use std::{fmt, marker::PhantomData};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type<'m> {
    pub(super) raw: sys::LLVMTypeRef,
    module: PhantomData<&'m ()>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape<'m> {
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    Quad,
    /// With its address space.
    Pointer(u32),
    Vector(Type<'m>, u64),
    Array(Type<'m>, u64),
    /// With its number of fields.
    Struct(u64),
    /// It has no size, or NVPTX does not have it.
    Other,
}

impl From<Shape<'_>> for Lane {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Int(bits) => Self::Int(bits),
            Shape::Half => Self::Half,
            Shape::BFloat => Self::BFloat,
            Shape::Float => Self::Float,
            Shape::Double => Self::Double,
            Shape::Pointer(space) => Self::Pointer(space),
            _ => Self::Other,
        }
    }
}

/// As LLVM spells it where it is used.
impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the text is the caller's to free.
        let text = unsafe { sys::take_message(sys::LLVMPrintTypeToString(self.raw)) };
        f.write_str(text.split(" = type ").next().unwrap_or_default())
    }
}

impl<'m> Type<'m> {
    pub(super) fn new(raw: sys::LLVMTypeRef) -> Self {
        Self { raw, module: PhantomData }
    }

    pub fn shape(self) -> Shape<'m> {
        let raw = self.raw;
        // SAFETY: see the module's note; each getter follows the test for its kind.
        unsafe {
            let element = || Self::new(sys::LLVMGetElementType(raw));
            match sys::LLVMGetTypeKind(raw) {
                sys::LLVMTypeKind_LLVMIntegerTypeKind => Shape::Int(sys::LLVMGetIntTypeWidth(raw)),
                sys::LLVMTypeKind_LLVMHalfTypeKind => Shape::Half,
                sys::LLVMTypeKind_LLVMBFloatTypeKind => Shape::BFloat,
                sys::LLVMTypeKind_LLVMFloatTypeKind => Shape::Float,
                sys::LLVMTypeKind_LLVMDoubleTypeKind => Shape::Double,
                sys::LLVMTypeKind_LLVMFP128TypeKind => Shape::Quad,
                sys::LLVMTypeKind_LLVMPointerTypeKind => Shape::Pointer(sys::LLVMGetPointerAddressSpace(raw)),
                sys::LLVMTypeKind_LLVMVectorTypeKind => Shape::Vector(element(), sys::LLVMGetVectorSize(raw).into()),
                _ if sys::LLVMTypeIsSized(raw) == 0 => Shape::Other,
                sys::LLVMTypeKind_LLVMArrayTypeKind => Shape::Array(element(), sys::LLVMGetArrayLength2(raw)),
                sys::LLVMTypeKind_LLVMStructTypeKind => Shape::Struct(sys::LLVMCountStructElementTypes(raw).into()),
                _ => Shape::Other,
            }
        }
    }

    /// The type of one lane of a vector, or else itself.
    pub fn lane(self) -> Self {
        if let Shape::Vector(lane, _) = self.shape() { lane } else { self }
    }

    /// A vector with as many lanes of another type. For a scalar, that other type.
    pub fn with_lane(self, lane: Self) -> Self {
        if let Shape::Vector(_, count) = self.shape() { lane.vector(count) } else { lane }
    }

    /// How many lanes, elements or fields it has. A scalar has none.
    pub fn parts(self) -> u64 {
        match self.shape() {
            Shape::Vector(_, count) | Shape::Array(_, count) | Shape::Struct(count) => count,
            _ => 0,
        }
    }

    /// The type of a lane, an element or a field. Anything else gives itself.
    pub fn part(self, index: u64) -> Self {
        match self.shape() {
            Shape::Vector(part, _) | Shape::Array(part, _) => part,
            // SAFETY: see the module's note; the index is below the count.
            Shape::Struct(count) if index < count => unsafe {
                Self::new(sys::LLVMStructGetTypeAtIndex(self.raw, index as u32))
            },
            _ => self,
        }
    }

    pub fn vector(self, count: u64) -> Self {
        // SAFETY: see the module's note.
        Self::new(unsafe { sys::LLVMVectorType(self.raw, count as u32) })
    }

    pub fn array(self, count: u64) -> Self {
        // SAFETY: see the module's note.
        Self::new(unsafe { sys::LLVMArrayType2(self.raw, count) })
    }
}

impl<'m> Value<'m> {
    pub fn llvm_type(self) -> Type<'m> {
        // SAFETY: see the module's note.
        Type::new(unsafe { sys::LLVMTypeOf(self.raw) })
    }

    /// The shape of its type, or of each lane if it is a vector.
    pub fn lane_shape(self) -> Shape<'m> {
        self.llvm_type().lane().shape()
    }
}
