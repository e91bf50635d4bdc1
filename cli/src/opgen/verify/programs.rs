//! `verify --programs`: judges random programs.

use crate::{
    console::{self, Failure, Outcome},
    files,
};
use clap::builder::PossibleValuesParser;
use nvvm_model::{
    Registry, Result,
    op::OpInfo,
    pipeline::Protection,
    support::{comma_list, counted},
};
use nvvm_proof::{
    Tools,
    programs::{self, Catalogue, Compilers, Judge, Sample, Survey, Way},
    value_programs::{self, Plan},
};
use std::{env, fs, path::PathBuf, time::Instant};

#[derive(clap::Args)]
pub struct RandomOptions {
    /// Judges so many random programs made of the ops, in place of the other checks
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "mutants", "ptxas"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub programs: Option<u64>,
    /// Takes the programs only this way to PTX; repeat it for several
    #[arg(long, requires = "programs", value_parser = PossibleValuesParser::new(Compilers::NAMES.into_iter().chain(Compilers::VALUE_NAMES)))]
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
        if self.way.is_empty() {
            by_default
        } else {
            self.way.iter().any(|way| Compilers::VALUE_NAMES.contains(&way.as_str()))
        }
    }

    /// Lists each failure as it is found, shows the shrunk ones, and gives how many there were.
    fn judge<S: Sample>(
        &self,
        mut judge: impl Survey<S>,
        make: impl Fn(u64) -> Result<S> + Sync,
        ways: &[Way],
        (kind, seed): (&str, u64),
    ) -> Outcome<usize> {
        let (start, count) = (Instant::now(), self.programs.filter(|_| !ways.is_empty()).unwrap_or(0));
        let failures = judge.survey(make, 0..count, ways, |done, new| {
            for programs::Failure { number, way, fault, .. } in new {
                console::error(format_args!("program {number}, {}: {fault}", way.name));
            }
            console::note(format_args!("[{:>4} s] programs of {kind}: {done} of {count}", start.elapsed().as_secs()));
        })?;
        for failure in judge.distinct(&failures, self.shrink)? {
            let name = format!("{}-{}-{seed}-{}.mlir", failure.fault.kind, failure.way.name, failure.number);
            self.show(&name, failure.case()?)?;
        }
        Ok(failures.len())
    }

    /// Saves or prints a shrunk failure.
    fn show(&self, name: &str, case: String) -> Outcome {
        let Some(path) = self.keep.as_ref().map(|folder| folder.join(name)) else {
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
    let value_ways =
        Vec::from_iter(compilers.value_ways().into_iter().filter(|way| subject.wants_values && wanted(way.name)));
    let names = Vec::from_iter(ways.iter().chain(&value_ways).map(|way| way.name));
    if !nvvm_opt.exists() && names != ["stock-guarded"] {
        let help = "build it with `--all-features`, or pass `--way stock-guarded`, which needs only mlir-opt";
        return Err(format!("cannot find {}\n  = help: {help}", nvvm_opt.display()).into());
    }
    if let Some(folder) = &options.keep {
        fs::create_dir_all(folder).map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }

    let Subject { chosen, known, registry, seed, .. } = subject;
    let (judge, catalogue) = (Judge::new(tools, registry.clone()), Catalogue::new(chosen, known, seed));
    let of_effects = options.judge(judge, |number| catalogue.program(number), &ways, ("effects", seed))?;
    let judge = value_programs::Judge { tools, registry };
    let faults =
        of_effects + options.judge(judge, |number| Ok(Plan::new(seed, number)), &value_ways, ("values", seed))?;
    let (programs, names) = (counted(count as usize, "program"), comma_list(names));
    console::print(format_args!("{programs} ({names}): {}\n", counted(faults, "fault")))?;
    if faults == 0 { Ok(()) } else { Err(Failure::Reported) }
}
