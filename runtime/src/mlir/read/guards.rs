//! Finds the guards that stand round each op of a block.

use super::Reader;
use crate::{
    mlir::{
        raw::{self, Op},
        upstream,
    },
    plan::{CONVERGENCE_MARKER, Guard, Guards},
};
use melior::ir::{BlockRef, Value, operation::OperationLike};

/// An op, and its own guards.
pub struct Guarded<'c, 'a> {
    pub op: Op<'c, 'a>,
    pub needed: Guards,
    /// The kinds that it has in front, and behind.
    pub present: [Guards; 2],
    pub guards: Vec<Op<'c, 'a>>,
}

impl Guarded<'_, '_> {
    /// The kinds that it lacks on one side: 0 in front, 1 behind.
    pub fn missing(&self, side: usize) -> Guards {
        let holds = if side == 0 { self.op.operand_count() } else { self.op.result_count() };
        let lacking = self.present[side].iter().fold(self.needed, |needed, guard| needed.with(guard, false));
        lacking.with(Guard::Anchor, lacking.has(Guard::Anchor) && holds > 0)
    }
}

pub fn is_marker(op: Op) -> bool {
    raw::name(op) == upstream::CALL && raw::text_of(op, "callee").is_some_and(|callee| callee == CONVERGENCE_MARKER)
}

fn guard_kind(op: Op) -> Option<Guard> {
    if is_marker(op) {
        return raw::attribute(op, "convergent").map(|_| Guard::Convergence);
    }
    if raw::name(op) != upstream::INLINE_ASM || !raw::text_of(op, "asm_string")?.is_empty() {
        return None;
    }
    raw::attribute(op, "has_side_effects")?;
    let constraints = raw::text_of(op, "constraints")?;
    match (op.operand_count(), op.result_count(), constraints.len()) {
        (0, 0, _) if constraints == "~{memory}" => Some(Guard::Memory),
        (1, 0, 1) => Some(Guard::Anchor),
        (1, 1, 4) if constraints.ends_with(",0") => Some(Guard::Anchor),
        _ => None,
    }
}

/// The value that an anchor hands on.
pub(super) fn unanchored<'c: 'a, 'a>(value: Value<'c, 'a>) -> Value<'c, 'a> {
    let anchor = raw::defining_op(value).filter(|op| guard_kind(*op) == Some(Guard::Anchor));
    anchor.and_then(|op| raw::operands(op).first().copied()).unwrap_or(value)
}

/// Whether `anchor` hands `op` its first operand (in front), or uses its first result (behind).
fn anchors(anchor: Op, op: Op, side: usize) -> bool {
    let source = |user: Op| raw::operands(user).first().and_then(|value| raw::defining_op(*value)).map(raw::id);
    if side == 0 {
        return source(op) == Some(raw::id(anchor));
    }
    let used = raw::operands(anchor).first().and_then(|value| raw::defining_op(*value));
    anchor.result_count() == 0
        && used.is_some_and(|used| {
            raw::id(used) == raw::id(op) || (upstream::is_repacking(used) && source(used) == Some(raw::id(op)))
        })
}

impl<'c> Reader<'c> {
    fn needed_guards(&self, op: Op<'c, '_>) -> Guards {
        if let Some(assembly) = self.foreign_assembly(op) {
            // A carrier has no way to state a clobber.
            let clobber = assembly.carrier.is_some() && assembly.effects.touches_memory();
            return Guards::for_assembly(assembly.effects).with(Guard::Memory, clobber);
        }
        self.matched(op).map_or(Guards::NONE, |found| found.guards())
    }

    /// The ops of a block, each with its guards. A guard belongs to one op, so removing an op and
    /// its guards leaves its neighbours whole.
    pub(in crate::mlir) fn guarded<'a>(&self, block: BlockRef<'c, 'a>) -> Vec<Guarded<'c, 'a>> {
        let (ops, kinds): (Vec<Op>, Vec<Option<Guard>>) = raw::ops(block).map(|op| (op, guard_kind(op))).unzip();
        let mut claimed = vec![false; ops.len()];
        let mut all = Vec::new();
        for (index, &op) in ops.iter().enumerate() {
            let needed = if kinds[index].is_some() { Guards::NONE } else { self.needed_guards(op) };
            let mut guarded = Guarded { op, needed, present: [Guards::NONE; 2], guards: Vec::new() };
            let sides: [&mut dyn Iterator<Item = usize>; 2] = [&mut (0..index).rev(), &mut (index + 1..ops.len())];
            for (side, mut neighbours) in sides.into_iter().enumerate() {
                while guarded.missing(side) != Guards::NONE
                    && let Some(at) = Iterator::find(&mut neighbours, |at| !upstream::is_pure(ops[*at]))
                    && let Some(kind) = kinds[at].filter(|kind| !claimed[at] && guarded.missing(side).has(*kind))
                    && (kind != Guard::Anchor || anchors(ops[at], op, side))
                {
                    claimed[at] = true;
                    guarded.present[side] = guarded.present[side].with(kind, true);
                    guarded.guards.push(ops[at]);
                }
            }
            all.push(guarded);
        }
        all.into_iter().zip(claimed).filter(|(_, claimed)| !claimed).map(|(guarded, _)| guarded).collect()
    }
}

impl<'c, 'a> Guarded<'c, 'a> {
    /// Its operands, looking through its anchor.
    pub fn operands(&self) -> Vec<Value<'c, 'a>> {
        let mut operands = raw::operands(self.op);
        if let Some(first) = operands.first_mut().filter(|_| self.present[0].has(Guard::Anchor)) {
            *first = unanchored(*first);
        }
        operands
    }
}
