//! What `diff` marks as breaking callers, and what it does not.

use crate::support::*;

const OLD: &str = r#"
ptx_versions [7.0, 7.8, 8.0];
target sm_75 ptx 7.0;
target sm_80 ptx 7.0;
target sm_90 ptx 7.8;
enum Mode { up, down, near }
op mix.bits as mix {
    operand a: i32; operand b: [i32, f32];
    attr mode: Mode = up;
    attr shift: int in 0..=7;
    attr fast: flag;
    result res: i32;
    effects pure;
    requires sm >= 80;
    lower asm "mix.{mode}{.fast} {res}, {a}, {b}, {shift};";
}
op other { effects volatile; lower asm "other;"; }
"#;

/// Edits the definitions, and expects just these lines from `diff`.
#[track_caller]
fn expect(edits: &[(&str, &str)], expected: &[&str]) {
    let new = edits.iter().fold(OLD.to_string(), |text, (from, to)| edited(&text, from, to));
    let folder = Folder::with(&[("old.ops", OLD), ("new.ops", &new)]);
    let run = opgen(&["diff", &folder.file("old.ops"), &folder.file("new.ops")]);
    let lines: Vec<&str> = run.out.lines().map(str::trim_start).collect();
    assert_eq!(lines.split_last().expect(&run.err).1, expected);
    run.exits(expected.iter().any(|line| line.starts_with("BREAKING")).into());
}

const CALL: &str = "`mix.bits(a = i32, b = i32, mode = up, shift = 0)`";

#[test]
fn equal_definitions_do_not_differ() {
    expect(&[("    ", "\t")], &[]);
    opgen(&["diff", "opdefs/nvvm", Folder::definitions().path()]).exits(0).prints("0 changes, 0 breaking");
}

#[test]
fn an_alias_keeps_the_method_and_the_marker_but_not_the_other_types() {
    expect(
        &[("as mix {", "as blend {")],
        &["BREAKING mix.bits: the Rust name `mix` is gone; `alias mix;` would keep it beside `blend`"],
    );
    expect(
        &[("mix.bits as mix {", "blend { alias mix;")],
        &[
            "mix.bits: the op is now named `blend`",
            "mix.bits: the Rust name is now `blend`, and `mix` stays as a deprecated alias",
            "BREAKING mix.bits: an alias does not keep `MixBuilder`, `OpKind::Mix` or `View::Mix`, which now have `Blend`",
        ],
    );
    expect(&[("op other", "op another")], &["BREAKING other: the op is removed", "another: the op is added"]);
}

#[test]
fn arguments_may_only_gain_optional_fields() {
    expect(
        &[("operand a: i32; operand b: [i32, f32];", "operand b: [i32, f32]; operand a: i32;")],
        &["BREAKING mix.bits: its arguments were (a, b, shift), and are (b, a, shift)"],
    );
    expect(
        &[("attr fast", "attr n: int in [1]; attr fast")],
        &[
            "BREAKING mix.bits: gains the required field `n`",
            "BREAKING mix.bits: its arguments were (a, b, shift), and are (a, b, shift, n)",
        ],
    );
    expect(&[("attr fast", "attr n: int in [1, 2] = 1; attr fast")], &["mix.bits: gains the field `n`"]);
    expect(
        &[("attr fast", "attr n: int in [1] if mode == down; attr fast")],
        &[
            "mix.bits: gains the field `n`",
            "BREAKING mix.bits: no longer accepts `mix.bits(a = i32, b = i32, mode = down, shift = 0)`",
        ],
    );
    expect(&[("attr fast: flag;", ""), ("{.fast}", "")], &["BREAKING mix.bits: loses the field `fast`"]);
    expect(&[("= up", "= down")], &["BREAKING mix.bits: the default of `mode` was up, and is down"]);
}

