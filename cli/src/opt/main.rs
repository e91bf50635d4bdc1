//! `nvvm-opt`: finds and repairs miscompiles in NVVM IR, and compiles it to PTX.

#[path = "../console.rs"]
mod console;
mod report;

use clap::{CommandFactory, Parser, ValueEnum};
use console::{Failure, Outcome};
use nvvm_model::pipeline::Protection;
use nvvm_opdefs::{Source, source};
use nvvm_ops::{
    CompileOptions, Error, ErrorKind, Isolation, PtxVersion, Registry, Target,
    melior::{ir::operation::OperationLike, pass::PassManager},
};
use report::Report;
use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

const MAX_INPUT_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    Mlir,
    Ptx,
}

/// Checks every NVVM op of a module against its definition and the target, and can lint, harden,
/// merge and compile them.
#[derive(Parser)]
#[command(name = "nvvm-opt", version)]
struct Arguments {
    /// MLIR with bare llvm.funcs or gpu.modules; - for standard input
    #[arg(required_unless_present = "completions")]
    file: Option<PathBuf>,
    /// Reports what the optimiser could break in the input
    #[arg(long)]
    lint: bool,
    /// Prints the errors and findings as one JSON object
    #[arg(long, conflicts_with_all = ["emit", "harden", "cse"])]
    json: bool,
    /// Adds the guards and flags that the ops need
    #[arg(long)]
    harden: bool,
    /// Merges and removes ops as their declared effects allow
    #[arg(long)]
    cse: bool,
    /// What to print; MLIR, unless the run only lints. PTX is always checked and hardened first
    #[arg(long, value_name = "FORMAT")]
    emit: Option<Emit>,
    /// The GPU, in place of the one that a gpu.module names
    #[arg(long, value_name = "SM")]
    target: Option<Target>,
    /// The PTX version, in place of the lowest that the ops need
    #[arg(long, value_name = "VERSION", requires = "target")]
    ptx_version: Option<PtxVersion>,
    /// More ops, or all of them: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    defs: Vec<PathBuf>,
    /// Runs MLIR and LLVM in this process, which is faster, but dies with them if they crash
    #[arg(long)]
    in_process: bool,
    /// Switches one protection off, for tests
    #[arg(long, hide = true)]
    without: Option<Protection>,
    /// Prints a completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<clap_complete::Shell>,
}

fn read(path: &Path) -> Outcome<(String, String)> {
    let (name, text) = match path.to_str() {
        Some("-") => ("<stdin>".into(), source::read_stream("<stdin>", std::io::stdin(), MAX_INPUT_BYTES)?),
        _ => (path.display().to_string(), source::read_text(path, MAX_INPUT_BYTES)?),
    };
    // MLIR counts only LF as the end of a line.
    Ok((name, text.replace("\r\n", "\n").replace('\r', "\n")))
}

/// The built-in ops and those of `paths`; or if those declare the targets too, they alone.
fn registry(paths: &[PathBuf]) -> Outcome<Registry> {
    if paths.is_empty() {
        return Ok(nvvm_ops::registry());
    }
    let sources = paths.iter().map(|path| Source::read_all(path)).collect::<Result<Vec<_>, _>>()?;
    let definitions =
        nvvm_opdefs::check(sources.concat()).map_err(|errors| errors.to_string().replacen("error: ", "", 1))?;
    let own: Vec<_> = definitions.ops.iter().chain(&definitions.notation).map(|item| item.info).collect();
    Ok(if definitions.owns_platform { Registry::new(&own) } else { nvvm_ops::registry().with(&own) })
}

/// Only ptxas knows which targets have an instruction that no definition describes. Its other complaints are
/// left for when the PTX is assembled, since this ptxas may be older than the one that will do that.
fn ask_ptxas(ptx: &str) -> Outcome {
    let named = ptx.lines().find_map(|line| line.strip_prefix(".target ")?.split(',').next());
    let target: Target = named.unwrap_or_default().parse()?;
    let Err(error) = nvvm_ops::assemble(ptx, target) else { return Ok(()) };
    let is_too_low =
        |line: &&str| ["requires .target", "on .target", "requires PTX ISA"].iter().any(|words| line.contains(words));
    if let Some(line) = error.message().lines().find(is_too_low) {
        let reason = line.split_once("error").map_or(line, |(_, reason)| reason.trim_start_matches([' ', ':']));
        let refusal =
            Error::new(ErrorKind::Target, format!("ptxas refuses some inline assembly on {target}: {reason}"));
        return Err(refusal.with_help("choose a target and a PTX version that have it").into());
    }
    let reason = error.message().lines().next().unwrap_or_default();
    console::note(format_args!("warning: some inline assembly is unknown, and may not run on {target}: {reason}"));
    Ok(())
}

fn run(arguments: Arguments) -> Outcome {
    let Some(path) = &arguments.file else {
        let mut script = Vec::new();
        arguments
            .completions
            .into_iter()
            .for_each(|shell| clap_complete::generate(shell, &mut Arguments::command(), "nvvm-opt", &mut script));
        return console::print(String::from_utf8_lossy(&script));
    };
    let (name, text) = read(path)?;
    let (context, registry) = (nvvm_ops::context(), registry(&arguments.defs)?);
    let target =
        arguments.target.map(|target| arguments.ptx_version.map_or(target, |version| target.with_ptx(version)));
    let mut report = Report::default();
    let parse = if arguments.in_process { nvvm_runtime::internal::parse_in_process } else { nvvm_ops::parse_module };
    let mut module = match parse(&context, &text, &name) {
        Ok(module) => module,
        Err(error) => {
            report.errors.push(error);
            return report.show(arguments.json);
        }
    };
    report.errors = nvvm_ops::check(&module, &registry, target);
    report.lint = arguments.lint.then(|| nvvm_ops::lint(&module, &registry));
    let verdict = report.show(arguments.json);
    let only_reports = arguments.json || (arguments.lint && !arguments.harden && !arguments.cse);
    let Some(emit) = arguments.emit.or((!only_reports).then_some(Emit::Mlir)).filter(|_| report.errors.is_empty())
    else {
        return verdict;
    };

    if arguments.harden {
        nvvm_ops::harden(&mut module, &registry)?;
    }
    if arguments.cse {
        let manager = PassManager::new(&context);
        // Whatever is printed is verified below.
        manager.enable_verifier(false);
        manager.add_pass(nvvm_ops::cse_pass(&registry));
        manager.add_pass(nvvm_ops::dce_pass(&registry));
        manager.run(&mut module)?;
    }
    match emit {
        Emit::Mlir if !module.as_operation().verify() => return Err(Failure::Reported),
        Emit::Mlir => console::print(module.as_operation())?,
        Emit::Ptx => {
            let options = CompileOptions::new().isolation(if arguments.in_process {
                Isolation::InProcess
            } else {
                Isolation::Isolated
            });
            let options = target.into_iter().fold(options, CompileOptions::target);
            let options = arguments.without.into_iter().fold(options, CompileOptions::without);
            let pieces = nvvm_ops::compile_with(&module, &registry, &options)?;
            if report.lint.unwrap_or_else(|| nvvm_ops::lint(&module, &registry)).unidentified > 0 {
                pieces.iter().try_for_each(|ptx| ask_ptxas(ptx))?;
            }
            console::print(pieces.join("\n"))?;
        }
    }
    verdict
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    console::exit_code(
        nvvm_runtime::internal::on_large_stack(|| run(arguments)).unwrap_or_else(|error| Err(error.into())),
    )
}
