//! Holds every op against its definition and the target, and chooses the PTX version.

use super::{
    describe::{Described, describe},
    placement,
};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    read::{Reader, targets::TargetSettings},
};
use melior::ir::Module;
use nvvm_model::{Error, Registry, Target};
use rustc_hash::FxHashSet;

/// What becomes one piece of PTX: a `gpu.module` for one of its targets, or a module of bare functions.
pub struct Unit<'c, 'a> {
    pub module: Op<'c, 'a>,
    pub settings: TargetSettings,
    /// With its PTX version chosen; `None` if nothing names a target.
    pub target: Option<Target>,
    pub errors: Vec<Error>,
}

/// Checks every op of a module against its definition: types, attributes, immediates, GPU and PTX
/// version. Gives what would abort LLVM or fail in ptxas.
///
/// `target` overrides those that a `gpu.module` names. With neither, targets are not checked.
pub fn check(module: &Module, registry: &Registry, target: Option<Target>) -> Vec<Error> {
    errors(units(module.as_operation(), &Reader::for_one_pass(registry), target))
}

pub fn errors(units: Vec<Unit>) -> Vec<Error> {
    let (mut errors, mut seen) = (Vec::new(), FxHashSet::default());
    for unit in units {
        // An error that does not depend on the target comes once for each.
        let own: Vec<Error> = unit.errors.into_iter().filter(|error| !seen.contains(&error.to_string())).collect();
        seen.extend(own.iter().filter(|error| error.location().is_some()).map(Error::to_string));
        errors.extend(own);
    }
    errors
}

pub fn units<'c: 'a, 'a>(root: Op<'c, 'a>, reader: &Reader<'c>, target: Option<Target>) -> Vec<Unit<'c, 'a>> {
    described_units(root, &describe(root, reader), reader, target)
}

pub(super) fn described_units<'c: 'a, 'a>(
    root: Op<'c, 'a>,
    described: &Described<'c, '_>,
    reader: &Reader<'c>,
    target: Option<Target>,
) -> Vec<Unit<'c, 'a>> {
    let mut modules: Vec<Op> = mlir::walk(root).filter(|op| mlir::name(*op) == dialects::GPU_MODULE).collect();
    if modules.is_empty() {
        modules.push(root);
    }
    let unit = |(module, settings): (Op<'c, 'a>, TargetSettings)| {
        let chosen = if target.is_some() { Ok(target) } else { settings.target() }.and_then(|target| {
            target.map(|target| reader.registry().platform()?.gpu(target).map(|_| target)).transpose()
        });
        let mut unit = Unit { module, settings, target: None, errors: Vec::new() };
        match chosen {
            Ok(target) => unit.target = target,
            Err(error) => unit.errors.push(error.at(mlir::place(module))),
        }
        unit.check(described, reader);
        unit
    };
    let with_targets =
        |module: Op<'c, 'a>| own_targets(module, target.is_some()).into_iter().map(move |own| (module, own));
    modules.into_iter().flat_map(with_targets).map(unit).collect()
}

/// At least one. Those that differ only in their GPU become one if that `is_overridden`.
fn own_targets(module: Op, is_overridden: bool) -> Vec<TargetSettings> {
    let mut distinct = Vec::new();
    for own in TargetSettings::of(module) {
        let own = if is_overridden { own.without_gpu() } else { own };
        if !distinct.contains(&own) {
            distinct.push(own);
        }
    }
    if distinct.is_empty() { vec![TargetSettings::default()] } else { distinct }
}

impl<'c> Unit<'c, '_> {
    fn check(&mut self, Described { analysis, origins }: &Described<'c, '_>, reader: &Reader<'c>) {
        self.errors.extend(placement::outside_functions(self.module));
        self.errors.extend(mlir::walk(self.module).filter_map(|op| Some(reader.read(op)?.err()?.at(mlir::place(op)))));
        let checked = analysis.check(origins.within(self.module), self.target.zip(reader.registry().platform().ok()));
        self.target = checked.target;
        self.errors.extend(checked.errors);
    }
}
