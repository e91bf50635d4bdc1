//! Reads the launch and the PTX version that a module asks for.

use super::input::Input;
use nvvm_analysis::{
    description::{self, NEWEST, Site},
    intrinsic::PREFIX,
    launch::{ATTRIBUTES, Launch, MAX_CLUSTER},
};
use nvvm_model::{PtxVersion, pipeline::LLVM_NEWEST_PTX};
use nvvm_runtime::toolbox::llvm::{Function, Layout, Module};

/// The room that a function's parameters take.
fn parameter_bytes(function: Function, layout: &Layout) -> u64 {
    function.parameters().enumerate().fold(0, |end: u64, (index, parameter)| {
        let (ty, stated) = function.passed_by_value(index).unwrap_or((parameter.llvm_type(), None));
        let start = end.checked_next_multiple_of(layout.alignment(ty).max(stated.unwrap_or(1)).into());
        start.unwrap_or(end).saturating_add(layout.size(ty))
    })
}

pub fn of(function: Function, layout: &Layout) -> Launch {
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

fn stated_version(function: Function) -> Option<PtxVersion> {
    let features = function.setting("target-features")?;
    features
        .split(',')
        .filter_map(|feature| feature.trim().strip_prefix("+ptx")?.parse().ok())
        .max()
        .map(PtxVersion::from_number)
}
