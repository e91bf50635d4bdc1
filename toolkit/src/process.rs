//! Runs a program, and tells an answer from an end that says nothing of the input.

use nvvm_model::{Error, ErrorKind, Result};
use std::{
    io::{self, Write},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Command, ExitStatus, Output, Stdio},
    thread,
};

/// SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE and SIGSEGV. A program brings these on itself, and others are sent to it.
const CRASHES: [i32; 6] = [4, 5, 6, if cfg!(target_os = "linux") { 7 } else { 10 }, 8, 11];

/// The error for a process that something else ended, such as a user, a time limit or a lack of memory.
pub fn killed(name: &str, status: ExitStatus) -> Option<Error> {
    // A wrapper script exits with 128 more than the signal that ended its program.
    let signal = status.signal().or(status.code().map(|code| code - 128).filter(|signal| (1..32).contains(signal)))?;
    (!CRASHES.contains(&signal)).then(|| {
        Error::new(ErrorKind::Interrupted, format!("{name} crashed or was killed from outside ({status})"))
            .with_help("this says nothing of the input; run it again, perhaps with more memory or time")
    })
}

/// Runs a program to its end, feeding it `input`. It may fail or crash, but an error means that it gave no answer.
pub fn run(command: &mut Command, input: &str) -> Result<Output> {
    let program = Path::new(command.get_program()).display().to_string();
    let failed = |error: io::Error| {
        let is_missing = matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied);
        let kind = if is_missing { ErrorKind::Tool } else { ErrorKind::Interrupted };
        Error::new(kind, format!("cannot run {program}: {error}"))
    };
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // A tool that stops reading has failed, and its status says so.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output().map_err(failed)
    })?;
    killed(&program, output.status).map_or(Ok(output), Err)
}
