//! The way back from a node to its instruction, and from that to the text.

use super::text::Text;
use nvvm_analysis::description::{Places, Site};
use nvvm_model::SourceLocation;
use nvvm_runtime::toolbox::{
    llvm::{Function, Instruction},
    steps::TAG,
};

/// A function of the input, and what its nodes stand for.
pub struct Written<'m> {
    pub function: Function<'m>,
    pub instructions: Vec<Instruction<'m>>,
    /// For each node, an index in `instructions`.
    pub origins: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Input<'m> {
    pub text: &'m Text,
    /// Those with bodies come first, in the order of the text.
    pub functions: &'m [Written<'m>],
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
