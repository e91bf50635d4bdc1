//! From PTX to a cubin, through `ptxas`. It links nothing, so it is there without the `mlir` feature too.

use nvvm_model::{Error, ErrorKind, Result, Target};
use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    path::Path,
    process::{Command, Output, Stdio},
    thread,
};

/// A cubin, and what `ptxas` said while making it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cubin {
    /// The ELF file.
    pub bytes: Vec<u8>,
    /// Warnings and notes; empty if there were none.
    pub messages: String,
}

/// Assembles PTX with the `ptxas` that `NVVM_PTXAS` names, or else the one on the path. A target
/// that it has dropped goes to the one that `NVVM_PTXAS_OLD` names.
pub fn assemble(ptx: &str, target: Target) -> Result<Cubin> {
    let current = env::var_os("NVVM_PTXAS").unwrap_or_else(|| "ptxas".into());
    for ptxas in [Some(current), env::var_os("NVVM_PTXAS_OLD")].iter().flatten() {
        let output = run(ptxas, ptx, target).map_err(|error| {
            Error::new(ErrorKind::Tool, format!("cannot run {}: {error}", Path::new(ptxas).display()))
                .with_help("set NVVM_PTXAS to a ptxas; NVIDIA's Python package nvidia-cuda-nvcc holds one")
        })?;
        let messages = with_input_named(&String::from_utf8_lossy(&output.stderr));
        if output.status.success() && output.stdout.starts_with(b"\x7fELF") {
            return Ok(Cubin { bytes: output.stdout, messages });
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

fn run(ptxas: &OsString, ptx: &str, target: Target) -> io::Result<Output> {
    let mut child = Command::new(ptxas)
        .args([&format!("-arch={target}"), "-", "-o", "/dev/stdout"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // If ptxas stops reading it has failed, and its status says so.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(ptx.as_bytes())));
        child.wait_with_output()
    })
}

/// ptxas names its input after a temporary copy, which is gone by the time anyone reads the message.
fn with_input_named(messages: &str) -> String {
    let renamed = |word| if str::ends_with(word, "_stdin,") { "in.ptx," } else { word };
    messages.split(' ').map(renamed).collect::<Vec<&str>>().join(" ")
}
