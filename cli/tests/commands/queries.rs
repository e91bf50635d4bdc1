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
