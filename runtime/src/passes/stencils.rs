//! Keeps the plans that a pass emits again and again, so that each is written and parsed once.

use crate::{
    build::emit::{Position, Prepared, Values},
    ffi::mlir::{Ctx, Op},
};
use melior::ir::{Value, operation::OperationLike};
use nvvm_model::{
    Result,
    plan::{Id, Plan},
};
use rustc_hash::FxHashMap;
use std::{collections::hash_map::Entry, hash::Hash};

pub struct Stencils<'c, K>(FxHashMap<K, (Prepared<'c>, Vec<Id>)>);

impl<K> Default for Stencils<'_, K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'c, K: Eq + Hash> Stencils<'c, K> {
    /// Emits the plan of `key` with the location of `op`. The first time, `write` gives it, and picks the values to return.
    pub fn emit<'a>(
        &mut self,
        key: K,
        op: Op<'c, 'a>,
        position: Position<'c, 'a>,
        inputs: &[Value<'c, 'a>],
        write: impl FnOnce() -> Result<(Plan, Vec<Id>)>,
    ) -> Result<Values<'c, 'a>> {
        let (prepared, picked) = match self.0.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let (plan, picked) = write()?;
                new.insert((Prepared::new(Ctx::of(op), &plan)?.reusable(Ctx::of(op), op.location()), picked))
            }
        };
        let mut values = Values::from_slice(inputs);
        prepared.emit(position, op.location(), &mut values);
        Ok(picked.iter().map(|id| values[*id]).collect())
    }
}
