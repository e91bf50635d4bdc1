//! What goes wrong when the optimiser is misled about the result of an op.

use super::Harm;
use crate::{description::Kind, flow::Body};
use nvvm_model::EffectSet;
use rustc_hash::FxHashSet;

impl Body {
    /// Whether LLVM has a reason to give an output of assembly the register of an input that is still needed.
    ///
    /// PTX has as many registers as it likes, so two values share one only to save a copy: that into a phi, or that
    /// of a tied output's first value.
    pub fn shared_register(&self, node: usize) -> Option<Harm> {
        let known = self.nodes[node].known()?;
        let (assembly, outputs, operands) = (known.assembly()?, known.outputs(), &self.nodes[node].operands);
        let is_copy = |node: usize| matches!(self.nodes[node].kind, Kind::Phi | Kind::Cast);
        assembly.overlaps.iter().find_map(|overlap| {
            let output = overlap.output;
            let parts =
                self.users[node].iter().copied().filter(|user| self.nodes[*user].kind == Kind::Extract(Some(output)));
            let mut open = if outputs == 1 { vec![node] } else { parts.collect() };
            let tie = known.ties().zip(operands).find(|(tie, _)| *tie == Some(output));
            let mut shared = FxHashSet::from_iter(tie.map(|(_, operand)| self.values[*operand]));
            while let Some(value) = open.pop().filter(|_| self.step()) {
                let sources = self.nodes[value]
                    .operands
                    .iter()
                    .filter(|source| is_copy(value) && !self.nodes[**source].is_constant());
                let copies = self.users[value].iter().filter(|user| is_copy(**user));
                open.extend(copies.chain(sources).filter(|next| shared.insert(self.values[**next])));
            }
            let operand = |number: usize| Some(self.values[*operands.get(number.checked_sub(outputs)?)?]);
            let input = assembly
                .inputs_outliving(output)
                .find(|input| operand(*input).is_some_and(|value| shared.contains(&value)))?;
            Some(Harm::Shared { output, input })
        })
    }

    /// Whether memory is written through an op's result, or through the address that it was made from, and read
    /// through the other.
    pub fn hidden_alias(&self, node: usize) -> Option<Harm> {
        let own = self.roots[*self.nodes[node].operands.first()?];
        let accesses =
            self.those(("all accesses", EffectSet::PURE), |other| matches!(other.kind, Kind::Load(_) | Kind::Store(_)));
        let through = |root: usize, is_load: bool| {
            let mut later =
                accesses[accesses.partition_point(|access| *access < node)..].iter().take_while(|_| self.step());
            later.find(|access| {
                let access = &self.nodes[**access];
                matches!(access.kind, Kind::Load(_)) == is_load && self.roots[access.operands[0]] == root
            })
        };
        let pair = |written, read| Some(Harm::Missed { store: *through(written, false)?, load: *through(read, true)? });
        pair(node, own).or_else(|| pair(own, node))
    }
}
