//! The table of LLVM's intrinsics that the analysis reads, from the lock.

use crate::upstream::{Facts, Intrinsic};
use nvvm_model::{Registry, op::Lack};
use std::fmt::Write;

const HEAD: &str = "
use super::{Claim::*, Row};

/// Each NVVM intrinsic, in the order of their names.
#[rustfmt::skip]
pub(super) static INTRINSICS: &[Row] = &[
";

pub fn table(facts: &Facts, registry: &Registry) -> String {
    let mut text = String::from(HEAD);
    for (name, intrinsic) in &facts.intrinsics {
        let parameters = intrinsic.signature.split("->").next().unwrap_or_default().split(',');
        let pointers = Vec::from_iter(parameters.filter(|run| run.contains("ptr")));
        let count: usize =
            pointers.iter().map(|run| run.split_once('*').and_then(|(_, count)| count.parse().ok()).unwrap_or(1)).sum();
        let has = |property: &str| intrinsic.properties.contains(property);
        let only_writes = has("WriteMem") || (has("ArgMemOnly") && pointers.iter().all(|run| run.contains(":wo")));
        let claim = match () {
            () if only_writes => "Store",
            () if intrinsic.touches_all_memory() => "Any",
            () => "Limited",
        };
        let users = match intrinsic.users.is_empty() {
            true => guarded_sibling(name, intrinsic, facts, registry),
            false => intrinsic.user_words().collect(),
        };
        let users = users.join(" ");
        let _ = writeln!(text, "    ({name:?}, {claim}, {count}, {users:?}),");
    }
    text + "];\n"
}

/// No op lowers to some members of a family, though they need the family's guards. Such a one gets the ops of the
/// member with the nearest name that LLVM declares in the same way.
fn guarded_sibling<'f>(name: &str, own: &Intrinsic, facts: &'f Facts, registry: &Registry) -> Vec<&'f str> {
    let shared = |other: &str| name.split('.').zip(other.split('.')).take_while(|(own, other)| own == other).count();
    let siblings = facts.intrinsics.iter().filter(|(other, it)| shared(other) > 0 && it.properties == own.properties);
    let nearest = siblings.filter(|(_, it)| !it.users.is_empty()).max_by_key(|(other, _)| shared(other));
    let ops = Vec::from_iter(nearest.into_iter().flat_map(|(_, it)| it.users.keys()).map(String::as_str));
    let mut lacks =
        ops.iter().filter_map(|op| registry.get(op)).flat_map(|op| op.lowerings).flat_map(|form| form.lacks);
    if lacks.any(|(lack, _)| !matches!(lack, Lack::Cse | Lack::Merging)) { ops } else { Vec::new() }
}
