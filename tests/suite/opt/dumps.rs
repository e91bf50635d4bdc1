//! MLIR that other compilers dump.

use super::{findings, json};
use crate::support::{Hazard, TOOLS, nvvm_opt, opt, read};
use nvvm_ops::{FindingKind, MlirDump, Severity};
use serde_json::json;
use std::process::Command;

const FOUND: [&str; 4] =
    ["10 warning weak-flags", "11 warning weak-flags", "11 warning missing-guard", "13 error weak-flags"];

fn with(more: &str) -> String {
    read("data/dump.mlir").replace("// MORE", more)
}

/// Ops that another version of a dialect may have, each with what MLIR 22 has against it.
const OTHER_VERSIONS: [(&str, &str); 6] = [
    (
        r#"%6 = "nvvm.ldmatrix"(%shared) <{layout = #nvvm.mma_layout<row>, num = 1 : i32}> : (!llvm.ptr<3>) -> i32"#,
        "requires attribute",
    ),
    (r#""nvvm.tcgen05.wait"() <{kind = #nvvm.tcgen05_wait<both>}> : () -> ()"#, "load, store"),
    (r#""nvvm.cp.async.wait.group"() <{n = 0 : i32, relaxed}> : () -> ()"#, "has no property `relaxed`"),
    (r#"%6 = "tile.make"() : () -> !llvm.ptr<f32, 3>"#, "expected"),
    (r#"%6 = "llvm.fadd"(%1, %3) <{fastmathFlags = #llvm.fastmath<loose>}> : (f32, f32) -> f32"#, "nnan"),
    (
        r#"%6 = "nvvm.mma.sync"(%0, %0, %0, %0, %0) <{layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, operandSegmentSizes = array<i32: 2, 1, 2>, shape = #nvvm.shape<m = 16, n = 8, k = 8>}> : (i32, i32, i32, i32, i32) -> !llvm.struct<(i32, i32)>"#,
        "crashes on this `nvvm.mma.sync`",
    ),
];

#[test]
fn a_finding_points_into_the_dump_and_at_the_users_source() {
    let report = json(&["--lint", "-"], with(""));
    assert_eq!((findings(&report), &report["errors"]), (FOUND.map(String::from).into(), &json!([])));
    let merged = &report["findings"][3];
    assert_eq!(
        (&merged["file"], &merged["column"], &merged["function"]),
        (&json!("<stdin>"), &json!(12), &json!("sum"))
    );
    assert_eq!(merged["source"], json!({ "file": "sum.py", "line": 9, "column": 8 }));
    assert!(merged["danger"].as_str().unwrap().contains("merged with `ld.shared.f32` on line 10"), "{merged}");
    // The barrier has no location of its own.
    assert_eq!(report["findings"][1]["source"]["line"], 5);
}

#[test]
fn the_library_reads_a_dump_too() {
    let context = nvvm_ops::context();
    let dump = MlirDump::parse(&context, with("").as_bytes(), "k.mlir").unwrap();
    let unknown: Vec<String> = dump.unknown().iter().map(ToString::to_string).collect();
    assert_eq!(
        unknown,
        ["k.mlir:14:12: MLIR 22 has no op `nvvm.larger`", "k.mlir:15:12: MLIR 22 has no op `vector.splat`"]
    );
    let merged = nvvm_ops::lint(dump.module(), &nvvm_ops::registry()).findings.pop().unwrap();
    assert_eq!((merged.kind, merged.severity), (FindingKind::WeakFlags, Severity::Error));
    assert_eq!(merged.source.unwrap().to_string(), "sum.py:9:8");
}

#[test]
fn what_mlir_refuses_is_noted_and_kept_and_the_rest_is_linted() {
    for (op, why) in OTHER_VERSIONS {
        let report = json(&["--lint", "-"], with(op));
        assert_eq!((findings(&report), &report["errors"]), (FOUND.map(String::from).into(), &json!([])), "{op}");
        let mut notes = report["notes"].as_array().unwrap().iter().filter(|note| note["line"] == 16);
        assert!(notes.any(|note| note["message"].as_str().unwrap().contains(why)), "{op}: {}", report["notes"]);
        let hardened = opt(&["--harden", "-"], with(op));
        let mut parts = op.split([' ', '{', '}', ',']).filter(|part| !part.contains('%'));
        assert!(
            parts.all(|part| hardened.out.contains(part.trim_matches(['<', '>']))),
            "{op}: {}{}",
            hardened.out,
            hardened.err
        );
    }
}

#[test]
fn a_hardened_dump_lints_clean_keeps_its_locations_and_hardens_to_itself() {
    let all = OTHER_VERSIONS[..5].iter().zip(6..).map(|((op, _), value)| op.replace("%6", &format!("%{value}")) + "\n");
    let older = r#"%20 = "llvm.add"(%0, %0) <{overflowFlags = #llvm.overflow<nsw>}> : (i32, i32) -> i32"#;
    let once = opt(&["--harden", "-"], with(&(all.collect::<String>() + older))).out;
    assert!(once.contains("<{overflowFlags = #llvm.overflow<nsw>}>"), "{once}");
    for kept in
        ["\"tile.kernel\"", "\"vector.splat\"", "!shape = !tile.shape<\"4x4\">", "\"sum.py\":9:8", "llvm.sideeffect"]
    {
        assert!(once.contains(kept), "{kept}: {once}");
    }
    assert!(!once.contains("nvvm_ops$") && !once.contains("nvvm-ops input"), "{once}");
    assert_eq!(opt(&["--harden", "-"], &once).out, once);
    assert_eq!(opt(&["--lint", "-"], &once).status, Some(0));
}

#[test]
fn an_unknown_op_is_never_merged_or_removed_and_keeps_loads_apart() {
    let body = r#"llvm.func @k(%p: !llvm.ptr<1>) -> i32 {
        %a = llvm.load %p : !llvm.ptr<1> -> i32
        %x = "tile.next"() : () -> i32  %y = "tile.next"() : () -> i32
        %b = llvm.load %p : !llvm.ptr<1> -> i32
        %sum = llvm.add %a, %b : i32
        llvm.return %sum : i32 }"#;
    let merged = opt(&["--cse", "-"], body).out;
    assert_eq!((merged.matches("tile.next").count(), merged.matches("llvm.load").count()), (2, 2));
}

#[test]
fn a_plain_check_and_compiling_excuse_nothing() {
    let checked = opt(&["-"], with(OTHER_VERSIONS[0].0));
    assert!(
        checked.status == Some(1) && checked.err.contains("error: <stdin>:16:12: 'nvvm.ldmatrix' op"),
        "{}",
        checked.err
    );
    let unknown = "llvm.func @k() attributes {nvvm.kernel} {\n  \"tile.flush\"() : () -> ()\n  llvm.return }";
    let compiled = opt(&["--emit", "ptx", "--target", "sm_80", "-"], unknown);
    assert!(compiled.err.starts_with("error: <stdin>:2:3: `tile.flush` cannot be compiled"), "{}", compiled.err);
    let broken = json(&["--lint", "-"], with(r#""tile.use"(%missing) : (i32) -> ()"#));
    assert_eq!((&broken["errors"][0]["line"], &broken["errors"][0]["column"]), (&json!(16), &json!(18)), "{broken}");
}

#[test]
fn custom_syntax_names_its_dialect_and_the_way_out() {
    for (op, dialect) in [("tile.flush", "`tile`"), ("nvvm.larger %a, %a", "`nvvm`"), ("nvvm.barrier0 relaxed", "")] {
        let ran = opt(&["--lint", "-"], format!("llvm.func @k(%a: f32) {{\n  {op}\n  llvm.return }}"));
        assert!(
            ran.status == Some(1) && ran.err.starts_with("error: <stdin>:2:") && ran.err.contains(dialect),
            "{}",
            ran.err
        );
        assert!(dialect.is_empty() || ran.err.contains("--mlir-print-op-generic"), "{}", ran.err);
    }
}

#[test]
fn what_is_not_one_module_of_mlir_is_told_what_it_is() {
    let log = format!("// -----// IR Dump After A //----- //\n{}", with("")).repeat(2);
    for (text, help) in [
        (log.as_str(), "several dumps"),
        ("define void @k() { ret void }", "--input-format llvm"),
        ("\u{1b}[1mmodule {}", "colour codes"),
    ] {
        let ran = opt(&["--lint", "-"], text);
        assert!(ran.status == Some(1) && ran.err.contains(help), "{}", ran.err);
    }
}

#[test]
fn bytecode_is_read_as_its_text_is() {
    let (folder, text) = (tempfile::tempdir().unwrap(), Hazard::named("merged-smid").text);
    let file = folder.path().join("k.mlirbc");
    TOOLS.llvm_tool("mlir-opt", &["--emit-bytecode", "-o", file.to_str().unwrap()], &text).unwrap();
    let bytecode = std::fs::read(&file).unwrap();
    for flags in [&["--harden", "-"][..], &["--emit", "ptx", "--target", "sm_80", "-"]] {
        assert_eq!(opt(flags, &bytecode).out, opt(flags, &text).out);
    }
    let report = json(&["--lint", file.to_str().unwrap()], "");
    let (line, listing) = (report["findings"][1]["line"].as_u64().unwrap(), opt(&["-"], &bytecode).out);
    assert!(listing.lines().nth(line as usize - 1).unwrap().contains("%1 = nvvm.read.ptx.sreg.smid"), "{report}");
    assert_eq!(report["findings"][1]["source"]["line"], 9);
    let cut = opt(&["--lint", "-"], &bytecode[..bytecode.len() / 2]);
    assert!(cut.status == Some(1) && cut.err.contains("cannot read this bytecode"), "{}", cut.err);
}

#[test]
fn a_module_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((1 << 30) + 1).unwrap();
    for script in ["\"$0\" \"$1\"", "\"$0\" - < \"$1\""] {
        // Reading it would need more memory than this.
        let mut command = Command::new("sh");
        command.args(["-c", &format!("ulimit -d 800000; {script}")]).arg(nvvm_opt()).arg(file.path());
        let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(said.contains("larger than the limit of 1024 MiB"), "{said}");
    }
}
