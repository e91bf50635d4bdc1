//! The commands of a maintainer. They have no peer, so each stands beside a third of what the last release took.

use crate::measure::{Goal, Result, checkout, cost, median, printed, program, rounds, row};
use nvvm_proof::Tools;
use std::process::Command;

const ROUNDS: usize = 3;

pub fn run() -> Result<()> {
    let (opgen, include) = (program("nvvm-opgen")?, Tools::find_llvm()?.with_file_name("include"));
    let command = |arguments: &[&str]| {
        let mut command = Command::new(&opgen);
        command.current_dir(checkout()).args(arguments);
        command
    };
    let mut sync = command(&["sync", "--ptxas", ".toolchain/ptxas", "--include"]);
    sync.arg(include);
    for (work, mut command, released) in [("`coverage`", command(&["coverage"]), 11.0), ("`sync --ptxas`", sync, 24.0)]
    {
        let time = median(&rounds(ROUNDS, [&mut || cost(&mut command)])?, |[ours]| [ours.wall, released / 3.0]);
        row(work, "the limit", time, "s", Goal::AtMostTimes(1.0));
    }
    for arguments in [&["dump", "--json"][..], &["dump", "--json", "--compact"]] {
        let size = printed(&mut command(arguments))?.len() as f64 / 1e6;
        row(&format!("`{}`", arguments.join(" ")), "the limit", [size, 131.0 / 3.0], "MB", Goal::AtMostTimes(1.0));
    }
    Ok(())
}
