//! Keeps a function or a shared buffer from being used in a module that does not have it.

use super::{
    builder::{Builder, Cursor, argument_error},
    emit,
};
use crate::ffi::mlir::{self, Op};
use nvvm_model::{Error, Result};

/// Something that a module declares.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    /// The number of its module.
    module: Option<u64>,
    declaration: String,
}

/// All that a user of the symbol depends on.
fn declaration(op: Op) -> String {
    let stated = ["function_type", "convergent", "global_type", "addr_space", "alignment"];
    stated.iter().filter_map(|name| Some(format!("{name} = {};", mlir::attribute(op, name)?))).collect()
}

impl Symbol {
    pub fn of(op: Op, builder: &Builder) -> Self {
        let name = mlir::text_of(op, "sym_name").unwrap_or_default().into();
        Self { name, module: builder.0.module.get(), declaration: declaration(op) }
    }
}

impl Cursor<'_, '_> {
    /// Accepts a symbol if the cursor's module declares the very same, or if there is no module yet.
    pub(super) fn check_declared(&self, symbol: &Symbol) -> Result<()> {
        let is_same = |declared: Op| declaration(declared) == symbol.declaration;
        let lacks = |module: Op| !emit::find_symbol(module, &symbol.name).is_some_and(is_same);
        if self.builder.0.module.get() != symbol.module && emit::enclosing_module(self.block).is_some_and(lacks) {
            return Err(self.foreign(symbol));
        }
        Ok(())
    }

    /// Also refuses a namesake in another `GpuModule`, which may do something else.
    pub(super) fn check_own(&self, symbol: &Symbol) -> Result<()> {
        match self.builder.0.module.get() {
            Some(own) if Some(own) != symbol.module => Err(self.foreign(symbol)),
            _ => self.check_declared(symbol),
        }
    }

    fn foreign(&self, symbol: &Symbol) -> Error {
        let message = format!("`{}` belongs to another module", symbol.name);
        self.placed(argument_error(message, "declare it in this module too, and use what that gives"))
    }
}
