//! `nvvm-opt`: finds and repairs miscompiles in NVVM IR, and compiles it to PTX.

mod arguments;
mod baseline;
mod format;
mod job;
mod lint;
mod llvm;
mod mlir;
mod output;
mod ptxas;
mod run;

use arguments::Arguments;
use nvvm_cli::{
    console::{self, Failure, Outcome},
    definitions::registry,
};
use nvvm_ops::Isolation;
use nvvm_runtime::internal::{Ending, in_child, killed, on_large_stack};
use run::Run;
use std::process::ExitCode;

/// MLIR and LLVM make many small objects, and this keeps those of one module close together.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Nearly no input crashes MLIR, and trying each in a worker first would parse it twice. So a child process
/// does the whole run unprotected, and only if that crashes does another do it again with workers.
fn supervise(run: &Run) -> Outcome {
    let work = |isolation: Isolation| {
        on_large_stack(|| {
            registry(nvvm_ops::registry(), &run.arguments.defs).and_then(|registry| run.all(&registry, isolation))
        })?
    };
    if run.arguments.in_process {
        return work(Isolation::InProcess);
    }
    // Compiling starts a worker in any case, and takes far longer than parsing.
    if run.arguments.compiles() {
        return work(Isolation::Isolated);
    }
    let attempt =
        |isolation: Isolation| in_child(|| u8::from(console::exit_code(work(isolation)) != ExitCode::SUCCESS));
    let ending = match attempt(Isolation::InProcess) {
        Ending::Crashed(_) => attempt(Isolation::Isolated),
        other => other,
    };
    match ending {
        Ending::Finished(0) => Ok(()),
        Ending::Finished(_) => Err(Failure::Reported),
        Ending::Crashed(status) => match killed("the process that runs LLVM", status) {
            Some(error) => Err(error.into()),
            None => Err(format!("MLIR or LLVM crashed on this input ({status})").into()),
        },
        Ending::NoProcess => work(Isolation::Isolated),
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::read();
    if let Some(shell) = arguments.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::with_kinds(), "nvvm-opt", &mut script);
        return console::exit_code(console::print(String::from_utf8_lossy(&script)));
    }
    console::exit_code(supervise(&Run::new(arguments)))
}
