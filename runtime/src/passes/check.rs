//! Holds every op against its definition and the target, and chooses the PTX version.

use super::{assembly, pending, placement};
use crate::{
    build::{dialects, launch},
    ffi::mlir::{self, Op},
    read::{Reader, targets::TargetSettings},
};
use melior::ir::{Module, operation::OperationLike};
use nvvm_model::{
    Error, ErrorKind, PtxVersion, Registry, Result, Target,
    op::{Effect, Variant, VersionWindow},
    plan::{CONVERGENCE_MARKER, TAG_HOLDER},
};
use rustc_hash::FxHashSet;
use std::rc::Rc;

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
    errors(module.as_operation(), &Reader::for_one_pass(registry), target)
}

pub fn errors<'c>(root: Op<'c, '_>, reader: &Reader<'c>, target: Option<Target>) -> Vec<Error> {
    let (mut errors, mut seen) = (Vec::new(), FxHashSet::default());
    for unit in units(root, reader, target) {
        // An error that does not depend on the target comes once for each.
        let own: Vec<Error> = unit.errors.into_iter().filter(|error| !seen.contains(&error.to_string())).collect();
        seen.extend(own.iter().filter(|error| error.location().is_some()).map(Error::to_string));
        errors.extend(own);
    }
    errors
}

pub fn units<'c: 'a, 'a>(root: Op<'c, 'a>, reader: &Reader<'c>, target: Option<Target>) -> Vec<Unit<'c, 'a>> {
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
        unit.check(reader);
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
    fn check(&mut self, reader: &Reader<'c>) {
        let mut needed = PtxVersion::new(0, 0);
        let mut window = VersionWindow::default();
        let mut all_known = true;
        let mut resizes = Vec::new();
        // The forms that the target has. A second op of one cannot narrow the versions further.
        let mut admitted = FxHashSet::default();
        self.errors.extend(placement::outside_functions(self.module));
        for op in mlir::walk(self.module) {
            let mut outcomes: Vec<Result<PtxVersion>> = Vec::new();
            let mut on_target = |variant: &Variant| self.target.map(|target| window.admit(variant, target));
            match reader.read(op) {
                Some(Ok(found)) => {
                    if !admitted.contains(&Rc::as_ptr(&found)) {
                        outcomes.extend(on_target(&found.variant));
                        admitted.extend(outcomes.iter().all(Result::is_ok).then_some(Rc::as_ptr(&found)));
                    }
                    resizes.extend(resizing(op, &found.variant));
                }
                Some(Err(error)) => outcomes.push(Err(error)),
                None => all_known &= !calls_unknown_intrinsic(op),
            }
            if let Some(assembly) = reader.foreign_assembly(op) {
                let variants = assembly.instructions.iter().flat_map(|instruction| &instruction.variants);
                resizes.extend(variants.filter_map(|variant| resizing(op, variant)));
                outcomes.extend(assembly::errors(&assembly, self.target, &mut window).into_iter().map(Err));
                all_known &= assembly.is_fully_known();
            }
            if dialects::is_function(op) {
                outcomes.extend(launch::check(op, self.target).transpose());
            }
            for outcome in outcomes {
                match outcome {
                    Ok(version) => needed = needed.max(version),
                    Err(error) => self.errors.push(error.at(mlir::place(op))),
                }
            }
        }
        self.errors.extend(placement::ignored_resizes(self.module, &resizes));
        self.errors.extend(pending::errors(self.module, reader, reader.registry()));
        if let (Some(target), Ok(platform)) = (&mut self.target, reader.registry().platform())
            && let Ok(gpu) = platform.gpu(*target)
        {
            // What no definition describes may need any version, so it gets the newest.
            let mut versions = platform.versions_of(gpu).filter(|version| window.contains(*version));
            let lowest = if all_known { versions.find(|version| *version >= needed) } else { versions.last() };
            if lowest.is_none() {
                let message =
                    format!("this module needs PTX {needed}, but one of its ops ends with an earlier version");
                let error = Error::new(ErrorKind::Target, message).with_help("replace the op that PTX has removed");
                self.errors.push(error.at(mlir::place(self.module)));
            }
            *target = target.ptx().or(lowest).map_or(*target, |version| target.with_ptx(version));
        }
    }
}

fn resizing<'c, 'a>(op: Op<'c, 'a>, variant: &Variant) -> Option<(Op<'c, 'a>, &'static str)> {
    variant.effect_rules().any(|effect| effect == Effect::ResizesRegisters).then_some((op, variant.op.name))
}

fn calls_unknown_intrinsic(op: Op) -> bool {
    let callee = dialects::called_name(op);
    op.region_count() == 0
        && callee
            .is_some_and(|callee| callee.starts_with("llvm.") && ![CONVERGENCE_MARKER, TAG_HOLDER].contains(&&*callee))
}
