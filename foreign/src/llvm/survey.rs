//! A module as LLVM has read it, with its description.

use super::{
    calls::Catalogue,
    input::{Input, Written},
    launch,
    nodes::Describer,
    reading::tagged,
    text::Text,
};
use nvvm_analysis::{
    Analysis,
    description::{self, Ir, PARAMETER_PROMISES},
};
use nvvm_model::{Registry, Result};
use nvvm_runtime::toolbox::{
    llvm::{Attribute, Context, Function, Module},
    stack, steps,
};

/// It answers the questions of an `LlvmModule`.
pub struct Survey<'m> {
    pub(super) input: Input<'m>,
    pub(super) module: &'m Module<'m>,
    pub(super) registry: &'m Registry,
    pub(super) analysis: Analysis<'m>,
}

impl Survey<'_> {
    /// `text` must come from [`read`](super::reading::read), which has seen that LLVM survives it.
    pub(super) fn with<T>(text: &Text, registry: &Registry, work: impl FnOnce(&Survey) -> Result<T>) -> Result<T> {
        stack::with_handles(|| {
            let context = Context::default();
            let module = steps::parse(&context, tagged(text).as_bytes())?;
            let mut functions = Vec::from_iter(module.functions().filter(|own| !own.name().starts_with("llvm.")));
            functions.sort_by_key(|function| !function.has_body());
            let numbers = functions.iter().map(|function| function.name()).zip(0..).collect();
            let catalogue = Catalogue::new(registry);
            let mut describer =
                Describer { layout: module.layout(), catalogue, functions: numbers, keys: Default::default() };
            let (mut described, written): (Vec<_>, Vec<_>) =
                functions.into_iter().map(|function| describe(function, &mut describer)).unzip();
            let input = Input { text, functions: &written };
            launch::add_versions(&mut described, input, &module);
            let ordinary = super::ordinary::read(&module, &described, input);
            let analysis = Analysis::new(description::Module { ir: Ir::Llvm, functions: described, ordinary }, input);
            work(&Survey { input, module: &module, registry, analysis })
        })
    }
}

fn describe<'m>(function: Function<'m>, describer: &mut Describer<'m>) -> (description::Function, Written<'m>) {
    let has = |parameter: usize, name: &'static str| function.parameter_has(parameter, Attribute::named(name));
    // Without its `readonly`, a tensor map that is passed by value would be copied to the stack.
    let pointers = (0..function.parameters().count()).filter(|parameter| !has(*parameter, "byval"));
    let promises = pointers.flat_map(|parameter| PARAMETER_PROMISES.map(|name| (parameter, name)));
    let mut described = description::Function {
        name: function.name(),
        is_kernel: function.is_kernel(),
        is_convergent: function.get(Attribute::CONVERGENT).is_some(),
        is_pointed_at: function.is_pointed_at(),
        promises: promises.filter(|(parameter, name)| has(*parameter, name)).collect(),
        launch: launch::of(function, &describer.layout),
        ..Default::default()
    };
    let instructions = Vec::from_iter(function.instructions());
    let origins =
        if function.has_body() { describer.fill(&mut described, function, &instructions) } else { Vec::new() };
    (described, Written { function, instructions, origins })
}
