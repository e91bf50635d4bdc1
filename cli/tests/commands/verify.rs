//! `verify` passes sound definitions, and names the variant of each fault.

use crate::support::{Folder, Run, SAMPLE};
use nvvm_proof::Assembler;

/// One op on one target, with these members too.
fn shift(members: &str) -> Folder {
    let folder = Folder::new();
    folder.write(
        "my.ops",
        format!(
            "ptx_versions [7.0]; target sm_80 ptx 7.0; enum Width {{ b32, b7 }}
             op shift {{ operand x: i32; result r: i32; {members} effects pure; lower asm \"shl.{{width}} {{r}}, {{x}}, {{by}};\"; }}"
        ),
    );
    folder
}

#[test]
fn a_sound_definition_passes() {
    let run = shift("attr width: Width in [b32]; let by = 1;").run("verify --all --defs my.ops").succeeds();
    assert!(run.out.starts_with("1 op, ") && run.out.ends_with(": 0 faults\n"), "{}", run.out);
}

#[test]
fn a_variant_that_ptxas_refuses_is_named() {
    let run =
        shift("attr width: Width; let by = 1;").run("verify --all --defs my.ops").fails("shift(x = i32, width = b7)");
    assert!(!run.err.contains("width = b32"), "{}", run.err);
}

#[test]
fn a_definition_that_is_too_strict_is_named() {
    let folder = shift("let width = \"b32\"; attr by: int in [1, 2]; check by == 1 else \"no\";");
    folder.run("verify --all --defs my.ops").fails("shift(x = i32, by = 2)");
}

#[test]
fn an_effect_that_the_tools_contradict_is_named() {
    let folder = Folder::new();
    let wrong =
        "op lane { result r: i32; effects volatile; ptx \"%laneid\"; lower dialect \"nvvm.read.ptx.sreg.laneid\"; }";
    folder.write("my.ops", format!("{SAMPLE}{wrong}"));
    folder.run("verify lane --defs my.ops").fails("lane()");
}

#[test]
fn a_missing_tool_fails() {
    let folder = Folder::new();
    folder.run("verify --defs my.ops --ptxas ./gone").fails("cannot run ./gone");
    Run::of(folder.command("verify --defs my.ops").env("MLIR_SYS_220_PREFIX", "gone").env("PATH", ""))
        .fails("cannot find mlir-opt 22");
    folder.script("other", "echo hello");
    folder.run("verify --defs my.ops --ptxas ./other").fails("it is not ptxas");
}

#[test]
fn a_crash_of_a_tool_names_the_variant() {
    let folder = Folder::new();
    let real = Assembler::find_all().unwrap().remove(0).path;
    folder.script(
        "crashing",
        &format!("grep -qs brev.b64 -- \"$2\" </dev/null && kill -KILL $$\nexec '{}' \"$@\"", real.display()),
    );
    folder.run("verify reverse --defs my.ops --ptxas ./crashing").fails("reverse(value = i64)").fails("crashed");
}

#[test]
fn random_programs_of_sound_ops_pass() {
    let folder = Folder::new();
    let peek =
        "op peek { operand at: i32; result r: i32; effects reads(shared); lower asm \"ld.shared.b32 {r}, [{at}];\"; }";
    folder.write("my.ops", format!("{SAMPLE}{peek}"));
    let run = folder.run("verify --programs 12 --seed 3 --way stock-guarded --defs my.ops").succeeds();
    assert_eq!(run.out, "12 programs (stock-guarded): 0 faults\n");
}

#[test]
fn random_programs_expose_a_lowering_that_breaks_its_effects() {
    let folder = Folder::new();
    let wrong = "op x { result r: i32; effects volatile; ptx \"%tid.x\"; lower dialect \"nvvm.read.ptx.sreg.tid.x\"; }";
    folder.write("my.ops", format!("{SAMPLE}{wrong}"));
    folder.run("verify x --programs 3 --way stock-guarded --defs my.ops --keep found").fails("effects: in lane");
    let found = folder.tree("found");
    let is_small_case = |text: &String| text.contains("//| (variant x)") && text.lines().count() < 40;
    assert!(found.values().any(is_small_case) && found.keys().all(|name| name.ends_with(".mlir")), "{found:#?}");
}

#[test]
fn the_options_of_random_programs_are_checked() {
    for (arguments, message) in [
        ("--programs 0", "invalid value '0'"),
        ("--programs 5 --all", "cannot be used with"),
        ("--programs 5 --way mine", "possible values"),
        ("--keep found", "--programs"),
    ] {
        let run = Folder::new().run(&format!("verify {arguments}"));
        assert!(run.status == Some(2) && run.err.contains(message), "{run:?}");
    }
}

#[test]
fn a_killed_ptxas_is_no_refusal_and_proves_nothing() {
    let real = Assembler::find_all().unwrap().remove(0).path;
    let strict_value = shift("let width = \"b32\"; attr by: int in [1, 2]; check by == 1 else \"no\";");
    let strict_target = shift("let width = \"b32\"; let by = 1; requires sm >= 86;");
    strict_target.write("my.ops", strict_target.read("my.ops") + "target sm_86 ptx 7.1;");
    strict_target.write("my.ops", strict_target.read("my.ops").replace("[7.0]", "[7.0, 7.1]"));
    for (folder, pattern) in [(strict_value, "shl.b32.*, [02];"), (strict_target, "^.target sm_80")] {
        // A wrapper reports a signal as a status, and a tool that runs out of memory may say nothing.
        for end in ["kill -KILL $$", "kill -TERM $$", "echo Killed >&2; exit 137", "exit 1"] {
            let body =
                format!("grep -qs '{pattern}' -- \"$2\" </dev/null && {{ {end}; }}\nexec '{}' \"$@\"", real.display());
            folder.script("dying", &body);
            folder.run("verify --all --stock --defs my.ops --ptxas ./dying").fails("is not proved");
            assert!(!folder.path("cache").exists(), "{end}");
        }
    }
}

#[test]
fn a_wrong_target_rule_is_told_the_right_line() {
    for wrong in ["", "requires sm >= 100, ptx >= 8.6;"] {
        let folder = Folder::new();
        let platform =
            "ptx_versions [7.0, 7.8, 8.0, 8.6]; target sm_80 ptx 7.0; target sm_90 ptx 7.8; target sm_100 ptx 8.6;";
        let op = |rule: &str| {
            let text = format!(
                "op peak {{ operand a: i32; operand b: i32; result r: i32; effects pure; {rule} lower asm \"max.s16x2 {{r}}, {{a}}, {{b}};\"; }}"
            );
            folder.write("my.ops", format!("{platform}{text}"));
            folder.run("verify --all --stock --defs my.ops")
        };
        let right = "requires ptx >= 8.0, sm >= 90;";
        op(wrong).fails(&format!("write `{right}`"));
        op(right).succeeds();
    }
}
