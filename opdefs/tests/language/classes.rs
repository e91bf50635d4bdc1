//! The search that skips equivalent places finds what a search of every variant does.

use crate::support::{REST, op};
use nvvm_model::op::{Search, Variant};
use std::collections::HashSet;

#[track_caller]
fn assert_complete(members: &str, classes: usize) {
    // The flags in front make the search long enough to start skipping.
    let flags: String = (0..6).map(|n| format!("attr f{n}: flag; ")).collect();
    let op = op(&format!("op a {{ {flags} let any = f0 || f1 || f2 || f3 || f4; {members} {REST} }}"));
    let (mut expected, mut seen) = (Search::new(op).all(), HashSet::new());
    expected.retain(|variant| seen.insert(variant.needs()));
    assert_eq!(format!("{:?}", Variant::unknown(op).target_classes()), format!("{expected:?}"));
    assert_eq!(expected.len(), classes);
}

#[test]
fn earlier_fields_can_act_through_domains_tables_and_checks() {
    let rule = "requires ptx >= 7.0 if n == 2; requires ptx >= 8.0 if n == 3 && any && f5;";
    assert_complete(&format!("attr n: int in [1, f0 && f1 ? 2, f0 && f4 ? 3]; {rule}"), 3);
    assert_complete(&format!("attr n: int in [1, 2, 3]; table f0, f2, n {{ _, _, 1; true, true, _; }} {rule}"), 3);
    assert_complete(&format!("attr n: int in [1, 2, 3]; check n == 1 || f0 && f3 else \"no\"; {rule}"), 3);
}

#[test]
fn a_settled_rule_still_tells_places_apart() {
    assert_complete("attr last: flag; requires sm >= 90 if f0 && !any == f1; requires ptx >= 8.0 if last && f5;", 4);
}
