//! The workspace's crates, and which may depend on which.

use serde_json::Value;
use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// Each library, with the project's crates that it may depend on. Programs and tests may use them all.
const ALLOWED: &[(&str, &[&str])] = &[
    ("nvvm-model", &[]),
    ("nvvm-opdefs", &["nvvm-model"]),
    ("nvvm-macros", &["nvvm-model", "nvvm-opdefs"]),
    ("nvvm-toolkit", &["nvvm-model"]),
    ("nvvm-proof", &["nvvm-model", "nvvm-sim", "nvvm-toolkit"]),
    ("nvvm-analysis", &["nvvm-model"]),
    ("nvvm-sim", &["nvvm-model"]),
    ("nvvm-launch", &["nvvm-model", "nvvm-sim"]),
    ("nvvm-foreign", &["nvvm-analysis", "nvvm-model", "nvvm-runtime"]),
    ("nvvm-runtime", &["nvvm-analysis", "nvvm-launch", "nvvm-model", "nvvm-proof", "nvvm-toolkit"]),
    ("nvvm-ops", &["nvvm-foreign", "nvvm-launch", "nvvm-macros", "nvvm-model", "nvvm-runtime", "nvvm-sim"]),
];
const PROGRAMS: [&str; 4] = ["nvvm-bench", "nvvm-examples", "nvvm-opgen", "nvvm-tests"];
/// These must stay behind a feature, so that a default build does not compile them.
const OPTIONAL: &[(&str, &str)] = &[
    ("nvvm-ops", "nvvm-foreign"),
    ("nvvm-ops", "nvvm-launch"),
    ("nvvm-ops", "nvvm-sim"),
    ("nvvm-proof", "nvvm-sim"),
    ("nvvm-launch", "cudarc"),
    ("nvvm-launch", "nvvm-sim"),
    ("nvvm-runtime", "nvvm-launch"),
    ("nvvm-macros", "nvvm-opdefs"),
    ("nvvm-model", "melior"),
    ("nvvm-opgen", "nvvm-ops"),
    ("nvvm-opgen", "nvvm-runtime"),
    ("nvvm-runtime", "nvvm-proof"),
];
const LLVM_BINDINGS: [&str; 4] = ["inkwell", "llvm-sys", "melior", "mlir-sys"];

pub struct Dependency {
    pub from: String,
    pub on: String,
    pub optional: bool,
}

/// The first file of a library, a program or a test.
pub struct Root {
    pub package: String,
    pub file: PathBuf,
}

pub struct Workspace {
    pub roots: Vec<Root>,
    /// All but those that only tests have.
    pub dependencies: Vec<Dependency>,
}

impl Workspace {
    pub fn read(folder: &Path) -> Self {
        let arguments = ["metadata", "--format-version=1", "--no-deps", "--offline"];
        let output = Command::new(env!("CARGO")).args(arguments).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_string();
        let mut workspace = Self { roots: Vec::new(), dependencies: Vec::new() };
        for package in metadata["packages"].as_array().unwrap() {
            for target in package["targets"].as_array().unwrap() {
                workspace.roots.push(Root { package: text(&package["name"]), file: text(&target["src_path"]).into() });
            }
            for needed in package["dependencies"].as_array().unwrap().iter().filter(|needed| needed["kind"] != "dev") {
                let (from, on) = (text(&package["name"]), text(&needed["name"]));
                workspace.dependencies.push(Dependency { from, on, optional: needed["optional"] == true });
            }
        }
        workspace
    }

    pub fn library(&self, package: &str) -> &Path {
        &self.roots.iter().find(|root| root.package == package && root.file.ends_with("lib.rs")).unwrap().file
    }
}

pub fn wrong_dependencies(dependencies: &[Dependency]) -> Vec<String> {
    dependencies.iter().filter_map(fault).collect()
}

fn fault(Dependency { from, on, optional }: &Dependency) -> Option<String> {
    if OPTIONAL.contains(&(from, on)) {
        return (!optional).then(|| format!("{from} may depend on {on} only behind a feature"));
    }
    if LLVM_BINDINGS.contains(&on.as_str()) && from != "nvvm-runtime" {
        return Some(format!("{from} depends on {on}, but only nvvm-runtime may link LLVM"));
    }
    match ALLOWED.iter().find(|(library, _)| library == from) {
        Some((_, allowed)) if on.starts_with("nvvm-") && !allowed.contains(&on.as_str()) => {
            Some(format!("{from} may not depend on {on}"))
        }
        None if !PROGRAMS.contains(&from.as_str()) => Some(format!("{from} is new: say here what it may depend on")),
        _ => None,
    }
}
