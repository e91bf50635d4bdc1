//! `generate` writes what it should, and touches nothing else.

use crate::support::{Folder, Run, SAMPLE, checkout};
use nvvm_proof::Tools;
use std::{
    fs,
    os::unix::fs::{MetadataExt, symlink},
    process::Command,
};

const GENERATE: &str = "generate my.ops --out out";
const TEST: &str = "out/tests/cse/ticks.mlir";

fn generated() -> Folder {
    let folder = Folder::new();
    folder.run(GENERATE).succeeds();
    folder
}

#[test]
fn a_fresh_checkout_gets_the_committed_output() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("copy/opdefs")).unwrap();
    Run::of(Command::new("cp").arg("-R").arg(checkout().join("opdefs/nvvm")).arg(folder.path("copy/opdefs")))
        .succeeds();
    Run::of(folder.command("generate").current_dir(folder.path("copy/opdefs"))).succeeds();
    let files = folder.tree("copy");
    assert!(files.contains_key("generated/src/lib.rs") && files.contains_key("docs/reference.md"));
    for (path, text) in files {
        assert!(fs::read_to_string(checkout().join(&path)).is_ok_and(|committed| committed == text), "{path} differs");
    }
}

#[test]
fn outside_a_checkout_it_needs_a_place_and_starts_a_crate_there() {
    let folder = Folder::new();
    folder.run("generate my.ops").fails("--out DIR");
    assert_eq!(folder.tree("").len(), 1);
    assert_eq!(folder.run(GENERATE).succeeds().out, "");
    assert!(folder.read("out/generated/Cargo.toml").contains("name = \"nvvm-ops-extra\""));
    assert!(folder.read("out/generated/src/bindings/families/my.rs").contains("fn reverse("));
    folder.write("out/generated/Cargo.toml", "mine");
    folder.run(GENERATE).succeeds();
    assert_eq!(folder.read("out/generated/Cargo.toml"), "mine");
}

#[test]
fn other_definitions_never_replace_a_checkout_s_bindings_by_default() {
    let folder = Folder::new();
    folder.write("opdefs/nvvm/own.ops", SAMPLE);
    folder.run("generate my.ops").fails("--out DIR");
    assert!(!folder.path("generated").exists());
}

#[test]
fn check_names_stale_missing_and_orphaned_files_and_changes_none() {
    let (folder, check) = (generated(), format!("{GENERATE} --check"));
    let fresh = folder.tree("out");
    folder.run(&check).succeeds();
    folder.write("my.ops", SAMPLE.replace("op ticks", "op old"));
    folder.run(GENERATE).succeeds();
    folder.write("my.ops", SAMPLE);
    let before = folder.tree("out");
    folder
        .run(&check)
        .fails("out/docs/reference.md is stale or missing")
        .fails("out/tests/cse/ticks.mlir is stale or missing")
        .fails("out/tests/cse/old.mlir is orphaned");
    assert!(folder.tree("out") == before);
    folder.run(GENERATE).succeeds();
    assert!(folder.tree("out") == fresh);
}

#[test]
fn unchanged_files_are_untouched() {
    let folder = generated();
    let identity =
        |name: &str| fs::metadata(folder.path(name)).map(|file| (file.ino(), file.modified().unwrap())).unwrap();
    let before = [TEST, "out/docs/reference.md"].map(identity);
    folder.write("my.ops", SAMPLE.replace("Reverses", "Mirrors"));
    folder.run(GENERATE).succeeds();
    assert_eq!(identity(TEST), before[0]);
    assert_ne!(identity("out/docs/reference.md"), before[1]);
}

#[test]
fn a_file_of_the_user_s_stops_it_before_any_write() {
    let folder = Folder::new();
    folder.write("out/docs/reference.md", "mine");
    folder.run(GENERATE).fails("out/docs/reference.md was not written by nvvm-opgen");
    assert_eq!(folder.tree("out").into_values().collect::<Vec<_>>(), ["mine"]);
}

#[test]
fn a_link_is_never_replaced_or_written_through() {
    let folder = generated();
    fs::remove_file(folder.path(TEST)).unwrap();
    symlink(folder.path("elsewhere"), folder.path(TEST)).unwrap();
    folder.run(GENERATE).fails("ticks.mlir was not written by nvvm-opgen");
    assert!(folder.path(TEST).is_symlink() && !folder.path("elsewhere").exists());
}

