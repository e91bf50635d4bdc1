//! `generate`: writes the bindings, the tests and the reference, or checks that they are current.

mod intrinsics;
mod output;
mod render;
mod unchanged;
mod wrap;

use crate::{
    cache::Cache,
    console::{self, Failure, Outcome},
    project,
};
use nvvm_model::support::{counted, parallel};
use output::Change;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// .ops files, or folders of them
    paths: Vec<PathBuf>,
    /// Where to write; by default, the checkout
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Writes nothing, and fails if a file is stale, missing or orphaned
    #[arg(long)]
    check: bool,
}

pub fn run(options: Options) -> Outcome {
    let sources = project::sources(&options.paths)?;
    let checkout = project::checkout();
    let is_own = |path: &PathBuf| {
        checkout
            .as_ref()
            .is_some_and(|root| root.join(project::DEFINITIONS).canonicalize().ok() == path.canonicalize().ok())
    };
    // Other definitions would replace the checkout's bindings, which is never what was meant.
    let root = options.out.or(checkout.clone().filter(|_| options.paths.iter().all(is_own)));
    // `--check` trusts nothing.
    let memory = Cache::open().filter(|_| !options.check).zip(root.as_ref().map(|root| unchanged::key(&sources, root)));
    if let Some((ops, files)) = memory.as_ref().and_then(|(cache, key)| unchanged::counts(cache, *key, root.as_ref()?))
    {
        summarise(ops, files, 0);
        return Ok(());
    }
    let (given, definitions) = (sources.len(), nvvm_opdefs::check(sources).map_err(project::report)?);
    let Some(root) = root else {
        return Err("there is no default place for these bindings\n  = help: name a folder with `--out DIR`".into());
    };
    if definitions.ops.is_empty() {
        return Err("these definitions declare no op".into());
    }
    let files = render::files(&definitions, &root)?;
    let _turn = (!options.check).then(|| output::wait_for_turn(&root));
    let changes = output::changes(&root, &files)?;
    if options.check {
        for change in &changes {
            let state = if matches!(change, Change::Remove(_)) { "orphaned" } else { "stale or missing" };
            console::error(format_args!("{} is {state}", root.join(change.path()).display()));
        }
        if !changes.is_empty() {
            console::note("  = help: run `nvvm-opgen generate`");
            return Err(Failure::Reported);
        }
    }
    parallel(&changes, |change| change.apply(&root)).into_iter().collect::<Outcome>()?;
    if let Some((cache, key)) = memory.filter(|_| definitions.sources.len() == given) {
        unchanged::remember(&cache, key, definitions.ops.len(), &files);
        cache.tidy();
    }
    summarise(definitions.ops.len(), files.len(), changes.len());
    Ok(())
}

fn summarise(ops: usize, files: usize, changed: usize) {
    console::note(format_args!("{}, {}, {changed} changed", counted(ops, "op"), counted(files, "file")));
}
