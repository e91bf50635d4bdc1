//! What `sync` found, as JSON and as text.

use nvvm_model::support::{comma_list, counted};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    /// The version of MLIR in the lock, and that of the files given.
    pub locked: Option<String>,
    pub found: Option<String>,
    pub added: Vec<Added>,
    pub removed: Vec<Named>,
    pub changed: Vec<Changed>,
    pub renamed: Vec<Successor>,
    pub guards: Vec<GuardChange>,
    pub native: Vec<Successor>,
    /// `None` when either side has only MLIR's facts.
    pub intrinsics: Option<Intrinsics>,
    pub ptxas: Option<Probed>,
    pub written: Vec<String>,
}

#[derive(Serialize)]
pub struct Named {
    pub name: String,
}

#[derive(Serialize)]
pub struct Added {
    pub name: String,
    /// An op of this name is declared with another lowering, so it gets no draft.
    pub declared: bool,
}

#[derive(Serialize)]
pub struct Changed {
    pub name: String,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
pub struct Change {
    pub kind: &'static str,
    pub text: String,
}

/// An op, and what may take its place.
#[derive(Serialize)]
pub struct Successor {
    pub name: String,
    pub to: String,
}

#[derive(PartialEq, Serialize)]
pub struct GuardChange {
    pub name: &'static str,
    pub guard: &'static str,
    /// `needed` or `needless`.
    pub verdict: &'static str,
    pub why: String,
}

#[derive(Serialize)]
pub struct Intrinsics {
    pub added: Vec<Named>,
    pub removed: Vec<Named>,
    pub changed: Vec<Changed>,
}

#[derive(Serialize)]
pub struct Probed {
    pub old_version: Option<String>,
    pub version: String,
    /// Those that the definitions or the old ptxas lack.
    pub targets: Vec<NewTarget>,
    pub dropped_targets: Vec<Named>,
    /// The PTX versions that the definitions or the old ptxas lack.
    pub versions: Vec<NewVersion>,
    /// The ops that the old ptxas took on no target, and this one takes.
    pub arrived: Vec<Named>,
    /// The ops that this one takes on no target.
    pub refused: Vec<Named>,
    /// What this one has and no definition or `omit` names.
    pub forms: Vec<Form>,
}

#[derive(Serialize)]
pub struct Form {
    /// As an `omit` would name it.
    pub name: String,
    /// `instruction` or `modifier`.
    pub kind: &'static str,
    /// `inventory`, `headers` or `ptxas`.
    pub source: &'static str,
    /// Whether the old ptxas lacks it; `None` if none was given.
    pub new: Option<bool>,
}

#[derive(Serialize)]
pub struct NewTarget {
    pub name: String,
    pub declared: bool,
    /// The first PTX version that has it.
    pub ptx: String,
    pub accepts: Vec<&'static str>,
    /// The ops among those that not every target takes, and whose `requires` names targets.
    pub specific: Vec<&'static str>,
    /// Its line for `targets.ops`.
    pub declaration: String,
    /// Once it is declared: the ops with a variant that ptxas takes on it and their `requires` refuse.
    pub too_strict: Vec<&'static str>,
    /// Likewise, those with a variant that their `requires` allow and ptxas refuses.
    pub too_lax: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct NewVersion {
    pub name: String,
    pub declared: bool,
    /// The ops that some target takes from this version on, though it had an earlier one.
    pub unlocks: Vec<&'static str>,
}

impl Named {
    pub fn new(name: impl ToString) -> Self {
        Self { name: name.to_string() }
    }
}

fn section(out: &mut String, title: &str, entries: impl Iterator<Item = String>) {
    let entries: Vec<String> = entries.map(|entry| format!("  {entry}\n")).collect();
    if !entries.is_empty() {
        *out += &format!("{title} ({})\n{}\n", entries.len(), entries.concat());
    }
}

fn names(list: &[Named]) -> impl Iterator<Item = String> {
    list.iter().map(|found| found.name.clone())
}

fn details(list: &[Changed]) -> impl Iterator<Item = String> {
    list.iter()
        .map(|found| found.changes.iter().fold(found.name.clone(), |text, change| text + "\n    " + &change.text))
}

impl Report {
    /// What needs a decision about effects comes first.
    pub fn text(&self) -> String {
        let mut out = String::new();
        for (verdict, title) in [("needed", "GUARDS NEWLY NEEDED"), ("needless", "GUARDS MADE NEEDLESS")] {
            let guards = self.guards.iter().filter(|found| found.verdict == verdict);
            section(&mut out, title, guards.map(|found| format!("{}: {}, as {}", found.name, found.guard, found.why)));
        }
        let arrow = |found: &Successor| format!("{} -> {}", found.name, found.to);
        section(&mut out, "NATIVE FORMS OF OPS LOWERED TO ASSEMBLY", self.native.iter().map(arrow));
        section(&mut out, "Ops added", self.added.iter().map(|found| found.name.clone()));
        section(&mut out, "Ops removed", names(&self.removed));
        section(&mut out, "Probably renamed or merged", self.renamed.iter().map(arrow));
        section(&mut out, "Ops changed", details(&self.changed));
        if let Some(intrinsics) = &self.intrinsics {
            section(&mut out, "Intrinsics added", names(&intrinsics.added));
            section(&mut out, "Intrinsics removed", names(&intrinsics.removed));
            section(&mut out, "Intrinsics changed", details(&intrinsics.changed));
        }
        if let Some(probed) = &self.ptxas {
            probed.write(&mut out);
        }
        out.extend(self.written.iter().map(|path| format!("wrote {path}\n")));
        let version =
            |version: &Option<String>| version.as_ref().map_or(String::new(), |version| format!(" ({version})"));
        out += &format!(
            "From the lock{} to these files{}: {} added, {} removed, {} changed.\n",
            version(&self.locked),
            version(&self.found),
            counted(self.added.len(), "op"),
            self.removed.len(),
            self.changed.len()
        );
        out + &match &self.intrinsics {
            Some(Intrinsics { added, removed, changed }) => {
                format!(
                    "{} added, {} removed, {} changed.\n",
                    counted(added.len(), "intrinsic"),
                    removed.len(),
                    changed.len()
                )
            }
            None => "Intrinsics were not compared: that needs llvm/IR/Intrinsics.td, now and in the lock.\n".into(),
        }
    }
}

impl Probed {
    fn write(&self, out: &mut String) {
        let listed = |label: &str, ops: &[&str]| match ops {
            [] => String::new(),
            _ => format!("\n    {label}: {}", comma_list(ops)),
        };
        let status = |declared: bool| if declared { "" } else { ", not in the definitions" };
        let targets = self.targets.iter().map(|target| {
            let NewTarget { name, declared, ptx, accepts, specific, declaration, too_strict, too_lax } = target;
            let head = format!("{name}: from PTX {ptx}, accepts {}{}", counted(accepts.len(), "op"), status(*declared));
            head + &listed("of those that name their targets", specific)
                + &listed("add it to the `requires` of", too_strict)
                + &listed("take it out of the `requires` of", too_lax)
                + &if *declared { String::new() } else { format!("\n    declare it with: {declaration}") }
        });
        section(out, "New targets", targets);
        section(out, "Dropped targets", names(&self.dropped_targets));
        let versions = self.versions.iter().map(|NewVersion { name, declared, unlocks }| {
            format!("{name}{}{}", status(*declared), listed("brings to more targets", unlocks))
        });
        section(out, "New PTX versions", versions);
        section(out, "Ops that ptxas newly accepts", names(&self.arrived));
        section(out, "Ops that ptxas accepts on no target", names(&self.refused));
        let forms = self.forms.iter().map(|Form { name, kind, source, new }| {
            let listed = if *source == "inventory" {
                String::new()
            } else {
                format!(", found in {source} and not in the inventory")
            };
            format!("{kind} {name}{}{listed}", if *new == Some(true) { ", new" } else { "" })
        });
        section(out, "Forms that ptxas has and no definition does", forms);
        let old = self.old_version.as_ref().map_or(String::new(), |old| format!(" and with ptxas {old}"));
        *out += &format!("Compared ptxas {} with the definitions{old}.\n", self.version);
    }
}
