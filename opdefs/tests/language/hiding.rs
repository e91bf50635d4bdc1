//! A user's names hide built-in ones, so a release that adds a name breaks no user's file.

use crate::support::{REST, accepted, emit_all, errors, op, variants};
use nvvm_model::op::Role;

const BITS: &str = r#"include "nvvm/bits.ops";"#;

fn cases(op: &nvvm_model::OpInfo, field: &str) -> Vec<&'static str> {
    match op.fields.iter().find(|one| one.name == field).unwrap().role {
        Role::Enum(info) => info.cases.iter().map(|case| case.name).collect(),
        _ => panic!("`{field}` is no enum"),
    }
}

#[test]
fn an_own_op_may_have_a_built_in_one_s_name() {
    let definitions = accepted(&format!("{BITS} op lop3 {{ operand mine: i32; {REST} }}"));
    assert_eq!(definitions.ops.len(), 1);
    assert_eq!(definitions.ops[0].info.fields[0].name, "mine");
    emit_all(&definitions);
}

#[test]
fn an_own_enum_and_an_own_class_hide_built_in_ones() {
    let definitions = accepted(&format!(
        "{BITS} enum BoolOp {{ nand }} trait TruthTable {{ attr how: BoolOp; }} op mine : TruthTable {{ {REST} }}"
    ));
    let mine = definitions.ops[0].info;
    assert_eq!((mine.fields.len(), cases(mine, "how")), (1, vec!["nand"]));
    emit_all(&definitions);
}

#[test]
fn a_built_in_class_keeps_its_own_meaning() {
    let mine = op(&format!(
        "{BITS} enum Signedness {{ mine }} op dot : DotProduct<vector<4, i8>> {{ attr own: Signedness; lower asm \"nop;\"; }}"
    ));
    assert_eq!((cases(mine, "a_sign"), cases(mine, "own")), (vec!["signed", "unsigned"], vec!["mine"]));
    assert_eq!(variants(mine).len(), 4);
}

#[test]
fn two_enums_of_one_name_do_not_compare() {
    let found = errors(&format!(
        "{BITS} enum Signedness {{ signed }}
         op dot : DotProduct<vector<4, i8>> {{ attr own: Signedness; check own == a_sign else \"\"; lower asm \"nop;\"; }}"
    ));
    assert!(found[0].contains("cannot compare"), "{found:?}");
}

#[test]
fn an_own_target_replaces_a_built_in_one() {
    let definitions =
        accepted(&format!("include \"nvvm/targets.ops\"; target sm_107 ptx 9.0 family 100; op a {{ {REST} }}"));
    let gpus = definitions.platform.gpus.iter().filter(|gpu| gpu.target.to_string() == "sm_107");
    assert_eq!(gpus.map(|gpu| gpu.since.to_string()).collect::<Vec<_>>(), ["9.0"]);
}

#[test]
fn two_own_names_still_collide() {
    for item in ["enum BoolOp { a }", "trait TruthTable { }", &format!("op lop3 {{ {REST} }}")] {
        let found = errors(&format!("{BITS} {item} {item}"));
        assert!(found[0].contains("is declared twice"), "{found:?}");
    }
}
