//! Reads the target, the PTX version and the launch that a module asks for.

use super::survey::{Input, Survey};
use nvvm_analysis::{
    Checked,
    description::{self, NEWEST, Places, Site},
    intrinsic::PREFIX,
    launch::{ATTRIBUTES, Launch, MAX_CLUSTER},
};
use nvvm_model::{Error, ErrorKind, PtxVersion, Result, Target, pipeline::LLVM_NEWEST_PTX};
use nvvm_runtime::toolbox::llvm::{Function, Layout, Module};

/// `given` overrides the module's own target.
pub fn check(survey: &Survey, given: Option<Target>) -> Checked {
    let with_platform = |target: Target| {
        let platform = survey.registry.platform()?;
        platform.gpu(target).map(|_| (target, platform))
    };
    let chosen = own_target(survey, given).and_then(|target| target.map(with_platform).transpose());
    let mut checked = survey.analysis.check(0..survey.input.functions.len(), chosen.clone().unwrap_or_default());
    checked.errors.splice(..0, chosen.err().map(|error| error.at(survey.input.place(Site::whole(0)))));
    checked
}

/// The room that a function's parameters take.
fn parameter_bytes(function: Function, layout: &Layout) -> u64 {
    function.parameters().enumerate().fold(0, |end: u64, (index, parameter)| {
        let (ty, stated) = function.passed_by_value(index).unwrap_or((parameter.llvm_type(), None));
        let start = end.checked_next_multiple_of(layout.alignment(ty).max(stated.unwrap_or(1)).into());
        start.unwrap_or(end).saturating_add(layout.size(ty))
    })
}

pub fn launch(function: Function, layout: &Layout) -> Launch {
    let bound = |name: &'static str| {
        let numbers = function.setting(if name == MAX_CLUSTER { "nvvm.maxclusterrank" } else { name })?;
        Some((name, numbers.split(',').filter_map(|number| number.trim().parse().ok()).collect()))
    };
    Launch {
        bounds: ATTRIBUTES.into_iter().filter_map(bound).collect(),
        parameter_bytes: if function.is_kernel() { parameter_bytes(function, layout) } else { 0 },
        has_grid_constant: (0..function.parameters().count())
            .any(|index| function.parameter_has_setting(index, "nvvm.grid_constant")),
    }
}

/// Gives each function the least PTX version for what no definition describes.
pub fn add_versions(functions: &mut [description::Function], input: Input, module: &Module) {
    // The version that the IR asks for is the lowest, since its compiler may not have read its assembly.
    let stated = input.functions.iter().filter_map(|written| stated_version(written.function)).max();
    let least = stated.max((!module.assembly().trim().is_empty()).then_some(NEWEST));
    for (number, function) in functions.iter_mut().enumerate() {
        let undeclared = function.nodes.iter().enumerate().filter(|(_, node)| node.used.is_none() && stated.is_none());
        let needs = undeclared.filter_map(|(node, own)| {
            let instruction = input.instruction(Site::at(number, node))?;
            // For earlier versions LLVM writes an `exit` wherever code cannot be reached, to get round a fault of old ptxas.
            if own.kind == description::Kind::Branch && function.successors[own.block].is_empty() {
                return Some(PtxVersion::new(8, 3));
            }
            instruction.callee().filter(|callee| callee.name().starts_with(PREFIX)).map(|_| LLVM_NEWEST_PTX)
        });
        function.version = needs.max().max(least);
    }
}

fn own_target(survey: &Survey, given: Option<Target>) -> Result<Option<Target>> {
    let triple = survey.module.triple();
    if !triple.is_empty() && !triple.starts_with("nvptx64") {
        let error = Error::new(ErrorKind::Target, format!("this module is for `{triple}`, and not for `nvptx64`"));
        return Err(error.with_help("give the device's IR; clang writes it with `--cuda-device-only`"));
    }
    // Linked libraries may be written for an older GPU than the kernels are.
    let named = |kernels: bool| {
        let defined = survey.input.functions.iter().map(|written| written.function).filter(|own| own.has_body());
        defined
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
