//! Decodes the instructions that a caller stands in for.

use super::{body::Body, code::STAND_INS_START, operand::Operand};
use crate::surroundings::{Chooser, Leaf, StandIn};
use nvvm_model::{
    assembly::{Parsed, Tree, split_identifier, statement::split_name},
    does::{Action, In, Step, Type},
};

fn leaf(operand: Operand) -> Leaf {
    match operand {
        Operand::Register(id, bits) => Leaf::Register { id, bits },
        Operand::Part(id, _) => Leaf::Register { id, bits: 32 },
        Operand::Sink => Leaf::Sink,
        other => Leaf::Value(other.width()),
    }
}

impl<'t> Body<'_, 't> {
    /// Gives whether the caller takes the instruction. If not, nothing of it is decoded yet.
    pub(super) fn stand_in(&mut self, text: &'t str, choose: Chooser) -> Parsed<'t, bool> {
        let ((mut name, rest), first_step) = (split_name(text), self.decoder.code.steps.len());
        let mut trees = Tree::operands(rest);
        let mut reads_special = false;
        if let [_, Tree::Leaf(source)] = trees[..]
            && source.starts_with('%')
            && self.find(split_identifier(source).0)?.is_none()
        {
            (name, reads_special) = (source.into(), true);
            trees.pop();
        }
        let trees = trees.iter().map(|tree| self.tree(tree)).collect::<Parsed<Vec<_>>>()?;
        let operands = Vec::from_iter(trees.iter().flat_map(Tree::leaves).copied());
        let stand_in = StandIn { name: name.clone(), leaves: operands.iter().copied().map(leaf).collect() };
        let is_flow = |action: &Action| {
            matches!(action, Action::Jump { .. } | Action::JumpAmong { .. } | Action::Invoke { .. } | Action::Leave {})
        };
        let mut is_plain = || {
            !reads_special
                && self.template(text, name.clone(), &trees).is_ok_and(|form| form.program.actions().all(is_flow))
        };
        if !choose(&stand_in, &mut is_plain) {
            self.decoder.code.steps.truncate(first_step);
            return Ok(false);
        }
        let slots = |operand: Operand| self.slots(operand, operand.width().unwrap_or(64).max(64), Type::U64).collect();
        let slots = operands.into_iter().map(slots).collect();
        let function = In(self.decoder.constant(STAND_INS_START + self.decoder.code.stand_ins.len() as u64));
        self.decoder.code.stand_ins.push((stand_in, slots));
        let action = Action::Invoke { function, arguments: None, results: None }.into();
        self.decoder.code.steps.push(Step::Act { action, to: 0..0, guard: None });
        Ok(true)
    }
}
