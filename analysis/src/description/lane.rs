//! The types that the rules tell apart.

/// The type of a scalar, or of each lane of a vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    /// With its address space.
    Pointer(u32),
    Other,
}
