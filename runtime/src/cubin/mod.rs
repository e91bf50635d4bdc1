//! From PTX to a cubin, through `ptxas`. It links nothing, so it is there without the `mlir` feature too.

mod usage;

pub use usage::Usage;

use crate::toolkit::OptLevel;
use nvvm_model::{Error, ErrorKind, Result, Target};
use std::{
    path::Path,
    process::{Command, Output},
};

/// A cubin, and what `ptxas` said while making it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cubin {
    /// The ELF file.
    pub bytes: Vec<u8>,
    /// Warnings and notes; empty if there were none.
    pub messages: String,
    /// Each warning among them, and each note that performance may be lost.
    pub warnings: Vec<String>,
    /// What each kernel takes, in the order that ptxas compiled them.
    pub kernels: Vec<Usage>,
}

/// The settings of [`assemble_with`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AssembleOptions {
    flags: Vec<String>,
}

impl AssembleOptions {
    /// ptxas's own defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses how hard ptxas optimises.
    pub fn opt_level(self, level: OptLevel) -> Self {
        self.flag(format!("--opt-level={}", level as u8))
    }

    /// Limits each thread to so many registers, in every kernel with no launch bounds of its own.
    pub fn max_registers(self, registers: u32) -> Self {
        self.flag(format!("--maxrregcount={registers}"))
    }

    /// Gives ptxas one more argument, as it is.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }
}

/// Assembles PTX with the `ptxas` that `NVVM_PTXAS` names, or else the one on the path. A target
/// that it has dropped goes to the one that `NVVM_PTXAS_OLD` names.
pub fn assemble(ptx: &str, target: Target) -> Result<Cubin> {
    assemble_with(ptx, target, &AssembleOptions::new())
}

/// [`assemble`] with options. Line information in the PTX is kept in the cubin.
pub fn assemble_with(ptx: &str, target: Target, options: &AssembleOptions) -> Result<Cubin> {
    for ptxas in &nvvm_toolkit::assemblers() {
        let output = run(ptxas, ptx, target, options)
            .map_err(|error| if error.help().is_some() { error } else { error.with_help(nvvm_toolkit::PTXAS_HELP) })?;
        let (kernels, messages) = usage::split_off(&with_input_named(&String::from_utf8_lossy(&output.stderr)));
        if output.status.success() && output.stdout.starts_with(b"\x7fELF") {
            let is_warning = |line: &&str| line.contains(" warning") || line.contains("Performance Loss");
            let warnings = messages.lines().filter(is_warning).map(String::from).collect();
            return Ok(Cubin { bytes: output.stdout, messages, warnings, kernels });
        }
        if !messages.contains("is not defined for option 'gpu-name'") {
            let how = match output.status.code() {
                Some(0) => "wrote no cubin".into(),
                Some(_) => "failed".into(),
                None => format!("crashed ({})", output.status),
            };
            return Err(Error::new(ErrorKind::Tool, format!("ptxas {how}: {}", messages.trim_end())));
        }
    }
    Err(Error::new(ErrorKind::Tool, format!("no ptxas at hand knows {target}"))
        .with_help("set NVVM_PTXAS to one that does"))
}

fn run(ptxas: &Path, ptx: &str, target: Target, options: &AssembleOptions) -> Result<Output> {
    let mut command = Command::new(ptxas);
    command
        .args([&format!("-arch={target}"), "--verbose", "-", "-o", "/dev/stdout"])
        .args(ptx.lines().any(|line| line.trim_start().starts_with(".file")).then_some("--generate-line-info"))
        .args(&options.flags);
    nvvm_toolkit::run(&mut command, ptx)
}

/// ptxas names its input after a temporary copy, which is gone by the time anyone reads the message.
fn with_input_named(messages: &str) -> String {
    let renamed = |word| if str::ends_with(word, "_stdin,") { "in.ptx," } else { word };
    messages.split(' ').map(renamed).collect::<Vec<&str>>().join(" ")
}
