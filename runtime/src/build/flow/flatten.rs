//! Turns the `scf` ops around each early exit into blocks and branches. The others stay as they are.

use crate::{
    build::{
        dialects::{self, BREAK, CONTINUE},
        emit::invalid,
        scope,
    },
    ffi::{
        Trash, blocks,
        mlir::{self, Op},
    },
};
use melior::{
    Context,
    dialect::{
        arith::{self, CmpiPredicate},
        cf,
    },
    ir::{Block, BlockLike, BlockRef, Operation, RegionLike, RegionRef, Value, ValueLike, operation::OperationLike},
};
use nvvm_model::Result;
use rustc_hash::{FxHashMap, FxHashSet};

fn has(op: Op, mark: &str) -> bool {
    mlir::attribute(op, mark).is_some()
}

fn leaves_round(op: Op) -> bool {
    mlir::name(op) == dialects::YIELD && (has(op, BREAK) || has(op, CONTINUE))
}

/// What it removes goes to `trash`, which must outlive every value that the caller holds.
pub fn flatten<'c>(context: &'c Context, function: Op<'c, '_>, trash: &mut Trash) -> Result<()> {
    let (mut around_exits, mut by_loop) = (FxHashSet::default(), FxHashMap::<usize, Vec<Op>>::default());
    for exit in mlir::walk(function).filter(|op| dialects::ends_function(*op) || leaves_round(*op)) {
        let around = || mlir::block_of(exit).into_iter().flat_map(scope::enclosing);
        around_exits.extend(around().map(mlir::id));
        if let Some(innermost) = around().find(|op| dialects::is_loop(*op)).filter(|_| leaves_round(exit)) {
            by_loop.entry(mlir::id(innermost)).or_default().push(exit);
        }
    }
    // Outermost first, so that each op stands directly in the function when its turn comes.
    let ops: Vec<Op> = mlir::walk(function).filter(|op| around_exits.contains(&mlir::id(*op))).collect();
    let region = mlir::regions(function)[0];
    for &op in &ops {
        let exits = by_loop.remove(&mlir::id(op)).unwrap_or_default();
        Flattener { context, region, op, trash }.run(&exits).ok_or_else(|| invalid("op", mlir::name(op)))?;
    }
    ops.first().into_iter().for_each(|emptied| remove_unreachable(region, mlir::regions(*emptied)[0]));
    Ok(())
}

/// MLIR's conversions skip a block that nothing leads to, and its translation then fails on what is in it.
fn remove_unreachable<'c>(region: RegionRef<'c, '_>, to: RegionRef<'c, '_>) {
    let (mut reached, mut open) = (FxHashSet::default(), Vec::from_iter(region.first_block()));
    while let Some(block) = open.pop() {
        if let Some(end) = block.terminator().filter(|_| reached.insert(blocks::id(block))) {
            open.extend((0..end.successor_count()).filter_map(|index| end.successor(index).ok()));
        }
    }
    for block in mlir::blocks(region) {
        if block.terminator().is_some() && !reached.contains(&blocks::id(block)) {
            mlir::ops(block).flat_map(|op| mlir::walk(op).chain([op])).for_each(blocks::sever);
            blocks::move_block(block, to, None);
        }
    }
}

struct Flattener<'t, 'c, 'a> {
    context: &'c Context,
    region: RegionRef<'c, 'a>,
    op: Op<'c, 'a>,
    trash: &'t mut Trash,
}