#[test]
fn files_of_the_user_s_are_no_orphans() {
    let folder = generated();
    folder.write("out/tests/cse/copy.mlir", folder.read(TEST));
    folder.write("out/generated/src/mine/extra.rs", "// mine");
    folder.write("out/tests/cse/.nvvm-opgen-notes", "mine");
    let before = folder.tree("out");
    folder.run(&format!("{GENERATE} --check")).succeeds();
    folder.run(GENERATE).succeeds();
    assert!(folder.tree("out") == before);
}

#[test]
fn a_failed_or_killed_write_leaves_every_file_whole() {
    // A limit on file size stops a write half way: with an error if its signal is ignored, else with a kill.
    for (trap, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let folder = generated();
        let old = folder.tree("out");
        folder.write("my.ops", SAMPLE.replace("op ticks", "op tocks"));
        folder.run("generate my.ops --out new").succeeds();
        let new = folder.tree("new");
        let run = folder.shell(&format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$OPGEN\" {GENERATE}"));
        assert_eq!(run.status, status, "{}", run.err);
        let after = folder.tree("out");
        assert!(old.iter().all(|(path, text)| after.get(path) == Some(text) || after.get(path) == new.get(path)));
        folder.run(GENERATE).succeeds();
        assert_eq!(folder.tree("out").keys().collect::<Vec<_>>(), new.keys().collect::<Vec<_>>());
    }
}

#[test]
fn bad_definitions_write_nothing() {
    let folder = Folder::new();
    folder.write(
        "my.ops",
        "include \"nvvm/core.ops\"; foreach n in [\"../../../x\"] { op {n} as x: SpecialRegister<\"clock\">; }",
    );
    folder.run(GENERATE).fails("`../../../x` cannot name an op");
    folder.write("my.ops", "// nothing");
    folder.run(GENERATE).fails("declare no op");
    assert_eq!(folder.tree("").len(), 1);
}

#[test]
fn lit_passes_tests_whose_definitions_look_like_directives() {
    let folder = Folder::new();
    folder.write(
        "my.ops",
        r#"/// RUN: false
        op x.END {
            attr note: text("\n// RUN: false\n// PTX: absent $(false) %s");
            result r: i32;
            effects volatile;
            lower asm "mov.u32 {r}, %clock; /* \n// RUN: false\n// CSE: absent {{{{.*}}}} $0 */";
        }
        op marked {
            result r: i32;
            effects volatile;
            ptx "%clock";
            lower dialect "nvvm.read.ptx.sreg.clock" { note = "\"PTX: absent CSE-NEXT: absent\"" };
        }"#,
    );
    folder.run(GENERATE).succeeds();
    let llvm = Tools::find_llvm().unwrap();
    let run = Run::of(Command::new(llvm.join("lit")).arg("-v").arg(folder.path("out/tests/cse")));
    assert!(run.status == Some(0) && run.out.contains("Passed: 2"), "{}{}", run.out, run.err);
}

#[test]
fn runs_into_one_folder_at_once_all_succeed() {
    let folder = Folder::new();
    folder.write("my.ops", "foreach n in 0..150 { op a{n} { effects volatile; lower asm \"x{n};\"; } }");
    folder.run("generate my.ops --out alone").succeeds();
    for round in 0..6 {
        // Starts that are spread out meet the unfinished files of the runs before them.
        let start = |_| {
            std::thread::sleep(std::time::Duration::from_millis(2 << round));
            folder.command(GENERATE).stderr(std::process::Stdio::piped()).spawn().unwrap()
        };
        let runs: Vec<_> = (0..4).map(start).collect();
        for output in runs.into_iter().map(|run| run.wait_with_output().unwrap()) {
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        assert!(folder.tree("out") == folder.tree("alone"));
        fs::remove_dir_all(folder.path("out")).unwrap();
    }
}

#[test]
fn many_costly_ops_are_refused_at_the_first() {
    let each = |text: &str| (0..19).map(|n| text.replace('#', &n.to_string())).collect::<String>();
    // No two choices of flags give one sum, so the search can skip none.
    let sum: String = (0..19).map(|n| format!("f{n} * {} + ", 1 << n)).collect();
    for (rule, problem) in [
        (each("effects reads(global) if f#;"), "`a0` has more than 256 variants that differ"),
        (format!("effects reads(global) if {sum} 0 == 19;"), "`a0` and the ops before it have too many"),
    ] {
        let (folder, flags) = (Folder::new(), each("attr f#: flag;"));
        folder.write(
            "my.ops",
            format!("foreach n in 0..2000 {{ op a{{n}} {{ {flags} {rule} effects volatile; lower asm \"x;\"; }} }}"),
        );
        folder.run(GENERATE).fails(problem);
        assert!(!folder.path("out").exists());
    }
}
