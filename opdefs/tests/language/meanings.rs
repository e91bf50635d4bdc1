//! `means` lines.

use crate::support::{REST, errors, op};
use nvvm_model::op::{Meaning, Value, Variant};

#[test]
fn a_meaning_holds_under_its_condition() {
    let op = op(&format!("op a {{ operand x: i32; operand y: i32; attr f: flag; means x, y: signed if f; {REST} }}"));
    for flag in [false, true] {
        let variant = Variant { op, values: vec![Value::Unknown, Value::Unknown, Value::Bool(flag)] };
        assert_eq!(
            Vec::from_iter(variant.meanings(1)),
            Vec::from_iter(flag.then_some((Meaning::Signed, Value::Absent)))
        );
    }
}

#[test]
fn a_wrong_line_is_explained() {
    for (line, message) in [
        ("x: singed", "unknown meaning `singed`"),
        ("z: signed", "unknown field `z`"),
        ("x: signed(1)", "wrong arguments for `signed`"),
        ("r: thread", "wrong arguments for `thread`"),
        ("r: signed", "said only of an operand"),
        ("x: lane", "said only of a `range` attribute"),
    ] {
        let found = errors(&format!("op a {{ operand x: i32; attr r?: range; means {line}; {REST} }}"));
        assert!(found.len() == 1 && found[0].contains(message), "{line}: {found:?}");
    }
}
