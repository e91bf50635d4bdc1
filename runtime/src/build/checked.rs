//! What a builder remembers of a call that it has checked, to build the same call again at once.

use super::{demand::Demand, emit::Prepared};
use nvvm_model::op::{OpInfo, Scalar};

/// A checked call, ready to build. It numbers values as its call does: those given, then those made.
pub struct CheckedCall<'c> {
    pub op: &'static OpInfo,
    pub(super) given: Box<[Given]>,
    pub prepared: Prepared<'c>,
    /// The values of each field.
    pub fields: Vec<Vec<usize>>,
    pub demands: Vec<Demand>,
    pub calls_libdevice: bool,
    pub needs_marker: bool,
    pub needs_tag: bool,
    pub is_convergent: bool,
}

/// One thing that a call says of a field. Together they are all that its checks depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Given {
    pub field: u8,
    /// Whether it adds to what comes before it. Otherwise it replaces what the field was given.
    pub continues: bool,
    pub what: What,
    pub number: i64,
}

/// What a given number means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum What {
    Absent,
    Flag,
    Case,
    Int,
    /// The first of a range, and then its last.
    Bound,
    /// A place among the call's `others`.
    Other,
    /// The type of the call's next value.
    Value,
    /// The constant that the value before it is, where the definition looks at that.
    Constant,
    /// The bits of a Rust number.
    Literal(Scalar),
    /// The same, for 64 bits whose highest is set but is no sign.
    Large(Scalar),
}
