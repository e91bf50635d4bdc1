//! `sync`: compares the definitions and their lock with another release of upstream.

mod candidates;
mod changes;
mod discover;
mod draft;
mod forms;
mod guards;
mod names;
mod oracle;
mod probe;
mod report;
mod similar;

use crate::{
    console::{self, Outcome},
    files, project,
    upstream::{Facts, dialect_op, isa::Isa, lock, lowered},
};
use nvvm_model::{
    op::{Field, Form, Value},
    support::comma_list,
};
use nvvm_opdefs::{Definitions, Source};
use report::{Added, Named, Report};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Options {
    /// An `include` folder with MLIR's TableGen files, LLVM's, or both
    #[arg(long, value_name = "DIR", num_args = 1.., required = true)]
    include: Vec<PathBuf>,
    /// Also probes this ptxas for new targets and PTX versions, and for forms that no definition has
    #[arg(long, value_name = "PATH")]
    ptxas: Option<PathBuf>,
    /// Compares it with this ptxas, not with the one in the lock
    #[arg(long, value_name = "PATH", requires = "ptxas")]
    old_ptxas: Option<PathBuf>,
    /// Also offers it the instructions in the string literals of these files, or of those under these folders
    #[arg(long, value_name = "PATH", num_args = 1.., requires = "ptxas")]
    headers: Vec<PathBuf>,
    /// Offers it the instructions and modifiers of this inventory, not those of the built-in one
    #[arg(long, value_name = "FILE", requires = "ptxas")]
    isa: Option<PathBuf>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
    /// Updates the lock, and drafts a definition for each op and instruction that has none
    #[arg(long)]
    write: bool,
    /// The definitions: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    defs: Option<PathBuf>,
}

pub fn run(options: Options) -> Outcome {
    let paths = options.defs.as_slice();
    let folder = lock::folder(paths);
    if options.write && folder.is_none() {
        return Err(
            "the built-in definitions cannot be written to\n  = help: run this in a checkout, or give --defs".into()
        );
    }
    let old = lock::load(folder.as_deref())?;
    let (definitions, unfinished) = load_without_drafts(project::sources(paths)?)?;
    let mut new = Facts::read(&options.include)?;
    let mut report = compare(&definitions, &old, &new);
    let mut instructions = String::new();
    if let Some(path) = &options.ptxas {
        let (isa, wants_drafts) = (&Isa::load(options.isa.as_deref())?, options.write && unfinished.is_empty());
        let sources = forms::Sources { isa, headers: &options.headers, wants_drafts };
        let (found, ptxas, drafts) =
            probe::compare(&definitions, &sources, old.ptxas.as_ref(), options.old_ptxas.as_deref(), path)?;
        (report.ptxas, new.ptxas, instructions) = (Some(found), Some(ptxas), drafts);
    }
    if !unfinished.is_empty() {
        let outcome = if options.write { "so nothing is written" } else { "so its ops count as undefined" };
        console::note(format_args!("note: {} still holds drafts, {outcome}", comma_list(&unfinished)));
    } else if let Some(folder) = folder.filter(|_| options.write) {
        report.written = write(&folder, &definitions, (&report.added, &instructions), old, new)?;
    }
    console::print(if options.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.text() })
}

/// Sets aside the files that fail `check` for holding drafts, and names them.
fn load_without_drafts(mut sources: Vec<Source>) -> Outcome<(Definitions, BTreeSet<String>)> {
    let errors = match nvvm_opdefs::check(sources.clone()) {
        Ok(definitions) => return Ok((definitions, BTreeSet::new())),
        Err(errors) => errors,
    };
    let drafts = errors.list.iter().filter(|error| error.message.contains("` is a draft: "));
    let unfinished: BTreeSet<String> = drafts.map(|error| errors.sources[error.span.file].name.clone()).collect();
    sources.retain(|source| !unfinished.contains(&source.name));
    match nvvm_opdefs::check(sources) {
        Ok(definitions) => Ok((definitions, unfinished)),
        Err(_) => Err(project::report(errors)),
    }
}

