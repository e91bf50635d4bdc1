//! The types of expressions.

use crate::support::{REST, accepted, check, refused};

/// An op that has a field of each kind, and then these members.
fn with_fields(members: &str) -> String {
    format!(
        "enum Mode {{ up, down }} enum Way {{ up, left }} enum Elem {{ f16, f32 }}
class Counted<k> {{ operand many[k]: i32; }}
op a {{ attr m: Mode; attr w: Way; attr e: Elem; attr f: flag; attr n: int in [1, 2]; attr r?: range;
operand x: i32; operand p: ptr<shared>; ptx \"nop\";
{members}
{REST} }}"
    )
}

/// Each case gives one error, with this underline and message, a label and a help.
#[track_caller]
fn assert_mistyped(cases: &[(&str, &str, &str)]) {
    for (members, underlined, message) in cases {
        let text = with_fields(members);
        let errors = check(&text).map(drop).expect_err(members);
        let [error] = &errors.list[..] else { panic!("{members}:\n{errors}") };
        assert_eq!((&text[error.span.start..error.span.end], &*error.message), (*underlined, *message), "{members}");
        assert!(error.help.is_some() && (error.label.is_some() || error.related.is_some()), "{errors}");
    }
}

#[test]
fn both_sides_of_a_wrong_comparison_are_labelled() {
    let shown = refused(check(&with_fields("let same = m == w;"))).to_string();
    for part in [
        "error: cannot compare a case of `Mode` with a case of `Way`",
        "^ this is a case of `Way`",
        "- this is a case of `Mode`",
        "= help: give both the same enum, or go by the cases' names with `name(..)`",
    ] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn only_like_things_are_compared() {
    let enums = "cannot compare a case of `Mode` with a case of `Way`";
    assert_mistyped(&[
        ("let t = m != w;", "w", enums),
        ("let t = m in [down, w];", "w", enums),
        ("let t = match m { w => 1, _ => 2 };", "w", enums),
        ("let v = f ? w : w; let t = m == v;", "v", enums),
        ("let t = m == left;", "left", "`left` is not a case of `Mode`"),
        ("let t = f64 == e;", "f64", "`f64` is not a case of `Elem`"),
        ("let t = m == \"up\";", "\"up\"", "cannot compare a case of `Mode` with a string"),
        ("let t = name(m) == \"up\";", "\"up\"", "cannot compare a bare word with a string"),
        ("let t = m == type(x);", "type(x)", "cannot compare a case of `Mode` with a type"),
        ("let t = space(p) == m;", "m", "cannot compare an address space with a case of `Mode`"),
        ("let t = f == 1;", "1", "cannot compare a flag or a condition with a whole number"),
        ("let t = n == f;", "f", "cannot compare a whole number with a flag or a condition"),
        ("let t = n == [1, 2];", "[1, 2]", "cannot compare a whole number with a list of numbers"),
        ("let t = n == 1..3;", "1..3", "cannot compare a whole number with a range"),
        ("let t = n < 1.5;", "1.5", "cannot compare a whole number with a fraction"),
        ("let t = m < 2;", "m", "expected a number, found a case of `Mode`"),
        ("let t = x == 1;", "x", "an operand has no value to compare"),
        ("let t = match x { 1 => 2 };", "x", "an operand has no value to compare"),
        ("table f { 1; }", "1", "cannot compare a flag or a condition with a whole number"),
        ("table n { \"1\"; }", "\"1\"", "cannot compare a whole number with a string"),
    ]);
}

#[test]
fn a_fraction_is_a_ptx_version_and_nothing_else() {
    let fraction = "expected a whole number, found a fraction";
    assert_mistyped(&[
        ("operand v[1.5]: i32;", "1.5", fraction),
        ("operand v: vector<2.0, f16>;", "2.0", fraction),
        ("attr k: int in [1, 2.5];", "2.5", fraction),
        ("attr k: int in 0..2.5;", "2.5", fraction),
        ("attr k: int = 0.5;", "0.5", fraction),
        ("let t = n * 0.5;", "0.5", fraction),
        ("let t = 3.0 / 2;", "3.0", fraction),
        ("operand v[n + 0.5]: i32;", "n + 0.5", fraction),
        ("let t = 8.6 > 8;", "8", "cannot compare a PTX version with a whole number"),
        ("use Counted<1.5>;", "1.5", fraction),
        ("let t = \"{n > 1 ? 8.6 : 3}\";", "n > 1 ? 8.6 : 3", "expected a PTX version, found a whole number"),
        ("let v = 1.5; result y[v]: i32;", "v", "expected a whole number, found a PTX version"),
        ("table n -> v { 1 -> 8.0; 2 -> 8; } requires ptx >= v;", "v", "expected a PTX version, found a whole number"),
    ]);
    let looped = format!("foreach k in [1.5] {{ op a {{ operand x[k]: i32; {REST} }} }}");
    assert_eq!(refused(check(&looped)).list[0].message, fraction);
}

#[test]
fn arithmetic_takes_numbers() {
    assert_mistyped(&[
        ("attr g: flag if 0;", "0", "as a condition, this is always true"),
        ("let t = x * 2;", "x", "expected a number, found an operand or a result"),
        ("let t = \"4\" + 1;", "\"4\"", "expected a number, found a string"),
        ("let t = r + 1;", "r", "expected a number, found a range"),
        ("let t = [1, 2] * 2;", "[1, 2]", "expected a number, found a list of numbers"),
        ("let t = name(m) - 1;", "name(m)", "expected a number, found a bare word"),
        ("let v = match m { up => 1, _ => \"2\" }; let t = v + 1;", "v", "expected a number, found a string"),
        ("attr g: flag if n % 2;", "n % 2", "as a condition, this is always true"),
        ("attr g: flag if f && count(x);", "count(x)", "as a condition, this is always true"),
    ]);
}

#[test]
fn arguments_and_clauses_take_what_they_can_use() {
    assert_mistyped(&[
        ("let t = start(n);", "n", "expected a range, found a whole number"),
        ("let t = count(n);", "n", "expected an operand or a result, found a whole number"),
        ("let t = number(n, 0);", "n", "expected a case of an enum, found a whole number"),
        ("let t = type(i32(1));", "i32(1)", "expected an operand or a result, found a typed constant"),
        ("let t = bits([i32, i64]);", "[i32, i64]", "expected a type, found a list of types"),
        ("result y: m;", "m", "expected a type, found a case of `Mode`"),
        ("result y[1..3]: i32;", "1..3", "expected a whole number, found a range"),
        ("attr k: Mode = w;", "w", "expected a case of `Mode`, found a case of `Way`"),
        ("attr k: Mode = e;", "e", "expected a case of `Mode`, found a case of `Elem`"),
        ("attr k: int = f;", "f", "expected a whole number, found a flag or a condition"),
        ("operand v[f]: i32;", "f", "expected a whole number, found a flag or a condition"),
        ("lower dialect (n) if f;", "n", "expected an operand or a constant, found a whole number"),
        ("lower dialect ([x, p]) if f;", "[x, p]", "expected an operand or a constant, found a list of operands"),
        ("lower dialect { k = x } if f;", "x", "expected an attribute's value, found an operand or a result"),
        ("lower asm \"x;\" assume(n) if f;", "n", "expected a range, found a whole number"),
    ]);
}

#[test]
fn a_mistyped_cell_is_pointed_at() {
    let text = with_fields("table m -> k { up -> absent; down -> f16; } operand v[k]: i32;");
    let (cell, label) = refused(check(&text)).list.remove(0).related.unwrap();
    assert_eq!((&text[cell.start..cell.end], &*label), ("f16", "it is a type because of this"));
}

#[test]
fn what_has_a_meaning_is_accepted() {
    for members in [
        "let t = name(m) == name(w) || m == name(w) || e == type(x) || type(x) == e || f16 == e || x == absent;",
        "let v = f ? \"a\" : m; let t = \"{v}\";",
        "let v = f ? e : vector<2, f16>; result y: v;",
        "table n -> v { 1 -> 8.0; 2 -> absent; } requires ptx >= max(v, 7.0) if v >= 7.8;",
        "lower dialect (i1(f), i32(n)) { k = n > 1, m, t = i32 } if r;",
    ] {
        accepted(&with_fields(members));
    }
    accepted(&format!(
        "class C<k = absent> {{ requires sm >= k if k; }} op a: C<90> {{ {REST} }} op b: C {{ {REST} }}"
    ));
}
