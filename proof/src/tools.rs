//! Finds LLVM's tools, and puts the proof's questions to them and to `ptxas`.

use crate::{
    Kernel, Pipeline, libdevice, module_text,
    process::{run, succeeded, tool_error, version_of},
    ptxas::Assembler,
};
use nvvm_model::{
    Result, Target,
    pipeline::{LLVM_MAJOR, LOWERING_PASSES, llvm_target, target_attribute, with_header},
    plan::quote,
    support::digest,
    target::Platform,
};
use std::{env, ffi::OsStr, fs, path::PathBuf};

#[derive(Clone, Debug)]
pub struct Tools {
    /// LLVM's `bin` folder.
    pub llvm: PathBuf,
    /// The first that knows a target assembles for it.
    pub assemblers: Vec<Assembler>,
    /// What `compile` runs.
    pub pipeline: Pipeline,
}

impl Tools {
    pub fn find() -> Result<Self> {
        Self::with_assemblers(Assembler::find_all()?)
    }

    pub fn with_assemblers(assemblers: Vec<Assembler>) -> Result<Self> {
        Ok(Self { llvm: Self::find_llvm()?, assemblers, pipeline: Pipeline::Stock })
    }

    /// The same tools, compiling another way.
    #[must_use]
    pub fn through(&self, pipeline: Pipeline) -> Self {
        Self { pipeline, ..self.clone() }
    }

    /// The `bin` folder of the LLVM that melior builds against.
    pub fn find_llvm() -> Result<PathBuf> {
        let variable = format!("MLIR_SYS_{LLVM_MAJOR}0_PREFIX");
        let ask =
            |program: &str, flag: &str| succeeded(program.as_ref(), run(program.as_ref(), &[flag], "").ok()?).ok();
        let configured = || {
            [format!("llvm-config-{LLVM_MAJOR}"), "llvm-config".into()]
                .iter()
                .filter(|program| {
                    ask(program, "--version").is_some_and(|version| version.starts_with(&format!("{LLVM_MAJOR}.")))
                })
                .find_map(|program| Some(PathBuf::from(ask(program, "--prefix")?.trim())))
        };
        let usable = |prefix: PathBuf| Some(prefix.join("bin")).filter(|bin| bin.join("mlir-opt").exists());
        let named = env::var_os(&variable).map(PathBuf::from).or_else(|| nvvm_toolkit::installed("llvm"));
        named.and_then(usable).or_else(|| usable(configured()?)).ok_or_else(|| {
            tool_error(format!("cannot find mlir-opt {LLVM_MAJOR}")).with_help(format!(
                "install LLVM and MLIR {LLVM_MAJOR} with their tools, and set {variable} to their prefix"
            ))
        })
    }

    /// What tells the outside tools of `verify` from all others.
    pub fn versions(&self) -> Result<Vec<String>> {
        let assemblers = self.assemblers.iter().map(|assembler| assembler.path.clone());
        let programs = ["mlir-opt", "FileCheck"].map(|name| self.llvm.join(name)).into_iter().chain(assemblers);
        let library = libdevice::find().ok().and_then(|file| fs::read(file).ok());
        programs.map(|program| version_of(&program, true)).chain([Ok(digest(library).to_string())]).collect()
    }

    /// Runs one of LLVM's tools on `input`.
    pub fn llvm_tool<S: AsRef<OsStr>>(&self, name: &str, args: &[S], input: &str) -> Result<String> {
        let program = self.llvm.join(name);
        succeeded(&program, run(&program, args, input)?)
    }

    pub fn assembler(&self, target: Target) -> Option<&Assembler> {
        self.assemblers.iter().find(|assembler| assembler.knows(target))
    }

    /// Compiles the text of a module's body to PTX, for any target of `platform`.
    pub fn compile(&self, platform: &Platform, target: Target, body: &str) -> Result<String> {
        match &self.pipeline {
            Pipeline::Stock => Ok(with_header(&self.compile_text(llvm_target(target, platform), body)?, target)),
            Pipeline::Ours(compile) => compile(target, body),
        }
    }

    /// Compiles the text of a module's body to PTX with stock `mlir-opt`.
    pub fn compile_text(&self, target: Target, body: &str) -> Result<String> {
        let (mut attribute, mut passes) = (target_attribute(target), LOWERING_PASSES.join(","));
        if libdevice::is_needed(body) {
            attribute.insert_str(
                attribute.len() - 1,
                &format!(", link = [{}]", quote(&libdevice::find()?.to_string_lossy())),
            );
            passes.insert_str(0, &format!("cse,gpu.module({}),", libdevice::MATH_PASS));
        }
        let module = format!("gpu.module @m [{attribute}] {{\n{body}}}\n");
        let pipeline = format!("--pass-pipeline=builtin.module({passes},gpu-module-to-binary{{format=isa}})");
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
    pub fn verified(&self, kernels: &[&Kernel]) -> Result<Vec<bool>> {
        let chunks: Vec<String> = kernels.iter().map(|kernel| module_text(&[kernel])).collect();
        let output = run(&self.llvm.join("mlir-opt"), &["--split-input-file"], &chunks.join("// -----\n"))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let crashed = output.status.code().is_none();
        Ok(kernels.iter().map(|kernel| crashed || printed.contains(&format!("@{}(", kernel.name))).collect())
    }

    /// Holds `input` to the `CSE` and `PTX` directives, and gives FileCheck's complaint, if any.
    pub fn file_check(&self, directives: &str, input: &str) -> Result<Option<String>> {
        let io = |error| tool_error(format!("cannot use a temporary file for FileCheck: {error}"));
        let folder = tempfile::tempdir().map_err(io)?;
        let file = folder.path().join("check");
        fs::write(&file, directives).map_err(io)?;
        let flags = ["--check-prefixes=CSE,PTX", "--allow-unused-prefixes", "--dump-input=never"];
        let args: Vec<&OsStr> = flags.iter().map(OsStr::new).chain([file.as_os_str()]).collect();
        let program = self.llvm.join("FileCheck");
        let output = run(&program, &args, input)?;
        match output.status.code() {
            Some(1) => Ok(Some(String::from_utf8_lossy(&output.stderr).replace(&*file.to_string_lossy(), "check"))),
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
