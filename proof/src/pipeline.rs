//! The compiler under test.

use crate::process::{run, succeeded};
use nvvm_model::{Result, Target, pipeline::Protection};
use std::{ffi::OsString, fmt, path::PathBuf, sync::Arc};

type Compile = dyn Fn(Target, &str) -> Result<String> + Send + Sync;

/// A way from the text of a module's body to PTX.
#[derive(Clone, Default)]
pub enum Pipeline {
    /// `mlir-opt` alone, where only guards protect an op.
    #[default]
    Stock,
    /// The project's own. This crate links no LLVM, so it is handed a function that runs it.
    Ours(Arc<Compile>),
}

impl Pipeline {
    pub fn ours(compile: impl Fn(Target, &str) -> Result<String> + Send + Sync + 'static) -> Self {
        Self::Ours(Arc::new(compile))
    }

    /// Ours, by running `nvvm-opt` with these definitions, and perhaps with one protection off.
    pub fn program(nvvm_opt: PathBuf, definitions: &[PathBuf], without: Option<Protection>) -> Self {
        // A crash costs nothing here: the batch is halved until it names the kernel.
        let mut fixed: Vec<OsString> = ["-", "--emit=ptx", "--in-process"].map(OsString::from).into();
        fixed.extend(definitions.iter().flat_map(|path| ["--defs".into(), path.into()]));
        fixed.extend(without.map(|protection| format!("--without={protection}").into()));
        Self::ours(move |target, body| {
            let mut arguments = fixed.clone();
            arguments.push(format!("--target={target}").into());
            arguments.extend(target.ptx().map(|version| format!("--ptx-version={version}").into()));
            succeeded(&nvvm_opt, run(&nvvm_opt, &arguments, body)?)
        })
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Stock) { "the stock pipeline" } else { "our pipeline" })
    }
}
