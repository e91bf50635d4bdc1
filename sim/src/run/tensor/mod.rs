//! The tensor cores.

use super::Turn;
use crate::state::Flow;

impl Turn<'_, '_> {
    /// The last warp of the block is leaving.
    pub(super) fn leave_tensor_cores(&mut self) -> Flow {
        Ok(())
    }
}
