//! `check` and `generate` beside `mlir-tblgen`, and on ten times the definitions.

use crate::measure::{Cost, Goal, Result, checkout, cost, median, program, rounds, row, scaling_rows};
use nvvm_opdefs::Source;
use nvvm_proof::Tools;
use std::{fs, path::Path, process::Command};

const ROUNDS: usize = 21;

fn check(opgen: &Path, definitions: &Path) -> Result<Cost> {
    cost(Command::new(opgen).arg("check").arg(definitions))
}

fn generate_in(opgen: &Path, definitions: &Path, folder: &Path) -> Result<Cost> {
    cost(
        Command::new(opgen)
            .arg("generate")
            .arg(definitions)
            .arg("--out")
            .arg(folder)
            .env("XDG_CACHE_HOME", folder.join("cache")),
    )
}

/// Into an empty folder, so that every file is written.
fn generate(opgen: &Path, definitions: &Path) -> Result<Cost> {
    generate_in(opgen, definitions, tempfile::tempdir()?.path())
}

/// Each version differs from the others.
fn own_op(version: usize) -> String {
    format!(
        "op own {{ operand a: i32; result r: i32; effects pure;\n  lower asm \"xor.b32 {{r}}, {{a}}, {version};\"; }}\n"
    )
}

pub fn run() -> Result<()> {
    let (opgen, llvm, definitions) = (program("nvvm-opgen")?, Tools::find_llvm()?, checkout().join("opdefs/nvvm"));
    let include = llvm.with_file_name("include");
    let tblgen = |action: &str| {
        cost(
            Command::new(llvm.join("mlir-tblgen"))
                .arg(action)
                .arg("-I")
                .arg(&include)
                .arg(include.join("mlir/Dialect/LLVMIR/NVVMOps.td")),
        )
    };
    let runs = rounds(
        ROUNDS,
        [
            &mut || check(&opgen, &definitions),
            &mut || tblgen("-gen-op-defs"),
            &mut || generate(&opgen, &definitions),
            &mut || tblgen("-gen-op-decls"),
        ],
    )?;
    let time = median(&runs, |[ours, defs, ..]| [ours.wall * 1e3, defs.wall * 1e3]);
    row("`check`", "`mlir-tblgen -gen-op-defs`", time, "ms", Goal::TimesFaster(6.0));
    let time = median(&runs, |[_, defs, ours, decls]| [ours.wall * 1e3, (defs.wall + decls.wall) * 1e3]);
    row("`generate`", "`-gen-op-decls` and `-gen-op-defs`", time, "ms", Goal::TimesFaster(3.0));
    let memory = median(&runs, |[_, _, ours, _]| [ours.megabytes, 100.0]);
    row("`generate`: memory", "the limit", memory, "MB", Goal::AtMostTimes(1.0));

    let (copy, out) = (tempfile::tempdir()?, tempfile::tempdir()?);
    for source in Source::read_all(&definitions)? {
        fs::write(copy.path().join(format!("{}.ops", source.stem())), source.text)?;
    }
    let (own, mut version) = (copy.path().join("own.ops"), 0);
    let again = || generate_in(&opgen, copy.path(), out.path());
    let mut edited = || {
        version += 1;
        fs::write(&own, own_op(version))?;
        again()
    };
    let mut both = || Ok(tblgen("-gen-op-defs")?.wall + tblgen("-gen-op-decls")?.wall);
    let runs = rounds(ROUNDS, [&mut || Ok(edited()?.wall), &mut || Ok(again()?.wall), &mut both])?;
    for (index, work) in ["`generate`, one op changed", "`generate`, nothing changed"].into_iter().enumerate() {
        let time = median(&runs, |round| [round[index] * 1e3, round[2] * 1e3]);
        row(work, "`-gen-op-decls` and `-gen-op-defs`", time, "ms", Goal::TimesFaster(10.0));
    }
    let runs = rounds(ROUNDS, [&mut || check(&opgen, &own), &mut || check(&opgen, &definitions)])?;
    let time = median(&runs, |round| round.map(|cost| cost.wall * 1e3));
    row("`check` of one own op", "all the built-in ones", time, "ms", Goal::AtMostTimes(0.2));
    Ok(())
}

pub fn run_tenfold() -> Result<()> {
    let (opgen, definitions) = (program("nvvm-opgen")?, checkout().join("opdefs/nvvm"));
    let tenfold = tempfile::tempdir()?;
    write_tenfold(&definitions, tenfold.path())?;
    scaling_rows(
        "`check`, 10 times the ops",
        "the usual size",
        &rounds(11, [&mut || check(&opgen, tenfold.path()), &mut || check(&opgen, &definitions)])?,
    );
    scaling_rows(
        "`generate`, 10 times the ops",
        "the usual size",
        &rounds(5, [&mut || generate(&opgen, tenfold.path()), &mut || generate(&opgen, &definitions)])?,
    );
    Ok(())
}

/// The definitions, and nine copies of each file in which every name that it declares is new.
fn write_tenfold(definitions: &Path, folder: &Path) -> Result<()> {
    let sources = Source::read_all(definitions)?;
    let lines = || sources.iter().flat_map(|source| source.text.lines());
    let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
    let declared = |line: &'static str| {
        ["class ", "trait ", "enum "].iter().find_map(|keyword| line.strip_prefix(keyword))?.split(ends_word).next()
    };
    let types: Vec<&str> = lines().filter_map(declared).collect();
    let functions = Vec::from_iter(lines().filter_map(|line| line.strip_prefix("fn ")?.split_inclusive('(').next()));
    for source in &sources {
        fs::write(folder.join(format!("{}.ops", source.stem())), source.text)?;
        for copy in (1..10).filter(|_| source.stem() != "targets") {
            let retyped = |piece: &str| {
                if types.contains(&piece.trim_end_matches(ends_word)) {
                    format!("Copy{copy}{piece}")
                } else if functions.contains(&piece) {
                    format!("copy{copy}_{piece}")
                } else {
                    piece.into()
                }
            };
            let renamed = |line: &str| match line.trim_start().split_once(' ') {
                Some((item @ ("op" | "instruction"), rest)) => {
                    format!("{item} copy{copy}.{}\n", rest.replacen(" as ", &format!(" as copy{copy}_"), 1))
                }
                _ => format!("{line}\n"),
            };
            let text: String = source.text.split_inclusive(ends_word).map(retyped).collect();
            fs::write(
                folder.join(format!("copy{copy}_{}.ops", source.stem())),
                text.lines().map(renamed).collect::<String>(),
            )?;
        }
    }
    Ok(())
}
