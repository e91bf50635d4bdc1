//! Check, lint, harden, CSE and dead-code removal, on 10,000 and on 100,000 ops.

use crate::measure::{Result, cost, program, rounds, scaling_rows};
use std::{fs, path::Path, process::Command};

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
    let run = |flags: &[&str], file: &Path| cost(Command::new(&opt).args(["--target", "sm_90"]).args(flags).arg(file));
    let repair = ["--harden", "--cse"];
    scaling_rows(
        "`nvvm-opt --harden --cse`, 100,000 ops",
        "10,000 ops",
        &rounds(7, [&mut || run(&repair, &large), &mut || run(&repair, &usual)])?,
    );

    // Lint fails on a finding, so it gets the hardened modules.
    for file in [&large, &usual] {
        fs::write(file, Command::new(&opt).arg("--harden").arg(file).output()?.stdout)?;
    }
    scaling_rows(
        "`nvvm-opt --lint`, the same hardened",
        "10,000 ops",
        &rounds(7, [&mut || run(&["--lint"], &large), &mut || run(&["--lint"], &usual)])?,
    );
    Ok(())
}
