//! Runs outside programs.

use nvvm_model::{Error, ErrorKind, Result};
use std::{
    env,
    ffi::OsStr,
    path::Path,
    process::{Command, Output},
};

pub fn tool_error(message: String) -> Error {
    Error::new(ErrorKind::Tool, message)
}

/// Runs a program to its end, feeding it `input`.
pub fn run<S: AsRef<OsStr>>(program: &Path, args: &[S], input: &str) -> Result<Output> {
    // Symbolising a crash takes seconds, and refused variants crash LLVM by the hundred.
    nvvm_toolkit::run(Command::new(program).args(args).env("LLVM_DISABLE_SYMBOLIZATION", "1"), input)
}

/// A run's standard output, or an error with what the tool said.
pub fn succeeded(program: &Path, output: Output) -> Result<String> {
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let how = if output.status.code().is_some() { "failed".into() } else { format!("crashed ({})", output.status) };
    let said = String::from_utf8_lossy(&output.stderr);
    let said = said.split("PLEASE submit").next().unwrap_or_default().trim_end();
    Err(tool_error(format!("{name} {how}: {said}")))
}

/// What a program says of its version. A patched one says the same, so `with_file` adds its file's size and date.
pub fn version_of(program: &Path, with_file: bool) -> Result<String> {
    let said = succeeded(program, run(program, &["--version"], "")?)?;
    // LLVM names the machine's processor, which has no bearing on PTX.
    let said: String = said.split_inclusive('\n').filter(|line| !line.contains("Host CPU")).collect();
    let path = env::var_os("PATH").filter(|_| program.parent() == Some(Path::new(""))).unwrap_or_default();
    let file = env::split_paths(&path).find_map(|folder| folder.join(program).metadata().ok()).filter(|_| with_file);
    Ok(format!("{said}{:?}", file.map(|file| (file.len(), file.modified().ok()))))
}
