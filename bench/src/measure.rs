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
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

pub fn cost(command: &mut Command) -> Result<Cost> {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.id();
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and the child is this process's own.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.try_into()?, &mut status, 0, &mut usage);
        usage
    };
    let wall = start.elapsed().as_secs_f64();
    if status != 0 {
        return Err(format!("{command:?} failed").into());
    }
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    Ok(Cost {
        wall,
        cpu: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        megabytes: usage.ru_maxrss as f64 / 1024.0,
    })
}

/// Runs the contenders in turn, so that a busy moment hits them alike, and gives each one's median run.
pub fn medians<T: Copy, const N: usize>(
    rounds: usize,
    key: fn(&T) -> f64,
    mut contenders: [&mut dyn FnMut() -> Result<T>; N],
) -> Result<[T; N]> {
    let mut runs: [Vec<T>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..rounds {
        for (contender, runs) in contenders.iter_mut().zip(&mut runs) {
            runs.push(contender()?);
        }
    }
    Ok(runs.map(|mut runs| *runs.select_nth_unstable_by(rounds / 2, |left, right| key(left).total_cmp(&key(right))).1))
}

pub enum Goal {
    TimesFaster(f64),
    AtMostTimes(f64),
    AtMostMore(f64),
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
    };
    println!(
        "| {work} | {beside} | {ours:.0} {unit} | {theirs:.0} {unit} | {ratio} | {goal} | {} |",
        if met { "met" } else { "missed" }
    );
}

/// Prints the time and the memory of ten times the work beside the usual.
pub fn scaling_rows(work: &str, beside: &str, [large, usual]: [Cost; 2]) {
    row(&format!("{work}: time"), beside, [large.wall * 1e3, usual.wall * 1e3], "ms", Goal::AtMostTimes(12.0));
    row(&format!("{work}: memory"), beside, [large.megabytes, usual.megabytes], "MB", Goal::AtMostTimes(12.0));
}

/// Builds one of the two programs for release, and gives its path.
pub fn program(name: &str) -> Result<PathBuf> {
    let features: &[&str] = if name == "nvvm-opt" { &["--features", "mlir"] } else { &[] };
    cost(
        Command::new(env!("CARGO"))
            .current_dir(checkout())
            .args(["build", "--release", "-p", "nvvm-opgen", "--bin", name])
            .args(features),
    )?;
    Ok(std::env::current_exe()?.with_file_name(name))
}
