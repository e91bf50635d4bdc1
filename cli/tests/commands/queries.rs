//! `list` and `explain`.

use crate::support::Folder;
use serde_json::{Value, json};

#[test]
fn the_json_list_gives_the_cautious_answers_for_the_built_in_ops() {
    let ops: Vec<Value> = serde_json::from_str(&Folder::new().run("list --json").succeeds().out).unwrap();
    let answers = |op: &Value| {
        json!(["mergeable", "removable", "speculatable", "convergent"].map(|key| op[key].as_bool().unwrap()))
    };
    ops.iter().for_each(|op| drop(answers(op)));
    for (name, expected) in [
        ("read.ptx.sreg.tid.x", [true, true, true, false]),
        ("read.ptx.sreg.clock64", [false, false, false, false]),
        ("read.ptx.sreg.smid", [false, false, false, false]),
        ("tcgen05.ld.red", [false, false, false, true]),
        ("ldg", [true, true, false, false]),
    ] {
        assert_eq!(answers(ops.iter().find(|op| op["name"] == name).unwrap()), json!(expected), "{name}");
    }
}

#[test]
fn an_effect_of_one_variant_counts_for_the_op() {
    let folder = Folder::new();
    folder.write(
        "my.ops",
        "op a { attr f: flag; result r: i32; effects pure if !f, volatile if f; lower asm \"x {r};\"; }",
    );
    assert!(folder.run("list --json my.ops").succeeds().out.contains("\"mergeable\": false"));
}

#[test]
fn a_target_is_read_as_people_type_it() {
    let folder = Folder::new();
    let names = |target: &str| {
        let out = folder.run(&format!("list my.ops --target {target}")).succeeds().out;
        out.lines().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    for target in ["sm_90a", "SM_90A", "sm90a", "90a", "compute_90a"] {
        assert_eq!(names(target), "ticks reverse", "{target}");
    }
    assert_eq!(names("sm_80"), "ticks");
    folder.run("list my.ops --target sm_91").fails("sm_91");
}

#[test]
fn explain_shows_each_side_of_an_op_by_any_of_its_names() {
    let folder = Folder::new();
    let text = folder.run("explain read.ptx.sreg.clock64").succeeds().out;
    for part in ["Signature", "Effects\n  volatile", "Targets", "Guards", "b.clock64().build()?", "\nIR\n", "%clock64"]
    {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
    for name in ["clock64", "nvvm.read.ptx.sreg.clock64"] {
        assert_eq!(folder.run(&format!("explain {name}")).out, text);
    }
}

#[test]
fn explain_takes_other_definitions_and_suggests_a_near_name() {
    let folder = Folder::new();
    assert!(folder.run("explain reverse --defs my.ops").succeeds().out.ends_with("PTX\n  brev.b32 res, value;\n"));
    folder.run("explain revrese --defs my.ops").fails("did you mean `reverse`?");
}

/// The words of each line of the table.
fn rows(text: &str) -> Vec<String> {
    let table = text.split_once("\nTable\n").unwrap().1.split_once("\n\n").unwrap().0;
    table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn explain_shows_an_op_s_table_and_narrows_it() {
    let folder = Folder::new();
    let text = folder.run("explain mma.sync shape=m16n8k16 type_a=f16").succeeds().out;
    let inputs = "4 x vector<2, f16> 2 x vector<2, f16>";
    let narrowed = [
        "shape type_a type_b type_c a b c d Needs".to_string(),
        format!("m16n8k16 f16 f16 f16 {inputs} 2 x vector<2, f16> 2 x vector<2, f16> PTX 7.0 and sm_80 or later"),
        format!("m16n8k16 f16 f16 f32 {inputs} 4 x f32 4 x f32 PTX 7.0 and sm_80 or later"),
    ];
    assert_eq!(rows(&text)[1..], narrowed);
    assert!(text.ends_with("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16\n"), "{text}");
    let all = rows(&folder.run("explain mma.sync").succeeds().out);
    assert!(all.len() > 20 && narrowed.iter().all(|row| all.contains(row)), "{all:#?}");
}

#[test]
fn explain_says_what_is_wrong_with_a_field_or_a_value() {
    let folder = Folder::new();
    for (settings, message) in [
        ("shap=m8n8k4", "no attribute `shap`\n  = help: did you mean `shape`?"),
        ("shape=m9", "cannot have `shape` = m9\n  = help: `shape` may be m8n8k4, "),
        ("shape=m8n8k4 type_a=bf16", "`type_a` = bf16 with `shape` = m8n8k4\n  = help: `type_a` may be f16, f64"),
        ("type_a=f16 bit_op=xor_popc", "help: leave `bit_op` out"),
        ("a=1", "`a` of `mma.sync` is not an enum, a flag or an integer attribute"),
        ("type_a=f16 type_a=f16", "`type_a` is given twice"),
    ] {
        folder.run(&format!("explain mma.sync {settings}")).fails(message);
    }
    let run = folder.run("explain mma.sync shape");
    assert!(run.status == Some(2) && run.err.contains("FIELD=VALUE"), "{run:?}");
}

#[test]
fn a_count_of_one_has_a_singular_noun() {
    let folder = Folder::new();
    folder.write("my.ops", "op a { effects volatile; lower asm \"x;\"; }");
    assert_eq!(folder.run("check my.ops").succeeds().err, "1 op is well formed\n");
    assert!(folder.run("generate my.ops --out out").succeeds().err.starts_with("1 op, "));
    assert!(folder.read("out/docs/reference.md").contains("\n1 op. "));
}
