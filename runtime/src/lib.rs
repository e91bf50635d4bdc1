//! All of `nvvm-ops` that links LLVM: the builders, the passes and the path to PTX. Depend on
//! `nvvm-ops`, which re-exports all of it that is meant for use.
#![deny(unsafe_code)]

// Each of these uses only those above it.
#[cfg(feature = "mlir")]
#[allow(missing_docs, unsafe_code)]
mod ffi;

#[cfg(feature = "mlir")]
mod build;

#[cfg(feature = "mlir")]
mod expand;

#[cfg(feature = "mlir")]
mod read;

#[cfg(feature = "mlir")]
mod passes;

#[cfg(feature = "mlir")]
mod avoid;

#[cfg(feature = "mlir")]
mod compile;

mod cubin;
#[cfg(feature = "proof")]
mod own_ops;
mod toolkit;

/// What `nvvm-ops` re-exports at its root.
pub mod api {
    #[cfg(feature = "proof")]
    pub use crate::own_ops::verify_ops;
    #[cfg(feature = "mlir")]
    pub use crate::{build::api::*, compile::api::*, passes::api::*, read::Reader};
    pub use crate::{
        cubin::{AssembleOptions, Cubin, Usage, assemble, assemble_with},
        toolkit::OptLevel,
    };
    #[cfg(feature = "mlir")]
    pub use melior;
    pub use nvvm_model::api::*;

    /// Launches kernels with typed arguments, on a GPU or in the simulator. This is the crate `nvvm-launch`.
    #[cfg(feature = "launch")]
    pub mod launch {
        #[doc(inline)]
        pub use nvvm_launch::*;
    }
}

#[doc(hidden)]
pub use api::*;

/// For `nvvm-opt` and the benchmark. Any release may change it.
#[cfg(feature = "mlir")]
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        compile::{blame::place_of_assembly, labels::labels},
        ffi::{
            child::{Ending, in_child},
            stack::on_large_stack,
        },
        passes::{harden::remove_guards, series::Series},
    };
    pub use nvvm_toolkit::killed;
}

/// What `nvvm-foreign` reads and compiles with. Any release may change it.
#[cfg(feature = "mlir")]
#[doc(hidden)]
pub mod toolbox {
    pub use crate::{
        build::{builder::prepare_context, dialects},
        compile::{completed, crashed, diagnostics, effects, no_target, parse, steps, version},
        ffi::{llvm, mlir, places, printing, stack, worker::Death},
    };
}

/// The names that generated code is written in.
#[doc(hidden)]
pub mod generated {
    pub use crate::api::*;
    #[cfg(feature = "mlir")]
    pub use crate::build::generated::*;
    pub use nvvm_model::{
        case_names,
        op::{Case, EnumInfo},
        query::{given, ids, value},
    };
    pub use std::{
        convert::{Infallible, Into},
        ops::Range,
        string::String,
    };

    /// Those of the op tables.
    pub mod table {
        pub use nvvm_model::{
            Enum, Resource,
            does::{Builtin as B, Function, Primitive as P, Term as T},
            op::{
                Case, Constraint, Does, Effect, EnumInfo, Expr::*, Field, Form, Func, Lack, Lowering, Meaning, Means,
                OpInfo, Packing, Place, Requirement, Role, Row, Table, Written,
            },
            target::{Gpu, Platform, PtxVersion, Suffix, Target},
        };
    }
}
