//! The work that is sent to a worker process, because MLIR or LLVM may abort on it.

use super::{
    diagnostics::{parsed, parsed_for_any_target},
    options::{CompileOptions, Isolation},
    pipeline,
    request::Request,
    spare,
    steps::{ANY_TARGET, Step},
};
use crate::ffi::{
    stack,
    worker::{self, Death, decoded, encoded, worker_entry},
};
use nvvm_model::{Error, ErrorKind, Result, Target};

worker_entry!(WORKER, serve, spare::renew);

/// Fails if parsing `text` would crash. `died` words that.
pub fn try_parsing(text: &[u8], died: impl FnOnce(Death) -> Error) -> Result<()> {
    ask(Request::Parse(text.into()), died).map(drop)
}

/// [`pipeline::run`] on a module's text. `died` words a crash.
pub fn compile(
    text: String,
    target: Target,
    options: &CompileOptions,
    died: impl FnOnce(Death) -> Error,
) -> Result<String> {
    ask(Request::Compile(text, target, options.clone()), died)
}

impl Step {
    /// Runs a step that writes no PTX. `died` words a crash.
    pub fn run(&self, input: &[u8], isolation: Isolation, died: impl FnOnce(Death) -> Error) -> Result<String> {
        self.run_for(input, ANY_TARGET, &CompileOptions::new().isolation(isolation), died)
    }

    /// Runs a step for a target.
    pub fn run_for(
        &self,
        input: &[u8],
        target: Target,
        options: &CompileOptions,
        died: impl FnOnce(Death) -> Error,
    ) -> Result<String> {
        if options.isolation == Isolation::InProcess {
            return stack::on_large_stack(|| self.run_here(input, target, options))?;
        }
        ask(Request::Step(self.clone(), input.into(), target, options.clone()), died)
    }
}

/// Any fault short of a crash is for the caller's context to report, since it may know more dialects.
fn serve_parse(bytes: &[u8]) -> Result<String> {
    spare::with_context(|context| {
        drop(
            str::from_utf8(bytes).map_or_else(|_| parsed(context, bytes), |text| parsed_for_any_target(context, text)),
        );
    });
    Ok(String::new())
}

fn serve(request: Vec<u8>) -> Vec<u8> {
    let answer: Result<String> = match decoded(&request) {
        Some(Request::Parse(input)) => serve_parse(&input),
        Some(Request::Compile(text, target, options)) => {
            spare::with_context(|context| pipeline::run(&parsed(context, text.as_bytes())?, target, &options))
        }
        Some(Request::Step(step, input, target, options)) => step.run_here(&input, target, &options),
        None => Err(garbled()),
    };
    encoded(&answer)
}

fn ask(request: Request, died: impl FnOnce(Death) -> Error) -> Result<String> {
    let answer = worker::ask(&WORKER, encoded(&request))?.map_err(died)?;
    decoded(&answer).ok_or_else(garbled)?
}

fn garbled() -> Error {
    Error::new(ErrorKind::Tool, "a message to or from the process that runs LLVM was damaged")
}
