//! Checks, lints and hardens a `GpuModule`, by its own registry and target.

use crate::{
    build::module::GpuModule,
    passes::api::{Lint, check, harden, lint},
};
use nvvm_model::{Error, Result};

impl GpuModule<'_> {
    /// Holds every op against its definition and the target, and gives what is wrong. Compiling does this too.
    pub fn check(&self) -> Vec<Error> {
        check(self.module(), &self.registry, Some(self.builder().target()))
    }

    /// Looks for ops and assembly whose meaning the optimiser could change.
    pub fn lint(&self) -> Result<Lint> {
        Ok(lint(self.module(), &self.registry))
    }

    /// Adds the guards and flags that ops from elsewhere lack, for a stock pipeline. Gives how many things it changed.
    pub fn harden(&mut self) -> Result<usize> {
        let registry = self.registry.clone();
        harden(self.module_mut(), &registry)
    }
}
