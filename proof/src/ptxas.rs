//! Runs `ptxas`.

use crate::process::{run, succeeded, tool_error};
use nvvm_model::{Error, ErrorKind, PtxVersion, Result, Target};
use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

/// One `ptxas`.
#[derive(Clone, Debug)]
pub struct Assembler {
    /// The program.
    pub path: PathBuf,
    /// The targets that its help lists.
    pub targets: Vec<Target>,
}

impl Assembler {
    /// The one at this path.
    pub fn at(path: &Path) -> Result<Self> {
        let help = succeeded(path, run(path, &["--help"], "")?)?;
        let names = help.split('\'').filter(|word| word.starts_with("sm_"));
        let mut targets: Vec<Target> = names.filter_map(|name| name.parse().ok()).collect();
        targets.sort();
        targets.dedup();
        if targets.is_empty() {
            return Err(tool_error(format!("{} lists no GPU in its help, so it is not ptxas", path.display())));
        }
        Ok(Self { path: path.into(), targets })
    }

    /// Those that `nvvm_ops::assemble` uses.
    pub fn find_all() -> Result<Vec<Self>> {
        let found: Result<Vec<Self>> = nvvm_toolkit::assemblers().iter().map(|path| Self::at(path)).collect();
        found.map_err(|error| error.with_help(nvvm_toolkit::PTXAS_HELP))
    }

    /// Whether it assembles for this target.
    pub fn knows(&self, target: Target) -> bool {
        self.targets.contains(&target.without_ptx())
    }

    /// Assembles PTX, and gives the cubin and what ptxas said.
    pub fn assemble(&self, target: Target, ptx: &str) -> Result<(Vec<u8>, String)> {
        self.assemble_with(target, &[], ptx)
    }

    fn assemble_with(&self, target: Target, flags: &[&str], ptx: &str) -> Result<(Vec<u8>, String)> {
        let io = |error| Error::new(ErrorKind::Interrupted, format!("cannot use a temporary file for ptxas: {error}"));
        let folder = tempfile::tempdir().map_err(io)?;
        let (source, cubin) = (folder.path().join("in.ptx"), folder.path().join("out.cubin"));
        fs::write(&source, ptx).map_err(io)?;
        let arch = format!("-arch={target}");
        let mut args = vec![arch.as_ref(), source.as_os_str(), "-o".as_ref(), cubin.as_os_str()];
        args.extend(flags.iter().map(OsStr::new));
        let output = run(&self.path, &args, "")?;
        let said = String::from_utf8_lossy(&[&*output.stdout, &output.stderr].concat()).into_owned();
        let tidy = |text: &str| text.replace(&*source.to_string_lossy(), "in.ptx");
        // A refusal has a reason. These ends have none, or one that lies in the machine.
        let is_silent = said.trim().is_empty() && output.status.code().is_some();
        let kind = if is_silent || said.contains("Memory allocation failure") {
            ErrorKind::Interrupted
        } else {
            ErrorKind::Tool
        };
        succeeded(&self.path, output).map_err(|error| Error::new(kind, tidy(error.message())))?;
        Ok((fs::read(cubin).map_err(io)?, tidy(&said)))
    }

    /// Whether it reads this version of PTX.
    pub fn reads(&self, version: PtxVersion) -> Result<bool> {
        let Some(&oldest) = self.targets.first() else { return Ok(false) };
        let header = format!(".version {version}\n.target {oldest}\n.address_size 64\n");
        Ok(Error::answer(self.assemble(oldest, &header))?.is_some())
    }

    /// The last of these versions that it reads.
    pub fn newest_read(&self, versions: impl Iterator<Item = PtxVersion>) -> Result<Option<PtxVersion>> {
        let read = |version| self.reads(version).map(|reads| reads.then_some(version)).transpose();
        Vec::from_iter(versions).into_iter().rev().find_map(read).transpose()
    }

    /// Its release, such as 13.5.37.
    pub fn version(&self) -> Result<Option<String>> {
        let said = succeeded(&self.path, run(&self.path, &["--version"], "")?)?;
        Ok(said.split_once(", V").and_then(|(_, rest)| rest.split_whitespace().next()).map(String::from))
    }

    /// Checks PTX against a target, which is much faster than writing machine code for it.
    pub fn check(&self, target: Target, ptx: &str) -> Result<()> {
        // Every kernel is checked, and only this one is assembled.
        let ptx = format!("{ptx}\n.visible .entry empty() {{ ret; }}\n");
        self.assemble_with(target, &["--entry=empty"], &ptx).map(drop)
    }
}
