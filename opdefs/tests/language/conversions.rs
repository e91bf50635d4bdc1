//! Values that stand for one of another type. Files of language 1 rely on each of these.

use crate::support::{REST, accepted, op};
use nvvm_model::{
    PtxVersion,
    op::{Expr, Value, Variant},
};

/// The variant of an op with these members in which the flag `f` is set, `g` is not, and `n` is 2.
#[track_caller]
fn variant(members: &str) -> Variant {
    let mut variant = Variant::empty(op(&format!(
        "enum Mode {{ up, down }} enum Way {{ left, down, up }} enum Same {{ down, up }}
op a {{ attr f: flag; attr g: flag; attr n: int in [1, 2] = 2; {members} {REST} }}"
    )));
    variant.values[0] = Value::Bool(true);
    variant.resolve().unwrap_or_else(|_| panic!("{members} refuses the call"));
    variant
}

/// After these members, each expression has its value.
#[track_caller]
fn assert_values(members: &str, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        let variant = variant(&format!("{members} let t = {expression};"));
        assert_eq!(variant.eval(&Expr::Let(variant.op.lets.len() - 1)).to_string(), *expected, "{expression}");
    }
}

#[test]
fn a_flag_counts_as_0_or_1() {
    assert_values(
        "result y[f]: i32;",
        &[
            ("n + f", "3"),
            ("n - g", "2"),
            ("f * 4 + (n > 1)", "5"),
            ("f + g <= 1", "true"),
            ("f > g", "true"),
            ("n > f", "true"),
            ("max(g, f)", "1"),
            ("f..=n", "1..=2"),
            ("bits(vector<f, f16>)", "16"),
            ("count(y)", "1"),
        ],
    );
}

#[test]
fn a_whole_number_is_a_ptx_version_in_tenths() {
    for version in ["86", "80 + 6 * f", "8.0 + 0.6", "f * 8.6", "max(70, 8.6)", "max(8.6, 0)", "(g ? 8.0 : 86)"] {
        assert_eq!(variant(&format!("requires ptx >= {version};")).needs().ptx, PtxVersion::new(8, 6), "{version}");
    }
    assert_values(
        "table n -> dotted, whole { 1 -> 8.0, 80; 2 -> 8.6, 86; }",
        &[
            ("dotted == 86", "true"),
            ("dotted > 80", "true"),
            ("whole >= 8.7", "false"),
            ("whole == dotted", "true"),
            ("dotted in 8.1..9.0", "true"),
            ("dotted in 8.0..=8.8 step 0.4", "false"),
            ("match whole { 8.6 => 1, _ => 2 }", "1"),
            ("dotted / 10", "8"),
            ("dotted % 10", "6"),
        ],
    );
}

#[test]
fn targets_take_either_way_to_write_a_number() {
    assert_eq!(variant("requires sm >= 9.0;").needs().sm, 90);
    let text = format!("ptx_versions [80, 8.6]; target sm_103a ptx 80 until 86 family 10.0; op a {{ {REST} }}");
    let platform = accepted(&text).ops[0].info.platform;
    let [first, last] = [PtxVersion::new(8, 0), PtxVersion::new(8, 6)];
    let gpu = &platform.gpus[0];
    assert_eq!((platform.versions, gpu.since, gpu.until, gpu.family), (&[first, last][..], first, Some(last), 100));
}

#[test]
fn a_default_or_a_domain_takes_the_case_of_the_same_name() {
    for members in [
        "attr w: Same = down; attr m: Mode = w;",
        "attr w: Way in [up, down] = down; attr m: Mode = w;",
        "attr w: Way = down; attr m: Mode in [up, down] = w;",
        "attr w: Way = down; attr m: Mode = w == left ? up : w;",
        "attr w: Way = down; attr m: Mode in [w, up] = down;",
    ] {
        let Value::Case(info, index) = variant(members).values[4] else { panic!("{members} gives no case") };
        assert_eq!((info.name, info.cases[index].name), ("Mode", "down"), "{members}");
    }
}

#[test]
fn false_stands_for_no_value_beside_other_values() {
    assert_values("table n -> k { 1 -> 4; 2 -> false; } operand x[k]: i32 if k;", &[("count(x)", "0")]);
}

#[test]
fn a_number_that_is_never_0_is_a_condition() {
    assert_values(
        "operand x?: i32; attr r?: range;",
        &[("1 ? 3 : 4", "3"), ("bits(type(x)) ? 3 : 4", "4"), ("end(r) ? 3 : 4", "4")],
    );
}

#[test]
fn a_column_may_mix_kinds() {
    assert_values(
        "table n -> k { 1 -> f16; 2 -> 4; } result x[n == 2 ? k : 1]: n == 1 ? k : i32;",
        &[("count(x)", "4"), ("n == 1 ? bits(k) : k * 8", "32"), ("k == 4", "true"), ("k == f16", "false")],
    );
    assert_values("table n -> k { 1 -> 4; 2 -> f16; } result x: k;", &[("bits(k)", "16"), ("k in [f16, f32]", "true")]);
    assert_values(r#"table n -> k { 1 -> "x"; 2 -> 3; } result x[k]: i32;"#, &[("k + 1", "4"), ("k > 2", "true")]);
}
