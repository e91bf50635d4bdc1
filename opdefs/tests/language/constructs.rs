//! Each item and member does what docs/language.md says.

use crate::support::{REST, accepted, check_files, op, variants};
use nvvm_model::{
    op::{Search, Variant},
    plan::Plan,
};
use nvvm_opdefs::{describe, names};

fn each(text: &str, show: impl Fn(&Variant) -> String) -> Vec<String> {
    variants(op(text)).iter().map(show).collect()
}

/// The variants of an op with these members, less the op's name.
fn calls(members: &str) -> String {
    let text = format!("enum Mode {{ up, down, flat }} op a {{ {members} {REST} }}");
    each(&text, |variant| variant.to_string()[1..].into()).join(" ")
}

fn ir(variant: &Variant) -> String {
    let (plan, mut text) = (Plan::new(variant).unwrap(), String::new());
    plan.print(&(0..plan.inputs).map(|n| format!("%in{n}")).collect::<Vec<_>>(), "", &mut text);
    text
}

#[track_caller]
fn assert_lowers(members: &str, parts: &[&str]) {
    let ir = ir(&Search::new(op(&format!("op a {{ {members} }}"))).first().unwrap());
    parts.iter().for_each(|part| assert!(ir.contains(part), "no {part} in\n{ir}"));
}

#[test]
fn the_manual_s_example_is_accepted() {
    let example = include_str!("../../../docs/language.md").split("```").nth(1).unwrap().strip_prefix("text").unwrap();
    let all = each(example, Variant::ptx);
    assert_eq!(all.len(), 3 * 2 * 4);
    assert!(all.contains(&"tcgen05.ld.red.sync.aligned.32x32b.x4.max.abs.f32".into()));
}

#[test]
fn includes_are_found_beside_the_file_and_loaded_once() {
    let shared = format!("class C {{ {REST} }}");
    let definitions = check_files(&[
        ("a.ops", "include \"sub dir/b.ops\"; include \"shared.ops\"; include \"nvvm/sreg.ops\"; op a: C;"),
        ("sub dir/b.ops", "include \"../shared.ops\"; op b: C;"),
        ("shared.ops", &shared),
    ]);
    // A built-in file gives its names, but not its ops again.
    assert_eq!(definitions.unwrap().infos().iter().map(|op| op.name).collect::<Vec<_>>(), ["a", "b"]);
}

#[test]
fn classes_take_arguments_and_put_their_members_in_order() {
    let op = op(&format!(
        "class Typed<T, U = T> {{ operand first: T; operand second: U; }} trait Last {{ attr z: flag; }}
         class Both<T>: Typed<T>; op a.b: Both<f32> {{ attr y: flag; use Last; {REST} }}"
    ));
    let fields: Vec<String> =
        op.fields.iter().map(|field| format!("{}: {}", field.name, describe::field(op, field))).collect();
    assert_eq!(fields, ["first: f32", "second: f32", "y: flag", "z: flag"]);
    assert_eq!(op.rust_name, "a_b");
}

#[test]
fn foreach_fills_names_strings_and_docs() {
    let definitions = accepted(
        "foreach axis in [x, \"y\"] { foreach n in [0..2, 7] {
            /// Part {n} of {axis}, not {other}.
            op r.{axis}.{n} as r{n}_{axis} { effects volatile; lower asm \"get.{axis}{n * 2};\"; }
        } omit op \"old.{axis}*\" \"gone\"; }",
    );
    let last = definitions.ops.last().unwrap();
    assert_eq!((definitions.ops.len(), last.info.name, last.info.rust_name), (6, "r.y.7", "r7_y"));
    assert_eq!(last.doc, "Part 7 of y, not {other}.");
    assert_eq!(Variant::unknown(last.info).ptx(), "get.y14");
    assert!(definitions.omissions[1].matches("old.y.any") && !definitions.omissions[1].matches("old.x"));
}

#[test]
fn enums_have_a_spelling_for_ptx_mlir_and_rust() {
    let definitions = accepted("enum TmemShape = \"#nvvm.shape<{case}>\" { 32x32b, b ptx \"B::1\" mlir \"b.1\", }");
    let cases = definitions.enums[0].info.cases.iter();
    let spelled: Vec<String> =
        cases.map(|case| format!("{} {} {}", case.ptx, case.mlir, names::case_name("TmemShape", case.name))).collect();
    assert_eq!(spelled, ["32x32b #nvvm.shape<32x32b> S32x32b", "B::1 #nvvm.shape<b.1> B"]);
}

