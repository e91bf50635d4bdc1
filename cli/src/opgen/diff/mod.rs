//! `diff`: what changed between two sets of definitions, and what breaks callers.

mod calls;
mod signature;

use crate::{
    console::{self, Failure, Outcome},
    project,
};
use nvvm_model::{
    support::{comma_list, counted, parallel},
    target::{Gpu, Platform},
};
use nvvm_opdefs::{Definitions, EnumDef, OpDef, names, signature::Signature};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// The earlier definitions: an .ops file, or a folder of them
    old: PathBuf,
    /// The later ones
    new: PathBuf,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Change {
    /// Of the op, enum or target.
    name: String,
    breaking: bool,
    text: String,
}

/// The changes to one op, enum or target.
struct Changes {
    name: String,
    list: Vec<Change>,
}

impl Changes {
    fn of(name: impl ToString) -> Self {
        Self { name: name.to_string(), list: Vec::new() }
    }

    fn note(&mut self, breaking: bool, text: impl Into<String>) {
        self.list.push(Change { name: self.name.clone(), breaking, text: text.into() });
    }

    fn breaks(&mut self, text: impl Into<String>) {
        self.note(true, text);
    }

    fn keeps(&mut self, text: impl Into<String>) {
        self.note(false, text);
    }

    fn only(name: impl ToString, breaking: bool, text: impl Into<String>) -> Vec<Change> {
        vec![Change { name: name.to_string(), breaking, text: text.into() }]
    }
}

/// Tells whether two families are one. Two files that are compared are versions of one, whatever their names.
struct Families(Option<[String; 2]>);

impl Families {
    fn new(old: &Path, new: &Path) -> Self {
        let family = |path: &Path| names::module_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        Self((!old.is_dir() && !new.is_dir()).then(|| [old, new].map(family)))
    }

    fn same(&self, old: &str, new: &str) -> bool {
        old == new || self.0.as_ref().is_some_and(|files| *files == [old, new])
    }
}

pub fn run(options: Options) -> Outcome {
    let families = Families::new(&options.old, &options.new);
    let (old, new) = (project::load(&[options.old])?, project::load(&[options.new])?);
    let changes = [platforms(old.platform, new.platform), enums(&old, &new, &families), ops(&old, &new, &families)];
    let changes: Vec<Change> = changes.into_iter().flatten().collect();
    let breaking = changes.iter().filter(|change| change.breaking).count();
    if options.json {
        console::print(serde_json::to_string_pretty(&changes)? + "\n")?;
    } else {
        let line = |change: &Change| {
            format!("{:<8} {}: {}\n", if change.breaking { "BREAKING" } else { "" }, change.name, change.text)
        };
        let lines: String = changes.iter().map(line).collect();
        console::print(format_args!("{lines}{}, {breaking} breaking\n", counted(changes.len(), "change")))?;
    }
    if breaking == 0 { Ok(()) } else { Err(Failure::Reported) }
}

fn platforms(old: &Platform, new: &Platform) -> Vec<Change> {
    let find = |platform: &Platform, gpu: &Gpu| platform.usable().find(|other| other.target == gpu.target);
    let mut all = Vec::new();
    for before in old.usable() {
        let Some(after) = find(new, before) else {
            all.extend(Changes::only(before.target, true, "the target is removed"));
            continue;
        };
        let lost = old.versions_of(before).filter(|version| !new.versions_of(after).any(|kept| kept == *version));
        let lost = comma_list(lost.filter(|version| new.versions.contains(version)));
        if !lost.is_empty() {
            all.extend(Changes::only(before.target, true, format!("no longer has PTX {lost}")));
        }
    }
    for after in new.usable().filter(|gpu| find(old, gpu).is_none()) {
        all.extend(Changes::only(after.target, false, "the target is added"));
    }
    for (ours, theirs, breaking, what) in
        [(old, new, true, "the version is removed"), (new, old, false, "the version is added")]
    {
        let versions = ours.versions.iter().filter(|version| !theirs.versions.contains(version));
        all.extend(versions.flat_map(|version| Changes::only(format_args!("PTX {version}"), breaking, what)));
    }
    all
}

