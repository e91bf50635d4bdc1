//! Finds the calls of assembly and of NVVM intrinsics, with the definitions and the guards of each.

use nvvm_analysis::{
    description::{Declared, Form, Ir, Known, Use, without_offsets},
    intrinsic::{self, Intrinsic},
};
use nvvm_model::{
    Registry,
    plan::{CONVERGENCE_MARKER, Guard, Guards},
};
use nvvm_runtime::toolbox::llvm::{Attribute, Instruction, Opcode};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A block with more calls, loads and stores than this is too long for the code generator to copy.
const SHORT_BLOCK: usize = 4;

/// Looks each callee up once.
pub struct Catalogue<'r> {
    registry: &'r Registry,
    /// By an intrinsic's name, or the text of assembly with its constraints.
    known: FxHashMap<(String, Option<String>), Option<Rc<Known>>>,
}

/// The assembly that must take the place of a call's intrinsic, as LLVM spells a callee.
pub fn replacement(call: Instruction, intrinsic: &Intrinsic) -> Option<String> {
    let operands = Vec::from_iter(call.operands().into_iter().map(|operand| operand.ty()));
    let [text, constraints] = intrinsic.replacement(&operands, call.value().ty().space().is_some())?;
    Some(format!(
        "asm{} {text}, {constraints}",
        if intrinsic.effects.needs_side_effects() { " sideeffect" } else { "" }
    ))
}

impl<'r> Catalogue<'r> {
    pub fn new(registry: &'r Registry) -> Self {
        Self { registry, known: FxHashMap::default() }
    }

    fn known(&mut self, call: Instruction) -> Option<Rc<Known>> {
        let name = || call.callee().map(|callee| callee.name()).filter(|name| name.starts_with(intrinsic::PREFIX));
        let key = (
            call.assembly().map(|text| without_offsets(&text).into()).or_else(name)?,
            call.assembly_flags().map(|(constraints, _)| constraints),
        );
        let look_up = |(text, constraints): &(String, Option<String>)| {
            if let Some(constraints) = constraints {
                return Some(Known::of_assembly(
                    self.registry.inline_assembly(text, constraints).into(),
                    constraints.clone(),
                    None,
                ));
            }
            let intrinsic = Intrinsic::identify(self.registry, text)?;
            let is_unsound = replacement(call, &intrinsic).is_some();
            Some(Known::of_intrinsic(text.clone(), intrinsic.into(), is_unsound))
        };
        self.known.entry(key).or_insert_with_key(|key| look_up(key).map(Rc::new)).clone()
    }

    /// What is known of each instruction of a block. Nothing leads to a kernel's entry, so nothing copies that. The
    /// entry of another function can be inlined anywhere.
    pub fn uses(&mut self, block: &[Instruction], is_kernel_entry: bool) -> Vec<Option<Use>> {
        let is_busy = |at: &usize| {
            block[*at].is_call() || matches!(block[*at].opcode(), Opcode::Load | Opcode::Store | Opcode::Atomic)
        };
        let busy: Vec<usize> = (0..block.len()).filter(is_busy).collect();
        let is_held = |at: &usize| block[*at].has(Attribute::CONVERGENT) && block[*at].assembly().is_some();
        let is_padded = busy.len() > SHORT_BLOCK || is_kernel_entry || busy.iter().any(is_held);
        let mut uses = Vec::from_iter(block.iter().map(|_| None));
        for (position, &at) in busy.iter().enumerate() {
            let (call, Some(known)) = (block[at], self.known(block[at])) else { continue };
            let (convergent, mut missing) = (call.has(Attribute::CONVERGENT), known.needs);
            if missing != Guards::NONE {
                let before = guards(busy[..position].iter().rev().map(|at| block[*at]));
                let after = guards(busy[position + 1..].iter().map(|at| block[*at]));
                let lacks = |guard: Guard| !(before.has(guard) && after.has(guard));
                let is_loose = (missing.has(Guard::Convergence) || missing.has(Guard::Anchor))
                    && lacks(Guard::Convergence)
                    && !convergent;
                // Assembly that is marked convergent is so in machine code too.
                let needs_padding =
                    missing.has(Guard::Padding) && !(is_loose && matches!(known.form, Form::Assembly(..)));
                missing = Guards::NONE
                    .with(Guard::Memory, missing.has(Guard::Memory) && lacks(Guard::Memory))
                    .with(Guard::Convergence, is_loose)
                    .with(Guard::Anchor, is_loose && missing.has(Guard::Anchor))
                    .with(
                        Guard::Padding,
                        needs_padding && !is_padded && !before.has(Guard::Padding) && !before.has(Guard::Memory),
                    );
            }
            let declared = Declared {
                ir: Ir::Llvm,
                side_effects: call.assembly_flags().is_none_or(|(_, side_effects)| side_effects),
                access: call.claimed_access(),
                returns: call.has(Attribute::named("willreturn")),
                convergent,
                has_result: known.constraints.starts_with('='),
                missing,
            };
            uses[at] = Some(Use::new(known, declared));
        }
        uses
    }
}

/// The kinds of guard that some neighbours start with.
fn guards<'m>(neighbours: impl Iterator<Item = Instruction<'m>>) -> Guards {
    let kind = |call: Instruction| match call.assembly_flags() {
        Some((constraints, true)) if call.assembly().is_some_and(|text| text.is_empty()) => {
            Some(if constraints.contains("~{memory}") { Guard::Memory } else { Guard::Padding })
        }
        _ => is_marker(call).then_some(Guard::Convergence),
    };
    // The call that carries a tag in MLIR stands among the guards.
    let is_tag_holder =
        |call: &Instruction| call.callee().is_some_and(|callee| callee.name() == nvvm_model::plan::TAG_HOLDER);
    let neighbours = neighbours.take(Guard::ALL.len() + 1).filter(|call| !is_tag_holder(call));
    neighbours.map_while(kind).fold(Guards::NONE, |all, guard| all.with(guard, true))
}

pub fn is_marker(call: Instruction) -> bool {
    call.callee().is_some_and(|callee| callee.name() == CONVERGENCE_MARKER) && call.has(Attribute::CONVERGENT)
}
