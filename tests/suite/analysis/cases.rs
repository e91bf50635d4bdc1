//! The cases of `tests/analysis`, each in one IR. A header names the `TARGET`, and may say:
//! - `REJECT`: the right result is an error that holds this text.
//! - `LINT`: the kind of the error that the lint gives, just where stock tools get it wrong; or `none`.

use super::{lowered, translated};
use crate::{
    llvm_ir::hazards::stock_ptx,
    support::{TOOLS, opt, path},
};
use nvvm_model::support::parallel;
use std::{fs, path::Path};

fn judge(file: &Path) {
    let (name, text) = (file.display().to_string(), fs::read_to_string(file).unwrap());
    let header =
        |key: &str| text.lines().find_map(|line| line.split_once(&format!(" {key}: "))).map(|(_, value)| value);
    let gpu = header("TARGET").unwrap();
    let run = |flags: &[&str]| opt(&[flags, &["--target", gpu, &name]].concat(), "");
    let ours = run(&["--emit", "ptx"]);
    if let Some(expected) = header("REJECT") {
        return assert!(
            ours.status == Some(1) && ours.err.replace(&name, "").contains(expected),
            "{name}: {}",
            ours.err
        );
    }
    let complaint = |ptx: &str| {
        let code = Vec::from_iter(ptx.lines().filter_map(|line| line.split("//").next()));
        TOOLS.file_check(&text.replace(" CHECK", " PTX"), &code.join("\n")).unwrap()
    };
    let stock = |text: &str| match name.ends_with(".ll") {
        true => stock_ptx(text, gpu),
        false => stock_ptx(&translated(&lowered(text).unwrap()).unwrap(), gpu),
    };
    assert_eq!((complaint(&ours.out), &*ours.err), (None, ""), "{name}: our pipeline");
    assert_eq!(complaint(&stock(&run(&["--harden"]).out)), None, "{name}: hardened");

    let (kind, said) = (header("LINT").unwrap(), run(&["--lint"]).err);
    let errors = Vec::from_iter(said.lines().filter(|line| line.starts_with("error: ")));
    assert_eq!(complaint(&stock(&text)).is_none(), kind == "none", "{name}: whether stock tools get it right");
    assert!(
        if kind == "none" { errors.is_empty() } else { errors.iter().any(|line| line.contains(&format!("[{kind}]"))) },
        "{name}: {said}"
    );
}

#[test]
fn each_case_is_judged_as_stock_tools_bear_out_and_is_mended_both_ways() {
    let files = Vec::from_iter(fs::read_dir(path("analysis")).unwrap().map(|entry| entry.unwrap().path()));
    assert!(files.len() >= 15);
    parallel(&files, |file| judge(file));
}

#[test]
fn a_form_that_only_older_gpus_lack_is_an_error_there() {
    let file = path("analysis/false-error-arrive-drop.mlir");
    let ran = opt(&["--lint", "--fail-on", "error", "--target", "sm_80", file.to_str().unwrap()], "");
    assert!(ran.status == Some(1) && ran.err.contains("[unsound-op]"), "{}", ran.err);
}
