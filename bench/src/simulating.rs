//! `nvvm-run`: with its checks beside without, and on ten times the data.

use crate::measure::{Goal, Result, checkout, cost, median, program, rounds, row, scaling_rows};
use npyz::WriterBuilder;
use serde_json::{Value, json};
use std::{fs, path::Path, process::Command};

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

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [x, out] = ["x", "out"].map(|name| json!({ "buffer": name }));
    let scale = |blocks: u32| {
        let launch = json!({ "grid": [blocks, 1, 1], "block": [256, 1, 1], "arguments": [x, out] });
        command(folder.path(), "scale", 256 * blocks, launch)
    };
    let product = || {
        let launch = json!({ "grid": [16, 16, 1], "block": [16, 16, 1], "arguments": [x, x, out, { "u32": 256 }] });
        command(folder.path(), "product", 256 * 256, launch)
    };
    for (work, mut checked, mut unchecked) in
        [("a tiled product of 256³", product()?, product()?), ("doubling 2M numbers", scale(8192)?, scale(8192)?)]
    {
        unchecked.arg("--no-checks");
        let runs = rounds(ROUNDS, [&mut || cost(&mut checked), &mut || cost(&mut unchecked)])?;
        let time = median(&runs, |round| round.map(|cost| cost.cpu * 1e3));
        row(&format!("`nvvm-run`, {work}: CPU"), "`--no-checks`", time, "ms", Goal::AtMostTimes(4.0));
    }
    let (mut large, mut usual) = (scale(81_920)?, scale(8192)?);
    let runs = rounds(ROUNDS, [&mut || cost(&mut large), &mut || cost(&mut usual)])?;
    scaling_rows("`nvvm-run`, doubling 20M numbers", "2M", &runs);
    Ok(())
}
