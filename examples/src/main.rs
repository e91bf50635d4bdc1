//! Writes the kernels' PTX to a folder, or compiles a program of the small language.

use nvvm_examples::{compiler, kernels::KERNELS};
use std::{env, error::Error, fs, io::Write, path::Path, process::ExitCode};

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
        ["kernels", folder] => kernels(Path::new(folder)),
        ["compile", file, target] => compile(file, target),
        _ => {
            eprintln!("usage: nvvm-examples kernels FOLDER\n       nvvm-examples compile FILE TARGET");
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