fn compare(definitions: &Definitions, old: &Facts, new: &Facts) -> Report {
    let lowerings = definitions.ops.iter().flat_map(|op| op.info.lowerings);
    let used: BTreeSet<&str> = lowerings.filter_map(|lowering| dialect_op(&lowering.form)).collect();
    let is_declared = |name: &str| definitions.ops.iter().any(|op| op.info.name == name);
    let is_omitted = |name: &str| definitions.omissions.iter().any(|found| found.kind == "op" && found.matches(name));
    let is_known =
        |name: &str| used.contains(name) || is_omitted(name) || is_declared(name) && old.ops.contains_key(name);

    let added: Vec<&str> = new.ops.keys().map(String::as_str).filter(|name| !is_known(name)).collect();
    let removed: Vec<&str> = used.iter().copied().filter(|name| !new.ops.contains_key(*name)).collect();
    let arrived: Vec<&str> = added.iter().copied().filter(|name| !old.ops.contains_key(*name)).collect();
    let names: BTreeSet<&str> = definitions.ops.iter().map(|op| op.info.name).chain(used).collect();
    let intrinsics = changes::of_intrinsics(old, new);
    Report {
        locked: old.mlir_version.clone(),
        found: new.mlir_version.clone(),
        renamed: similar::renames(&removed, &arrived, old, new),
        native: similar::native_arrivals(definitions, &arrived, intrinsics.as_ref()),
        changed: names.into_iter().filter_map(|name| changes::of_op(name, old, new)).collect(),
        guards: guards::reconsider(definitions, old, new),
        added: added.iter().map(|name| Added { name: name.to_string(), declared: is_declared(name) }).collect(),
        removed: removed.into_iter().map(Named::new).collect(),
        intrinsics,
        ptxas: None,
        written: Vec::new(),
    }
}

/// Writes the drafts and the lock, and names the files that changed. `instructions` are drafted already.
fn write(
    folder: &Path,
    definitions: &Definitions,
    (added, instructions): (&[Added], &str),
    old: Facts,
    mut new: Facts,
) -> Outcome<Vec<String>> {
    if new.intrinsics.is_empty() {
        if new.ops == old.ops && new.enums == old.enums {
            new.mlir_version = old.mlir_version;
        }
        (new.intrinsics, new.llvm_version) = (old.intrinsics, old.llvm_version);
    } else {
        record_users(definitions, &old, &mut new)?;
    }
    new.ptxas = new.ptxas.or(old.ptxas);

    let mut outputs = Vec::new();
    let undeclared: Vec<&str> = added.iter().filter(|op| !op.declared).map(|op| op.name.as_str()).collect();
    if !undeclared.is_empty() || !instructions.is_empty() {
        let names = (1..).map(|number| if number == 1 { "drafts.ops".into() } else { format!("drafts_{number}.ops") });
        let text = draft::file(definitions, &new, &undeclared) + instructions;
        let is_free =
            |path: &PathBuf| path.symlink_metadata().is_err() || fs::read(path).is_ok_and(|old| old == text.as_bytes());
        let free = names.map(|name| folder.join(name)).find(is_free);
        outputs.extend(free.map(|path| (path, text)));
    }
    // The lock goes last: once it is written, no later run reports these changes again.
    outputs.push((folder.join(lock::FILE_NAME), lock::text(&new)));
    let mut written = Vec::new();
    for (path, text) in outputs {
        if files::replace(&path, &text)? {
            written.push(path.display().to_string());
        }
    }
    Ok(written)
}

/// Notes on each intrinsic the ops that become it, and their cases. An op that no longer lowers keeps its record.
fn record_users(definitions: &Definitions, old: &Facts, new: &mut Facts) -> Outcome {
    let mut failed = BTreeSet::new();
    for found in lowered::lower(&definitions.infos(), new)? {
        let op = found.variant.op.name;
        if found.intrinsics.is_err() && found.lowering.built {
            failed.insert(op);
        }
        let case = |(field, value): (&Field, &Value)| match value {
            Value::Case(info, case) => Some(format!("{}={}", field.name, info.cases[*case].name)),
            _ => None,
        };
        // A definition that names its intrinsic says itself which variants call it, and only one of them is lowered.
        let is_named = matches!(found.lowering.form, Form::Intrinsic { .. });
        let cases = BTreeSet::from_iter(found.variant.fields().filter(|_| !is_named).filter_map(case));
        for name in found.intrinsics.unwrap_or_default() {
            new.intrinsics.entry(name).and_modify(|intrinsic| {
                intrinsic.users.entry(op.into()).or_insert_with(|| cases.clone()).retain(|own| cases.contains(own));
            });
        }
    }
    for (name, intrinsic) in &mut new.intrinsics {
        let before = old.intrinsics.get(name).into_iter().flat_map(|before| before.users.clone());
        intrinsic.users.extend(before.filter(|(op, _)| failed.contains(op.as_str())));
    }
    if !failed.is_empty() {
        let ops = comma_list(failed);
        console::note(format_args!("note: the installed MLIR does not lower {ops}; `nvvm-opgen verify` says why"));
    }
    Ok(())
}