#[test]
fn cases_and_domains_may_only_grow() {
    expect(&[(", near }", " }")], &["BREAKING Mode: loses the case `Near`"]);
    expect(&[(", near }", ", near, far }")], &["Mode: gains the case `Far`"]);
    let refused = |call: &str| format!("BREAKING mix.bits: no longer accepts `mix.bits({call})`");
    expect(&[("Mode = up", "Mode in [up, down] = up")], &[&refused("a = i32, b = i32, mode = near, shift = 0")]);
    expect(&[("0..=7", "[0, 1, 2, 4, 5, 6, 7]")], &[&refused("a = i32, b = i32, mode = up, shift = 3")]);
    expect(
        &[("[i32, f32]", "i32")],
        &[
            "BREAKING mix.bits: `b` took `impl Operand<either::I32OrF32>`, and takes `impl Operand<I32>`",
            &refused("a = i32, b = f32, mode = up, shift = 0"),
        ],
    );
    expect(&[("a: i32;", "a: i32 in 0..=31;")], &[&refused("a = -2147483648, b = i32, mode = up, shift = 0")]);
    expect(&[("0..=7", "0..=15")], &["mix.bits: now accepts `mix.bits(a = i32, b = i32, mode = up, shift = 15)`"]);
}

#[test]
fn targets_may_only_grow() {
    expect(&[("sm >= 80", "sm >= 90")], &[&format!("BREAKING mix.bits: {CALL} no longer runs on sm_80")]);
    expect(&[("sm >= 80", "sm >= 75")], &[&format!("mix.bits: {CALL} now runs on sm_75")]);
    expect(
        &[("sm >= 80", "sm >= 80, ptx >= 8.0")],
        &[&format!("BREAKING mix.bits: {CALL} now needs PTX 8.0 on sm_80")],
    );
    expect(&[("sm_75", "sm_86")], &["BREAKING sm_75: the target is removed", "sm_86: the target is added"]);
}

#[test]
fn results_keep_their_shape() {
    expect(
        &[("res: i32", "res: i64")],
        &[
            "BREAKING mix.bits: `res` was a `Typed<I32>`, and is a `Typed<I64>`",
            &format!("BREAKING mix.bits: `res` was i32, and is i64, in {CALL}"),
        ],
    );
    expect(&[("effects pure;", "result carry: i1; effects pure;")], &["BREAKING mix.bits: gains the result `carry`"]);
}

#[test]
fn a_result_whose_rust_type_widens_breaks() {
    expect(
        &[("attr fast", "attr wide: flag; attr fast"), ("res: i32", "res: wide ? i64 : i32")],
        &["mix.bits: gains the field `wide`", "BREAKING mix.bits: `res` was a `Typed<I32>`, and is a `Value`"],
    );
}

#[test]
fn an_earlier_last_version_breaks() {
    expect(&[("sm >= 80", "sm >= 80, ptx <= 7.8")], &[&format!("BREAKING mix.bits: {CALL} now ends with PTX 7.8")]);
}

#[test]
fn an_op_that_moves_to_another_family_breaks_and_an_enum_does_not() {
    let (mode, other) = ("enum Mode { up, down, near }", "op other { effects volatile; lower asm \"other;\"; }");
    let (left, moved) = (edited(&edited(OLD, mode, ""), other, ""), format!("{mode}\n{other}"));
    let folder = Folder::with(&[("old/bits.ops", OLD), ("new/bits.ops", &left), ("new/misc.ops", &moved)]);
    opgen(&["diff", &folder.file("old"), &folder.file("new")])
        .exits(1)
        .prints("  Mode: moves from the family `bits` to `misc`, and keeps its path")
        .prints("BREAKING other: its method moves from the trait `BitsOps` to `MiscOps`\n2 changes, 1 breaking");
}

#[test]
fn a_lost_marker_trait_breaks() {
    let effects = |now: &str| format!("mix.bits: its effects: `pure` before, `{now}` now, in {CALL}");
    let lost = |marker: &str| format!("BREAKING mix.bits: is no longer `{marker}`");
    expect(&[("pure", "reads(global)")], &[&lost("Pure"), &effects("reads(global)")]);
    expect(
        &[("pure", "writes(global)")],
        &[&lost("Pure"), &lost("Mergeable"), &lost("Removable"), &effects("writes(global)")],
    );
}

#[test]
fn json_has_the_same_findings_and_bad_input_is_located() {
    let folder = Folder::with(&[("old.ops", OLD), ("new.ops", &edited(OLD, ", near }", " }")), ("bad.ops", "\nop {")]);
    let diff = |new: &str| opgen(&["diff", "--json", &folder.file("old.ops"), &folder.file(new)]);
    assert_eq!(
        diff("new.ops").json(),
        serde_json::json!([{"name": "Mode", "breaking": true, "text": "loses the case `Near`"}])
    );
    diff("bad.ops").fails_with("bad.ops:2:");
    diff("none.ops").fails_with("cannot read");
}
