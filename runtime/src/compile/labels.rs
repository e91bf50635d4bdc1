//! Says which module and target each compiled text is for.

use crate::{
    ffi::mlir,
    passes::check::{self, Unit},
    read::Reader,
};
use melior::ir::Module;
use nvvm_model::{Registry, Target};

/// `MODULE.TARGET` for each text that `compile_with` gives, in its order.
pub fn labels(module: &Module, registry: &Registry, target: Option<Target>) -> Vec<String> {
    let label = |unit: &Unit| {
        let target = unit.target.map(|target| target.to_string()).unwrap_or_default();
        format!("{}.{target}", mlir::text_of(unit.module, "sym_name").unwrap_or("module".into()))
    };
    check::units(module.as_operation(), &Reader::new(registry), target).iter().map(label).collect()
}
