//! What the generated `nvvm-ops` bindings call: effects, targets, typed values, guards, passes and
//! the path to PTX. Depend on `nvvm-ops`, which re-exports all of it that is meant for use.

mod descriptor;
mod effects;
mod error;
mod interfaces;
#[cfg(feature = "mlir")]
mod mlir;
#[cfg(any(feature = "mlir", feature = "proof"))]
mod pipeline;
mod process;
mod ptxas;
mod query;
mod recognise;
mod registry;
mod scratch;
mod target;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod assembly;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod model;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod plan;
#[cfg(feature = "proof")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod proof;

/// What `nvvm-ops` re-exports at its root.
pub mod api {
    #[cfg(feature = "mlir")]
    pub use crate::mlir::api::*;
    #[cfg(feature = "proof")]
    pub use crate::proof::verify_ops;
    pub use crate::{
        descriptor::{MatrixDescriptor, Swizzle, Tcgen05Input, Tcgen05Instruction, Tcgen05Output},
        effects::{EffectSet, Resource},
        error::{Error, ErrorKind, Result, SourceLocation},
        interfaces::{Convergent, Effects, Enum, Mergeable, Op, Pure, Removable, Volatile},
        model::OpInfo,
        ptxas::{Cubin, assemble},
        query::{AttributeValue, Fragment, Query},
        registry::Registry,
        target::{PtxVersion, Target},
    };
}

#[doc(hidden)]
pub use api::*;

/// For the generator and `nvvm-opt`. Any release may change it.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "mlir")]
    pub use crate::mlir::on_large_stack;
    pub use crate::{
        error::{comma_list, nearest},
        recognise::Recognised,
        target::{Gpu, Platform, Suffix},
    };
}

/// The names that generated code is written in. Any release may change them.
#[doc(hidden)]
pub mod generated {
    #[cfg(feature = "mlir")]
    pub use crate::mlir::generated::*;
    pub use crate::{
        api::*,
        model::{Case, EnumInfo},
        query::{given, ids, value},
    };
    pub use std::{
        convert::{Infallible, Into},
        ops::Range,
        string::String,
    };

    /// Those of the op tables.
    pub mod table {
        pub use crate::{
            effects::Resource,
            interfaces::Enum,
            model::{
                Case, Constraint, Effect, EnumInfo, Expr::*, Field, Form, Func, Lack, Lowering, OpInfo, Packing, Place,
                Requirement, Role, Row, Table,
            },
            target::{Gpu, Platform, PtxVersion, Suffix, Target},
        };
    }
}
