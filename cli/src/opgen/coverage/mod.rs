//! `coverage`: everything of upstream's is reached by an op, or left out with a reason.

mod dialect;
mod effects;
mod ptx;
mod semantics;

use crate::{
    console::{self, Failure, Outcome},
    project,
    upstream::{
        Facts, INTRINSIC_PREFIX,
        isa::Isa,
        lock,
        lowered::{self, Lowered},
    },
};
use nvvm_model::{
    assembly,
    op::{Form, Search},
    support::{comma_list, counted},
};
use nvvm_opdefs::{Definitions, Omission};
use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

const REGISTERS: &str = include_str!("registers.txt");

#[derive(clap::Args)]
pub struct Options {
    /// Reads upstream from the TableGen files under these folders, not from the lock
    #[arg(long, value_name = "DIR", num_args = 1..)]
    include: Vec<PathBuf>,
    /// Reads PTX's instructions and modifiers from this inventory, not from the built-in one
    #[arg(long, value_name = "FILE")]
    isa: Option<PathBuf>,
    /// Leaves out the intrinsics and the comparison of effects, which need MLIR's tools
    #[arg(long)]
    no_intrinsics: bool,
    /// Prints JSON, with the name of everything reached and left out
    #[arg(long)]
    json: bool,
    /// The definitions: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    defs: Vec<PathBuf>,
}

/// Each thing of one kind, under the name that an `omit` uses, and whether it is reached.
type Inventory = BTreeMap<String, Reach>;

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    ByOp,
    /// LLVM writes it for its own ops, so it needs no builder.
    Plain,
    Not,
}

impl From<bool> for Reach {
    fn from(by_op: bool) -> Self {
        if by_op { Self::ByOp } else { Self::Not }
    }
}

#[derive(Serialize)]
struct Tally {
    kind: &'static str,
    reached: Vec<String>,
    plain: Vec<String>,
    omitted: Vec<Omitted>,
    missing: Vec<String>,
}

#[derive(Serialize)]
struct Omitted {
    name: String,
    class: Option<&'static str>,
    reason: String,
}

#[derive(Serialize)]
struct Unmodelled {
    op: &'static str,
    reason: String,
}

#[derive(Default, Serialize)]
struct Report {
    kinds: Vec<Tally>,
    /// Omissions that are stale or lack a reason, and ops that do not lower.
    faults: Vec<String>,
    /// Effects that differ from upstream's with no reason given.
    unexplained: Vec<String>,
    /// The ops that have semantics, but not in every variant.
    unmodelled: Vec<Unmodelled>,
}

pub fn run(options: Options) -> Outcome {
    let definitions = project::load(&options.defs)?;
    let facts = if options.include.is_empty() {
        lock::load(lock::folder(&options.defs).as_deref())?
    } else {
        Facts::read(&options.include)?
    };
    let mut report = Report::default();
    for (kind, inventory) in dialect::inventories(&definitions, &facts) {
        report.tally(&definitions, kind, inventory);
    }
    report.tally(&definitions, "register", registers(&definitions));
    for (kind, inventory) in ptx::inventories(&definitions, &Isa::load(options.isa.as_deref())?) {
        report.tally(&definitions, kind, inventory);
    }
    report.tally(&definitions, "semantics", semantics::inventory(&definitions));
    report.unmodelled =
        semantics::gaps(&definitions).into_iter().map(|(op, reason)| Unmodelled { op, reason }).collect();
    if !options.no_intrinsics {
        if facts.intrinsics.is_empty() {
            return Err("LLVM's intrinsics are not among these files\n  \
                        = help: add LLVM's `include` folder, or pass --no-intrinsics"
                .into());
        }
        let lowered = lowered::lower(&definitions.infos(), &facts)?;
        let inventory = intrinsics(&facts, &lowered, &mut report.faults);
        report.tally(&definitions, "intrinsic", inventory);
        report.unexplained = effects::unexplained(&definitions, &facts, &lowered);
    }
    console::print(if options.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.text() })?;
    match report.findings().count() {
        0 => Ok(()),
        count => Err(Failure::Message(format!(
            "{}\n  \
             = help: reach each thing with an op or `omit` it, and say why effects differ with `differs`",
            counted(count, "finding")
        ))),
    }
}

