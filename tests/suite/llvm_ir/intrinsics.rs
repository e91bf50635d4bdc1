//! The op that an intrinsic's name leads to, against the ops that MLIR was seen to lower to it.

use crate::support::read;
use nvvm_analysis::intrinsic::{Intrinsic, PREFIX};
use nvvm_model::{
    op::{Form, Variant},
    plan::Guards,
};

#[test]
fn every_intrinsic_that_needs_a_guard_is_traced_to_its_op() {
    let (registry, lock) = (nvvm_ops::registry(), read("../opdefs/nvvm/upstream.lock"));
    let needs_guard = |name: &&str| {
        let variant = Variant::unknown(registry.get(name).unwrap());
        let mut forms = variant.op.lowerings.iter().filter(|lowering| !matches!(lowering.form, Form::Asm { .. }));
        forms.any(|lowering| lowering.built && variant.guards_of(lowering) != Guards::NONE)
    };
    let mut guarded = 0;
    for line in lock.split_once("\nintrinsics").unwrap().1.lines().filter(|line| line.starts_with("  ")) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let (name, users) = (words[0], &words[2..]);
        let found = Intrinsic::identify(&registry, &format!("{PREFIX}{name}"));
        let is_user = found.iter().flat_map(|found| &found.variants).all(|variant| users.contains(&variant.op.name));
        let has_guard = found.as_ref().is_some_and(|found| found.lacks != Guards::NONE);
        guarded += usize::from(has_guard);
        // Another op will do if it calls for a guard just when the right one does.
        assert!(
            users.is_empty() || (found.is_some() && is_user) || has_guard == users.iter().any(needs_guard),
            "{name}: {found:?}"
        );
    }
    assert!(guarded > 500, "{guarded}");
}
