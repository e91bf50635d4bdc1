//! Guards: ops that emit no instruction, and tell LLVM what a lowering does not.

use super::{
    Id, Plan, call_attributes, quote,
    statement::{asm_attributes, constraint},
};
use crate::{
    effects::EffectSet,
    op::{Form, Lack, Lowering, Ty, Value, Variant},
};

/// The function that a convergence guard calls. A module that holds one must declare it.
pub const CONVERGENCE_MARKER: &str = "llvm.sideeffect";

/// An attribute that numbers an op's block. MLIR makes one block of two that look alike whatever their
/// ops do, and this makes them differ.
pub const BLOCK_TAG: &str = "nvvm_ops.block";

/// An intrinsic that does nothing. It carries the tag of an op that cannot carry its own.
pub const TAG_HOLDER: &str = "llvm.donothing";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    /// A convergent call on each side.
    Convergence,
    /// Empty assembly that clobbers memory, on each side.
    Memory,
    /// Empty assembly that hands the op its first operand, and more that uses its first result.
    Anchor,
    /// Empty assembly in front, which makes the block too long for the code generator to copy.
    Padding,
}

impl Guard {
    pub const ALL: [Self; 4] = [Self::Convergence, Self::Memory, Self::Anchor, Self::Padding];

    pub fn name(self) -> &'static str {
        match self {
            Self::Convergence => "convergence",
            Self::Memory => "memory",
            Self::Anchor => "anchor",
            Self::Padding => "padding",
        }
    }

    /// What the optimiser may do without it.
    pub fn danger(self) -> &'static str {
        match self {
            Self::Convergence => "LLVM may copy it into both arms of a lane test, or sink it under one",
            Self::Memory => "LLVM may move loads and stores across it, or drop it as a dead write",
            Self::Anchor => "LLVM may move it to another block, which other lanes reach",
            Self::Padding => "LLVM's code generator may copy a short block that holds it into both arms of a lane test",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Guards(u8);

impl Guards {
    pub const NONE: Self = Self(0);

    pub fn has(self, guard: Guard) -> bool {
        self.0 & 1 << guard as u8 != 0
    }

    #[must_use]
    pub fn with(self, guard: Guard, wanted: bool) -> Self {
        Self(self.0 & !(1 << guard as u8) | u8::from(wanted) << guard as u8)
    }

    pub fn iter(self) -> impl Iterator<Item = Guard> {
        Guard::ALL.into_iter().filter(move |guard| self.has(*guard))
    }

    /// Assembly can state every effect but convergence.
    pub fn for_assembly(effects: EffectSet) -> Self {
        Self::NONE.with(Guard::Convergence, effects.is_convergent()).with(Guard::Padding, effects.is_convergent())
    }

    /// The other guards that are assembly lengthen the block just as well.
    #[must_use]
    pub fn without_needless_padding(self) -> Self {
        self.with(Guard::Padding, self.has(Guard::Padding) && !self.has(Guard::Memory) && !self.has(Guard::Anchor))
    }
}

impl Variant {
    /// The guards that the builders add.
    pub fn guards(&self) -> Guards {
        self.lowering().map_or(Guards::NONE, |lowering| self.guards_of(lowering))
    }

    /// Whether the op, in this form, must not be merged with its like in another block: other lanes run
    /// that one, or the merge would turn a constant that it needs into a run-time value.
    pub fn needs_block_tag(&self, lowering: &Lowering) -> bool {
        let operands = match lowering.form {
            Form::Dialect { operands, .. } | Form::Intrinsic { operands, .. } => operands,
            Form::Asm { .. } => &[],
        };
        self.effects().is_convergent()
            || (operands.iter().any(|operand| matches!(self.eval(operand), Value::Constant(..)))
                && !self.op.is_ordinary())
    }

    /// The guards that one form of the op needs: each effect that it has and the form lacks.
    pub fn guards_of(&self, lowering: &Lowering) -> Guards {
        let effects = self.effects();
        if matches!(lowering.form, Form::Asm { .. }) {
            return Guards::for_assembly(effects);
        }
        let unconverged = effects.is_convergent() && self.lacks(lowering, Lack::Convergence);
        Guards::NONE
            .with(Guard::Convergence, unconverged)
            .with(Guard::Padding, unconverged || (effects.is_convergent() && self.lacks(lowering, Lack::Padding)))
            .with(Guard::Memory, effects.touches_memory() && self.lacks(lowering, Lack::Memory))
            .with(Guard::Anchor, effects.is_convergent() && self.lacks(lowering, Lack::Anchor))
            .without_needless_padding()
    }
}

impl Plan {
    /// Whether an op's tag must go on a call in front of it. The custom syntax of an op with no result
    /// can start with an optional attribute, and MLIR then reads a printed tag back as that.
    pub fn needs_tag_holder(op: &str, results: usize) -> bool {
        results == 0 && !op.starts_with("llvm.") && !op.starts_with("func.")
    }

    /// The same ops as the builders write them in the block of this number.
    #[must_use]
    pub fn tagged(mut self, block: usize) -> Self {
        let mut carrying = self.main;
        if Self::needs_tag_holder(self.steps[self.main].name, self.steps[self.main].results.len()) {
            self.steps.splice(..0, Self::tag_holder().steps);
            (carrying, self.main) = (0, self.main + 1);
        }
        let steps =
            self.steps.iter_mut().enumerate().filter(|(index, step)| *index == carrying || step.name == "llvm.call");
        steps.for_each(|(_, step)| step.attributes.push((BLOCK_TAG, format!("{block} : i64"))));
        self
    }

    /// The call that carries a tag for another op, with no tag yet.
    pub fn tag_holder() -> Self {
        let (mut plan, mut attributes) = (Self::default(), call_attributes(0));
        attributes.push(("intrin", quote(TAG_HOLDER)));
        plan.push("llvm.call_intrinsic", vec![], attributes, vec![]);
        plan
    }

    /// Adds the guards that go before an op, and gives the value that replaces its first operand.
    pub fn guard_before(&mut self, guards: Guards, first_operand: Option<Id>) -> Option<Id> {
        self.convergence_guard(guards);
        self.memory_guard(guards);
        if guards.has(Guard::Padding) {
            self.push("llvm.inline_asm", vec![], asm_attributes("", "", true), vec![]);
        }
        let operand = first_operand.filter(|_| guards.has(Guard::Anchor))?;
        let ty = Ty::from_mlir(&self.types[operand]);
        let attributes = asm_attributes("", &format!("={},0", constraint(ty)), true);
        Some(self.value("llvm.inline_asm", &[operand], attributes, ty))
    }

    /// Adds the guards that go after an op, given its first result and that result's first register.
    pub fn guard_after(&mut self, guards: Guards, first_result: Option<(Id, Ty)>) {
        if let Some((result, ty)) = first_result.filter(|_| guards.has(Guard::Anchor)) {
            let register = if self.types[result] == ty.mlir() { result } else { self.extract_member(result, 0, ty) };
            self.push("llvm.inline_asm", vec![register], asm_attributes("", constraint(ty), true), vec![]);
        }
        self.memory_guard(guards);
        self.convergence_guard(guards);
    }

    fn convergence_guard(&mut self, guards: Guards) {
        if guards.has(Guard::Convergence) {
            let mut attributes = vec![("callee", format!("@{CONVERGENCE_MARKER}")), ("convergent", "unit".into())];
            attributes.extend(call_attributes(0));
            self.push("llvm.call", vec![], attributes, vec![]);
        }
    }

    fn memory_guard(&mut self, guards: Guards) {
        if guards.has(Guard::Memory) {
            self.push("llvm.inline_asm", vec![], asm_attributes("", "~{memory}", true), vec![]);
        }
    }
}
