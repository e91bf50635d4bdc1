//! The faults of LLVM that the pipeline works round.
//!
//! `tests/avoid` has a folder of cases for each workaround. A case names its `TARGET`. Its right result is PTX that
//! passes its `CHECK` lines and assembles, or with `REJECT` an error that holds that text.

use crate::support::{Ran, TOOLS, opt, path, target};
use nvvm_model::pipeline::Workaround;
use nvvm_ops::{
    CompileOptions, LlvmModule, OptLevel,
    sim::{Argument, Buffer, Kernel, Launch},
};
use std::{fs, path::PathBuf};

struct Case {
    workaround: Workaround,
    file: PathBuf,
    text: String,
}

impl Case {
    fn all() -> Vec<Self> {
        let of = |workaround: &Workaround| {
            let files = fs::read_dir(path("avoid").join(workaround.name())).unwrap().map(|entry| entry.unwrap().path());
            let case = |file| Self { workaround: *workaround, text: fs::read_to_string(&file).unwrap(), file };
            Vec::from_iter(files.map(case))
        };
        Workaround::ALL.iter().flat_map(of).collect()
    }

    fn is_llvm(&self) -> bool {
        self.file.extension().unwrap() == "ll"
    }

    fn header(&self, key: &str) -> Option<&str> {
        self.text
            .lines()
            .find_map(|line| line.trim_start_matches(['/', ';', ' ']).strip_prefix(key)?.strip_prefix(": "))
    }

    fn target(&self) -> &str {
        self.header("TARGET").unwrap()
    }

    fn ours(&self, flags: &[&str]) -> Result<String, String> {
        let ran =
            opt(&[&["--emit", "ptx", "--target", self.target(), self.file.to_str().unwrap()], flags].concat(), "");
        if ran.status == Some(0) { Ok(ran.out) } else { Err(ran.err) }
    }

    fn stock(&self, text: &str) -> Result<String, String> {
        let machine = ["-O3", "-mtriple=nvptx64-nvidia-cuda", &format!("-mcpu={}", self.target()), "-mattr=+ptx88"];
        let ptx = if self.is_llvm() {
            let optimised = TOOLS.llvm_tool("opt", &[&machine[..], &["-S"]].concat(), text).unwrap();
            TOOLS.llvm_tool("llc", &machine, &optimised)
        } else {
            Ok(TOOLS.compile_text(target(self.target()).with_ptx("8.8".parse().unwrap()), text).unwrap())
        };
        ptx.map_err(|error| error.to_string())
    }

    /// What is wrong with an outcome of compiling it.
    fn complaint(&self, outcome: Result<String, String>) -> Option<String> {
        match (outcome, self.header("REJECT")) {
            (Err(error), expected) => expected.is_none_or(|expected| !error.contains(expected)).then_some(error),
            (Ok(_), Some(_)) => Some("it is accepted".into()),
            (Ok(ptx), None) => {
                let code = Vec::from_iter(ptx.lines().map(|line| line.split("//").next().unwrap())).join("\n");
                let checked = TOOLS.file_check(&self.text.replace(" CHECK", " PTX"), &code).unwrap();
                checked.or_else(|| nvvm_ops::assemble(&ptx, target(self.target())).err().map(|error| error.to_string()))
            }
        }
    }
}

