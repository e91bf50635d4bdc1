//! What the tests share.

use nvvm_ops::{
    Cursor, GpuModule, Result, Target,
    melior::{
        Context,
        ir::{BlockLike, BlockRef, OperationRef, RegionLike, Type, Value, operation::OperationLike},
    },
};
use nvvm_proof::{Pipeline, Tools};
use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::LazyLock,
};

pub static TOOLS: LazyLock<Tools> = LazyLock::new(|| Tools::find().unwrap());

/// The same tools, compiling through our pipeline.
pub static OURS: LazyLock<Tools> = LazyLock::new(|| TOOLS.through(Pipeline::program(nvvm_opt(), &[], None)));

pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn read(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap()
}

pub fn target(name: &str) -> Target {
    name.parse().unwrap()
}

/// A module with one kernel `k`, whose parameters have these MLIR types.
pub fn kernel<'c>(
    context: &'c Context,
    gpu: &str,
    types: &[&str],
    body: impl for<'m> FnOnce(&Cursor<'c, 'm>, &[Value<'c, 'm>]) -> Result<()>,
) -> Result<GpuModule<'c>> {
    let module = GpuModule::new(context, &nvvm_ops::registry(), target(gpu))?;
    types
        .iter()
        .fold(module.kernel("k"), |kernel, ty| kernel.param_of(Type::parse(context, ty).unwrap()))
        .body(body)?;
    Ok(module)
}

/// A module's PTX, once ptxas has accepted it. The IR is compiled as it stands, so that nothing
/// but the builders can have protected it.
pub fn ptx_as_built(module: &GpuModule) -> String {
    let target = module.builder().target();
    let version = module
        .builder()
        .ptx_version()
        .max(nvvm_ops::registry().platform().unwrap().gpu(target).map(|gpu| gpu.since).ok());
    let gpu_module = module.module().body().first_operation().unwrap();
    let body: String =
        ops(gpu_module.region(0).unwrap().first_block().unwrap()).iter().map(|op| format!("{op}\n")).collect();
    let ptx =
        TOOLS.compile(nvvm_ops::registry().platform().unwrap(), target.with_ptx(version.unwrap()), &body).unwrap();
    nvvm_ops::assemble(&ptx, target).unwrap();
    ptx
}

/// The PTX of hand-written functions on stock MLIR.
pub fn stock_ptx(gpu: &str, body: &str) -> String {
    TOOLS.compile_text(target(gpu).with_ptx("8.8".parse().unwrap()), body).unwrap()
}

pub fn ops<'c: 'a, 'a>(block: BlockRef<'c, 'a>) -> Vec<OperationRef<'c, 'a>> {
    std::iter::successors(block.first_operation(), |op| OperationLike::<'c, 'a>::next_in_block(&**op)).collect()
}

/// Stores a value so that it must be computed.
pub fn keep<'c, 'a>(b: &Cursor<'c, 'a>, value: impl Into<Value<'c, 'a>>, out: Value<'c, 'a>) {
    use nvvm_ops::melior::dialect::llvm;
    let options = llvm::LoadStoreOptions::new().volatile(true);
    b.block().append_operation(llvm::store(b.builder().context(), value.into(), out, b.location(), options));
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn nvvm_opt() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().with_file_name("nvvm-opt")
}

/// Runs `nvvm-opt` on standard input.
pub fn opt(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    let program = nvvm_opt();
    let mut command = Command::new(&program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().unwrap_or_else(|error| panic!("{}: {error}; tests/run builds it", program.display()));
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

/// One file of `tests/hazards`.
pub struct Hazard {
    pub name: String,
    pub text: String,
}

impl Hazard {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), text: read(&format!("hazards/{name}.mlir")) }
    }

    pub fn all() -> Vec<Self> {
        let files = std::fs::read_dir(path("hazards")).unwrap().map(|entry| entry.unwrap().path());
        files.map(|file| Self::named(file.file_stem().unwrap().to_str().unwrap())).collect()
    }

    pub fn header(&self, key: &str) -> Option<&str> {
        self.text
            .lines()
            .find_map(|line| line.strip_prefix("// ")?.strip_prefix(key))
            .map(|rest| rest.trim_start_matches(':').trim())
    }

    pub fn target(&self) -> &str {
        self.header("TARGET").unwrap()
    }

    /// FileCheck's complaint about this PTX, by the case's own `CHECK` lines.
    pub fn complaint(&self, ptx: &str) -> Option<String> {
        let code: Vec<&str> = ptx.lines().map(|line| line.split("//").next().unwrap()).collect();
        TOOLS.file_check(&self.text.replace("// CHECK", "// PTX"), &code.join("\n")).unwrap()
    }
}
