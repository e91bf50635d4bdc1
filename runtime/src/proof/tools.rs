//! Finds and runs the outside tools.

use super::{Kernel, module_text};
use crate::{
    error::{Error, ErrorKind, Result},
    target::{PtxVersion, Target},
};
use std::{
    env,
    ffi::OsStr,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

const LLVM_MAJOR: &str = "22";

/// The MLIR passes between the builders' IR and LLVM's.
pub const LOWERING_PASSES: [&str; 7] = [
    "canonicalize",
    "cse",
    "convert-scf-to-cf",
    "convert-nvvm-to-llvm",
    "convert-cf-to-llvm",
    "convert-arith-to-llvm",
    "reconcile-unrealized-casts",
];

/// The `#nvvm.target` attribute. MLIR's own target check is off: it refuses targets that work.
pub fn target_attribute(target: Target) -> String {
    let features = target.ptx.map(|version| format!(", features = \"+ptx{}\"", version.number())).unwrap_or_default();
    format!("#nvvm.target<O = 3, chip = \"{target}\"{features}, verifyTarget = false>")
}

/// One `ptxas`.
#[derive(Clone, Debug)]
pub struct Assembler {
    pub path: PathBuf,
    /// The targets that its help lists.
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug)]
pub struct Tools {
    /// LLVM's `bin` folder.
    pub llvm: PathBuf,
    /// The first that knows a target assembles for it.
    pub assemblers: Vec<Assembler>,
}

fn tool_error(message: String) -> Error {
    Error::new(ErrorKind::Tool, message)
}

/// Runs a program to its end, feeding it `input`.
fn run<S: AsRef<OsStr>>(program: &Path, args: &[S], input: &str) -> Result<Output> {
    let failed = |error| tool_error(format!("cannot run {}: {error}", program.display()));
    let mut child = Command::new(program)
        .args(args)
        // Symbolising a crash takes seconds, and refused variants crash LLVM by the hundred.
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // A tool that stops reading has failed, and its status says so.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output().map_err(failed)
    })
}

/// A run's standard output, or an error with what the tool said.
fn succeeded(program: &Path, output: Output) -> Result<String> {
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let how = if output.status.code().is_some() { "failed".into() } else { format!("crashed ({})", output.status) };
    let said = String::from_utf8_lossy(&output.stderr);
    let said = said.split("PLEASE submit").next().unwrap_or_default().trim_end();
    Err(tool_error(format!("{name} {how}: {said}")))
}

/// What `tests/run` installed, when this program was built in the checkout.
fn installed(name: &str) -> Option<PathBuf> {
    env::current_exe().ok()?.ancestors().map(|folder| folder.join(".toolchain").join(name)).find(|path| path.exists())
}

impl Assembler {
    pub fn at(path: &Path) -> Result<Self> {
        let help = succeeded(path, run(path, &["--help"], "")?)?;
        let names = help.split('\'').filter(|word| word.starts_with("sm_"));
        let mut targets: Vec<Target> = names.filter_map(|name| name.parse().ok()).collect();
        targets.sort();
        targets.dedup();
        if targets.is_empty() {
            return Err(tool_error(format!("{} lists no GPU in its help, so it is not ptxas", path.display())));
        }
        Ok(Self { path: path.into(), targets })
    }

    /// Those that `NVVM_PTXAS` and `NVVM_PTXAS_OLD` name, else the one on the path.
    pub fn find_all() -> Result<Vec<Self>> {
        let named =
            |variable: &str, fallback: &str| env::var_os(variable).map(PathBuf::from).or_else(|| installed(fallback));
        let current = named("NVVM_PTXAS", "ptxas").unwrap_or_else(|| "ptxas".into());
        let paths = [Some(current), named("NVVM_PTXAS_OLD", "ptxas-old")];
        let found: Result<Vec<Self>> = paths.iter().flatten().map(|path| Self::at(path)).collect();
        found.map_err(|error| {
            error.with_help("set NVVM_PTXAS to a ptxas; NVIDIA's Python package nvidia-cuda-nvcc holds one")
        })
    }

    /// Whether it reads this version of PTX.
    pub fn reads(&self, version: PtxVersion) -> bool {
        let Some(&oldest) = self.targets.first() else { return false };
        self.assemble(oldest, &format!(".version {version}\n.target {oldest}\n.address_size 64\n")).is_ok()
    }

    /// Its release, such as 13.5.37.
    pub fn version(&self) -> Result<Option<String>> {
        let said = succeeded(&self.path, run(&self.path, &["--version"], "")?)?;
        Ok(said.split_once(", V").and_then(|(_, rest)| rest.split_whitespace().next()).map(String::from))
    }

    /// Checks PTX against a target, which is much faster than writing machine code for it.
    pub fn check(&self, target: Target, ptx: &str) -> Result<()> {
        // Every kernel is checked, and only this one is assembled.
        let ptx = format!("{ptx}\n.visible .entry empty() {{ ret; }}\n");
        self.assemble_with(target, &["--entry=empty"], &ptx).map(drop)
    }

    pub fn knows(&self, target: Target) -> bool {
        self.targets.contains(&Target { ptx: None, ..target })
    }

    /// Assembles PTX, and gives the cubin and what ptxas said.
    pub fn assemble(&self, target: Target, ptx: &str) -> Result<(Vec<u8>, String)> {
        self.assemble_with(target, &[], ptx)
    }

