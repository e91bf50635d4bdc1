//! `nvvm-run`, as a user calls it.

use serde_json::{Value, json};
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};
use tempfile::TempDir;

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/runs")
}

fn run(folder: &Path, more: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nvvm-run"));
    command.current_dir(folder).args(["kernel.ptx", "--launch", "launch.json"]).args(more).output().unwrap()
}

fn json_of(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

/// An array's type, shape and bytes.
fn array(path: &Path) -> (String, Vec<u64>, Vec<u8>) {
    let file = fs::read(path).unwrap();
    let mut rest = &file[..];
    let header = npyz::NpyHeader::from_reader(&mut rest).unwrap();
    (header.dtype().descr(), header.shape().into(), rest.into())
}

fn copy_of(case: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for entry in cases().join(case).read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn each_planted_mistake_is_found_and_its_twin_gives_the_right_result() {
    let all =
        Vec::from_iter(cases().read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    assert_eq!(all.len(), 48);
    for case in all {
        let (right, out) = (json_of(&fs::read(case.join("case.json")).unwrap()), TempDir::new().unwrap());
        let report =
            json_of(&run(&case, &["--json", "--schedules", "2", "--out-dir", out.path().to_str().unwrap()]).stdout);
        assert_eq!(report["errors"], json!([]), "{case:?}");
        let mut errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
        if let Some(kinds) = right["finds"].as_array() {
            let names_a_line = |finding: &Value| {
                let places = finding["related"].as_array().unwrap();
                right["lines"].as_array().is_none_or(|lines| places.iter().any(|place| lines.contains(&place["line"])))
            };
            assert!(
                errors.any(|finding| kinds.contains(&finding["kind"]) && names_a_line(finding)),
                "{case:?}: {report:#}"
            );
            continue;
        }
        assert_eq!(errors.next(), None, "{case:?}");
        for name in right["compare"].as_object().unwrap().keys() {
            let [found, wanted] =
                [out.path(), &case.join("expected")].map(|folder| array(&folder.join(format!("{name}.npy"))));
            assert!(found == wanted, "{case:?}: {name}");
        }
    }
}

#[test]
fn findings_come_as_text_and_sarif_and_obey_the_policy() {
    let case = cases().join("blocks_plain_add.wrong");
    let text = run(&case, &["--seed", "5"]);
    let said = String::from_utf8(text.stderr).unwrap();
    assert_eq!(text.status.code(), Some(1));
    assert!(
        said.starts_with("error: kernel.ptx:") && said.contains("[data-race]") && said.contains("`--seed 5`"),
        "{said}"
    );
    assert_eq!(json_of(&run(&case, &["--sarif"]).stdout)["runs"][0]["results"][0]["ruleId"], "data-race");
    assert_eq!(run(&case, &["--allow", "data-race"]).status.code(), Some(0));
    assert_eq!(run(&case, &["--no-checks"]).status.code(), Some(0));
    assert_eq!(run(&case, &["--allow", "races"]).status.code(), Some(2));
    let stopped = run(&cases().join("assert_fails.wrong"), &["--allow", "trap"]);
    assert!(stopped.status.code() == Some(1) && String::from_utf8_lossy(&stopped.stderr).contains("did not finish"));
}

#[test]
fn a_trace_has_warps_waits_copies_and_findings() {
    let folder = copy_of("expect_too_many_bytes.wrong");
    run(folder.path(), &["--trace", "trace.json"]);
    let trace = json_of(&fs::read(folder.path().join("trace.json")).unwrap());
    for (phase, start) in [("X", "runs"), ("X", "waits for parity 0"), ("b", "a copy of"), ("i", "deadlock")] {
        let fits = |event: &Value| event["ph"] == phase && event["name"].as_str().unwrap().starts_with(start);
        assert!(trace["traceEvents"].as_array().unwrap().iter().any(fits), "{start}");
    }
}

#[test]
fn no_input_and_no_other_kind_of_file_is_written_over() {
    let folder = copy_of("global_off_by_one.right");
    for (flag, place, kept) in
        [("--out-dir", ".", "x.npy"), ("--trace", "launch.json", "launch.json"), ("--trace", "case.json", "case.json")]
    {
        let before = fs::read(folder.path().join(kept)).unwrap();
        let output = run(folder.path(), &[flag, place]);
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot write"),
            "{flag} {place}"
        );
        assert_eq!(fs::read(folder.path().join(kept)).unwrap(), before);
    }
}

const COPY: &str =
    ".version 8.0\r\n.target sm_80\r\n.entry k(.param .u64 from, .param .u64 to) {\r\n.reg .b64 a, b;  .reg .b16 x;
    ld.param.u64 a, [from];  ld.param.u64 b, [to];  ld.global.u16 x, [a+2];  st.global.u16 [b], x; }";

fn folder_with(launch: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    // [[1, 2, 3], [4, 5, 6]], big-endian and by columns.
    let header = format!("{:117}\n", "{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }");
    let file = [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 0, 6]].concat();
    for (name, bytes) in [("kernel.ptx", COPY.as_bytes()), ("launch.json", launch.as_bytes()), ("x.npy", &file)] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

const LAUNCH: &str = r#"{"version": 1, "kernel": "k", "grid": [1, 1, 1], "block": [1, 1, 1],
    "buffers": {"x": {"from": "x.npy"}, "y": {"dtype": "uint16", "shape": []}}, "arguments": [{"buffer": "x"}, {"buffer": "y"}]}"#;

