//! Finds ops whose purity or convergence differs from upstream's with no reason given.

use crate::upstream::{Facts, INTRINSIC_PREFIX, dialect_op, lowered::Lowered};
use nvvm_model::{EffectSet, op::Lack};
use nvvm_opdefs::Definitions;
use std::collections::BTreeMap;

/// A property on which an op and the layer below it disagree.
struct Difference {
    property: &'static str,
    declared: bool,
    below: String,
    /// The `lacks` that would account for it.
    lacks: &'static [Lack],
}

fn differences(facts: &Facts, found: &Lowered) -> Vec<Difference> {
    let effects = found.variant.effects();
    let mut all = Vec::new();
    let mut compare = |property, declared: bool, theirs: bool, below: String, lacks| {
        all.extend((declared != theirs).then_some(Difference { property, declared, below, lacks }));
    };
    if let Some((name, op)) = dialect_op(&found.lowering.form).and_then(|name| facts.ops.get_key_value(name)) {
        let lacks: &[Lack] = if effects.is_pure() { &[Lack::Cse, Lack::Merging] } else { &[] };
        compare("pure", effects.is_pure(), op.is_pure(), format!("nvvm.{name}"), lacks);
    }
    for (name, intrinsic) in found.intrinsics.iter().flatten().filter_map(|name| facts.intrinsics.get_key_value(name)) {
        let below = format!("{INTRINSIC_PREFIX}{name}");
        // LLVM keeps convergence apart from purity, where MLIR has one trait for both.
        let pure = EffectSet::CONVERGENT.contains(effects);
        let lacks: &[Lack] = if pure { &[Lack::Merging] } else { &[Lack::Memory, Lack::Anchor] };
        compare("pure", pure, intrinsic.is_pure(), below.clone(), lacks);
        let lacks: &[Lack] = if effects.is_convergent() { &[Lack::Convergence, Lack::Anchor] } else { &[] };
        compare("convergent", effects.is_convergent(), intrinsic.is_convergent(), below, lacks);
    }
    all
}

/// One message for each op and property.
pub fn unexplained(definitions: &Definitions, facts: &Facts, lowered: &[Lowered]) -> Vec<String> {
    let silent: BTreeMap<&str, _> =
        definitions.ops.iter().filter(|op| op.differences.is_empty()).map(|op| (op.info.name, op)).collect();
    let mut messages = BTreeMap::new();
    for found in lowered {
        let Some(op) = silent.get(found.variant.op.name) else { continue };
        let explains = |lack: &Lack| {
            found.variant.lacks(found.lowering, *lack) && op.lack_reasons.iter().any(|(explained, _)| explained == lack)
        };
        for Difference { property, declared, below, lacks } in differences(facts, found) {
            if !lacks.iter().any(explains) {
                let (ours, theirs) = if declared { ("is", "is not") } else { ("is not", "is") };
                messages.entry((op.info.name, property)).or_insert_with(|| {
                    format!(
                        "{} {ours} {property}, {below} {theirs}, and no `differs` or `lacks` says why",
                        found.variant
                    )
                });
            }
        }
    }
    messages.into_values().collect()
}
