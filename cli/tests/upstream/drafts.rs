//! `sync --write` drafts each op that has no definition.

use crate::support::*;
use std::{fs, path::Path, process::Command};

/// Deletes every `unknown` line, and puts in each op what `stated` gives for its name.
fn filled_in(drafts: &str, stated: impl Fn(&str) -> &'static str) -> String {
    let (mut op, mut out) = ("", String::new());
    for line in drafts.lines().filter(|line| !line.trim_start().starts_with("unknown \"")) {
        op = line.strip_prefix("op ").and_then(|rest| rest.split(' ').next()).unwrap_or(op);
        out += &format!("{line}\n");
        if line.trim_start().starts_with("lower ") {
            out += stated(op);
        }
    }
    out
}

/// Makes any draft pass `check`. Without `differs`, those that do more than this would be refused.
const PLACEHOLDER: &str = r#"effects volatile; differs "Not under test."; ptx "";"#;

/// What a maintainer adds to the draft of each op in control.ops.
const CONTROL: [(&str, &str); 5] = [
    ("breakpoint", r#"effects volatile; ptx "brkpt";"#),
    ("exit", r#"effects exits, reads(memory), convergent; ptx "exit"; lacks memory;"#),
    ("nanosleep", r#"effects volatile; requires ptx >= 6.3, sm >= 70; ptx "nanosleep.u32";"#),
    ("pmevent", r#"effects volatile; check !event_id != !masked_event_id else "give one"; ptx "pmevent.mask";"#),
    (
        "setmaxregister",
        r#"effects writes(warp), convergent; requires ptx >= 8.0, sm in [90a];
           ptx "setmaxnreg.{action == increase ? "inc" : "dec"}.sync.aligned.u32";"#,
    ),
];

#[test]
fn a_deleted_family_comes_back_once_its_unknowns_are_stated() {
    let (definitions, mlir) = (Folder::definitions(), Folder::only_mlir());
    fs::remove_file(definitions.file("control.ops")).unwrap();
    let before = definitions.contents();
    let sync =
        || opgen(&["sync", "--json", "--write", "--include", mlir.path(), "--defs", definitions.path()]).exits(0);
    let report = sync().json();
    let added = names(&report["added"]);
    assert!(CONTROL.iter().all(|(op, _)| added.contains(op)), "{added:?}");
    let drafts = definitions.read("drafts.ops");
    let mut after = definitions.contents();
    after.remove("drafts.ops");
    assert!(after == before, "only the drafts are new");
    assert!(!drafts.lines().any(|line| line.trim_start().starts_with("effects")), "effects are never guessed");
    opgen(&["check", definitions.path()]).fails_with("is a draft: its `effects`");

    assert!(sync().err.contains("drafts.ops still holds drafts, so nothing is written"));
    assert_eq!(definitions.contents().len(), before.len() + 1);

    let ranges = [("event_id?: int", " in 0..=14"), ("reg_count: int", " in 24..=256 step 8")];
    let drafts = ranges.iter().fold(drafts, |text, (field, range)| edited(&text, field, &format!("{field}{range}")));
    let stated = |op: &str| CONTROL.iter().find(|(name, _)| *name == op).expect(op).1;
    definitions.write("drafts.ops", &filled_in(&drafts, stated));
    opgen(&["check", definitions.path()]).exits(0);
    opgen(&[&["verify", "--defs", definitions.path()], &added[..]].concat()).exits(0).prints(": 0 faults");
    assert_eq!(names(&sync().json()["added"]), [""; 0]);
    generated_builders_and_tests_work(&definitions);
}

/// Generates a whole crate, runs a kernel's worth of the drafted builders, and their lit tests.
fn generated_builders_and_tests_work(definitions: &Folder) {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    // A fixed place, so that a second run reuses the first one's build.
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("drafted");
    opgen(&["generate", definitions.path(), "--out", out.to_str().unwrap()]).exits(0);
    let filter = format!("--filter=:: ({})", CONTROL.map(|(op, _)| op).join("|"));
    let lit = Command::new(toolchain("llvm/bin/lit")).arg(filter).arg(out.join("tests/cse")).output().unwrap();
    assert!(lit.status.success(), "{}", String::from_utf8_lossy(&lit.stdout));

    let needs = ["foreign", "launch", "macros", "runtime", "sim"]
        .map(|name| format!("nvvm-{name} = {{ path = {:?} }}\n", checkout.join(name)))
        .concat();
    let started = fs::read_to_string(out.join("generated/Cargo.toml")).unwrap();
    let manifest =
        format!("{}\n[workspace]\n[patch.crates-io]\n{needs}", started.split("\n[workspace]").next().unwrap());
    let user = r#"use nvvm_ops::prelude::*;
        fn main() -> nvvm_ops::Result<()> {
            let context = nvvm_ops::context();
            let module = nvvm_ops::GpuModule::new(&context, &nvvm_ops::registry(), "sm_80".parse()?)?;
            module.kernel("k").body(|b, _| b.nanosleep(9).build().and_then(|()| b.breakpoint().build()))?;
            Ok(println!("{}", module.compile_to_ptx()?))
        }"#;
    fs::write(out.join("generated/Cargo.toml"), manifest).unwrap();
    fs::write(out.join("generated/src/main.rs"), user).unwrap();
    fs::copy(checkout.join("Cargo.lock"), out.join("generated/Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.arg("run").current_dir(out.join("generated"));
    let ran = cargo
        .env("CARGO_TARGET_DIR", checkout.join("target/downstream"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .output()
        .unwrap();
    let ptx = String::from_utf8_lossy(&ran.stdout);
    assert!(ptx.contains("nanosleep.u32") && ptx.contains("brkpt"), "{}", String::from_utf8_lossy(&ran.stderr));
}

#[test]
fn every_op_of_the_dialect_gets_a_draft_that_lacks_only_what_it_marks() {
    let own = "// Written by hand.\ninclude \"nvvm/core.ops\";\n";
    let definitions = Folder::with(&[("drafts.ops", own)]);
    opgen(&["sync", "--write", "--include", Folder::only_mlir().path(), "--defs", definitions.path()]).exits(0);
    assert_eq!(definitions.read("drafts.ops"), own);
    opgen(&["fmt", "--check", definitions.path()]).exits(0);

    let drafts = definitions.read("drafts_2.ops");
    assert!(
        drafts.contains("attr scope: MemScope = cta;") && !drafts.contains("enum MemScope"),
        "a declared enum is reused"
    );
    definitions.write("drafts_2.ops", &filled_in(&drafts, |_| ""));
    opgen(&["check", definitions.path()]).fails_with("declares no effects");
    definitions.write("drafts_2.ops", &filled_in(&drafts, |_| PLACEHOLDER));
    assert!(opgen(&["check", definitions.path()]).exits(0).err.contains("185 ops"));
}

#[test]
fn from_21_to_22_the_dialect_gains_38_ops_and_loses_11() {
    let definitions = Folder::with(&[("empty.ops", "")]);
    opgen(&["sync", "--write", "--include", &toolchain("mlir-21/include"), "--defs", definitions.path()]).exits(0);
    let drafts = filled_in(&definitions.read("drafts.ops"), |_| PLACEHOLDER);
    definitions.write("drafts.ops", &drafts);
    let report =
        opgen(&["sync", "--json", "--include", Folder::only_mlir().path(), "--defs", definitions.path()]).json();
    assert_eq!(["added", "removed", "renamed"].map(|list| names(&report[list]).len()), [38, 11, 11]);
    for renamed in items(&report["renamed"]) {
        let (name, to) = (renamed["name"].as_str().unwrap(), renamed["to"].as_str().unwrap());
        let family = name.split('.').next().unwrap();
        assert_eq!(to, name.strip_suffix(".shared").unwrap_or(family));
    }
}
