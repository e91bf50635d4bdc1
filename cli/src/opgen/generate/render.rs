//! The text of every generated file.

use super::{intrinsics, output::File, wrap};
use crate::{
    console::{Failure, Outcome},
    project::DEFINITIONS,
    upstream::lock,
};
use nvvm_model::support::parallel;
use nvvm_opdefs::{
    Definitions, Diagnostics,
    describe::{markdown, targets},
    emit::{self, Entry, Mlir, Module, tests::Tested},
};
use nvvm_proof::{LIT_CONFIG, Test};
use std::{panic::resume_unwind, path::Path, thread};

const CRATE_DOC: &str = "\
Typed builders for MLIR's NVVM dialect, on melior, with each op's true effects.

What the builders accept compiles, and the optimiser cannot change its meaning.

Start at `GpuModule`, or at `Builder` for blocks of your own. The [`prelude`] makes each op a method
of the `Cursor`; search for an op by its PTX or MLIR name. Without the `mlir` feature,
[`OpKind`], the enums and the [`Effects`] derive work with no LLVM. The `opdefs` feature
turns on [`opdefs!`], for a crate's own ops.

Each op's example runs in the project's tests. Its PTX has the fields' names in place of registers;
where LLVM writes the instruction, only its name is shown.";

pub fn files(definitions: &Definitions, root: &Path) -> Outcome<Vec<File>> {
    // These two can refuse the definitions, so they come before anything that takes time or memory.
    let (tests, needs) = both(|| emit::tests::all(definitions), || emit::reference::needs(definitions));
    let (tests, needs) = (tests.map_err(unwritable)?, needs.map_err(unwritable)?);

    // Each side has steps that use one core, which the other side fills.
    let ((entries, mut files), lit_tests) = both(
        || {
            let entries = emit::entries(definitions);
            let (mut files, page) =
                both(|| bindings(definitions, &entries), || emit::reference::page_of(definitions, &entries, &needs));
            files.push(File::new("docs/reference.md".into(), &format!("\n{page}")));
            (entries, files)
        },
        || parallel(&tests, lit_test),
    );
    files.extend(lit_tests.into_iter().collect::<Outcome<Vec<File>>>()?);
    files.push(File::new("tests/cse/lit.cfg.py".into(), &format!("\n{LIT_CONFIG}")));
    if root.join(DEFINITIONS).is_dir() {
        files.push(File::new(
            "analysis/src/intrinsic/table.rs".into(),
            &intrinsics::table(&lock::load(Some(&root.join(DEFINITIONS)))?, &definitions.registry()),
        ));
        files.push(File::new("tests/suite/calls.rs".into(), &emit::tests::builder_calls(&tests)));
        files.push(File::new("tests/suite/documented_calls.rs".into(), &emit::tests::documented_examples(&entries)));
        files.push(File::new("tests/ui/wrong_operands.rs".into(), &emit::tests::wrong_operands(&entries)));
    } else {
        files.push(File { path: "generated/Cargo.toml".into(), text: manifest(definitions), starter: true });
    }
    Ok(files)
}

/// Does two things at once.
fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

fn bindings(definitions: &Definitions, entries: &[Entry]) -> Vec<File> {
    let mut root = emit::bindings_of(definitions, entries, Mlir::Feature, definitions.owns_platform);
    root.doc = crate_doc(definitions);
    let mut files = vec![File::new("generated/src/lib.rs".into(), &root.file(Mlir::Feature))];
    add_children(&root, "generated/src", &mut files);
    files
}

fn unwritable(diagnostics: Diagnostics) -> Failure {
    diagnostics.to_string().trim_start_matches("error: ").into()
}

fn crate_doc(definitions: &Definitions) -> String {
    if !definitions.owns_platform {
        return "More ops for `nvvm-ops`.".into();
    }
    let stock = format!("A stock pipeline cannot compile everything: {}", targets::stock_limits(definitions.platform));
    format!("{CRATE_DOC}\n\n{}", markdown::block("", &stock))
}

fn add_children(module: &Module, folder: &str, files: &mut Vec<File>) {
    for child in &module.children {
        let inner = format!("{folder}/{}", child.name);
        files.push(File::new(format!("{inner}.rs"), &child.file(Mlir::Feature)));
        add_children(child, &inner, files);
    }
}

fn lit_test(tested: &Tested) -> Outcome<File> {
    Ok(File::new(format!("tests/cse/{}", tested.file), &wrap::mlir(&Test::new(&tested.variant)?.lit_file())))
}

const OWN_FEATURES: &str = r#"mlir = ["dep:nvvm-foreign", "nvvm-macros/mlir", "nvvm-runtime/mlir"]
opdefs = ["nvvm-macros/opdefs", "nvvm-runtime/proof"]
launch = ["dep:nvvm-launch", "nvvm-runtime/launch"]
gpu = ["launch", "nvvm-launch/gpu"]
sim = ["dep:nvvm-sim", "launch", "nvvm-launch/sim"]"#;

/// A manifest for bindings outside a checkout: a whole `nvvm-ops`, or a crate that adds to it.
fn manifest(definitions: &Definitions) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let (name, features, needed, optional): (_, _, &[&str], &[&str]) = if definitions.owns_platform {
        ("nvvm-ops", OWN_FEATURES, &["nvvm-macros", "nvvm-runtime"], &["nvvm-foreign", "nvvm-launch", "nvvm-sim"])
    } else {
        ("nvvm-ops-extra", r#"mlir = ["nvvm-ops/mlir"]"#, &["nvvm-ops"], &[])
    };
    let line = |name: &str, setting: &str| format!("{name} = {{ version = \"={version}\", {setting} }}\n");
    let needed = needed.iter().map(|name| line(name, "default-features = false"));
    let dependencies: String = needed.chain(optional.iter().map(|name| line(name, "optional = true"))).collect();
    format!(
        "# nvvm-opgen writes this once. Add `git` or `path` to each dependency, to say where nvvm-ops came from.\n\
         [package]\nname = \"{name}\"\nversion = \"{version}\"\nedition = \"2024\"\n\n\
         [features]\ndefault = [\"mlir\"]\n{features}\n\n[dependencies]\n{dependencies}"
    )
}
