//! Check, lint, harden, CSE and dead-code removal, on 100,000 ops: beside `mlir-opt --cse`, and beside 10,000.

use crate::measure::{Goal, Result, cost, median, program, rounds, row, scaling_rows};
use nvvm_proof::Tools;
use std::{fs, path::Path, process::Command};

const ROUNDS: usize = 5;

/// Ten ops, with something for each pass to do. `#` makes their names unique.
const GROUP: &str = r#"
  %t# = nvvm.read.ptx.sreg.tid.x : i32
  %s# = nvvm.read.ptx.sreg.smid : i32
  %k# = llvm.mlir.constant(# : i32) : i32
  %a# = llvm.add %t#, %k# : i32
  %x# = nvvm.shfl.sync bfly %a#, %s#, %k#, %t# : i32 -> i32
  %c# = llvm.inline_asm "mov.u32 $0, %clock;", "=r" : () -> i32
  %d# = nvvm.mma.sync A[%v] B[%v] C[%v, %v] {layoutA = LAYOUT<row>, layoutB = LAYOUT<col>, shape = SHAPE} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  %e# = llvm.add %x#, %c# : i32
  llvm.store %e#, %out : i32, !llvm.ptr<1>
  nvvm.barrier0
"#;

fn write_module(path: &Path, ops: usize) -> Result<()> {
    let body: String = (0..ops / 10).map(|group| GROUP.replace('#', &group.to_string())).collect();
    let body = body.replace("LAYOUT", "#nvvm.mma_layout").replace("SHAPE", "#nvvm.shape<m = 8, n = 8, k = 4>");
    Ok(fs::write(
        path,
        format!("llvm.func @k(%out: !llvm.ptr<1>, %v: f64) attributes {{nvvm.kernel}} {{{body}  llvm.return\n}}\n"),
    )?)
}

pub fn run() -> Result<()> {
    let (opt, folder) = (program("nvvm-opt")?, tempfile::tempdir()?);
    let (large, usual) = (folder.path().join("large.mlir"), folder.path().join("usual.mlir"));
    write_module(&large, 100_000)?;
    write_module(&usual, 10_000)?;
    let mlir_opt = Tools::find_llvm()?.join("mlir-opt");
    let compare = |work: &str, flags: &[&str], most: f64| -> Result<()> {
        let ours = |file: &Path| cost(Command::new(&opt).args(["--target", "sm_90"]).args(flags).arg(file));
        let mut stock = || cost(Command::new(&mlir_opt).arg("--cse").arg(&large));
        let runs = rounds(ROUNDS, [&mut stock, &mut || ours(&large), &mut || ours(&usual)])?;
        let time = median(&runs, |[stock, ours, _]| [ours.wall * 1e3, stock.wall * 1e3]);
        let memory = median(&runs, |[stock, ours, _]| [ours.megabytes, stock.megabytes]);
        row(&format!("{work}: time"), "`mlir-opt --cse`", time, "ms", Goal::AtMostTimes(most));
        row(&format!("{work}: memory"), "`mlir-opt --cse`", memory, "MB", Goal::AtMostTimes(1.0));
        scaling_rows(work, "10,000 ops", &runs.iter().map(|[_, large, usual]| [*large, *usual]).collect::<Vec<_>>());
        Ok(())
    };
    compare("`nvvm-opt --harden --cse`, 100,000 ops", &["--harden", "--cse"], 1.5)?;

    // Lint fails on a finding, so it gets the hardened modules.
    for file in [&large, &usual] {
        let hardened = Command::new(&opt).arg("--harden").arg(file).output()?;
        if !hardened.status.success() {
            return Err(String::from_utf8_lossy(&hardened.stderr).into());
        }
        fs::write(file, hardened.stdout)?;
    }
    compare("`nvvm-opt --lint`, the same hardened", &["--lint"], 1.0)
}
