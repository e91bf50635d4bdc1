//! Holds the source to the layout in docs/architecture.md: what may use what.

mod crates;
mod fixtures;
mod modules;
mod paths;
mod rules;

use crates::Workspace;
use modules::Modules;
use std::path::Path;

fn workspace() -> Workspace {
    Workspace::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
}

fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn crates_depend_one_way() {
    assert_none(crates::wrong_dependencies(&workspace().dependencies));
}

#[test]
fn modules_import_one_way() {
    let workspace = workspace();
    let written_by_hand = workspace.roots.iter().filter(|root| root.package != "nvvm-ops");
    assert_none(written_by_hand.flat_map(|root| rules::circles(&Modules::read(&root.file))).collect());
}

#[test]
fn each_runtime_folder_uses_only_those_before_it() {
    let runtime = Modules::read(workspace().library("nvvm-runtime"));
    assert_none(rules::against_order(&runtime, &["ffi", "build", "expand", "read", "passes", "avoid", "compile"]));
}

#[test]
fn only_the_modules_that_call_c_have_unsafe_code() {
    let allowed = [("nvvm-runtime", "ffi"), ("nvvm-launch", "gpu"), ("nvvm-examples", "cublas")];
    let workspace = workspace();
    let faults = workspace.roots.iter().flat_map(|root| {
        let module = allowed.iter().find(|(package, _)| *package == root.package).map(|(_, module)| *module);
        rules::unsafe_outside(&Modules::read(&root.file), module)
    });
    assert_none(faults.collect());
}

#[test]
fn the_model_and_the_analysis_touch_no_file_and_no_process() {
    for library in ["nvvm-analysis", "nvvm-model"] {
        assert_none(rules::outside_world(&Modules::read(workspace().library(library))));
    }
}
