//! Every external shared array with no size starts at the same address, but LLVM takes each for an object of its
//! own, and moves accesses of one past those of another. So they become one array.

use super::{Outcome, support::points_into};
use crate::ffi::llvm::{Function, Machine, Module, Variable};
use nvvm_model::op::Space;

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    module.merge_variables(|module| {
        let layout = module.layout();
        let is_dynamic = |array: &Variable| {
            points_into(array.value(), Space::Shared)
                && array.initial_value().is_none()
                && layout.size(array.content_type()) == 0
        };
        let mut arrays = Vec::from_iter(module.variables().into_iter().filter(is_dynamic));
        if arrays.len() < 2 {
            return Vec::new();
        }
        // Assembly can spell an array's name, so that name is the one to keep.
        let assembly = Vec::from_iter(module.functions().flat_map(Function::calls).filter_map(|call| call.assembly()));
        arrays.sort_by_cached_key(|array| !assembly.iter().any(|text| text.contains(&array.value().name())));
        let alignment = |array: &Variable| array.alignment().unwrap_or(layout.alignment(array.content_type()));
        let kept = arrays[0];
        kept.set_alignment(arrays.iter().map(alignment).max().unwrap_or(1));
        kept.make_writable();
        arrays[1..].iter().map(|other| [*other, kept]).collect()
    });
    Ok(())
}
