//! The work that is sent to a worker process, because MLIR or LLVM may abort on it.

use super::{
    diagnostics::{parsed, parsed_for_any_target},
    options::{CompileOptions, Isolation},
    pipeline, spare,
    steps::{ANY_TARGET, Step},
};
use crate::{
    ffi::{
        stack,
        worker::{self, Death, Message, worker_entry},
    },
    toolkit::OptLevel,
};
use nvvm_model::{Error, ErrorKind, PtxVersion, Result, SourceLocation, Target, pipeline::Protection};
use std::path::PathBuf;

worker_entry!(WORKER, serve, spare::renew);

const KINDS: [ErrorKind; 4] = [ErrorKind::Argument, ErrorKind::Target, ErrorKind::Ir, ErrorKind::Tool];

/// Fails if parsing `text` would crash. `died` words that.
pub fn try_parsing(text: &[u8], died: impl FnOnce(Death) -> Error) -> Result<()> {
    ask(Message::default().with("parse").with(text), died).map(drop)
}

/// [`pipeline::run`] on a module's text. `died` words a crash.
pub fn compile(
    text: String,
    target: Target,
    options: &CompileOptions,
    died: impl FnOnce(Death) -> Error,
) -> Result<String> {
    ask(with_settings(Message::default().with("compile").with(text), target, options), died)
}

impl Step {
    /// Runs a step that writes no PTX. `died` words a crash.
    pub fn run(&self, input: &[u8], isolation: Isolation, died: impl FnOnce(Death) -> Error) -> Result<String> {
        self.run_for(input, ANY_TARGET, &CompileOptions::new().isolation(isolation), died)
    }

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
        let name = match self {
            Self::Print => "print".into(),
            Self::Verify => "verify".into(),
            Self::Simplify => "simplify".into(),
            Self::Compile => "compile".into(),
            Self::CompileAlone(tags) => tags.iter().map(|tag| format!("{tag} ")).collect::<String>(),
        };
        ask(with_settings(Message::default().with("llvm").with(name).with(input), target, options), died)
    }
}

fn serve_step(mut request: Message) -> Result<String> {
    let step = match request.text().as_str() {
        "print" => Step::Print,
        "verify" => Step::Verify,
        "simplify" => Step::Simplify,
        "compile" => Step::Compile,
        tags => Step::CompileAlone(tags.split(' ').filter_map(|tag| tag.parse().ok()).collect()),
    };
    let input = request.bytes();
    let (target, options) = settings(request)?;
    step.run_here(&input, target, &options)
}

fn with_settings(request: Message, target: Target, options: &CompileOptions) -> Message {
    let CompileOptions {
        level,
        fast_math,
        flush_to_zero,
        max_registers,
        line_info,
        libraries,
        libdevice,
        without,
        stops_at_llvm,
        ..
    } = options;
    let fields = [
        target.to_string(),
        optional(target.ptx()),
        (*level as u8).to_string(),
        fast_math.to_string(),
        flush_to_zero.to_string(),
        optional(*max_registers),
        optional(*line_info),
        optional(*without),
        stops_at_llvm.to_string(),
    ];
    let mut request = fields.into_iter().fold(request, Message::with);
    // The worker may have started in another folder.
    for path in [&libdevice.clone().unwrap_or_default()].into_iter().chain(libraries) {
        request = request.with_path(&std::path::absolute(path).unwrap_or_default());
    }
    request
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn settings(mut request: Message) -> Result<(Target, CompileOptions)> {
    let target: Target = request.text().parse()?;
    let target = request.parsed::<PtxVersion>().map_or(target, |version| target.with_ptx(version));
    let levels = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3];
    let options = CompileOptions {
        level: request.parsed().and_then(|level: usize| levels.get(level).copied()).unwrap_or_default(),
        fast_math: request.parsed().unwrap_or_default(),
        flush_to_zero: request.parsed().unwrap_or_default(),
        max_registers: request.parsed(),
        line_info: request.parsed(),
        without: request.parsed::<Protection>(),
        stops_at_llvm: request.parsed().unwrap_or_default(),
        libdevice: Some(request.path()).filter(|path| *path != PathBuf::new()),
        libraries: std::iter::from_fn(|| (!request.is_empty()).then(|| request.path())).collect(),
        ..CompileOptions::new()
    };
    Ok((target, options))
}

fn serve_compile(mut request: Message) -> Result<String> {
    let text = request.bytes();
    let (target, options) = settings(request)?;
    spare::with_context(|context| pipeline::run(&parsed(context, &text)?, target, &options))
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

fn serve(mut request: Message) -> Message {
    let outcome = match request.text().as_str() {
        "parse" => serve_parse(&request.bytes()),
        "llvm" => serve_step(request),
        _ => serve_compile(request),
    };
    match outcome {
        Ok(text) => Message::default().with(text),
        Err(error) => {
            let place = error.location();
            let fields = [
                error.message().into(),
                optional(KINDS.iter().position(|kind| *kind == error.kind())),
                optional(error.help()),
                optional(place.map(|place| &place.file)),
                optional(place.map(|place| place.line)),
                optional(place.map(|place| place.column)),
            ];
            fields.into_iter().fold(Message::default(), Message::with)
        }
    }
}

fn ask(request: Message, died: impl FnOnce(Death) -> Error) -> Result<String> {
    let mut answer = worker::ask(&WORKER, request)?.map_err(died)?;
    let text = answer.text();
    if answer.is_empty() {
        return Ok(text);
    }
    let kind = answer.parsed().and_then(|kind: usize| KINDS.get(kind).copied()).unwrap_or(ErrorKind::Ir);
    let (help, file) = (answer.text(), answer.text());
    let place = answer.parsed().zip(answer.parsed()).map(|(line, column)| SourceLocation::new(file, line, column));
    let error = Error::new(kind, text).at(place);
    Err(if help.is_empty() { error } else { error.with_help(help) })
}
