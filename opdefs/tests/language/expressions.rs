//! Operators, functions and templates.

use crate::support::{REST, accepted, op};
use nvvm_model::op::{Expr, Search};

/// The text of a template, in an op that has a field of each kind.
fn text(template: &str) -> String {
    let op = op(&format!(
        "enum Shape {{ m16n8 ptx \"M::16\", other }} op a {{ attr s: Shape; attr on: flag; attr off: flag; attr no?: int;
         attr r: range in 2..10; operand p: ptr<shared>; operand v[3]: vector<2, f16>;
         let tested = \"{template}\"; check on else \"\"; {REST} }}"
    ));
    Search::new(op).first().unwrap().text(&Expr::Let(0))
}

#[test]
fn operators_bind_as_documented() {
    for (expression, expected) in [
        ("1 + 2 * 3", "7"),
        ("(1 + 2) * 3", "9"),
        ("10 - 3 - 2", "5"),
        ("7 / 2 + 7 % 2", "4"),
        ("0x10 -1_0 + -1", "5"),
        ("1 + 1..2 * 4 step 2", "2..=7 in steps of 2"),
        ("4 in 0..=8 step 4 ? 1 : 0", "1"),
        ("5 in 0..=8 step 4 ? 1 : 0", "0"),
        ("on || off && off ? 1 : 0", "1"),
        ("!on || 2 >= 2 && 2 > 1 && 1 <= 1 && 1 != 2 ? 1 : 0", "1"),
        ("off ? 1 : no ? 2 : 3", "3"),
        ("off ? 1", ""),
        ("1 / 0", ""),
        ("match s { other => 1, [m16n8] => 2, _ => 3 }", "2"),
        ("match 9 { 0..4 => 1, _ => 3 }", "3"),
        ("count([1, no, off ? 2, 3])", "2"),
    ] {
        assert_eq!(text(&format!("{{{expression}}}")), expected, "{expression}");
    }
}

#[test]
fn functions_give_what_is_documented() {
    assert_eq!(text("{space(p)} {count(v)} {bits(type(v))} {min(1, 2)} {max(1, 2)}"), "shared 3 32 1 2");
    assert_eq!(text("{name(s)} {number(s, 1)} {start(r)} {end(r)} {statements(\"a; {{ b; }}\")}"), "m16n8 8 2 10 2");
}

#[test]
fn templates_insert_spellings_and_prefixes() {
    assert_eq!(text("x{.s}{.on}{.off}{::on}{_on}{, no}{, 4}"), "x.M::16.on::on_on, 4");
    assert_eq!(text(r#"{{ }} \" \\ \n\t"#), "{ } \" \\ \n\t");
}

#[test]
fn a_version_is_shown_as_written_and_counts_tenths_in_a_name() {
    assert_eq!(text("{8.6} {on ? 9.0 : 7.8}{, 8.0 - 8.5}{, off ? 8.0}"), "8.6 9.0, -0.5");
    let definitions = accepted(&format!("foreach v in [8.6] {{ /// Since PTX {{v}}.\n op since{{v}} {{ {REST} }} }}"));
    let op = &definitions.ops[0];
    assert_eq!((op.info.name, op.doc.trim()), ("since86", "Since PTX 8.6."));
}
