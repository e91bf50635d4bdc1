//! A module as LLVM has read it, with what is known of each call and function.

use super::{
    calls::{Call, Catalogue},
    functions::Functions,
    reading::tagged,
    text::Text,
};
use crate::{
    compile::{
        api::Isolation,
        steps::{self, TAG},
    },
    ffi::{
        llvm::{Context, Function, Instruction, Module},
        stack,
    },
    passes::api::Finding,
};
use nvvm_model::{Registry, Result, SourceLocation};
use rustc_hash::FxHashMap;

/// An instruction, and where it stands.
#[derive(Clone, Copy)]
pub struct Site<'m> {
    pub instruction: Instruction<'m>,
    /// The index of its function in [`Survey::defined`].
    pub function: usize,
    /// `None` for one that LLVM made in place of an outdated call.
    pub tag: Option<usize>,
}

pub struct Survey<'m> {
    pub text: &'m Text,
    pub module: &'m Module<'m>,
    pub registry: &'m Registry,
    pub isolation: Isolation,
    pub catalogue: Catalogue<'m>,
    /// The functions with bodies, in the order of the text.
    pub defined: Vec<Function<'m>>,
    pub sites: Vec<Site<'m>>,
    /// The index in `sites` of each tag.
    pub tags: FxHashMap<usize, usize>,
    /// The calls of assembly and of NVVM's intrinsics, by their index in `sites`.
    pub calls: Vec<(usize, Call)>,
    pub functions: Functions,
}

pub fn tag_of(instruction: Instruction) -> Option<usize> {
    instruction.metadata_number(TAG)
}

impl Survey<'_> {
    /// `text` must come from [`read`](super::reading::read), which has seen that LLVM survives it.
    pub fn with<T>(
        text: &Text,
        registry: &Registry,
        isolation: Isolation,
        work: impl FnOnce(&Survey) -> Result<T>,
    ) -> Result<T> {
        stack::with_handles(|| {
            let context = Context::default();
            let module = steps::parse(&context, tagged(text).as_bytes())?;
            let defined: Vec<Function> = module.functions().filter(|function| function.has_body()).collect();
            let (catalogue, mut sites, mut calls) = (Catalogue::new(registry), Vec::new(), Vec::new());
            for (function, body) in defined.iter().enumerate() {
                let instructions: Vec<Instruction> = body.instructions().collect();
                calls.extend(
                    catalogue.calls(&instructions).into_iter().map(|(index, call)| (sites.len() + index, call)),
                );
                let tag = |instruction| tag_of(instruction).filter(|tag| *tag < text.statements.len());
                sites.extend(instructions.into_iter().map(|instruction| Site {
                    instruction,
                    function,
                    tag: tag(instruction),
                }));
            }
            let tags = sites.iter().enumerate().filter_map(|(index, site)| Some((site.tag?, index))).collect();
            let uses = sites.iter().map(|site| (site.function, site.instruction));
            let functions =
                Functions::new(&defined, uses, calls.iter().map(|(index, call)| (sites[*index].function, call)));
            work(&Survey {
                text,
                module: &module,
                registry,
                isolation,
                catalogue,
                defined,
                sites,
                tags,
                calls,
                functions,
            })
        })
    }

    pub fn call(&self, site: usize) -> Option<&Call> {
        self.calls.binary_search_by_key(&site, |(own, _)| *own).ok().map(|index| &self.calls[index].1)
    }

    /// Whether an instruction is anywhere but in a kernel of one block.
    pub fn may_branch(&self, site: usize) -> bool {
        let function = self.sites[site].function;
        let (first, end) = (
            self.sites.partition_point(|own| own.function < function),
            self.sites.partition_point(|own| own.function <= function),
        );
        !self.defined[function].is_kernel()
            || self.sites[first].instruction.block() != self.sites[end - 1].instruction.block()
    }

    pub fn place_of_function(&self, function: usize) -> Option<SourceLocation> {
        self.text.headers.get(function).map(|header| self.text.place(header.start))
    }

    /// Where the instruction with this index is in the input.
    pub fn place(&self, site: usize) -> Option<SourceLocation> {
        // One that LLVM made stands for the statement after the last that it left alone.
        let earlier = || self.sites[..site].iter().rev().take(64).find_map(|earlier| earlier.tag);
        let tag = self.sites[site].tag.unwrap_or_else(|| earlier().map_or(0, |tag| tag + 1));
        self.text.statements.get(tag).map(|statement| self.text.place(statement.start))
    }

    /// Points a finding at an instruction: in the input, and in the file that its function was written in.
    pub fn placed(&self, mut finding: Finding, site: usize) -> Finding {
        let sources = self.sites[site].instruction.sources();
        let own = sources.iter().find(|source| sources.last().is_some_and(|outermost| outermost.file == source.file));
        (finding.location, finding.source) = (self.place(site), own.cloned());
        finding.function = Some(self.defined[self.sites[site].function].name());
        finding
    }
}
