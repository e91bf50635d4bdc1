//! What protection costs: the machine code of our pipeline, beside that of stock LLVM with no guards.

use crate::measure::{Result, checkout};
use nvvm_examples::kernels::KERNELS;
use nvvm_ops::{
    Target,
    melior::ir::{BlockLike, Module, OperationRef, RegionLike, operation::OperationLike},
};
use nvvm_proof::Tools;
use std::{fs, iter, path::PathBuf, process::Command};

/// How many more instructions than stock LLVM's still count as free.
const ALLOWANCE: f64 = 1.02;

struct MachineCode {
    instructions: usize,
    matrix_instructions: usize,
    stack_bytes: u32,
}

fn machine_code(ptx: &str, target: Target) -> Result<MachineCode> {
    let (cubin, file) = (nvvm_ops::assemble(ptx, target)?, tempfile::NamedTempFile::new()?);
    fs::write(&file, &cubin.bytes)?;
    let listed = Command::new(checkout().join(".toolchain/nvdisasm")).arg("--print-code").arg(file.path()).output();
    let listed = listed.map_err(|error| format!("cannot run nvdisasm, which tests/install fetches: {error}"))?;
    let listing = String::from_utf8_lossy(&listed.stdout);
    // An instruction's line starts with its address. NOPs only fill a kernel up to its alignment.
    let lines =
        listing.lines().filter_map(|line| line.trim().strip_prefix("/*")?.split_once("*/")?.1.strip_suffix(';'));
    let opcodes =
        lines.filter_map(|line| line.split_whitespace().find(|word| !word.starts_with('@'))?.split('.').next());
    let opcodes: Vec<&str> = opcodes.filter(|opcode| *opcode != "NOP").collect();
    if opcodes.is_empty() {
        return Err(format!("nvdisasm listed nothing: {}", String::from_utf8_lossy(&listed.stderr)).into());
    }
    Ok(MachineCode {
        instructions: opcodes.len(),
        matrix_instructions: opcodes.iter().filter(|opcode| opcode.ends_with("MMA")).count(),
        stack_bytes: cubin.kernels.iter().map(|kernel| kernel.stack_bytes).sum(),
    })
}

/// The text of a module's functions and globals, without the modules round them.
pub fn body(module: &Module) -> String {
    let mut block = module.body();
    let is_module = |op: &OperationRef| op.name().as_string_ref().as_str().is_ok_and(|name| name.ends_with(".module"));
    while let Some(inner) = block.first_operation().filter(is_module).and_then(|op| op.region(0).ok()?.first_block()) {
        block = inner;
    }
    iter::successors(block.first_operation(), |op| op.next_in_block()).map(|op| format!("{op}\n")).collect()
}

/// The target, with the version that some PTX was written in.
pub fn as_written(ptx: &str, target: Target) -> Result<Target> {
    let version = ptx.lines().find_map(|line| line.strip_prefix(".version ")).ok_or("the PTX has no version")?;
    Ok(target.with_ptx(version.parse()?))
}

fn row(tools: &Tools, name: &str, module: &mut Module, target: Target) -> Result<()> {
    let registry = nvvm_ops::registry();
    let ptx = nvvm_ops::compile_to_ptx(module, &registry, Some(target))?.concat();
    nvvm_runtime::internal::remove_guards(module, &registry);
    let stock = tools.compile_text(as_written(&ptx, target)?, &body(module))?;
    let (ours, stock) = (machine_code(&ptx, target)?, machine_code(&stock, target)?);
    let ratio = ours.instructions as f64 / stock.instructions as f64;
    let is_free = ours.matrix_instructions == stock.matrix_instructions
        && ours.stack_bytes <= stock.stack_bytes
        && ratio <= ALLOWANCE;
    println!(
        "| `{name}` | {target} | {} / {} | {} / {} | {} / {} | {ratio:.3}x | {} |",
        ours.matrix_instructions,
        stock.matrix_instructions,
        ours.stack_bytes,
        stock.stack_bytes,
        ours.instructions,
        stock.instructions,
        if is_free { "met" } else { "missed" }
    );
    Ok(())
}

/// Measures the example kernels, and `files`, each named like `gemm.sm_80.mlir`.
pub fn run(files: &[PathBuf]) -> Result<()> {
    println!("\n| Kernel (ours / stock) | Target | Matrix instructions | Stack bytes | Instructions | Ratio | |");
    println!("|---|---|---|---|---|---|---|");
    let (tools, context) = (Tools::find()?, nvvm_ops::context());
    for (name, build) in KERNELS {
        let mut module = build(&context)?;
        let target = module.builder().target();
        row(&tools, name, module.module_mut(), target)?;
    }
    for file in files {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let (name, target) =
            stem.rsplit_once('.').ok_or_else(|| format!("name {} like gemm.sm_80.mlir", file.display()))?;
        let mut module = nvvm_ops::parse_module(&context, &fs::read_to_string(file)?, name)?;
        row(&tools, name, &mut module, target.parse()?)?;
    }
    Ok(())
}
