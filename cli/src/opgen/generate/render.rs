//! The text of every generated file.

use super::{layout, output::File};
use crate::console::{Failure, Outcome};
use nvvm_model::support::parallel;
use nvvm_opdefs::{
    Definitions, Diagnostics,
    emit::{self, Mlir, Module, tests::Tested},
};
use nvvm_proof::{LIT_CONFIG, Test};
use quote::quote;

const CRATE_DOC: &str = "\
Typed builders for MLIR's NVVM dialect, on melior, with each op's true effects.

What the builders accept compiles, and the optimiser cannot change its meaning.

Start at `GpuModule`, or at `Builder` for blocks of your own. The [`prelude`] makes each op a method
of the `Cursor`; search for an op by its PTX or MLIR name. Without the `mlir` feature,
[`OpKind`], the enums and the [`Effects`] derive work with no LLVM. The `opdefs` feature
turns on [`opdefs!`], for a crate's own ops.";

/// A piece of work that one thread does.
enum Job<'a> {
    Tests,
    Reference,
    /// A module, and its file.
    Module(&'a Module<'a>, String),
}

pub fn files(definitions: &Definitions, in_checkout: bool) -> Outcome<Vec<File>> {
    let mut root = emit::bindings(definitions, Mlir::Feature, definitions.owns_platform);
    root.doc = if definitions.owns_platform { CRATE_DOC } else { "More ops for `nvvm-ops`." }.into();
    let mut jobs = vec![Job::Tests, Job::Reference, Job::Module(&root, "generated/src/lib.rs".into())];
    add_children(&root, "generated/src", &mut jobs);
    let done = parallel(&jobs, |job| match job {
        Job::Tests => tests(definitions, in_checkout),
        Job::Reference => {
            let page = emit::reference::page(definitions).map_err(unwritable)?;
            Ok(vec![File::new("docs/reference.md".into(), &format!("\n{page}"))])
        }
        Job::Module(module, path) => Ok(vec![File::new(path.clone(), &code(module, path)?)]),
    });
    let manifest = (!in_checkout).then(|| File {
        path: "generated/Cargo.toml".into(),
        text: manifest(definitions),
        starter: true,
    });
    Ok(done.into_iter().collect::<Outcome<Vec<_>>>()?.into_iter().flatten().chain(manifest).collect())
}

fn unwritable(diagnostics: Diagnostics) -> Failure {
    diagnostics.to_string().trim_start_matches("error: ").into()
}

fn add_children<'a>(module: &'a Module<'a>, folder: &str, jobs: &mut Vec<Job<'a>>) {
    for child in &module.children {
        let inner = format!("{folder}/{}", child.name);
        jobs.push(Job::Module(child, format!("{inner}.rs")));
        add_children(child, &inner, jobs);
    }
}

fn code(module: &Module, path: &str) -> Outcome<String> {
    let (doc, items) = (emit::inner_doc(&module.doc), module.tokens(Mlir::Feature, &mut |_| quote!(;)));
    let parsed: syn::File =
        syn::parse2(quote!(#doc #items)).map_err(|error| format!("the code for {path} does not parse: {error}"))?;
    let tables = module.tables.as_ref().map(|tables| format!("\npub mod tables {{\n{}}}\n", layout::statics(tables())));
    Ok(spaced(&prettyplease::unparse(&parsed)) + &tables.unwrap_or_default())
}

/// Puts a blank line between items, which prettyplease leaves out.
fn spaced(code: &str) -> String {
    let mut out = String::with_capacity(code.len() * 9 / 8);
    let mut previous = "";
    for line in code.lines() {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let starts_item =
            ["///", "#[", "pub ", "impl", "fn ", "use "].iter().any(|start| line.trim_start().starts_with(start));
        let ended = previous.ends_with('}')
            || previous.ends_with("};")
            || (previous.ends_with(';') && !line.contains("use ") && line.trim_start().starts_with(['/', '#']));
        if (starts_item && ended && indent(line) == indent(previous) && indent(line) <= 4)
            || (previous.starts_with("//!") && !line.starts_with("//!"))
        {
            out.push('\n');
        }
        out += line;
        out.push('\n');
        previous = line;
    }
    out
}

fn tests(definitions: &Definitions, in_checkout: bool) -> Outcome<Vec<File>> {
    let tests = emit::tests::all(definitions).map_err(unwritable)?;
    let file =
        |tested: &Tested| Ok(File::new(format!("tests/cse/{}", tested.file), &Test::new(&tested.variant)?.lit_file()));
    let mut files = tests.iter().map(file).collect::<Outcome<Vec<File>>>()?;
    files.push(File::new("tests/cse/lit.cfg.py".into(), &format!("\n{LIT_CONFIG}")));

    if in_checkout {
        files.push(File::new("tests/suite/calls.rs".into(), &emit::tests::builder_calls(&tests)));
        files.push(File::new("tests/ui/wrong_operands.rs".into(), &emit::tests::wrong_operands(definitions)));
    }
    Ok(files)
}

/// A manifest for bindings outside a checkout: a whole `nvvm-ops`, or a crate that adds to it.
fn manifest(definitions: &Definitions) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let (name, needs): (&str, &[&str]) = if definitions.owns_platform {
        ("nvvm-ops", &["nvvm-macros", "nvvm-runtime"])
    } else {
        ("nvvm-ops-extra", &["nvvm-ops"])
    };
    let features: Vec<String> = needs.iter().map(|needed| format!("\"{needed}/mlir\"")).collect();
    let opdefs =
        if definitions.owns_platform { "opdefs = [\"nvvm-macros/opdefs\", \"nvvm-runtime/proof\"]\n" } else { "" };
    let dependencies: String = needs
        .iter()
        .map(|needed| format!("{needed} = {{ version = \"={version}\", default-features = false }}\n"))
        .collect();
    format!(
        "# nvvm-opgen writes this once. Add `git` or `path` to each dependency, to say where nvvm-ops came from.\n\
         [package]\nname = \"{name}\"\nversion = \"{version}\"\nedition = \"2024\"\n\n\
         [features]\ndefault = [\"mlir\"]\nmlir = [{}]\n{opdefs}\n[dependencies]\n{dependencies}",
        features.join(", ")
    )
}
