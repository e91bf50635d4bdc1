//! A module as LLVM has read it, with its description and the way back from that to the text.

use super::{calls::Catalogue, nodes::Describer, reading::tagged, target, text::Text};
use nvvm_analysis::{
    Analysis,
    description::{self, Ir, PARAMETER_PROMISES, Places, Site},
};
use nvvm_model::{Registry, Result, SourceLocation};
use nvvm_runtime::toolbox::{
    llvm::{Attribute, Context, Function, Instruction, Module},
    stack,
    steps::{self, TAG},
};

/// A function of the input, and what its nodes stand for.
pub struct Written<'m> {
    pub function: Function<'m>,
    pub instructions: Vec<Instruction<'m>>,
    /// For each node, an index in `instructions`.
    origins: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Input<'m> {
    pub text: &'m Text,
    /// Those with bodies come first, in the order of the text.
    pub functions: &'m [Written<'m>],
}

pub struct Survey<'m> {
    pub input: Input<'m>,
    pub module: &'m Module<'m>,
    pub registry: &'m Registry,
    pub analysis: Analysis<'m>,
}

impl Survey<'_> {
    /// `text` must come from [`read`](super::reading::read), which has seen that LLVM survives it.
    pub fn with<T>(text: &Text, registry: &Registry, work: impl FnOnce(&Survey) -> Result<T>) -> Result<T> {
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
            target::add_versions(&mut described, input, &module);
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
        launch: target::launch(function, &describer.layout),
        ..Default::default()
    };
    let instructions = Vec::from_iter(function.instructions());
    let origins =
        if function.has_body() { describer.fill(&mut described, function, &instructions) } else { Vec::new() };
    (described, Written { function, instructions, origins })
}

impl<'m> Input<'m> {
    /// The instruction that a node stands for.
    pub fn instruction(self, site: Site) -> Option<Instruction<'m>> {
        let written = &self.functions[site.function];
        Some(written.instructions[written.origins[site.node?]])
    }

    /// The number of an instruction's statement. One that LLVM made in place of an outdated call has none.
    pub fn tag(self, instruction: Instruction) -> Option<usize> {
        instruction.metadata_number(TAG).filter(|tag| *tag < self.text.statements.len())
    }

    /// Where the instruction with this index in its function is in the input.
    pub fn place_of(self, function: usize, index: usize) -> Option<SourceLocation> {
        let (instructions, text) = (&self.functions[function].instructions, self.text);
        // One that LLVM made stands for the statement after the last that it left alone.
        let earlier = || instructions[..index].iter().rev().take(64).find_map(|own| Some(self.tag(*own)? + 1));
        let first = || {
            Some(
                text.statements
                    .partition_point(|own| own.start < text.headers.get(function).map_or(0, |own| own.start)),
            )
        };
        let tag = self.tag(instructions[index]).or_else(earlier).or_else(first)?;
        text.statements.get(tag).map(|statement| text.place(statement.start))
    }

    /// The function that an instruction calls, or else its opcode.
    pub fn name_of(self, instruction: Instruction) -> String {
        instruction.callee().map(Function::name).unwrap_or_else(|| {
            let words =
                self.tag(instruction).map(|tag| self.text.tokens(&self.text.statements[tag])).unwrap_or_default();
            words
                .iter()
                .find(|word| word.text.starts_with(|c: char| c.is_ascii_lowercase()))
                .map_or("", |word| word.text)
                .into()
        })
    }
}

impl Places for Input<'_> {
    fn place(&self, site: Site) -> Option<SourceLocation> {
        match site.node {
            Some(node) => self.place_of(site.function, self.functions[site.function].origins[node]),
            None => self.text.headers.get(site.function).map(|header| self.text.place(header.start)),
        }
    }

    /// The innermost place in the file that its function was written in.
    fn source(&self, site: Site) -> Option<SourceLocation> {
        let first =
            || self.functions[site.function].instructions.iter().map(|own| own.sources()).find(|all| !all.is_empty());
        let sources = self.instruction(site).map(Instruction::sources).or_else(first)?;
        sources.iter().find(|source| sources.last().is_some_and(|outermost| outermost.file == source.file)).cloned()
    }

    fn name(&self, site: Site) -> String {
        self.instruction(site).map(|instruction| self.name_of(instruction)).unwrap_or_default()
    }
}
