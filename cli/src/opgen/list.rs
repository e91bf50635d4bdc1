//! `list`: every op, with what follows from its effects.

use crate::{
    console::{self, Outcome},
    project,
};
use nvvm_model::Target;
use nvvm_opdefs::describe;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// Prints an array of objects
    #[arg(long)]
    json: bool,
    /// Lists only the ops with a variant that runs on this GPU
    #[arg(long, value_name = "SM")]
    target: Option<Target>,
    /// .ops files, or folders of them
    paths: Vec<PathBuf>,
}

/// Each answer is the cautious one over the op's variants.
#[derive(Serialize)]
struct Entry {
    name: &'static str,
    rust_name: &'static str,
    family: String,
    effects: String,
    mergeable: bool,
    removable: bool,
    speculatable: bool,
    convergent: bool,
}

pub fn run(options: Options) -> Outcome {
    let definitions = project::load(&options.paths)?;
    options.target.map(|target| definitions.platform.gpu(target)).transpose()?;
    let ops: Vec<_> =
        definitions.ops.iter().filter(|op| options.target.is_none_or(|target| op.info.supports(target))).collect();
    if !options.json {
        let width =
            |name: fn(&&nvvm_opdefs::OpDef) -> &'static str| ops.iter().map(|op| name(op).len()).max().unwrap_or(0);
        let (names, rust_names) = (width(|op| op.info.name), width(|op| op.info.rust_name));
        let line = |op: &&nvvm_opdefs::OpDef| {
            format!(
                "{:names$}  {:rust_names$}  {}\n",
                op.info.name,
                op.info.rust_name,
                describe::effects(op.info).replace('`', "")
            )
        };
        return console::print(ops.iter().map(line).collect::<String>());
    }
    let entry = |op: &&nvvm_opdefs::OpDef| {
        let effects = op.info.effects();
        Entry {
            name: op.info.name,
            rust_name: op.info.rust_name,
            family: definitions.family(op),
            effects: effects.to_string(),
            mergeable: effects.is_mergeable(),
            removable: effects.is_removable(),
            speculatable: effects.is_speculatable(),
            convergent: effects.is_convergent(),
        }
    };
    console::print(serde_json::to_string_pretty(&ops.iter().map(entry).collect::<Vec<_>>())? + "\n")
}
