//! A set of op descriptions.

use crate::{
    assembly,
    error::{Error, ErrorKind, Result},
    op::OpInfo,
    recognise::{InstructionIndex, Recognised},
    target::Platform,
};
use std::sync::{Arc, OnceLock};

/// The ops that a pass knows. Cheap to clone.
#[derive(Clone)]
pub struct Registry {
    ops: Arc<[&'static OpInfo]>,
    instructions: Arc<OnceLock<InstructionIndex>>,
}

impl Registry {
    /// A registry of just these ops. `nvvm_ops::registry()` has the built-in ones.
    pub fn new(ops: &[&'static OpInfo]) -> Self {
        Self { ops: ops.into(), instructions: Arc::default() }
    }

    /// This registry with more ops, such as the `OPS` of an `opdefs!`.
    #[must_use]
    pub fn with(&self, ops: &[&'static OpInfo]) -> Self {
        Self::new(&[&self.ops, ops].concat())
    }

    /// Every op, in the order given.
    pub fn ops(&self) -> &[&'static OpInfo] {
        &self.ops
    }

    /// Finds an op by its name, its MLIR name or its Rust name.
    pub fn get(&self, name: &str) -> Option<&'static OpInfo> {
        let bare = name.strip_prefix("nvvm.").unwrap_or(name);
        self.ops.iter().find(|op| op.name == bare).or_else(|| self.ops.iter().find(|op| op.rust_name == name)).copied()
    }

    /// Splits assembly into instructions, and looks each one up.
    #[doc(hidden)]
    pub fn recognise(&self, text: &str) -> Vec<Recognised> {
        let index = self.instructions.get_or_init(|| InstructionIndex::new(&self.ops));
        assembly::instructions(text).into_iter().map(|instruction| index.recognise(instruction)).collect()
    }

    #[doc(hidden)]
    pub fn platform(&self) -> Result<&'static Platform> {
        self.ops.first().map(|op| op.platform).ok_or_else(|| {
            Error::new(ErrorKind::Target, "an empty registry knows no target")
                .with_help("start from `nvvm_ops::registry()`")
        })
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Registry({} ops)", self.ops.len())
    }
}
