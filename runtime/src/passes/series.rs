//! Several passes over one module, which share the work of reading its ops.

use super::{
    check, cse, dce,
    describe::{Described, describe},
    harden::harden_op,
    lint::lint_described,
};
use crate::read::Reader;
use melior::ir::Module;
use nvvm_analysis::Lint;
use nvvm_model::{Error, Registry, Result, Target};
use std::cell::OnceCell;

/// Passes over one module, which nothing else can change meanwhile.
pub struct Series<'m, 'c> {
    module: &'m Module<'c>,
    /// The module as it is now.
    described: OnceCell<Described<'c, 'm>>,
    reader: Reader<'c>,
}

impl<'m, 'c> Series<'m, 'c> {
    /// A series of no passes yet.
    pub fn new(module: &'m mut Module<'c>, registry: &Registry) -> Self {
        Self { module, described: OnceCell::new(), reader: Reader::for_one_pass(registry) }
    }

    fn described(&self) -> &Described<'c, 'm> {
        self.described.get_or_init(|| describe(self.module.as_operation(), &self.reader))
    }

    /// As [`check`](crate::check).
    pub fn check(&self, target: Option<Target>) -> Vec<Error> {
        check::errors(check::described_units(self.module.as_operation(), self.described(), &self.reader, target))
    }

    /// As [`lint`](crate::lint).
    pub fn lint(&self, target: Option<Target>) -> Lint {
        lint_described(self.module.as_operation(), self.described(), target)
    }

    /// As [`harden`](crate::harden).
    pub fn harden(&mut self) -> Result<usize> {
        let root = self.module.as_operation();
        let changes =
            harden_op(root, self.described.take().unwrap_or_else(|| describe(root, &self.reader)), &self.reader);
        self.reader.forget_ops();
        changes
    }

    /// As [`cse_pass`](crate::cse_pass), and then [`dce_pass`](crate::dce_pass).
    pub fn simplify(&mut self) {
        self.described.take();
        // Neither makes an op, so none can take the address of one that has been freed.
        cse::run(self.module.as_operation(), &self.reader);
        dce::run(self.module.as_operation(), &self.reader);
        self.reader.forget_ops();
    }
}
