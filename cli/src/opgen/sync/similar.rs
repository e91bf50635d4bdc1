//! Pairs ops by their names: the old with the new, and assembly with what could replace it.

use super::report::{Intrinsics, Successor};
use crate::upstream::{DIALECT_PREFIX, Facts, INTRINSIC_PREFIX};
use nvvm_model::op::{Form, Search};
use nvvm_opdefs::Definitions;

/// How much of two names must agree for one op to be taken for the other.
const RENAME_SCORE: f64 = 0.6;
/// What it adds that both take the same arguments.
const SAME_PARTS_SCORE: f64 = 0.25;

/// Upstream, PTX and the definitions choose among these separators differently.
fn words(name: &str) -> Vec<&str> {
    name.split(['.', '_', ':']).filter(|word| !word.is_empty()).collect()
}

/// The share of words in common.
fn overlap(left: &str, right: &str) -> f64 {
    let (left, right) = (words(left), words(right));
    let shared = left.iter().filter(|word| right.contains(word)).count();
    2.0 * shared as f64 / (left.len() + right.len()).max(1) as f64
}

/// For each removed op, the likeliest successor: an op that arrived, or one whose name starts its own.
pub fn renames(removed: &[&str], arrived: &[&str], old: &Facts, new: &Facts) -> Vec<Successor> {
    let successor = |name: &&str| {
        let score = |other: &str| {
            let same_parts =
                old.ops.get(*name).zip(new.ops.get(other)).is_some_and(|(before, after)| before.parts == after.parts);
            overlap(name, other) + if same_parts { SAME_PARTS_SCORE } else { 0.0 }
        };
        let absorbs = |other: &&str| {
            // An op that took over another's work has changed to do so.
            name.starts_with(&format!("{other}."))
                && old.ops.get(*other).map(|op| &op.parts) != new.ops.get(*other).map(|op| &op.parts)
        };
        let related = arrived
            .iter()
            .copied()
            .filter(|other| words(other).first() == words(name).first() || overlap(name, other) >= 0.5);
        let candidates = related.chain(new.ops.keys().map(String::as_str).filter(absorbs));
        let (best, other) = candidates.map(|other| (score(other), other)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (best >= RENAME_SCORE || absorbs(&other)).then(|| Successor { name: name.to_string(), to: other.into() })
    };
    removed.iter().filter_map(successor).collect()
}

/// The new dialect ops and intrinsics that are named like an op which only assembly reaches.
pub fn native_arrivals(definitions: &Definitions, arrived: &[&str], intrinsics: Option<&Intrinsics>) -> Vec<Successor> {
    let mut found = Vec::new();
    for op in definitions.infos() {
        if !op.lowerings.iter().all(|lowering| matches!(lowering.form, Form::Asm { .. })) {
            continue;
        }
        let instruction = Search::new(op).first().map(|variant| variant.ptx()).unwrap_or_default();
        let own = words(op.name);
        let is_like = |other: &str| {
            let other = words(other);
            other.starts_with(&own) || other.len() >= own.len() && words(&instruction).starts_with(&other)
        };
        let ops = arrived.iter().filter(|name| is_like(name)).map(|name| format!("{DIALECT_PREFIX}{name}"));
        let mut calls = intrinsics.into_iter().flat_map(|intrinsics| &intrinsics.added).map(|added| &added.name);
        let call = calls.find(|name| name.strip_prefix(INTRINSIC_PREFIX).is_some_and(is_like));
        found.extend(ops.chain(call.cloned()).map(|to| Successor { name: op.name.into(), to }));
    }
    found
}
