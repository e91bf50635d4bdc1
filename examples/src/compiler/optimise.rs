//! Folds, merges and removes statements. It names no op: the derives decide.

use super::ir::{Id, Inst, Statement};
use nvvm_ops::{Effects, Fold, VisitValues};

/// The program with its constant arithmetic done, and without its repeated and unused statements.
pub fn optimise(mut program: Vec<Statement>) -> Vec<Statement> {
    for id in 0..program.len() {
        let constant_of =
            |operand: &Id| if let Inst::Float(number) = program[*operand].inst { Some(number.into()) } else { None };
        if let Some(number) = program[id].inst.fold(constant_of).and_then(|results| results[0].to_f32()) {
            program[id].inst = Inst::Float(number);
        }
    }
    let merged = rebuild(program, |_, inst, kept| {
        let undisturbed = kept
            .iter()
            .enumerate()
            .rev()
            .take_while(|(_, earlier)| !earlier.inst.effects().conflicts_with(inst.effects()));
        undisturbed.filter(|_| inst.is_mergeable()).find(|(_, earlier)| is_same(&earlier.inst, inst)).map(|(id, _)| id)
    });
    let mut needed = vec![false; merged.len()];
    for (id, Statement { inst, .. }) in merged.iter().enumerate().rev() {
        needed[id] |= !inst.is_removable();
        if needed[id] {
            inst.visit_values(|_, operand| needed[*operand] = true);
        }
    }
    // Nothing that stays uses a dropped statement, so any stand-in will do.
    rebuild(merged, |id, _, _| (!needed[id]).then_some(0))
}

/// `0.0` equals `-0.0`, and is not the same.
fn is_same(left: &Inst, right: &Inst) -> bool {
    match (left, right) {
        (Inst::Float(left), Inst::Float(right)) => left.to_bits() == right.to_bits(),
        _ => left == right,
    }
}

/// Copies a program, leaving out each statement for which `stand_in` names one already kept.
fn rebuild(program: Vec<Statement>, stand_in: impl Fn(Id, &Inst, &[Statement]) -> Option<Id>) -> Vec<Statement> {
    let (mut kept, mut new_ids): (Vec<Statement>, Vec<Id>) = (Vec::new(), Vec::new());
    for (id, mut statement) in program.into_iter().enumerate() {
        statement.inst.visit_values_mut(|_, operand| *operand = new_ids[*operand]);
        let earlier = stand_in(id, &statement.inst, &kept);
        new_ids.push(earlier.unwrap_or(kept.len()));
        kept.extend(earlier.is_none().then_some(statement));
    }
    kept
}
