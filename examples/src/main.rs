//! Runs the kernels, writes their PTX to a folder, or compiles a program of the small language.

mod cublas;

use nvvm_examples::{checks::EXAMPLES, compiler, kernels::KERNELS};
use nvvm_ops::{ErrorKind, launch::Device};
use std::{env, error::Error, fs, io::Write, path::Path, process::ExitCode};

const USAGE: &str = "\
usage: nvvm-examples run [--gpu]
       nvvm-examples kernels FOLDER
       nvvm-examples compile FILE TARGET";

fn run(device: nvvm_ops::Result<Device>) -> Result<(), Box<dyn Error>> {
    let (device, mut out, mut failed) = (device?, std::io::stdout(), Vec::new());
    for (name, compile) in EXAMPLES {
        let example = compile()?;
        let verdict = match example.check(&example.ptx, &device) {
            Ok(outcome) => {
                outcome.warnings.iter().for_each(|warning| eprintln!("{warning}"));
                "matches the CPU"
            }
            Err(error) if error.kind() == ErrorKind::Target && device.sm().is_some() => "is for another GPU",
            Err(error) => {
                eprintln!("error: {error}");
                failed.push(name);
                "FAILED"
            }
        };
        writeln!(out, "{name:<15} {:<8} {verdict}", example.target)?;
    }
    match device {
        _ if !failed.is_empty() => Err(format!("these failed: {}", failed.join(", ")).into()),
        Device::Gpu(gpu) if gpu.sm() == 90 => Ok(writeln!(out, "hopper_gemm beside cuBLAS: {}", cublas::race(&gpu)?)?),
        _ => Ok(()),
    }
}

fn kernels(folder: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    let context = nvvm_ops::context();
    for (name, build) in KERNELS {
        fs::write(folder.join(format!("{name}.ptx")), build(&context)?.compile_to_ptx()?)?;
    }
    Ok(())
}

fn compile(file: &str, target: &str) -> Result<(), Box<dyn Error>> {
    let source = fs::read_to_string(file).map_err(|error| format!("cannot read {file}: {error}"))?;
    let context = nvvm_ops::context();
    let ptx = compiler::compile(&context, file, &source, target.parse()?)?.compile_to_ptx()?;
    Ok(std::io::stdout().write_all(ptx.as_bytes())?)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["run"] => run(Device::simulator(&nvvm_ops::registry())),
        ["run", "--gpu"] => run(Device::gpu()),
        ["kernels", folder] => kernels(Path::new(folder)),
        ["compile", file, target] => compile(file, target),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