#[test]
fn an_array_is_read_however_it_was_saved() {
    let folder = folder_with(&format!("\u{feff}{LAUNCH}"));
    assert_eq!(run(folder.path(), &["--out-dir", "out"]).status.code(), Some(0));
    assert_eq!(array(&folder.path().join("out/y.npy")), ("'<u2'".into(), vec![], vec![2, 0]));
    assert_eq!(
        array(&folder.path().join("out/x.npy")),
        ("'>u2'".into(), vec![2, 3], vec![0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6])
    );
}

#[test]
fn ptx_that_was_saved_from_a_terminal_is_told_so() {
    let folder = folder_with(LAUNCH);
    fs::write(folder.path().join("kernel.ptx"), format!("\u{1b}[1m{COPY}")).unwrap();
    assert!(String::from_utf8_lossy(&run(folder.path(), &[]).stderr).contains("without colours"));
}

#[test]
fn a_bad_launch_is_refused_with_its_cause() {
    let cases = [
        ("\"version\": 1", "\"version\": 2", "has version 2"),
        ("\"grid\"", "\"gird\"", "launch.json:1:36: unknown field `gird`"),
        ("x.npy", "kernel.ptx", "not a file from `numpy.save`"),
        ("x.npy", "gone.npy", "cannot read gone.npy"),
        ("uint16", "bf16", "`bf16` is stored as uint16"),
        ("[]", "[100000, 100000]", "4 GiB"),
        ("\"y\": {", "\"../y\": {", "fit for a file"),
        ("{\"buffer\": \"y\"}", "{\"buffer\": \"z\"}", "in argument 1: there is no buffer `z`"),
        ("{\"buffer\": \"y\"}", "{\"u8\": 256}", "expected u8"),
        ("{\"buffer\": \"y\"}", "{\"f64\": 1}", "argument 1 is a float"),
    ];
    for (old, new, message) in cases {
        let output = run(folder_with(&LAUNCH.replace(old, new)).path(), &[]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(message), "{new}: {said}");
    }
}

#[test]
fn a_launch_file_of_version_1_still_opens() {
    let out = TempDir::new().unwrap();
    let output = run(&cases().join("../released/launch-1"), &["--out-dir", out.path().to_str().unwrap()]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let words = [1, 2, 3, 4, u32::MAX, 1_f32.to_bits(), 7, 8].map(u32::to_le_bytes);
    assert_eq!(array(&out.path().join("out.npy")).2, words.as_flattened());
}
