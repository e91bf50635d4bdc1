//! Finds the guards that stand round each op of a block.

use super::Reader;
use crate::{
    build::{dialects, emit::is_marker},
    ffi::{
        Trash,
        mlir::{self, Op},
    },
};
use melior::ir::{BlockRef, Value, operation::OperationLike};
use nvvm_analysis::description::Known;
use nvvm_model::plan::{Guard, Guards};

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
        let lacking = lacking.with(Guard::Anchor, lacking.has(Guard::Anchor) && holds > 0);
        lacking.with(Guard::Padding, lacking.has(Guard::Padding) && side == 0)
    }
}

fn guard_kind(op: Op) -> Option<Guard> {
    if is_marker(op) {
        return mlir::attribute(op, "convergent").map(|_| Guard::Convergence);
    }
    if mlir::name(op) != dialects::INLINE_ASM || !mlir::text_of(op, "asm_string")?.is_empty() {
        return None;
    }
    mlir::attribute(op, "has_side_effects")?;
    let constraints = mlir::text_of(op, "constraints")?;
    match (op.operand_count(), op.result_count(), constraints.len()) {
        (0, 0, _) if constraints == "~{memory}" => Some(Guard::Memory),
        (0, 0, 0) => Some(Guard::Padding),
        (1, 0, 1) => Some(Guard::Anchor),
        (1, 1, 4) if constraints.ends_with(",0") => Some(Guard::Anchor),
        _ => None,
    }
}

/// The value that an anchor hands on.
pub(super) fn unanchored<'c: 'a, 'a>(value: Value<'c, 'a>) -> Value<'c, 'a> {
    let anchor = mlir::defining_op(value).filter(|op| guard_kind(*op) == Some(Guard::Anchor));
    anchor.and_then(|op| mlir::operands(op).first().copied()).unwrap_or(value)
}

/// Whether `anchor` hands `op` its first operand (in front), or uses its first result (behind).
fn anchors(anchor: Op, op: Op, side: usize) -> bool {
    let source = |user: Op| mlir::operands(user).first().and_then(|value| mlir::defining_op(*value)).map(mlir::id);
    if side == 0 {
        return source(op) == Some(mlir::id(anchor));
    }
    let used = mlir::operands(anchor).first().and_then(|value| mlir::defining_op(*value));
    anchor.result_count() == 0
        && used.is_some_and(|used| {
            mlir::id(used) == mlir::id(op) || (dialects::is_repacking(used) && source(used) == Some(mlir::id(op)))
        })
}

impl<'c> Reader<'c> {
    fn needed_guards(&self, op: Op<'c, '_>) -> Guards {
        if let Some(assembly) = self.foreign_assembly(op) {
            return Known::guards_of_assembly(&assembly, assembly.dialect_op.is_some());
        }
        let called = || self.intrinsic(op).map_or(Guards::NONE, |known| known.lacks.without_needless_padding());
        self.matched(op).map_or_else(called, |found| found.guards())
    }

    /// The ops of a block, each with its guards. A guard belongs to one op, so removing an op and
    /// its guards leaves its neighbours whole.
    pub(crate) fn guarded<'a>(&self, block: BlockRef<'c, 'a>) -> Vec<Guarded<'c, 'a>> {
        self.guarded_among(&Vec::from_iter(mlir::ops(block)))
    }

    /// The first and the last of an op and its guards. A guard stands for the op that it belongs to.
    pub(super) fn extent<'a>(&self, block: BlockRef<'c, 'a>, op: Op<'c, 'a>) -> [Op<'c, 'a>; 2] {
        let ops = Vec::from_iter(mlir::ops(block));
        let index = |ops: &[Op], op: Op| ops.iter().position(|own| mlir::id(*own) == mlir::id(op));
        // No guard is claimed across a real op, so two of those on each side are all that must be read.
        let is_real = |op: &Op| guard_kind(*op).is_none() && !dialects::is_pure(*op);
        let at = index(&ops, op).unwrap_or_default();
        let reals_before = (0..at).rev().filter(|index| is_real(&ops[*index])).nth(1);
        let reals_after = (at + 1..ops.len()).filter(|index| is_real(&ops[*index])).nth(1);
        let start = reals_before.unwrap_or(0);
        let near = &ops[start..reals_after.unwrap_or(ops.len())];
        let spans = self.guarded_among(near).into_iter().filter_map(|guarded| {
            let places = || guarded.guards.iter().chain([&guarded.op]).filter_map(|op| Some(start + index(near, *op)?));
            Some((places().min()?, places().max()?))
        });
        let holding = spans.filter(|(first, last)| (*first..=*last).contains(&at));
        let (first, last) = holding.max_by_key(|(first, last)| last - first).unwrap_or((at, at));
        [ops[first], ops[last]]
    }

    fn guarded_among<'a>(&self, ops: &[Op<'c, 'a>]) -> Vec<Guarded<'c, 'a>> {
        let kinds: Vec<Option<Guard>> = ops.iter().map(|op| guard_kind(*op)).collect();
        let mut claimed = vec![false; ops.len()];
        let mut all = Vec::new();
        for (index, &op) in ops.iter().enumerate() {
            let needed = if kinds[index].is_some() { Guards::NONE } else { self.needed_guards(op) };
            let mut guarded = Guarded { op, needed, present: [Guards::NONE; 2], guards: Vec::new() };
            let sides: [&mut dyn Iterator<Item = usize>; 2] = [&mut (0..index).rev(), &mut (index + 1..ops.len())];
            for (side, mut neighbours) in sides.into_iter().enumerate() {
                while guarded.missing(side) != Guards::NONE
                    && let Some(at) = Iterator::find(&mut neighbours, |at| !dialects::is_pure(ops[*at]))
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
    /// Removes the guards that give no value. The anchor behind the op is one, and uses its result.
    pub fn discard_plain_guards(&mut self, trash: &mut Trash) {
        self.guards.retain(|guard| guard.result_count() > 0 || !trash.discard(*guard));
    }

    /// Removes the guards, and leaves the op.
    pub fn discard_guards(mut self, trash: &mut Trash) {
        self.discard_plain_guards(trash);
        for anchor in self.guards {
            mlir::each_result(anchor).for_each(|anchored| mlir::replace_uses(anchored, unanchored(anchored)));
            trash.discard(anchor);
        }
    }

    /// Removes the op, whose results must be unused, and its guards.
    pub fn discard(mut self, trash: &mut Trash) {
        self.discard_plain_guards(trash);
        for op in [self.op].into_iter().chain(self.guards) {
            trash.discard(op);
        }
    }

    /// Its operands, looking through its anchor.
    pub fn operands(&self) -> Vec<Value<'c, 'a>> {
        let mut operands = mlir::operands(self.op);
        if let Some(first) = operands.first_mut().filter(|_| self.present[0].has(Guard::Anchor)) {
            *first = unanchored(*first);
        }
        operands
    }
}
