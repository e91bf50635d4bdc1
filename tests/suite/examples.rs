//! The example kernels and compiler.

use crate::support::{read, target};
use nvvm_examples::{compiler, kernels::KERNELS};

#[test]
fn ptxas_takes_each_kernel_without_a_word_and_lint_finds_nothing() {
    let (context, registry) = (nvvm_ops::context(), nvvm_ops::registry());
    let instructions = [
        ("clock64", 2),
        ("rsqrt.approx", 1),
        ("wgmma.mma_async", 4),
        ("tcgen05.ld.red", 2),
        ("tcgen05.mma.cta_group::2", 4),
        ("wgmma.mma_async", 4),
        ("mma.sync", 64),
    ];
    for ((name, build), (instruction, count)) in KERNELS.into_iter().zip(instructions) {
        let mut module = build(&context).unwrap();
        let ptx = module.compile_to_ptx().unwrap();
        assert_eq!(ptx.matches(instruction).count(), count, "{name}");
        let cubin = nvvm_ops::assemble(&ptx, module.builder().target()).unwrap();
        assert_eq!((cubin.messages.as_str(), cubin.kernels[0].stack_bytes), ("", 0), "{name}");

        let lint = nvvm_ops::lint(module.module(), &registry);
        assert!(lint.findings.is_empty() && lint.unidentified == 0, "{name}: {lint:?}");
        assert_eq!(nvvm_ops::harden(module.module_mut(), &registry).unwrap(), 0, "{name}");
    }
}

#[test]
fn the_compiler_merges_its_loads_and_keeps_its_clocks() {
    let context = nvvm_ops::context();
    let module = compiler::compile(&context, "sum", &read("../examples/warp_sum.warp"), target("sm_80")).unwrap();
    let ir = module.to_string();
    assert_eq!(["ld.global.nc", "clock64", "shfl.sync", "fmul"].map(|text| ir.matches(text).count()), [1, 2, 5, 0]);
    nvvm_ops::assemble(&module.compile_to_ptx().unwrap(), target("sm_80")).unwrap();
    let folded =
        compiler::compile(&context, "constant", "a = 1.5\nb = mul a a\nstore b", target("sm_80")).unwrap().to_string();
    assert!(folded.contains("2.25") && !folded.contains("fmul"), "{folded}");
    let error = compiler::compile(&context, "bad", "x = load\nstore y", target("sm_80")).err().unwrap();
    assert_eq!(error.to_string(), "bad:2: `y` has no value yet");
}