#[test]
fn attributes_have_domains_defaults_and_conditions() {
    assert_eq!(calls("attr f: flag;"), "() (f = true)");
    assert_eq!(calls("attr n: int;"), "(n = 0) (n = 2147483647)");
    assert_eq!(calls("attr n: int in 8..=24 step 8;"), "(n = 8) (n = 16) (n = 24)");
    assert_eq!(calls("attr n?: int in 0..16;"), "() (n = 0) (n = 15)");
    assert_eq!(calls("attr m: Mode in [up, down] = down;"), "(m = down) (m = up)");
    assert_eq!(calls("attr f: flag; attr n: int in [4] if f;"), "() (f = true, n = 4)");
    assert_eq!(calls("attr r: range in 0..8;"), "(r = 0..=7) (r = 0..=7)");
    assert_eq!(calls("attr t: text(\"x;\");"), "(t = \"x;\")");
}

#[test]
fn operands_have_types_and_counts() {
    assert_eq!(calls("operand x: [u32, f32];"), "(x = i32) (x = f32)");
    assert_eq!(calls("operand p?: ptr<generic, shared>;"), "() (p = ptr<generic>) (p = ptr<shared>)");
    assert_eq!(calls("operand x[1..=3]: f16;"), "(x = f16) (x = 2 x f16) (x = 3 x f16)");
    assert_eq!(
        calls("attr n: int in [2]; operand x[n]: struct<n, vector<2, bf16>>;"),
        "(n = 2, x = 2 x struct<2, vector<2, bf16>>)"
    );
}

#[test]
fn arguments_are_the_required_operands_then_attributes() {
    let op =
        op(&format!("op a {{ attr n: int; attr f: flag; operand x: i32; operand y?: i32; attr d: int = 1; {REST} }}"));
    assert_eq!(describe::arguments(op), [2, 0]);
}

#[test]
fn checks_and_tables_narrow_the_variants() {
    assert_eq!(calls("attr m: Mode; let bent = m != flat; check bent else \"no\";"), "(m = up) (m = down)");
    assert_eq!(
        calls(
            "attr m?: Mode; attr n: int in [1, 2]; table m, n -> t { up, 1 -> f16; [up, absent], _ -> f32; } operand x: t;"
        ),
        "(n = 1, x = f32) (n = 2, x = f32) (m = up, n = 1, x = f16) (m = up, n = 2, x = f32)"
    );
}

#[test]
fn a_check_gives_its_own_message() {
    let mut variant = Variant::empty(op(&format!(
        "op a {{ attr f: flag; attr n: int = 3; check f else \"{{n}} needs `f`\" unenforced; {REST} }}"
    )));
    let refusal = variant.resolve().unwrap_err();
    assert!(variant.is_unenforced(refusal));
    assert_eq!(variant.explain(refusal).message(), "`a` cannot have `f` = false: 3 needs `f`");
}

#[test]
fn effects_follow_conditions_and_pointers() {
    let text = "op wait { effects volatile; lower asm \"w;\"; } op a { attr f: flag; operand p: ptr<global, shared>;
        effects reads(p), writes(barrier); effects convergent if f, async(wait) if f; lower asm \"x {p};\"; }";
    assert_eq!(
        each(text, |variant| variant.effects().to_string()),
        [
            "reads(global), writes(barrier)",
            "reads(shared), writes(barrier)",
            "reads(global), writes(barrier), convergent, async",
            "reads(shared), writes(barrier), convergent, async",
        ]
    );
}

#[test]
fn target_rules_pick_from_the_declared_targets() {
    let platform = "ptx_versions [8.0, 8.6, 8.8]; target sm_90 ptx 8.0; target sm_100 ptx 8.6; target sm_100a ptx 8.6;
        target sm_100f ptx 8.8; target sm_101a ptx 8.6 until 8.6; target sm_103a ptx 8.8 family 100;
        target sm_107a ptx 8.8 family 100 unsupported \"no\";";
    for (rule, expected) in [
        ("sm in [100a]", "sm_100a"),
        ("sm in [100f]", "sm_100a sm_100f sm_103a"),
        ("sm in [100]", "sm_100 sm_100a sm_100f"),
        ("sm >= 101", "sm_101a sm_103a"),
        ("sm >= 101, ptx >= 8.8", "sm_103a"),
        ("sm in [90]; requires sm >= 100 if false", "sm_90"),
    ] {
        let op = op(&format!("{platform} op a {{ requires {rule}; {REST} }}"));
        let targets: Vec<String> =
            Variant::unknown(op).needs().targets(op.platform).iter().map(ToString::to_string).collect();
        assert_eq!(targets.join(" "), expected, "{rule}");
    }
}

