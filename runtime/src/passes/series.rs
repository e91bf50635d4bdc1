//! Several passes over one module, which share the work of reading its ops.

use super::{check, cse, dce, harden::harden_op, lint};
use crate::read::Reader;
use melior::ir::Module;
use nvvm_model::{Error, Registry, Result, Target};

/// Passes over one module, which nothing else can change meanwhile.
pub struct Series<'m, 'c> {
    module: &'m mut Module<'c>,
    reader: Reader<'c>,
}

impl<'m, 'c> Series<'m, 'c> {
    /// A series of no passes yet.
    pub fn new(module: &'m mut Module<'c>, registry: &Registry) -> Self {
        Self { module, reader: Reader::for_one_pass(registry) }
    }

    /// As [`check`](crate::check).
    pub fn check(&self, target: Option<Target>) -> Vec<Error> {
        check::errors(self.module.as_operation(), &self.reader, target)
    }

    /// As [`lint`](crate::lint).
    pub fn lint(&self) -> lint::Lint {
        lint::lint_op(self.module.as_operation(), &self.reader)
    }

    /// As [`harden`](crate::harden).
    pub fn harden(&mut self) -> Result<usize> {
        let changes = harden_op(self.module.as_operation(), &self.reader);
        self.reader.forget_ops();
        changes
    }

    /// As [`cse_pass`](crate::cse_pass), and then [`dce_pass`](crate::dce_pass).
    pub fn simplify(&mut self) {
        // Neither makes an op, so none can take the address of one that has been freed.
        cse::run(self.module.as_operation(), &self.reader);
        dce::run(self.module.as_operation(), &self.reader);
        self.reader.forget_ops();
    }
}
