//! One set of rules judges both IRs.

mod cases;
mod example;
mod limits;
mod parity;

use crate::support::{TOOLS, read};
use nvvm_model::pipeline::LOWERING_PASSES;
use nvvm_ops::Result;

/// MLIR with only the LLVM and NVVM dialects left, and nothing optimised.
fn lowered(mlir: &str) -> Result<String> {
    let conversions = LOWERING_PASSES.iter().filter(|pass| !["canonicalize", "cse"].contains(pass));
    TOOLS.llvm_tool("mlir-opt", &Vec::from_iter(conversions.map(|pass| format!("--{pass}"))), mlir)
}

fn translated(lowered: &str) -> Result<String> {
    TOOLS.llvm_tool("mlir-translate", &["--mlir-to-llvmir"], lowered)
}

#[test]
fn the_example_in_the_docs_mends_both_irs() {
    assert!(read("../docs/llvm-ir.md").contains(&read("suite/analysis/example.rs")));
    for file in ["hazards/merged-load-across-wait.mlir", "llvm/stale-after-grid-wait.ll"] {
        let code = |text: &str| text.lines().filter(|line| line.contains("@k(")).collect::<String>();
        let (before, after) = (read(file), example::mend(read(file).as_bytes(), file).unwrap());
        assert!(code(&before).contains("noalias") && code(&after).contains("@k(") && !code(&after).contains("noalias"));
    }
}
