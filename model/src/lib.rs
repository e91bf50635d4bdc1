//! What an op is: its effects, its targets, the table that describes it, and what it lowers to.
//! Nothing here links LLVM, reads a file or starts a process.
//!
//! Depend on `nvvm-ops`, which re-exports all of this that is meant for use.
#![forbid(unsafe_code)]

mod access;
mod any_op;
mod descriptor;
mod effects;
mod enums;
mod error;
mod fold;
mod interfaces;
mod registry;
mod value_type;
mod visit;
mod workaround;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod assembly;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod does;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod launch;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod op;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod plan;
#[doc(hidden)]
pub mod query;
#[doc(hidden)]
pub mod recognise;
#[doc(hidden)]
pub mod rounding;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod specialise;
#[doc(hidden)]
pub mod support;
#[doc(hidden)]
pub mod target;

pub use api::*;
#[doc(hidden)]
pub use enums::parse_case;
pub use interfaces::Build;

/// What `nvvm-ops` re-exports at its root.
pub mod api {
    #[doc(hidden)]
    pub use crate::query::IdsMut;
    pub use crate::{
        access::Access,
        any_op::AnyOp,
        descriptor::{
            MatrixDescriptor, Swizzle, Tcgen05Input, Tcgen05Instruction, Tcgen05Output, Tcgen05Scale,
            Tcgen05ScaledInstruction,
        },
        effects::{EffectSet, Resource},
        enums::Enum,
        error::{Error, ErrorKind, Result, SourceLocation},
        fold::{ConstantValue, Fold},
        interfaces::{Convergent, Effects, Mergeable, Op, Pure, Removable, Volatile},
        op::OpInfo,
        query::{AttributeValue, Fragment, Query},
        registry::Registry,
        target::{PtxVersion, Target},
        value_type::ValueType,
        visit::{ValueRole, VisitValues},
    };
}