impl<'c: 'a, 'a> Flattener<'_, 'c, 'a> {
    /// `exits` are the op's own `break`s and `continue`s. `None` if an op that the caller wrote is malformed.
    fn run(mut self, exits: &[Op<'c, 'a>]) -> Option<()> {
        let (op, at) = (self.op, self.op.location());
        let (before, operands, results) = (mlir::block_of(op)?, mlir::operands(op), mlir::results(op));
        let after = self.region.insert_block_after(before, self.block_for(&results));
        blocks::move_following(op, after);
        results.iter().zip(blocks::arguments(after)).for_each(|(old, new)| mlir::replace_uses(*old, new));
        let arms: Vec<Option<BlockRef>> = mlir::regions(op).iter().map(|region| region.first_block()).collect();
        mlir::own_blocks(op).into_iter().for_each(|block| blocks::move_block(block, self.region, Some(after)));

        let first = (*arms.first()?)?;
        let (entry, next_round) = match (mlir::name(op), &operands[..]) {
            (dialects::IF, &[condition]) => {
                (cf::cond_br(self.context, condition, &first, &arms.get(1)?.unwrap_or(after), &[], &[], at), after)
            }
            (dialects::FOR, &[start, end, step, ref initial @ ..]) => {
                let head = self.region.insert_block_before(first, self.block_for(&blocks::arguments(first)));
                let current = blocks::arguments(head);
                let (&counter, carried) = current.split_first()?;
                let below = if has(op, "unsignedCmp") { CmpiPredicate::Ult } else { CmpiPredicate::Slt };
                let goes_on = value(head, arith::cmpi(self.context, below, counter, end, at))?;
                head.append_operation(cf::cond_br(self.context, goes_on, &first, &after, &current, carried, at));
                let latch = self.region.insert_block_before(after, self.block_for(carried));
                self.close_loop(latch, &[value(latch, arith::addi(counter, step, at))?], head);
                (cf::br(&head, &[&[start], initial].concat(), at), latch)
            }
            (dialects::WHILE, initial) => {
                if let Some(test) = first.terminator().filter(|end| mlir::name(*end) == dialects::CONDITION) {
                    let (body, handed) = ((*arms.get(1)?)?, mlir::operands(test));
                    let (&goes_on, values) = handed.split_first()?;
                    self.replace(test, cf::cond_br(self.context, goes_on, &body, &after, values, values, at));
                }
                let latch = self.region.insert_block_before(after, self.block_for(initial));
                self.close_loop(latch, &[], first);
                (cf::br(&first, initial, at), latch)
            }
            _ => return None,
        };
        // An `if` with no results may lack its second block. A `break` that ends an arm is its loop's to replace.
        let ends = arms.into_iter().flatten().filter_map(|arm| arm.terminator());
        let ends: Vec<Op> = ends.filter(|end| mlir::name(*end) == dialects::YIELD && !leaves_round(*end)).collect();
        for &end in ends.iter().chain(exits) {
            let to = if has(end, BREAK) { after } else { next_round };
            self.replace(end, cf::br(&to, &mlir::operands(end), end.location()));
        }
        scope::mark_discarded(op);
        self.replace(op, entry);
        Some(())
    }

    fn block_for(&self, values: &[Value<'c, 'a>]) -> Block<'c> {
        Block::new(&Vec::from_iter(values.iter().map(|value| (value.r#type(), self.op.location()))))
    }

    /// A loop has one back edge, so that its lanes meet again before each round, and its hint has one place.
    fn close_loop(&self, latch: BlockRef<'c, 'a>, counter: &[Value<'c, 'a>], head: BlockRef<'c, 'a>) {
        let edge =
            latch.append_operation(cf::br(&head, &[counter, &blocks::arguments(latch)].concat(), self.op.location()));
        if let Some(hint) = mlir::attribute(self.op, dialects::LOOP_HINT) {
            mlir::set_attribute(edge, dialects::LOOP_HINT, hint);
        }
    }

    fn replace(&mut self, last: Op<'c, 'a>, branch: Operation<'c>) {
        if let Some(block) = mlir::block_of(last) {
            self.trash.discard(last);
            block.append_operation(branch);
        }
    }
}

fn value<'c: 'a, 'a>(block: BlockRef<'c, 'a>, op: Operation<'c>) -> Option<Value<'c, 'a>> {
    mlir::each_result(block.append_operation(op)).next()
}
