//! What the generated `nvvm-ops` bindings call: effects, targets, typed values, guards, passes and
//! the path to PTX. Depend on `nvvm-ops`, which re-exports all of it that is meant for use.

mod effects;
mod error;
mod target;

#[doc(hidden)]
pub mod assembly;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod model;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod plan;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod proof;

pub use effects::{EffectSet, Resource};
pub use error::{Error, ErrorKind, Result, SourceLocation};
pub use model::OpInfo;
pub use target::{PtxVersion, Target};

/// For the generator and the code that it writes. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        error::{comma_list, nearest},
        target::{Gpu, Platform, Suffix},
    };
}