fn assert_each(fault: impl Fn(&Case) -> Option<String>) {
    let named = |case: &Case| Some(format!("{}: {}", case.file.display(), fault(case)?));
    let faults = Vec::from_iter(Case::all().iter().filter_map(named));
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

/// When an upgrade turns every case of a folder red here, its workaround can go.
#[test]
fn control_stock_llvm_still_has_each_fault() {
    assert_each(|case| case.complaint(case.stock(&case.text)).is_none().then(|| "stock LLVM is right".into()));
}

#[test]
fn our_pipeline_gets_each_case_right() {
    assert_each(|case| case.complaint(case.ours(&[])));
}

#[test]
fn each_case_goes_wrong_without_its_workaround() {
    assert_each(|case| {
        let outcome = case.ours(&["--without", case.workaround.name()]);
        assert!(!outcome.as_ref().is_err_and(|error| error.contains("the protections are")));
        case.complaint(outcome).is_none().then(|| "it needs no workaround".into())
    });
}

#[test]
fn each_case_assembles_when_llvm_does_not_optimise() {
    let options = |case: &Case| CompileOptions::new().target(target(case.target())).opt_level(OptLevel::O0);
    assert_each(|case| {
        let module = (case.is_llvm() && case.header("REJECT").is_none()).then(|| parse(&case.text))?;
        let ptx = module.compile_with(&nvvm_ops::registry(), &options(case));
        ptx.and_then(|ptx| nvvm_ops::assemble(&ptx, target(case.target()))).err().map(|error| error.to_string())
    });
}

fn parse(text: &str) -> LlvmModule {
    LlvmModule::parse(text.as_bytes(), "k.ll").unwrap()
}

fn compile(text: &str, options: CompileOptions) -> String {
    parse(text).compile_with(&nvvm_ops::registry(), &options.target(target("sm_80"))).unwrap()
}

#[test]
fn a_module_that_states_no_layout_gets_nvptxs() {
    let kernel = "define ptx_kernel void @k(ptr addrspace(1) %p) {
        %field = getelementptr {i32, i64}, ptr addrspace(1) %p, i64 1, i32 1
        store i64 1, ptr addrspace(1) %field, align 8
        ret void }";
    for start in
        ["", "; It has no `target datalayout`.", "source_filename = \"datalayout.cu\"", "target datalayout = \"\""]
    {
        assert!(compile(&format!("{start}\n{kernel}"), CompileOptions::new()).contains("+24]"), "{start}");
    }
}

#[test]
fn linked_bitcode_has_no_say_in_whether_libdevice_flushes() {
    let flag = |value| format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 4, !\"nvvm-reflect-ftz\", i32 {value}}}\n");
    let library = "declare float @__nv_floorf(float)
        define float @down(float %x) { %r = call float @__nv_floorf(float %x)\n ret float %r }\n";
    let kernel = "declare float @down(float)
        define ptx_kernel void @k(ptr addrspace(1) %out, float %x) {
        %r = call float @down(float %x)\n store float %r, ptr addrspace(1) %out\n ret void }\n";
    for (own, linked, option, flushes) in
        [(None, 0, true, true), (None, 1, false, false), (Some(0), 0, true, true), (Some(1), 0, false, true)]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        TOOLS
            .llvm_tool("llvm-as", &["-o", file.path().to_str().unwrap()], &(library.to_owned() + &flag(linked)))
            .unwrap();
        let text = kernel.to_owned() + &own.map(flag).unwrap_or_default();
        let ptx = compile(&text, CompileOptions::new().link(file.path()).flush_to_zero(option));
        assert_eq!(ptx.contains("cvt.rmi.ftz.f32"), flushes, "{own:?} {linked} {option}: {ptx}");
    }
}

#[test]
fn an_atomic_sum_is_exact_on_both_sides_of_the_least_addend_that_needs_no_loop() {
    let kernel = "define ptx_kernel void @k(ptr addrspace(1) %pairs) {
        %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
        %sum = getelementptr [2 x float], ptr addrspace(1) %pairs, i32 %block
        %other = getelementptr float, ptr addrspace(1) %sum, i32 1
        %addend = load float, ptr addrspace(1) %other
        %old = atomicrmw fadd ptr addrspace(1) %sum, float %addend monotonic
        store float %old, ptr addrspace(1) %other
        ret void }";
    let ptx = compile(kernel, CompileOptions::new());
    let sizes = [0, 1, 24, 25, 26, 27, 28].into_iter().flat_map(|power| [0, 1, 0x7F_FFFF].map(|low| power << 23 | low));
    let numbers = Vec::from_iter(sizes.map(f32::from_bits).flat_map(|size| [size, -size]));
    let pairs = Vec::from_iter(numbers.iter().flat_map(|old| numbers.iter().map(|addend| [*old, *addend])));
    let bytes = |pairs: &[[f32; 2]]| Vec::from_iter(pairs.as_flattened().iter().flat_map(|one| one.to_le_bytes()));
    let mut launch = Launch {
        grid: [pairs.len() as u32, 1, 1],
        block: [1; 3],
        cluster: None,
        shared: 0,
        buffers: vec![Buffer { name: "pairs".into(), bytes: bytes(&pairs), is_written: true }],
        arguments: vec![Argument::Buffer(0)],
    };
    let kernel = Kernel::decode(&ptx, "k", "k.ptx", &nvvm_ops::registry()).unwrap();
    assert_eq!(kernel.run(&mut launch, &Default::default()).unwrap().errors().count(), 0);
    let wanted = Vec::from_iter(pairs.iter().map(|[old, addend]| [old + addend, *old]));
    assert!(launch.buffers[0].bytes == bytes(&wanted));
}

