//! `nvvm-run`: with its checks beside without, on two cores beside one, and on ten times the data.

use crate::measure::{Goal, Result, checkout, cost, median, program, rounds, row, scaling_rows};
use npyz::WriterBuilder;
use nvvm_sim::{Argument, Buffer, Kernel, Launch, Options};
use serde_json::{Value, json};
use std::{fs, path::Path, process::Command, time::Instant};

const ROUNDS: usize = 5;

/// Writes a launch whose buffer `x` has so many numbers, and whose `out` has room for as many.
fn command(folder: &Path, kernel: &str, count: u32, mut launch: Value) -> Result<Command> {
    let (input, file) = (format!("{count}.npy"), folder.join(format!("{kernel}-{count}.json")));
    let options = npyz::WriteOptions::new().default_dtype().shape(&[count.into()]);
    let mut numbers = options.writer(std::io::BufWriter::new(fs::File::create(folder.join(&input))?)).begin_nd()?;
    numbers.extend((0..count).map(|index| (index % 97) as f32))?;
    numbers.finish()?;
    (launch["version"], launch["kernel"]) = (1.into(), kernel.into());
    launch["buffers"] = json!({ "x": { "from": input }, "out": { "dtype": "float32", "shape": [count] } });
    fs::write(&file, launch.to_string())?;
    let mut command = Command::new(program("nvvm-run")?);
    command.arg(checkout().join(format!("bench/kernels/{kernel}.ptx"))).arg("--launch").arg(file);
    Ok(command)
}

fn buffers() -> [Value; 2] {
    ["x", "out"].map(|name| json!({ "buffer": name }))
}

pub fn product(folder: &Path, side: u32) -> Result<Command> {
    let ([x, out], tiles) = (buffers(), side / 16);
    let launch = json!({ "grid": [tiles, tiles, 1], "block": [16, 16, 1], "arguments": [x, x, out, { "u32": side }] });
    command(folder, "product", side * side, launch)
}

/// What a test does: it reads the PTX, and runs it.
fn launch_one_warp() -> Result<f64> {
    let start = Instant::now();
    let kernel = Kernel::decode(include_str!("../kernels/scale.ptx"), "scale", "scale.ptx", &nvvm_ops::registry())?;
    let buffers = ["x", "out"].map(|name| Buffer { name: name.into(), bytes: vec![0; 128], is_written: true }).into();
    let arguments = vec![Argument::Buffer(0), Argument::Buffer(1)];
    let mut launch = Launch { grid: [1; 3], block: [32, 1, 1], cluster: None, shared: 0, buffers, arguments };
    let report = kernel.run(&mut launch, &Options::default())?;
    if report.is_complete { Ok(start.elapsed().as_secs_f64() * 1e3) } else { Err("the warp did not finish".into()) }
}

pub fn run() -> Result<()> {
    for work in ["The first launch of one warp in a process", "A later one"] {
        row(work, "the limit", [launch_one_warp()?, 5.0], "ms", Goal::AtMostTimes(1.0));
    }
    let folder = tempfile::tempdir()?;
    let scale = |blocks: u32| {
        let launch = json!({ "grid": [blocks, 1, 1], "block": [256, 1, 1], "arguments": buffers() });
        command(folder.path(), "scale", 256 * blocks, launch)
    };
    let product = || product(folder.path(), 256);
    for (work, mut checked, mut unchecked) in
        [("a tiled product of 256³", product()?, product()?), ("doubling 2M numbers", scale(8192)?, scale(8192)?)]
    {
        unchecked.arg("--no-checks");
        let runs = rounds(ROUNDS, [&mut || cost(&mut checked), &mut || cost(&mut unchecked)])?;
        let time = median(&runs, |round| round.map(|cost| cost.cpu * 1e3));
        row(&format!("`nvvm-run`, {work}: CPU"), "`--no-checks`", time, "ms", Goal::AtMostTimes(4.0));
    }
    let on_cores = |cores: &str, run: Command| {
        cost(Command::new("taskset").args(["--cpu-list", cores]).arg(run.get_program()).args(run.get_args()))
    };
    let runs = rounds(ROUNDS, [&mut || on_cores("0,1", product()?), &mut || on_cores("0", product()?)])?;
    let time = median(&runs, |round| round.map(|cost| cost.wall * 1e3));
    row("`nvvm-run`, that product on two cores", "one core", time, "ms", Goal::TimesFaster(1.7));
    let (mut large, mut usual) = (scale(81_920)?, scale(8192)?);
    let runs = rounds(ROUNDS, [&mut || cost(&mut large), &mut || cost(&mut usual)])?;
    scaling_rows("`nvvm-run`, doubling 20M numbers", "2M", &runs);
    Ok(())
}
