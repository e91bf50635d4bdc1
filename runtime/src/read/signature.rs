//! Sums up an op's name, attributes and result types as a key.
//!
//! MLIR gathers all of an op's attributes afresh to give one by its position, but gives one by its name at once.
//! So this remembers which names each kind of op has had.

use crate::ffi::mlir::{self, Op};
use melior::ir::{ValueLike, operation::OperationLike};
use nvvm_model::plan::BLOCK_TAG;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// With more names than this, asking for each would cost more than it saves.
const MOST_NAMES: usize = 32;

/// By the address of an op's name: the names of its attributes so far, sorted as MLIR sorts them.
#[derive(Default)]
pub struct Signatures<'c>(RefCell<FxHashMap<usize, Vec<&'c str>>>);

impl<'c> Signatures<'c> {
    pub fn of(&self, op: Op<'c, '_>) -> Vec<usize> {
        let kind = mlir::name(op).as_ptr().addr();
        let mut key = Vec::with_capacity(32);
        key.extend([kind, 0, op.operand_count(), op.result_count()]);
        let (start, mut kinds) = (key.len(), self.0.borrow_mut());
        let names = kinds.entry(kind).or_default();
        let entry = |(name, value): (&str, _)| [name.as_ptr().addr(), mlir::attribute_id(value)];
        key.extend(names.iter().filter_map(|name| Some((*name, mlir::attribute(op, name)?))).flat_map(entry));
        let (found, count) = ((key.len() - start) / 2, op.attribute_count());
        if found != count && found + usize::from(mlir::attribute(op, BLOCK_TAG).is_some()) != count {
            let all = Vec::from_iter(mlir::attributes(op));
            key.truncate(start);
            key.extend(all.iter().copied().flat_map(entry));
            if names.len() < MOST_NAMES {
                names.extend(all.iter().map(|(name, _)| *name).take(MOST_NAMES));
                names.sort_unstable();
                names.dedup();
            }
        }
        key[1] = key.len();
        key.extend(mlir::each_result(op).map(|result| mlir::type_id(result.r#type())));
        key
    }
}
