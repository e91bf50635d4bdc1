//! Holds functions against their target, and chooses the PTX version.

use super::{Analysis, Judge, assembly, pending};
use crate::description::{Form, Known, NEWEST, Site};
use nvvm_model::{
    Error, ErrorKind, Target,
    op::{Effect, VersionWindow},
    target::Platform,
};
use rustc_hash::FxHashMap;
use std::{ops::Range, rc::Rc};

pub struct Checked {
    /// With its PTX version chosen; `None` if nothing names a target.
    pub target: Option<Target>,
    pub errors: Vec<Error>,
}

impl Analysis<'_> {
    /// Checks the functions that become one piece of PTX. With no target, what depends on one is not checked.
    pub fn check(&self, functions: Range<usize>, target: Option<(Target, &Platform)>) -> Checked {
        let (judge, gpu) = (&self.0, target.map(|(target, _)| target));
        let (mut window, mut needed, mut errors) = (VersionWindow::default(), None, Vec::new());
        let mut outcomes = FxHashMap::<*const Known, (Vec<Error>, Option<&str>)>::default();
        let mut resizes = Vec::new();
        for number in functions.clone() {
            let function = &judge.module.functions[number];
            match function.launch.check(&function.name, gpu) {
                Ok(version) => needed = needed.max(version).max(function.version),
                Err(error) => errors.push(judge.error_at(error, Site::whole(number))),
            }
            for (node, used) in function.uses() {
                let (faults, resize) = outcomes.entry(Rc::as_ptr(&used.known)).or_insert_with(|| {
                    needed = needed.max(used.known.assembly().filter(|text| !text.is_fully_known()).map(|_| NEWEST));
                    let refusal = gpu.and_then(|gpu| admit(&used.known, &mut window, gpu));
                    let mut variants = used.known.variants();
                    let resize =
                        variants.find(|own| own.effect_rules().any(|effect| effect == Effect::ResizesRegisters));
                    (assembly::errors(&used.known).into_iter().chain(refusal).collect(), resize.map(|own| own.op.name))
                });
                errors.extend(faults.iter().map(|fault| judge.error_at(fault.clone(), Site::at(number, node))));
                resizes.extend(resize.map(|name| (Site::at(number, node), name)));
            }
        }
        errors.extend(resizes.into_iter().filter_map(|(site, name)| ignored_resize(judge, site, name)));
        errors.extend(pending::errors(judge, functions.clone()));
        let Some((target, platform)) = target else { return Checked { target: None, errors } };

        let versions = Vec::from_iter(platform.gpu(target).into_iter().flat_map(|gpu| platform.versions_of(gpu)));
        let mut allowed = versions.iter().copied().filter(|version| window.contains(*version));
        let lowest =
            if needed == Some(NEWEST) { allowed.next_back() } else { allowed.find(|own| Some(*own) >= needed) };
        if let Some(needed) = needed.max(window.first()).filter(|_| lowest.is_none()) {
            let message = format!("this module needs PTX {needed}, but one of its ops ends with an earlier version");
            let error = Error::new(ErrorKind::Target, message).with_help("replace the op that PTX has removed");
            // Another compiler may ask for a version that is newer than any here.
            errors.extend(versions.contains(&needed).then(|| judge.error_at(error, Site::whole(functions.start))));
        }
        let version = target.ptx().or(lowest).or(versions.last().copied());
        Checked { target: Some(version.map_or(target, |version| target.with_ptx(version))), errors }
    }
}

/// Narrows the window of PTX versions, or says why the target does not have it.
fn admit(known: &Known, window: &mut VersionWindow, target: Target) -> Option<Error> {
    match &known.form {
        Form::Assembly(assembly, wrapper) => wrapper
            .iter()
            .find_map(|own| window.admit(own, target).err())
            .or_else(|| assembly.admit(window, target).err()),
        Form::Intrinsic(intrinsic) => intrinsic.admit(window, target).err(),
        Form::Lowering(variant, _) => window.admit(variant, target).err(),
    }
}

/// An error for an op that resizes the registers of a kernel in which ptxas would ignore it.
fn ignored_resize(judge: &Judge, site: Site, name: &str) -> Option<Error> {
    let functions = &judge.module.functions;
    let callers = judge.calls.reaching((0..functions.len()).map(|function| function == site.function).collect());
    let mut kernels = functions.iter().zip(callers).filter(|(function, is_caller)| *is_caller && function.is_kernel);
    let (kernel, _) = kernels.find(|(kernel, _)| !kernel.launch.fixes_register_count())?;
    let message = format!("ptxas ignores `{name}`, since `{}` does not fix its register count", kernel.name);
    let help =
        "give the kernel `max_registers` (`nvvm.maxnreg`), or both a block size and `min_blocks` (`nvvm.minctasm`)";
    Some(judge.error_at(Error::new(ErrorKind::Argument, message).with_help(help), site))
}
