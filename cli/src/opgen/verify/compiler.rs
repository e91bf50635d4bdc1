//! Finds the compiler under test, and sums up all but the definitions that a proof rests on.

use crate::{
    console::{self, Outcome},
    project,
};
use nvvm_model::{OpInfo, support::digest};
use nvvm_opdefs::{Definitions, Source};
use nvvm_proof::{Depth, Pipeline, Tools, fingerprints, version_of};
use std::{env, path::PathBuf};

pub struct Compiler {
    pub tools: Tools,
    /// `None` if only the stock pipeline is used.
    nvvm_opt: Option<PathBuf>,
    /// Whether `nvvm-opt` reads by the definitions that it was built with, as well as or in place of those given.
    uses_built_in: bool,
}

impl Compiler {
    pub fn stock(tools: Tools) -> Self {
        Self { tools, nvvm_opt: None, uses_built_in: false }
    }

    /// Our pipeline, through the `nvvm-opt` beside this program or on the path. With none that works, the stock one.
    pub fn ours(tools: Tools, definitions: &Definitions, paths: &[PathBuf]) -> Self {
        let beside = env::current_exe().ok().map(|own| own.with_file_name("nvvm-opt")).filter(|file| file.is_file());
        let nvvm_opt = beside.unwrap_or("nvvm-opt".into());
        let in_checkout = project::checkout().filter(|_| paths.is_empty()).map(|root| root.join(project::DEFINITIONS));
        let paths: Vec<PathBuf> = paths.iter().cloned().chain(in_checkout).collect();
        let ours = Pipeline::program(nvvm_opt.clone(), &paths, None);
        let target = definitions.ops.first().and_then(|op| op.info.platform.usable().next()).map(|gpu| gpu.target);
        if let (Pipeline::Ours(compile), Some(target)) = (&ours, target)
            && let Err(error) = compile(target, "llvm.func @empty()")
        {
            let reason = error.message().lines().next().unwrap_or_default();
            console::note(format_args!("note: verifying in the stock pipeline alone: {reason}"));
            console::note("  = help: build `nvvm-opt` with `--features mlir` to verify ours too");
            return Self::stock(tools);
        }
        let uses_built_in = paths.is_empty() || !definitions.owns_platform;
        Self { tools: tools.through(ours), nvvm_opt: Some(nvvm_opt), uses_built_in }
    }

    pub fn is_ours(&self) -> bool {
        self.nvvm_opt.is_some()
    }

    /// For each op, a number that changes whenever the outcome of its proof could.
    pub fn keys(&self, definitions: &Definitions, ops: &[&'static OpInfo], depth: Depth) -> Outcome<Vec<u64>> {
        // An edit to the definitions relinks `nvvm-opt`, so its file counts only where they are what it reads by.
        let nvvm_opt = self.nvvm_opt.as_ref().map(|program| version_of(program, self.uses_built_in)).transpose()?;
        let imported = self.uses_built_in.then(|| Source::embedded().iter().map(|file| file.text).collect::<Vec<_>>());
        let setting = digest((env!("NVVM_OPGEN_BUILD"), self.tools.versions()?, nvvm_opt, imported, depth));
        let known = definitions.ops.iter().chain(&definitions.notation).filter(|_| self.is_ours());
        let known: Vec<_> = known.map(|item| item.info).collect();
        Ok(fingerprints(ops, &known).into_iter().map(|own| digest((setting, own))).collect())
    }
}