fn registers(definitions: &Definitions) -> Inventory {
    let mut read = BTreeSet::new();
    for op in definitions.infos().into_iter().filter(|op| !op.fields.iter().any(|field| field.is_operand())) {
        for variant in Search::new(op).all() {
            match variant.lowering().map(|lowering| &lowering.form) {
                Some(Form::Asm { text, .. }) => {
                    let instructions = assembly::instructions(&variant.text(text));
                    read.extend(instructions.iter().flat_map(|found| found.registers()).map(String::from));
                }
                // `verify` holds the PTX that LLVM writes to this name.
                _ => read.extend([variant.ptx()]),
            }
        }
    }
    let names = REGISTERS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    names.map(|name| (name.into(), read.contains(name).into())).collect()
}

fn intrinsics(facts: &Facts, lowered: &[Lowered], faults: &mut Vec<String>) -> Inventory {
    let (mut called, mut failed) = (BTreeSet::new(), BTreeSet::new());
    for found in lowered.iter().filter(|found| found.lowering.built) {
        match &found.intrinsics {
            Ok(names) => called.extend(names),
            Err(error) if failed.insert(found.variant.op.name) => {
                faults.push(format!("{} does not lower: {error}", found.variant));
            }
            Err(_) => {}
        }
    }
    facts.intrinsics.keys().map(|name| (format!("{INTRINSIC_PREFIX}{name}"), called.contains(name).into())).collect()
}

fn place(definitions: &Definitions, omission: &Omission) -> String {
    let source = &definitions.sources[omission.span.file];
    let line = source.text.bytes().take(omission.span.start).filter(|byte| *byte == b'\n').count() + 1;
    format!("{}:{line}: `omit {} {:?}`", source.name, omission.kind, omission.pattern)
}

impl Report {
    fn tally(&mut self, definitions: &Definitions, kind: &'static str, inventory: Inventory) {
        let omissions: Vec<&Omission> = definitions.omissions.iter().filter(|omission| omission.kind == kind).collect();
        for omission in &omissions {
            let matched: Vec<Reach> =
                inventory.iter().filter(|(name, _)| omission.matches(name)).map(|(_, reached)| *reached).collect();
            let problem = match (omission.class, omission.reason.trim()) {
                _ if matched.is_empty() => "is stale: upstream has nothing of that name",
                _ if !matched.contains(&Reach::Not) => "is stale: all that it names is reached",
                (_, "") => "gives no reason",
                (None, _) if kind == "intrinsic" => {
                    "needs one of `internal`, `unassembled`, `duplicate` and `deferred`"
                }
                _ => continue,
            };
            self.faults.push(format!("{} {problem}", place(definitions, omission)));
        }
        let mut tally =
            Tally { kind, reached: Vec::new(), plain: Vec::new(), omitted: Vec::new(), missing: Vec::new() };
        for (name, reach) in inventory {
            match omissions.iter().find(|omission| omission.matches(&name)) {
                _ if reach == Reach::ByOp => tally.reached.push(name),
                _ if reach == Reach::Plain => tally.plain.push(name),
                Some(found) => tally.omitted.push(Omitted { name, class: found.class, reason: found.reason.clone() }),
                None => tally.missing.push(name),
            }
        }
        self.kinds.push(tally);
    }

    fn findings(&self) -> impl Iterator<Item = String> {
        let missing = self
            .kinds
            .iter()
            .flat_map(|tally| tally.missing.iter().map(|name| format!("missing {} {name}", tally.kind)));
        missing.chain(self.faults.iter().chain(&self.unexplained).cloned())
    }

    fn text(&self) -> String {
        let mut out: String = self.findings().map(|finding| finding + "\n").collect();
        out +=
            &format!("{:<11} {:>5} {:>8} {:>8} {:>8} {:>8}\n", "", "total", "reached", "missing", "omitted", "plain");
        for Tally { kind, reached, plain, omitted, missing } in &self.kinds {
            let mut classes: BTreeMap<&str, usize> = BTreeMap::new();
            omitted.iter().filter_map(|found| found.class).for_each(|class| *classes.entry(class).or_default() += 1);
            let classes = comma_list(classes.iter().map(|(class, count)| format!("{count} {class}")));
            let (reached, plain, omitted, missing) = (reached.len(), plain.len(), omitted.len(), missing.len());
            let total = reached + plain + omitted + missing;
            out += format!("{kind:<11} {total:>5} {reached:>8} {missing:>8} {omitted:>8} {plain:>8}  {classes}")
                .trim_end();
            out += "\n";
        }
        let partly = BTreeSet::from_iter(self.unmodelled.iter().map(|gap| gap.op)).len();
        out + &format!(
            "{} semantics for only some variants; --json has the reasons\n",
            counted(partly, "op") + if partly == 1 { " has" } else { " have" }
        )
    }
}