/// The faults that the lint looks for.
#[rustfmt::skip]
const REPORTED: [&str; 15] = [
    "bit-conversions", "cached-loads", "clobbered-carry", "deleted-move", "double-rounding", "dynamic-arrays",
    "guarded-shift", "hidden-ordering", "inexact-remainder", "initial-values", "invalid-names", "relaxed-atomics",
    "store-before-exit", "wide-copy", "widened-shift",
];

/// Their cases in a form that it does not see.
const UNSEEN: [&str; 6] = [
    "constant-and-invariant",
    "constant-lanes",
    "filled-shared-array",
    "narrow-value",
    "other-symbols",
    "trap-in-helper",
];

/// The faults and the cases that hardening does not mend in full, or not in the way that their `CHECK` lines ask.
#[rustfmt::skip]
const OURS_ONLY: [&str; 9] = [
    "clobbered-carry", "inexact-remainder", "initial-values", "invalid-names",
    "before-ampere", "every-form", "integer-to-bfloat-rounds-twice", "overlapping", "vectors-and-saturation",
];

impl Case {
    fn is_among(&self, list: &[&str]) -> bool {
        list.iter().any(|name| *name == self.workaround.name() || *name == self.file.file_stem().unwrap())
    }

    fn run(&self, flag: &str, text: &str) -> Ran {
        let format = if self.is_llvm() { "llvm" } else { "mlir" };
        opt(&[flag, "--input-format", format, "--target", self.target(), "-"], text)
    }

    fn is_reported_in(&self, text: &str) -> bool {
        let ran = self.run("--lint", text);
        ran.err.contains("[llvm-fault]") && ran.err.contains(&format!("fault `{}`", self.workaround.name()))
    }

    /// The same case in LLVM IR.
    fn translated(&self) -> Self {
        let lowered = TOOLS.llvm_tool("mlir-opt", &["--convert-arith-to-llvm", "--convert-math-to-llvm"], &self.text);
        let code = TOOLS.llvm_tool("mlir-translate", &["--mlir-to-llvmir"], &lowered.unwrap()).unwrap();
        let header = self.text.lines().filter_map(|line| Some(format!(";{}\n", line.strip_prefix("//")?)));
        Self { workaround: self.workaround, file: self.file.with_extension("ll"), text: header.chain([code]).collect() }
    }

    fn complaint_when_hardened(&self) -> Option<String> {
        if !self.is_reported_in(&self.text) {
            return Some("the lint does not report it".into());
        }
        if self.is_among(&OURS_ONLY) {
            return None;
        }
        let hardened = self.run("--harden", &self.text).out;
        let body = hardened.strip_prefix("module {\n").and_then(|body| body.trim_end().strip_suffix('}'));
        let is_left = self.is_reported_in(&hardened).then(|| "it is still reported".into());
        is_left.or_else(|| self.complaint(self.stock(body.unwrap_or(&hardened))))
    }
}

#[test]
fn the_lint_reports_the_forms_and_hardening_mends_them_in_both_irs() {
    assert_each(|case| {
        if !case.is_among(&REPORTED) || case.is_among(&UNSEEN) {
            return None;
        }
        // Only MLIR computes `fma` in `f32`.
        let has_twin = !case.is_llvm() && !case.text.contains("math.fma");
        case.complaint_when_hardened().or_else(|| has_twin.then(|| case.translated().complaint_when_hardened())?)
    });
}
