//! `verify --all` after an edit to one op, beside the same from cold. The cold run is most of the benchmark's time.

use crate::measure::{Goal, Result, checkout, median, program, row};
use nvvm_opdefs::Source;
use std::{fs, process::Command, time::Instant};

/// An op in assembly, one of the dialect, and one with a table.
const EDITED: [&str; 3] = ["lop3", "shfl.sync", "ldmatrix"];

pub fn run() -> Result<()> {
    // `verify` finds `nvvm-opt` beside itself.
    let (opgen, _) = (program("nvvm-opgen")?, program("nvvm-opt")?);
    let (definitions, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for source in Source::read_all(&checkout().join("opdefs/nvvm"))? {
        fs::write(definitions.path().join(format!("{}.ops", source.stem())), source.text)?;
    }
    // Its progress and its counts go to standard error, since standard output is the table.
    let verify = || -> Result<f64> {
        let (mut command, start) = (Command::new(&opgen), Instant::now());
        command.args(["verify", "--all", "--defs"]).arg(definitions.path()).env("XDG_CACHE_HOME", cache.path());
        let passed = command.stdout(std::io::stderr()).status()?.success();
        if passed { Ok(start.elapsed().as_secs_f64()) } else { Err("`verify --all` found a fault".into()) }
    };
    let edit = |name: &str| -> Result<()> {
        let checked = nvvm_opdefs::check(Source::read_all(definitions.path())?).map_err(|errors| errors.to_string())?;
        let span = checked.find(name).ok_or(format!("no op is named `{name}`"))?.span;
        let file = &checked.sources[span.file];
        let (before, after) = file.text.split_at(span.end - "}".len());
        Ok(fs::write(&file.name, format!("{before}let edited = 1;{after}"))?)
    };

    let cold = verify()?;
    let edits = EDITED.iter().map(|name| edit(name).and_then(|()| verify())).collect::<Result<Vec<f64>>>()?;
    let time = median(&edits, |warm| [*warm, cold]);
    row("`verify --all` after editing one op", "from cold", time, "s", Goal::TimesFaster(50.0));
    Ok(())
}