fn find_enum<'a>(definitions: &'a Definitions, name: &str) -> Option<&'a EnumDef> {
    definitions.enums.iter().find(|found| found.info.name == name)
}

/// The family that declares an enum; `None` if it is taken from `nvvm-ops`.
fn home(definitions: &Definitions, declared: &EnumDef) -> Option<String> {
    let source = &definitions.sources[declared.file];
    (!source.imported).then(|| names::module_name(source.stem()))
}

fn enums(old: &Definitions, new: &Definitions, families: &Families) -> Vec<Change> {
    let mut all = Vec::new();
    for declared in &old.enums {
        let mut changes = Changes::of(declared.info.name);
        match find_enum(new, declared.info.name) {
            None => changes.breaks("the enum is removed"),
            Some(now) => {
                match (home(old, declared), home(new, now)) {
                    (Some(from), Some(to)) if !families.same(&from, &to) => {
                        changes.keeps(format!("moves from the family `{from}` to `{to}`, and keeps its path"));
                    }
                    (Some(_), None) => changes.breaks("is now the enum of `nvvm-ops`, and has that path"),
                    (None, Some(_)) => changes.breaks("is no longer the enum of `nvvm-ops`"),
                    _ => {}
                }
                let (before, after) = (declared.info, now.info);
                for (ours, theirs, breaking, verb) in [(before, after, true, "loses"), (after, before, false, "gains")]
                {
                    for case in
                        ours.cases.iter().filter(|case| !theirs.cases.iter().any(|other| other.name == case.name))
                    {
                        changes.note(breaking, format!("{verb} the case `{}`", names::case_name(ours.name, case.name)));
                    }
                }
            }
        }
        all.extend(changes.list);
    }
    let added = new.enums.iter().filter(|found| find_enum(old, found.info.name).is_none());
    all.extend(added.flat_map(|found| Changes::only(found.info.name, false, "the enum is added")));
    all
}

/// Every Rust name that calls an op.
fn rust_names(op: &OpDef) -> impl Iterator<Item = &str> {
    [op.info.rust_name].into_iter().chain(op.aliases.iter().map(String::as_str))
}

fn ops(old: &Definitions, new: &Definitions, families: &Families) -> Vec<Change> {
    // Callers know an op by its Rust name, so that decides what became of it.
    let successor = |before: &OpDef| {
        let called = new.ops.iter().find(|after| rust_names(after).any(|name| name == before.info.rust_name));
        called.or_else(|| new.ops.iter().find(|after| after.info.name == before.info.name))
    };
    let pairs: Vec<(&OpDef, Option<&OpDef>)> = old.ops.iter().map(|before| (before, successor(before))).collect();
    let compared = parallel(&pairs, |(before, after)| {
        let Some(after) = after else { return Changes::only(before.info.name, true, "the op is removed") };
        let mut changes = Changes::of(before.info.name);
        renaming(before, after, &mut changes);
        let (was, is) = (Signature::of(old, before), Signature::of(new, after));
        if rust_names(after).any(|name| name == was.method) {
            signature::renamed_types(&was, &is, &mut changes);
        }
        if !families.same(&was.family, &is.family) {
            signature::moved(&was.family, &is.family, &mut changes);
        }
        signature::compare(&was, &is, &mut changes);
        calls::compare(before.info, after.info, &mut changes);
        changes.list
    });
    let is_new = |op: &&OpDef| !pairs.iter().any(|(_, after)| after.is_some_and(|after| std::ptr::eq(after, *op)));
    let added = new.ops.iter().filter(is_new).map(|op| Changes::only(op.info.name, false, "the op is added"));
    compared.into_iter().chain(added).flatten().collect()
}

fn renaming(before: &OpDef, after: &OpDef, changes: &mut Changes) {
    if before.info.name != after.info.name {
        changes.keeps(format!("the op is now named `{}`", after.info.name));
    }
    let now = after.info.rust_name;
    for name in rust_names(before) {
        if !rust_names(after).any(|kept| kept == name) {
            changes.breaks(format!("the Rust name `{name}` is gone; `alias {name};` would keep it beside `{now}`"));
        } else if name == before.info.rust_name && name != now {
            changes.keeps(format!("the Rust name is now `{now}`, and `{name}` stays as a deprecated alias"));
        }
    }
}
