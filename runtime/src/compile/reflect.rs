//! For a GPU that it does not know, LLVM compiles for an older one, and would tell the code that it runs on that.

use crate::ffi::llvm::{Function, Module};
use nvvm_model::Target;

const QUERIES: [&str; 3] = ["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

/// Answers each question for `__CUDA_ARCH`. Call it after linking.
pub fn name_gpu(module: &mut Module, target: Target) {
    module.remove(|module| {
        let calls = module.functions().flat_map(Function::calls);
        let queries =
            calls.filter(|call| call.callee().is_some_and(|callee| QUERIES.contains(&callee.name().as_str())));
        let for_gpu = queries.filter(|query| query.string_argument().is_some_and(|asked| asked == "__CUDA_ARCH"));
        for_gpu.inspect(|query| query.replace_with(u64::from(target.sm()) * 10)).collect()
    });
}
