//! `nvvm-run`, with every check, beside other programs that run kernels on a CPU.

use crate::{
    measure::{Goal, Result, checkout, cost, median, printed, program, rounds, row},
    simulating,
};
use std::{fs, path::Path, process::Command};

const ROUNDS: usize = 3;
const PACKAGES: [&str; 2] = ["triton==3.9.0", "numpy"];

const SIDE: u32 = 128;

fn numbers(file: &Path) -> Result<Vec<f32>> {
    Ok(npyz::NpyFile::new(std::io::BufReader::new(fs::File::open(file)?))?.into_vec()?)
}

pub fn run() -> Result<()> {
    triton()?;
    oclgrind()
}

fn triton() -> Result<()> {
    let packages = checkout().join("target/bench/python");
    if !packages.join("triton").is_dir() {
        printed(Command::new("python3").args(["-m", "pip", "install", "--target"]).arg(&packages).args(PACKAGES))?;
    }
    let script = |arguments: &[&str]| {
        let mut command = Command::new("python3");
        command.env("PYTHONPATH", &packages).arg(checkout().join("bench/peers/triton_kernels.py")).args(arguments);
        command
    };
    for (work, kernel, sm) in [
        ("axpy of 2M", "axpy", "80"),
        ("softmax of 2M", "softmax", "80"),
        ("product of 512³ for sm_80", "product", "80"),
        ("product of 512³ for sm_90a", "product", "90"),
    ] {
        let folder = tempfile::tempdir()?;
        printed(script(&["compile", kernel, sm]).arg(folder.path()))?;
        let mut ours = Command::new(program("nvvm-run")?);
        ours.current_dir(&folder).args(["kernel.ptx", "--launch", "launch.json", "--out-dir", "."]);
        let mut theirs = || Ok(printed(&mut script(&["interpret", kernel]))?.trim().parse::<f64>()? * 1e3);
        let runs = rounds(ROUNDS, [&mut || Ok(cost(&mut ours)?.cpu * 1e3), &mut theirs])?;

        let (found, wanted) = (numbers(&folder.path().join("out.npy"))?, numbers(&folder.path().join("wanted.npy"))?);
        if !found.iter().zip(&wanted).all(|(found, wanted)| (found - wanted).abs() <= 1e-3 * (1.0 + wanted.abs())) {
            return Err(format!("the simulator's {work} is wrong").into());
        }
        let time = median(&runs, |round| *round);
        row(&format!("`nvvm-run`, Triton's {work}: CPU"), "Triton's interpreter", time, "ms", Goal::AtMostTimes(0.1));
    }
    Ok(())
}

fn oclgrind() -> Result<()> {
    let (folder, bytes) = (tempfile::tempdir()?, 4 * SIDE * SIDE);
    fs::copy(checkout().join("bench/peers/product.cl"), folder.path().join("product.cl"))?;
    let buffers = format!("<size={bytes} fill=1>\n").repeat(3);
    let launch = format!("product.cl\nproduct\n{SIDE} {SIDE} 1\n16 16 1\n{buffers}<size=4> {SIDE}\n");
    fs::write(folder.path().join("product.sim"), launch)?;
    let (mut ours, mut theirs) = (simulating::product(folder.path(), SIDE)?, Command::new("oclgrind-kernel"));
    theirs.current_dir(&folder).args(["--data-races", "product.sim"]);
    let runs = rounds(ROUNDS, [&mut || cost(&mut ours), &mut || cost(&mut theirs)])?;
    let time = median(&runs, |round| round.map(|cost| cost.cpu * 1e3));
    let work = format!("`nvvm-run`, a tiled product of {SIDE}³: CPU");
    row(&work, "Oclgrind with `--data-races`", time, "ms", Goal::AtMostTimes(0.01));
    Ok(())
}