    fn assemble_with(&self, target: Target, flags: &[&str], ptx: &str) -> Result<(Vec<u8>, String)> {
        let io = |error| tool_error(format!("cannot use a temporary file for ptxas: {error}"));
        let folder = tempfile::tempdir().map_err(io)?;
        let (source, cubin) = (folder.path().join("in.ptx"), folder.path().join("out.cubin"));
        fs::write(&source, ptx).map_err(io)?;
        let arch = format!("-arch={target}");
        let mut args = vec![arch.as_ref(), source.as_os_str(), "-o".as_ref(), cubin.as_os_str()];
        args.extend(flags.iter().map(OsStr::new));
        let output = run(&self.path, &args, "")?;
        let said = String::from_utf8_lossy(&[&*output.stdout, &output.stderr].concat()).into_owned();
        let tidy = |text: &str| text.replace(&*source.to_string_lossy(), "in.ptx");
        succeeded(&self.path, output).map_err(|error| tool_error(tidy(error.message())))?;
        Ok((fs::read(cubin).map_err(io)?, tidy(&said)))
    }
}

impl Tools {
    pub fn find() -> Result<Self> {
        Ok(Self { llvm: Self::find_llvm()?, assemblers: Assembler::find_all()? })
    }

    /// The `bin` folder of the LLVM that melior builds against.
    pub fn find_llvm() -> Result<PathBuf> {
        let variable = format!("MLIR_SYS_{LLVM_MAJOR}0_PREFIX");
        let ask =
            |program: &str, flag: &str| succeeded(program.as_ref(), run(program.as_ref(), &[flag], "").ok()?).ok();
        let configured = || {
            [format!("llvm-config-{LLVM_MAJOR}"), "llvm-config".into()]
                .iter()
                .filter(|program| ask(program, "--version").is_some_and(|version| version.starts_with(LLVM_MAJOR)))
                .find_map(|program| Some(PathBuf::from(ask(program, "--prefix")?.trim())))
        };
        let usable = |prefix: PathBuf| Some(prefix.join("bin")).filter(|bin| bin.join("mlir-opt").exists());
        let named = env::var_os(&variable).map(PathBuf::from).or_else(|| installed("llvm"));
        named.and_then(usable).or_else(|| usable(configured()?)).ok_or_else(|| {
            tool_error(format!("cannot find mlir-opt {LLVM_MAJOR}")).with_help(format!(
                "install LLVM and MLIR {LLVM_MAJOR} with their tools, and set {variable} to their prefix"
            ))
        })
    }

    /// Runs one of LLVM's tools on `input`.
    pub fn llvm_tool<S: AsRef<OsStr>>(&self, name: &str, args: &[S], input: &str) -> Result<String> {
        let program = self.llvm.join(name);
        succeeded(&program, run(&program, args, input)?)
    }

    pub fn assembler(&self, target: Target) -> Option<&Assembler> {
        self.assemblers.iter().find(|assembler| assembler.knows(target))
    }

    /// Compiles the text of a module's body to PTX, as `compile` does in-process.
    pub fn compile_text(&self, target: Target, body: &str) -> Result<String> {
        let module = format!("gpu.module @m [{}] {{\n{body}}}\n", target_attribute(target));
        let pipeline =
            format!("--pass-pipeline=builtin.module({},gpu-module-to-binary{{format=isa}})", LOWERING_PASSES.join(","));
        let printed = self.llvm_tool("mlir-opt", &[&pipeline, "--mlir-disable-threading"], &module)?;
        let escaped = printed.split_once("assembly = \"").and_then(|(_, rest)| rest.split('"').next());
        escaped.map(unescape).ok_or_else(|| tool_error("mlir-opt printed no PTX".into()))
    }

    /// Lowers kernels to LLVM IR, unoptimised.
    pub fn llvm_ir(&self, kernels: &[&Kernel]) -> Result<String> {
        let passes = LOWERING_PASSES.map(|pass| format!("--{pass}"));
        let lowered = self.llvm_tool("mlir-opt", &passes, &module_text(kernels))?;
        self.llvm_tool("mlir-translate", &["--mlir-to-llvmir"], &lowered)
    }

    /// The kernels that MLIR's verifier lets through. If it crashes, all of them.
    pub(super) fn verified(&self, kernels: &[&Kernel]) -> Result<Vec<bool>> {
        let chunks: Vec<String> = kernels.iter().map(|kernel| module_text(&[kernel])).collect();
        let output = run(&self.llvm.join("mlir-opt"), &["--split-input-file"], &chunks.join("// -----\n"))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let crashed = output.status.code().is_none();
        Ok(kernels.iter().map(|kernel| crashed || printed.contains(&format!("@{}(", kernel.name))).collect())
    }

    /// Holds `input` to the `CSE` and `PTX` directives, and gives FileCheck's complaint, if any.
    pub fn file_check(&self, directives: &str, input: &str) -> Result<Option<String>> {
        let io = |error| tool_error(format!("cannot use a temporary file for FileCheck: {error}"));
        let mut file = tempfile::NamedTempFile::new().map_err(io)?;
        file.write_all(directives.as_bytes()).map_err(io)?;
        let flags = ["--check-prefixes=CSE,PTX", "--allow-unused-prefixes", "--dump-input=never"];
        let args: Vec<&OsStr> = flags.iter().map(OsStr::new).chain([file.path().as_os_str()]).collect();
        let program = self.llvm.join("FileCheck");
        let output = run(&program, &args, input)?;
        match output.status.code() {
            Some(1) => {
                Ok(Some(String::from_utf8_lossy(&output.stderr).replace(&*file.path().to_string_lossy(), "check")))
            }
            _ => succeeded(&program, output).map(|_| None),
        }
    }
}

/// Undoes the escapes of a printed MLIR string.
fn unescape(text: &str) -> String {
    let mut out = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.extend(plain.bytes());
        let byte = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        out.push(byte.unwrap_or(b'\\'));
        rest = escape.get(if byte.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    out.extend(rest.bytes());
    String::from_utf8_lossy(&out).into_owned()
}
