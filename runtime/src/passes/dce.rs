//! Dead-code removal.

use crate::{
    build::dialects,
    ffi::{
        Trash,
        mlir::{self, Op},
    },
    read::{Guarded, Reader},
};
use melior::ir::operation::OperationLike;
use rustc_hash::FxHashMap;

fn sources<'c: 'a, 'a>(op: Op<'c, 'a>) -> impl Iterator<Item = Op<'c, 'a>> {
    mlir::operands(op).into_iter().filter_map(mlir::defining_op)
}

/// If nothing but its own anchor needs the op, the ops that unpack its result for that anchor.
fn used_only_by_anchor<'c: 'a, 'a>(guarded: &Guarded<'c, 'a>) -> Option<Vec<Op<'c, 'a>>> {
    let is_own = |user: Op| guarded.guards.iter().any(|guard| mlir::id(*guard) == mlir::id(user));
    let users = |op: Op<'c, 'a>| mlir::results(op).into_iter().flat_map(mlir::users);
    let feeds_anchor =
        |user: Op<'c, 'a>| dialects::is_repacking(user) && users(user).next().is_some() && users(user).all(is_own);
    users(guarded.op).filter(|user| !is_own(*user)).map(|user| feeds_anchor(user).then_some(user)).collect()
}

pub fn run<'c>(root: Op<'c, '_>, reader: &Reader<'c>) {
    let mut trash = Trash::default();
    let removable = |guarded: &Guarded<'c, '_>| {
        guarded.op.result_count() > 0 && guarded.op.region_count() == 0 && reader.own_effects(guarded.op).is_removable()
    };
    let candidates: Vec<Guarded> =
        mlir::all_blocks(root).into_iter().flat_map(|block| reader.guarded(block)).filter(removable).collect();
    let mut pending: Vec<usize> = candidates.iter().map(|guarded| mlir::id(guarded.op)).collect();
    // An op leaves this table when it is erased, so a stale number in `pending` finds nothing.
    let mut live: FxHashMap<usize, Guarded> = pending.iter().copied().zip(candidates).collect();
    while let Some(id) = pending.pop() {
        let Some(unpacking) = live.get(&id).and_then(used_only_by_anchor) else { continue };
        let Some(mut guarded) = live.remove(&id) else { continue };
        for source in guarded.operands().into_iter().filter_map(mlir::defining_op) {
            // An op whose anchor shares this unpacking may have just lost its last real use.
            pending.extend(sources(source).filter(|_| dialects::is_repacking(source)).chain([source]).map(mlir::id));
        }
        guarded.discard_plain_guards(&mut trash);
        unpacking.into_iter().filter_map(|op| live.remove(&mlir::id(op))).for_each(|unpack| unpack.discard(&mut trash));
        guarded.discard(&mut trash);
    }
}
