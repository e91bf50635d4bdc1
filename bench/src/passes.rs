//! Check, lint, harden, CSE and dead-code removal, on 100,000 ops: beside `mlir-opt --cse`, and beside 10,000.
//! And the way to PTX, beside `opt` and `llc`.

use crate::measure::{Goal, Result, cost, cost_ending_with, median, program, rounds, row, scaling_rows};
use nvvm_proof::Tools;
use std::{fs, path::Path, process::Command};

const ROUNDS: usize = 3;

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
    let compare = |work: &str, flags: &[&str], status: i32, most: f64| -> Result<()> {
        let ours = |file: &Path| {
            cost_ending_with(status, Command::new(&opt).args(["--target", "sm_90"]).args(flags).arg(file))
        };
        let mut stock = || cost(Command::new(&mlir_opt).arg("--cse").arg(&large));
        let runs = rounds(ROUNDS, [&mut stock, &mut || ours(&large), &mut || ours(&usual)])?;
        let time = median(&runs, |[stock, ours, _]| [ours.wall * 1e3, stock.wall * 1e3]);
        let memory = median(&runs, |[stock, ours, _]| [ours.megabytes, stock.megabytes]);
        row(&format!("{work}: time"), "`mlir-opt --cse`", time, "ms", Goal::AtMostTimes(most));
        row(&format!("{work}: memory"), "`mlir-opt --cse`", memory, "MB", Goal::AtMostTimes(1.0));
        scaling_rows(work, "10,000 ops", &runs.iter().map(|[_, large, usual]| [*large, *usual]).collect::<Vec<_>>());
        Ok(())
    };
    compare("`nvvm-opt --harden --cse`, 100,000 ops", &["--harden", "--cse"], 0, 1.5)?;
    compare("`nvvm-opt --lint --json`, the same, with findings", &["--lint", "--json"], 1, 1.0)
}

/// Ten lines of arithmetic, loads and stores. `#` makes their names unique, and `~` is the group before.
const ARITHMETIC: &str = "
  %i# = add i32 %id, #
  %p# = getelementptr float, ptr addrspace(1) %in, i32 %i#
  %x# = load float, ptr addrspace(1) %p#
  %y# = call float @llvm.nvvm.shfl.sync.bfly.f32(i32 -1, float %x#, i32 1, i32 31)
  %m# = fmul float %x#, %y#
  %c# = fcmp olt float %m#, %s~
  %t# = select i1 %c#, float %x#, float %m#
  %s# = fadd float %s~, %t#
  %q# = getelementptr float, ptr addrspace(1) %out, i32 %i#
  store float %s#, ptr addrspace(1) %q#";

pub fn run_to_ptx() -> Result<()> {
    const LINES: usize = 50_000;
    let (opt, llvm, folder) = (program("nvvm-opt")?, Tools::find_llvm()?, tempfile::tempdir()?);
    let group = |group: usize| ARITHMETIC.replace('#', &group.to_string()).replace('~', &(group - 1).to_string());
    let body: String = (1..=LINES / 10).map(group).collect();
    let start = "target triple = \"nvptx64-nvidia-cuda\"
define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, float %s0) {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()";
    fs::write(folder.path().join("k.ll"), format!("{start}{body}\n  ret void\n}}\n"))?;
    let time = |program: &Path, flags: &[&str]| Ok(cost(Command::new(program).current_dir(&folder).args(flags))?.wall);
    let mut ours = || time(&opt, &["--emit=ptx", "--target=sm_90", "k.ll"]);
    let mut stock = || {
        let optimising: Result<f64> = time(&llvm.join("opt"), &["-O3", "-mcpu=sm_90", "k.ll", "-o", "k.bc"]);
        Ok(optimising? + time(&llvm.join("llc"), &["-O3", "-mcpu=sm_90", "k.bc"])?)
    };
    let times = median(&rounds(ROUNDS, [&mut ours, &mut stock])?, |round| *round);
    row("`nvvm-opt --emit ptx`, a kernel of 50,000 lines", "`opt -O3` and `llc`", times, "s", Goal::AtMostTimes(1.1));
    Ok(())
}
