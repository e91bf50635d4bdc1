//! The numbers that buffers contain, and that a kernel takes by value.

use half::{bf16, f16};
use nvvm_model::launch::{MapElement, TensorMap};
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// An integer or a float of 8 to 64 bits. Narrower numbers travel packed, in `u8` or `u32`.
pub trait Element: Copy + FromBytes + IntoBytes + Immutable + 'static {
    #[doc(hidden)]
    const NAME: &'static str;
    /// What a tensor map calls it.
    const IN_MAP: MapElement;
}

/// Calls a macro with each element's type, its name in a tensor map, and the `Argument` that carries it.
macro_rules! each_element {
    ($apply:ident) => {
        $apply! {
            u8 U8 Integer, i8 U8 Integer, u16 U16 Integer, i16 U16 Integer,
            u32 U32 Integer, i32 I32 Integer, u64 U64 Integer, i64 I64 Integer,
            f16 F16 Float, bf16 Bf16 Float, f32 F32 Float, f64 F64 Float
        }
    };
}
pub(crate) use each_element;

macro_rules! elements {
    ($($ty:ident $in_map:ident $carrier:ident),*) => {$(
        impl Element for $ty {
            const NAME: &'static str = stringify!($ty);
            const IN_MAP: MapElement = MapElement::$in_map;
        }
    )*};
}
each_element!(elements);

/// The map of a tensor of `T` with no padding. `dims` is its size and `box_dims` what one copy moves, both with the
/// innermost dimension first. `swizzle` is 32, 64 or 128 bytes, or 0 for none. The launch checks the map.
pub fn tiled<T: Element, const RANK: usize>(dims: [usize; RANK], box_dims: [u32; RANK], swizzle: u32) -> TensorMap {
    let dims = Vec::from(dims.map(|size| size as u64));
    let strides = dims.iter().take(RANK.saturating_sub(1)).scan(size_of::<T>() as u64, |bytes, size| {
        *bytes = bytes.saturating_mul(*size);
        Some(*bytes)
    });
    TensorMap { element: T::IN_MAP, strides: strides.collect(), dims, box_dims: box_dims.into(), swizzle }
}
