//! Times processes, and prints rows.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// What a process and its children took: seconds, seconds of CPU, and peak megabytes.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

/// Runs a command under GNU time. A child of this process would report this process's own peak memory.
pub fn cost(command: &mut Command) -> Result<Cost> {
    cost_ending_with(0, command)
}

pub fn cost_ending_with(status: i32, command: &mut Command) -> Result<Cost> {
    let mut timed = Command::new("time");
    timed
        .args(["--format", "%U %S %M"])
        .arg(command.get_program())
        .args(command.get_args())
        .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env_remove("CARGO_TARGET_DIR");
    timed.current_dir(command.get_current_dir().unwrap_or(Path::new("."))).stdout(Stdio::null());
    let start = Instant::now();
    let output = timed.output().map_err(|error| format!("cannot run GNU time, from the package `time`: {error}"))?;
    let (wall, said) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr));
    let figures: Vec<f64> =
        said.lines().last().unwrap_or_default().split(' ').filter_map(|figure| figure.parse().ok()).collect();
    match figures[..] {
        [user, system, kilobytes] if output.status.code() == Some(status) => {
            Ok(Cost { wall, cpu: user + system, megabytes: kilobytes / 1024.0 })
        }
        _ => Err(format!("{command:?} failed:\n{said}").into()),
    }
}

/// The standard output of a command that must succeed.
pub fn printed(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs the contenders in turn, so that a busy moment hits them alike, and gives each round's results.
pub fn rounds<T: Copy + Default, const N: usize>(
    count: usize,
    mut contenders: [&mut dyn FnMut() -> Result<T>; N],
) -> Result<Vec<[T; N]>> {
    let mut rounds = vec![[T::default(); N]; count];
    for round in &mut rounds {
        for (result, contender) in round.iter_mut().zip(&mut contenders) {
            *result = contender()?;
        }
    }
    Ok(rounds)
}

/// The two figures of the round whose ratio is the median. The machine's speed drifts, so figures
/// from different rounds do not compare.
pub fn median<T>(rounds: &[T], figures: impl Fn(&T) -> [f64; 2]) -> [f64; 2] {
    let mut pairs: Vec<[f64; 2]> = rounds.iter().map(figures).collect();
    pairs.sort_by(|[a, b], [c, d]| (a / b).total_cmp(&(c / d)));
    pairs[pairs.len() / 2]
}

pub enum Goal {
    TimesFaster(f64),
    AtMostTimes(f64),
    AtMostMore(f64),
    None,
}

/// Prints one comparison. Both figures are in `unit`.
pub fn row(work: &str, beside: &str, [ours, theirs]: [f64; 2], unit: &str, goal: Goal) {
    let (ratio, goal, met) = match goal {
        Goal::TimesFaster(least) => {
            (format!("{:.1}x faster", theirs / ours), format!("{least}x faster"), theirs / ours >= least)
        }
        Goal::AtMostTimes(most) => {
            (format!("{:.2}x", ours / theirs), format!("at most {most}x"), ours / theirs <= most)
        }
        Goal::AtMostMore(most) => {
            (format!("{:+.0} {unit}", ours - theirs), format!("at most +{most} {unit}"), ours - theirs <= most)
        }
        Goal::None => (format!("{:.2}x", ours / theirs), String::new(), true),
    };
    let digits = usize::from(ours.min(theirs) < 10.0);
    println!(
        "| {work} | {beside} | {ours:.digits$} {unit} | {theirs:.digits$} {unit} | {ratio} | {goal} | {} |",
        if goal.is_empty() {
            ""
        } else if met {
            "met"
        } else {
            "missed"
        }
    );
}

/// Prints the time and the memory of ten times the work beside the usual.
pub fn scaling_rows(work: &str, beside: &str, rounds: &[[Cost; 2]]) {
    let time = median(rounds, |round| round.map(|cost| cost.wall * 1e3));
    let memory = median(rounds, |round| round.map(|cost| cost.megabytes));
    row(&format!("{work}: time"), beside, time, "ms", Goal::AtMostTimes(12.0));
    row(&format!("{work}: memory"), beside, memory, "MB", Goal::AtMostTimes(12.0));
}

/// Builds the programs for release, and gives the path of one. Naming this crate too keeps the
/// features as they are, so that nothing is built twice.
pub fn program(name: &str) -> Result<PathBuf> {
    let build =
        ["build", "--release", "-p", "nvvm-opgen", "-p", "nvvm-bench", "--features", "nvvm-opgen/mlir", "--bin", name];
    cost(Command::new(env!("CARGO")).current_dir(checkout()).args(build))?;
    Ok(checkout().join("target/release").join(name))
}
