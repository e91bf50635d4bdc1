//! What can go wrong with the registers and the results of one call.

use super::{describe::Described, nodes::root, survey::Survey};
use crate::ffi::llvm::Opcode;
use nvvm_model::{hazard::Kind, recognise::InlineAssembly};
use rustc_hash::FxHashSet;

/// Says so if LLVM has a reason to give an output the register of an input that is still needed.
///
/// PTX has as many registers as it likes, so two values share one only to save a copy: that into a phi, or that
/// of a tied output's first value.
pub fn shared_register(described: &Described, node: usize, assembly: &InlineAssembly) -> Option<String> {
    let (body, call) = (&described.body, described.origins[node].value.instruction()?);
    let constraints = call.assembly_flags()?.0;
    let outputs = constraints.split(',').filter(|constraint| constraint.starts_with('=')).count();
    let operand = |number: usize| body.nodes[node].operands.get(number.checked_sub(outputs)?).copied();
    let instruction = |node: usize| described.origins[node].value.instruction();
    let is_copy = |node: usize| {
        body.nodes[node].kind == Kind::Phi || instruction(node).is_some_and(|own| own.opcode() == Opcode::Cast)
    };
    assembly.overlaps.iter().find_map(|overlap| {
        let is_part = |user: &usize| instruction(*user).is_some_and(|own| own.indices() == [overlap.output]);
        let mut open: Vec<usize> =
            if outputs == 1 { vec![node] } else { body.users(node).iter().copied().filter(is_part).collect() };
        let tie =
            constraints.split(',').position(|constraint| constraint.parse() == Ok(overlap.output)).and_then(operand);
        let mut shared = FxHashSet::from_iter(tie);
        while let Some(value) = open.pop().filter(|_| shared.len() < 256) {
            let sources = body.nodes[value]
                .operands
                .iter()
                .filter(|source| is_copy(value) && body.nodes[**source].kind != Kind::Constant);
            open.extend(
                body.users(value)
                    .iter()
                    .filter(|user| is_copy(**user))
                    .chain(sources)
                    .filter(|next| shared.insert(**next)),
            );
        }
        let input = assembly
            .inputs_outliving(overlap.output)
            .find(|input| operand(*input).is_some_and(|value| shared.contains(&value)))?;
        Some(format!("one register saves a copy between `${}` and `${input}`", overlap.output))
    })
}

/// Says so if memory is written through an address, or through the one that it was made from, and read through
/// the other.
pub fn hidden_alias(survey: &Survey, described: &Described, node: usize) -> Option<String> {
    let (result, body) = (described.origins[node].value, &described.body);
    let own = root(*result.instruction()?.operands().first()?);
    let through = |base, opcode| {
        (node..body.nodes.len()).take(1024).find(|access| {
            let found = described.origins[*access].value.instruction().filter(|access| access.opcode() == opcode);
            found.is_some_and(|access| root(access.operands()[0]) == base)
        })
    };
    let pair = |written, read| through(written, Opcode::Store).zip(through(read, Opcode::Load));
    let (store, load) = pair(result, own).or_else(|| pair(own, result))?;
    Some(format!("{} can miss {}", described.name(survey, load), described.name(survey, store)))
}
