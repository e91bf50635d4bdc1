//! `verify --programs`: judges random programs.

use crate::{
    console::{self, Failure, Outcome},
    files,
};
use nvvm_model::{
    op::OpInfo,
    pipeline::Protection,
    support::{comma_list, counted},
};
use nvvm_proof::{
    Tools,
    programs::{Catalogue, Compilers, Judge, Way},
};
use std::{env, fs, path::PathBuf, time::Instant};

/// How many failures of each way and kind are shrunk. Each costs dozens of runs of the compiler.
const SHRUNK_OF_EACH_KIND: usize = 4;

#[derive(clap::Args)]
pub struct RandomOptions {
    /// Judges so many random programs made of the ops, in place of the other checks
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "mutants", "ptxas"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub programs: Option<u64>,
    /// Takes the programs only this way to PTX; repeat it for several
    #[arg(long, requires = "programs", value_parser = Compilers::NAMES)]
    way: Vec<String>,
    /// Writes the shrunk failures into this folder, and not to standard output
    #[arg(long, value_name = "FOLDER", requires = "programs")]
    keep: Option<PathBuf>,
    /// Switches one protection of our pipeline off, for tests
    #[arg(long, hide = true, requires = "programs")]
    without: Option<Protection>,
}

pub struct Subject<'a> {
    pub chosen: &'a [&'static OpInfo],
    pub known: &'a [&'static OpInfo],
    pub definitions: &'a [PathBuf],
    pub seed: u64,
}

pub fn run(options: &RandomOptions, count: u64, subject: Subject, tools: &Tools) -> Outcome {
    let platform = subject.known.first().ok_or("the definitions hold no op to make programs from")?.platform;
    let nvvm_opt = env::current_exe()?.with_file_name(format!("nvvm-opt{}", env::consts::EXE_SUFFIX));
    let compilers = Compilers::new(tools, platform, nvvm_opt.clone(), subject.definitions, options.without);
    let wanted = |way: &Way| options.way.is_empty() || options.way.iter().any(|name| name == way.name);
    let ways: Vec<Way> = compilers.ways().into_iter().filter(wanted).collect();
    if !nvvm_opt.exists() && ways.iter().any(|way| way.name != "stock-guarded") {
        let help = "build it with `--all-features`, or pass `--way stock-guarded`, which needs only mlir-opt";
        return Err(format!("cannot find {}\n  = help: {help}", nvvm_opt.display()).into());
    }
    if let Some(folder) = &options.keep {
        fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }

    let (start, mut judge) = (Instant::now(), Judge::new(tools));
    let progress =
        |done| console::note(format_args!("[{:>4} s] programs: {done} of {count}", start.elapsed().as_secs()));
    let failures =
        judge.survey(&Catalogue::new(subject.chosen, subject.known, subject.seed), 0..count, &ways, &progress)?;
    for failure in &failures {
        console::error(format_args!("program {}, {}: {}", failure.number, failure.way.name, failure.fault));
    }
    for failure in judge.distinct(&failures, SHRUNK_OF_EACH_KIND) {
        let name = format!("{}-{}-{}-{}.mlir", failure.fault.kind, failure.way.name, subject.seed, failure.number);
        match options.keep.as_ref().map(|folder| folder.join(&name)) {
            Some(path) => {
                files::overwrite(&path, failure.case()?)?;
                console::note(format_args!("wrote {}", path.display()));
            }
            None => console::print(format_args!("// ----- {name}\n{}\n", failure.case()?))?,
        }
    }
    let (programs, names) = (counted(count as usize, "program"), comma_list(ways.iter().map(|way| way.name)));
    console::print(format_args!("{programs} ({names}): {}\n", counted(failures.len(), "fault")))?;
    if failures.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}
