//! Holds assembly and intrinsics against the target, and chooses the PTX version.

use super::{calls::Callee, survey::Survey};
use crate::ffi::llvm::{Attribute, Function, Value};
use nvvm_model::{
    Error, ErrorKind, PtxVersion, Result, Target, op::VersionWindow, pipeline::LLVM_NEWEST_PTX, recognise::Fault,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// More parameters than this may take more room than early versions of PTX allow.
const FEW_PARAMETERS: usize = 256;

#[derive(Default)]
pub struct Checked {
    /// With its PTX version chosen; `None` if nothing names a target.
    pub target: Option<Target>,
    pub errors: Vec<Error>,
}

pub fn check(survey: &Survey, given: Option<Target>) -> Checked {
    let (mut checked, mut window) = (Checked::default(), VersionWindow::default());
    let platform = survey.registry.platform();
    let chosen = own_target(survey, given)
        .and_then(|target| target.map(|target| Ok((target, platform.clone()?.gpu(target)?))).transpose());
    let chosen = chosen.unwrap_or_else(|error| {
        checked.errors.push(error.at(survey.place_of_function(0)));
        None
    });
    // The version that the IR asks for is the lowest, since its compiler may not have read its assembly.
    let stated = survey.defined.iter().filter_map(|function| stated_version(*function)).max();
    let (mut needed, mut outcomes) = (stated, FxHashMap::default());
    for (site, call) in &survey.calls {
        let errors = outcomes.entry(Rc::as_ptr(&call.callee)).or_insert_with(|| {
            let (faults, refusal, version) = match &*call.callee {
                Callee::Assembly(assembly) => {
                    let refusal = chosen.and_then(|(target, _)| assembly.admit(&mut window, target).err());
                    (
                        assembly.faults.iter().map(Fault::error).collect(),
                        refusal,
                        (!assembly.is_fully_known()).then_some(NEWEST),
                    )
                }
                Callee::Intrinsic(_, Some(known)) => {
                    (Vec::new(), chosen.and_then(|(target, _)| known.admit(&mut window, target).err()), None)
                }
                Callee::Intrinsic(_, None) => (Vec::new(), None, stated.or(Some(LLVM_NEWEST_PTX))),
            };
            needed = needed.max(version);
            faults.into_iter().chain(refusal).collect::<Vec<Error>>()
        });
        checked.errors.extend(errors.iter().map(|error| error.clone().at(survey.place(*site))));
    }
    needed = needed.max(survey.defined.iter().filter_map(|function| launch_version(*function)).max());
    needed = needed.max((!survey.module.assembly().trim().is_empty()).then_some(NEWEST));
    // For earlier versions LLVM writes an `exit` wherever code cannot be reached, to get round a fault of old ptxas.
    let mut ends = survey.sites.iter().filter_map(|site| site.tag).map(|tag| survey.text.statements[tag].start);
    let has_dead_end = stated.is_none() && ends.any(|start| survey.text.source[start..].starts_with("unreachable"));
    needed = needed.max(has_dead_end.then_some(PtxVersion::new(8, 3)));
    checked.target = chosen.zip(platform.ok()).map(|((target, gpu), platform)| {
        let versions = || platform.versions_of(gpu).filter(|version| window.contains(*version));
        let lowest = versions().find(|version| Some(*version) >= needed).or_else(|| versions().last());
        target.ptx().or(lowest).map_or(target, |version| target.with_ptx(version))
    });
    checked
}

/// Stands for the newest version that the GPU has, which is what unknown assembly may need.
const NEWEST: PtxVersion = PtxVersion::new(99, 0);

fn own_target(survey: &Survey, given: Option<Target>) -> Result<Option<Target>> {
    let triple = survey.module.triple();
    if !triple.is_empty() && !triple.starts_with("nvptx64") {
        let error = Error::new(ErrorKind::Target, format!("this module is for `{triple}`, and not for `nvptx64`"));
        return Err(error.with_help("give the device's IR; clang writes it with `--cuda-device-only`"));
    }
    // Linked libraries may be written for an older GPU than the kernels are.
    let named = |kernels: bool| {
        survey
            .defined
            .iter()
            .filter(move |function| function.is_kernel() == kernels)
            .filter_map(|function| function.setting("target-cpu"))
    };
    let mut names: Vec<String> = named(true).filter(|name| !name.is_empty()).collect();
    names.dedup();
    match (given, &names[..]) {
        (Some(_), _) => Ok(given),
        (None, [first, second, ..]) => {
            Err(Error::new(ErrorKind::Target, format!("one kernel is for {first}, and another for {second}"))
                .with_help("give the target to use for both"))
        }
        (None, _) => {
            names.pop().or_else(|| named(false).find(|name| !name.is_empty())).map(|name| name.parse()).transpose()
        }
    }
}

fn stated_version(function: Function) -> Option<PtxVersion> {
    let features = function.setting("target-features")?;
    features
        .split(',')
        .filter_map(|feature| feature.trim().strip_prefix("+ptx")?.parse().ok())
        .max()
        .map(PtxVersion::from_number)
}

/// The version that a kernel's attributes and parameters may need, if that can be later than its GPU's first.
fn launch_version(function: Function) -> Option<PtxVersion> {
    let may_be_large = |(index, parameter): (usize, Value)| {
        index >= FEW_PARAMETERS || parameter.is_aggregate() || function.parameter_has(index, Attribute::named("byval"))
    };
    let clusters = function.setting("nvvm.blocksareclusters").map(|_| PtxVersion::new(9, 0));
    clusters
        .or((function.is_kernel() && function.parameters().enumerate().any(may_be_large))
            .then_some(PtxVersion::new(8, 1)))
}
