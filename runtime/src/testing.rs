//! The outside tools, for users: their own ops' tests, and a cubin from PTX.

use crate::{
    error::{Error, ErrorKind, Result, comma_list},
    model::OpInfo,
    proof::{self, Assembler, Depth, Tools},
    target::Target,
};

const SAMPLED_VARIANTS: usize = 16;

/// Runs the generated tests of these ops, and a sample of their variants, through `mlir-opt`,
/// LLVM, `ptxas` and `FileCheck`. A missing tool is an error.
///
/// LLVM's tools are found through `MLIR_SYS_220_PREFIX` or `llvm-config`, and `ptxas` as for [`assemble`].
pub fn verify_ops(ops: &[&'static OpInfo]) -> Result<()> {
    let report = proof::verify(&Tools::find()?, ops, Depth::Sample { seed: 0, extra: SAMPLED_VARIANTS }, &|_, _, _| {});
    let mut faults: Vec<String> = report.faults.into_iter().map(|fault| fault.message).collect();
    if !report.unassembled.is_empty() {
        faults.push(format!("no ptxas at hand knows {}", comma_list(&report.unassembled)));
    }
    if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Tool, faults.join("\n"))) }
}

/// A cubin, and what `ptxas` said while making it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cubin {
    /// The ELF file.
    pub bytes: Vec<u8>,
    /// Warnings and notes; empty if there were none.
    pub messages: String,
}

/// Assembles PTX with the `ptxas` that `NVVM_PTXAS` names, or the one on the path.
pub fn assemble(ptx: &str, target: Target) -> Result<Cubin> {
    let assemblers = Assembler::find_all()?;
    let assembler = assemblers.iter().find(|assembler| assembler.knows(target)).ok_or_else(|| {
        Error::new(ErrorKind::Tool, format!("no ptxas at hand knows {target}"))
            .with_help("set NVVM_PTXAS to one that does")
    })?;
    assembler.assemble(target, ptx).map(|(bytes, messages)| Cubin { bytes, messages })
}
