//! `verify --programs`: judges random programs.

use crate::{
    console::{self, Failure, Outcome},
    files,
};
use clap::builder::PossibleValuesParser;
use nvvm_model::{
    Registry,
    op::OpInfo,
    pipeline::Protection,
    support::{comma_list, counted},
};
use nvvm_proof::{
    Tools,
    programs::{Catalogue, Compilers, Fault, Judge, Way},
    value_programs::{self, Route},
};
use std::{env, fs, path::PathBuf, time::Instant};

#[derive(clap::Args)]
pub struct RandomOptions {
    /// Judges so many random programs made of the ops, in place of the other checks
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "mutants", "ptxas"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub programs: Option<u64>,
    /// Takes the programs only this way to PTX; repeat it for several
    #[arg(long, requires = "programs", value_parser = PossibleValuesParser::new(Compilers::NAMES.into_iter().chain(Route::NAMES)))]
    way: Vec<String>,
    /// Writes the shrunk failures into this folder, and not to standard output
    #[arg(long, value_name = "FOLDER", requires = "programs")]
    keep: Option<PathBuf>,
    /// Shrinks so many failures of each way and kind; each costs dozens of runs of the compiler
    #[arg(long, value_name = "N", default_value_t = 4, requires = "programs")]
    shrink: usize,
    /// Switches one protection of our pipeline off, for tests
    #[arg(long, hide = true, requires = "programs")]
    without: Option<Protection>,
}

pub struct Subject<'a> {
    pub chosen: &'a [&'static OpInfo],
    pub known: &'a [&'static OpInfo],
    /// Has every instruction that the ops compile to.
    pub registry: Registry,
    pub definitions: &'a [PathBuf],
    pub seed: u64,
    pub wants_values: bool,
}

impl RandomOptions {
    /// Whether programs of values are judged: if a way names them, or else `by_default`.
    pub fn wants_values(&self, by_default: bool) -> bool {
        if self.way.is_empty() { by_default } else { self.way.iter().any(|way| Route::NAMES.contains(&way.as_str())) }
    }

    /// Saves or prints a shrunk failure.
    fn show(&self, fault: &Fault, way: &str, [seed, number]: [u64; 2], case: String) -> Outcome {
        let name = format!("{}-{way}-{seed}-{number}.mlir", fault.kind);
        let Some(path) = self.keep.as_ref().map(|folder| folder.join(&name)) else {
            return console::print(format_args!("// ----- {name}\n{case}\n"));
        };
        files::overwrite(&path, case)?;
        console::note(format_args!("wrote {}", path.display()));
        Ok(())
    }
}

pub fn run(options: &RandomOptions, count: u64, subject: Subject, tools: &Tools) -> Outcome {
    let platform = subject.known.first().ok_or("the definitions hold no op to make programs from")?.platform;
    let nvvm_opt = env::current_exe()?.with_file_name(format!("nvvm-opt{}", env::consts::EXE_SUFFIX));
    let compilers = Compilers::new(tools, platform, nvvm_opt.clone(), subject.definitions, options.without);
    let wanted = |way: &str| options.way.is_empty() || options.way.iter().any(|name| name == way);
    let ways = Vec::from_iter(compilers.ways().into_iter().filter(|way: &Way| wanted(way.name)));
    let routes =
        Vec::from_iter(Route::both(&compilers).into_iter().filter(|way| subject.wants_values && wanted(way.name)));
    let names = Vec::from_iter(ways.iter().map(|way| way.name).chain(routes.iter().map(|route| route.name)));
    if !nvvm_opt.exists() && names != ["stock-guarded"] {
        let help = "build it with `--all-features`, or pass `--way stock-guarded`, which needs only mlir-opt";
        return Err(format!("cannot find {}\n  = help: {help}", nvvm_opt.display()).into());
    }
    if let Some(folder) = &options.keep {
        fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }

    let (start, seed, mut faults) = (Instant::now(), subject.seed, 0);
    let progress = |of: &str, done: u64| {
        console::note(format_args!("[{:>4} s] programs of {of}: {done} of {count}", start.elapsed().as_secs()))
    };
    let mut list = |number: u64, way: &str, fault: &Fault| {
        faults += 1;
        console::error(format_args!("program {number}, {way}: {fault}"));
    };
    if !ways.is_empty() {
        let (mut judge, catalogue) =
            (Judge::new(tools, subject.registry.clone()), Catalogue::new(subject.chosen, subject.known, seed));
        let failures = judge.survey(&catalogue, 0..count, &ways, &|done| progress("effects", done))?;
        failures.iter().for_each(|failure| list(failure.number, failure.way.name, &failure.fault));
        for failure in judge.distinct(&failures, options.shrink) {
            options.show(&failure.fault, failure.way.name, [seed, failure.number], failure.case()?)?;
        }
    }
    if !routes.is_empty() {
        let judge = value_programs::Judge { tools, registry: subject.registry };
        let failures = judge.survey(seed, 0..count, &routes, &|done| progress("values", done))?;
        failures.iter().for_each(|failure| list(failure.number, failure.route.name, &failure.fault));
        for failure in judge.distinct(&failures, options.shrink)? {
            options.show(&failure.fault, failure.route.name, [seed, failure.number], failure.case()?)?;
        }
    }
    let (programs, names) = (counted(count as usize, "program"), comma_list(names));
    console::print(format_args!("{programs} ({names}): {}\n", counted(faults, "fault")))?;
    if faults == 0 { Ok(()) } else { Err(Failure::Reported) }
}
