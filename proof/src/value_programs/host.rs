//! Lowers twins to LLVM IR with stock MLIR, and runs that on the host. Nothing here has read what PTX means.

use super::{THREADS, inputs::TABLE};
use crate::{
    Tools, libdevice,
    process::{run, succeeded, tool_error},
};
use nvvm_model::{Result, pipeline::LIBDEVICE_PREFIX, support::comma_list};
use std::collections::BTreeSet;

const PASSES: [&str; 7] = [
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm=force-32bit-vector-indices=false",
    "--convert-math-to-llvm",
    "--convert-func-to-llvm",
    "--convert-arith-to-llvm",
    "--convert-cf-to-llvm",
    "--reconcile-unrealized-casts",
];

/// What a twin may call. `host.ll` defines these for the host.
const CALLED: [&str; 4] = ["@thread() -> i32", "@meet()", "@pause()", "@on_host() -> i1"];

const ON_A_GPU: &str = "
define internal i32 @thread() alwaysinline { %own = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n ret i32 %own }
define internal void @meet() alwaysinline convergent {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
define internal void @pause() alwaysinline { ret void }
define internal i1 @on_host() alwaysinline { ret i1 false }
";

/// How the host compiles a twin. Each route meets faults of its own, so the second is asked where the first fails or
/// disagrees.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// As it is written. The code generator optimises it, whatever `lli` is told.
    Direct,
    /// Lane by lane, through the other selector of instructions, with nothing optimised.
    Plain,
}

const MAKE_PLAIN: [&str; 4] = [
    "-S",
    "-passes=function(scalarizer<load-store>),forceattrs",
    "-force-attribute=noinline",
    "-force-attribute=optnone",
];

/// Twins as LLVM IR, without the functions that they call.
pub struct Twins(String);

impl Twins {
    pub fn lower(tools: &Tools, text: &str) -> Result<Self> {
        let of_library = BTreeSet::from_iter(text.lines().filter_map(libdevice::declaration));
        let declared: String = CALLED.iter().map(|call| format!("llvm.func {call}\n")).chain(of_library).collect();
        let flags = [&PASSES[..], &["--mlir-disable-threading", "--verify-each=false"]].concat();
        let lowered = tools.llvm_tool("mlir-opt", &flags, &(declared + text))?;
        let ir = tools.llvm_tool("mlir-translate", &["--mlir-to-llvmir", "--mlir-disable-threading"], &lowered)?;
        let is_called =
            |line: &str| CALLED.iter().flat_map(|call| call.split(' ').next()).any(|name| line.ends_with(name));
        Ok(Self(
            ir.split_inclusive('\n')
                .filter(|line| !(line.starts_with("declare") && is_called(line.trim_end())))
                .collect(),
        ))
    }

    pub fn for_gpu(&self) -> String {
        format!("{}{ON_A_GPU}", self.0)
    }

    /// Runs each kernel, and gives so many bytes of its results.
    pub fn results(&self, tools: &Tools, kernels: &[(String, usize)], route: Route) -> Result<Vec<Vec<u8>>> {
        let (count, sizes) = (kernels.len(), kernels.iter().map(|(_, size)| *size));
        let table: String = TABLE.iter().map(|byte| format!("\\{byte:02X}")).collect();
        let module = [
            // Unless the module names a triple, `lli` adds the features of this processor, whatever its flags say.
            format!("target triple = \"{}-unknown-linux-gnu\"", std::env::consts::ARCH),
            self.0.replace("ptx_kernel ", "").replace(&format!("@{LIBDEVICE_PREFIX}"), "@"),
            include_str!("host.ll").into(),
            format!(
                "@kernels = constant [{count} x ptr] [{}]",
                comma_list(kernels.iter().map(|(name, _)| format!("ptr @{name}")))
            ),
            format!(
                "@sizes = constant [{count} x i64] [{}]",
                comma_list(sizes.clone().map(|size| format!("i64 {size}")))
            ),
            format!("@most_bytes = constant i64 {}", (sizes.clone().max().unwrap_or(0) + 1).next_multiple_of(256)),
            format!("@count = constant i32 {count}\n@threads = constant i32 {THREADS}"),
            format!("@inputs = constant [{} x i8] c\"{table}\", align 256\n", TABLE.len()),
        ];
        // With the plainest processor. Newer ones convert to `bf16` with an instruction that flushes.
        let flags = [&format!("-fast-isel={}", route == Route::Plain), "-mcpu=generic"];
        let module = module.join("\n");
        let module = if route == Route::Plain { tools.llvm_tool("opt", &MAKE_PLAIN, &module)? } else { module };
        let program = tools.llvm.join("lli");
        let output = run(&program, &flags, &module)?;
        if !output.status.success() || output.stdout.len() != sizes.clone().sum() {
            return Err(succeeded(&program, output)
                .err()
                .unwrap_or_else(|| tool_error("lli printed too little".into())));
        }
        let mut rest = &output.stdout[..];
        Ok(sizes.filter_map(|size| Some(rest.split_off(..size)?.to_vec())).collect())
    }
}