#[test]
fn dialect_and_intrinsic_lowerings_pass_what_they_list() {
    let head = "operand x: i32; operand y?: f32; attr n: int in [5]; result r: i32; effects pure; ptx \"x\";";
    assert_lowers(&format!("{head} lower dialect;"), &["\"nvvm.a\"(%in0) : (i32) -> (i32)"]);
    assert_lowers(&format!("{head} lower dialect packed;"), &["-> (!llvm.struct<(i32)>)"]);
    assert_lowers(&format!("{head} result s: f32; lower dialect unpacked;"), &["-> (i32, f32)"]);
    assert_lowers(
        &format!(
            "{head} lower dialect \"d.op\" (y, i64(n), x) {{ n, w = i64(n), c = n > 9, u = unit(n), gone = unit(y) }} segments;"
        ),
        &[
            "{value = 5 : i64}",
            "\"d.op\"(%0, %in0) {n = 5 : i32, w = 5 : i64, c = false, u = unit, operandSegmentSizes = array<i32: 0, 1, 1>}",
        ],
    );
    assert_lowers(
        &format!("{head} replaces dialect; lower asm \"x;\" if y; lower intrinsic \"llvm.nvvm.x{{n}}\" (x, x);"),
        &["\"llvm.call_intrinsic\"(%in0, %in0) {intrin = \"llvm.nvvm.x5\""],
    );
}

#[test]
fn assembly_derives_its_numbers_constraints_and_flags() {
    assert_lowers(
        "operand p: i1; operand x[2]: f32; result r: i64; effects pure; lower asm \"{@p}x {r}, {x};\";",
        &["{asm_string = \"@$1 x $0, {$2, $3};\", constraints = \"=l,b,f,f\"}"],
    );
    assert_lowers(
        "operand x: i32; result r = x; effects writes(global); lower asm \"x {r};\";",
        &["constraints = \"=r,0,~{memory}\", has_side_effects = unit}"],
    );
    assert_lowers(
        "result r: i32; effects pure; lower asm \"x {r};\" assume(0..32);",
        &["{value = 31 : i32}", "llvm.intr.assume"],
    );
}

#[test]
fn each_lack_adds_its_guard() {
    let head = "operand x: i32; result r: i32; effects reads(shared), convergent; ptx \"x\"; lower dialect;";
    let count = |lacks: &str, part: &str| each(&format!("op a {{ {head} {lacks} }}"), ir)[0].matches(part).count();
    assert_eq!(count("lacks cse, merging,;", "llvm."), 0);
    assert_eq!(count("lacks convergence \"why\";", "@llvm.sideeffect"), 2);
    assert_eq!(count("lacks memory, if x;", "~{memory}"), 2);
    assert_eq!(count("lacks memory if !x;", "~{memory}"), 0);
    assert_eq!(count("lacks anchor;", "llvm.inline_asm"), 2);
}

#[test]
fn notes_reach_the_definition() {
    let definitions = accepted(&format!(
        "/* a */ //// b\n/// Doc.\nop a {{ /// Field.\n operand x: i32; fragments x,; alias old; differs \"why\"; {REST} }} // c"
    ));
    let op = &definitions.ops[0];
    assert_eq!([&op.doc, &op.field_docs[0], &op.aliases[0], &op.differences[0]], ["Doc.", "Field.", "old", "why"]);
    assert_eq!(op.fragments, [0]);
}

#[test]
fn any_list_may_end_with_a_comma() {
    let text = "enum E { a, } class C<p,> { effects reads(global,), volatile,; } op a: C<1,>, {
        attr e: E in [a,]; operand x: ptr<global,>; table e, -> n, { a, -> min(1, 2,),; }
        requires sm in [90a,],; ptx match e { a => \"x{n}\", }; lower dialect (x,) { e, }; lacks memory,; }";
    assert_eq!(each(text, Variant::ptx), ["x1"]);
}
