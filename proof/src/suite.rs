//! An op's FileCheck test: as a file for lit, and run in batches.

use crate::{Check, Kernel, Tools, batch, libdevice, module_text, shapes};
use nvvm_model::{
    Result, Target,
    op::{Form, PREFERRED_SM, Variant},
    pipeline::{LOWERING_PASSES, llvm_target, target_attribute},
    plan::{Guards, Plan},
};
use std::fmt::Write;

/// lit's configuration, which finds the tools as `nvvm-opgen verify` does.
pub const LIT_CONFIG: &str = include_str!("lit.cfg.py");

#[derive(Clone, Debug)]
pub struct Test {
    pub variant: Variant,
    pub target: Target,
    pub checks: Vec<Check>,
}

impl Check {
    fn directives(&self, prefix: &str) -> String {
        let name = &self.kernel.name;
        let (label, lines) = match prefix {
            "CSE" => (format!("sym_name = \"{name}\""), &self.cse),
            _ => (format!(".entry {name}("), &self.ptx),
        };
        lines.iter().fold(format!("// {prefix}-LABEL: {label}\n"), |text, line| text + "// " + prefix + line + "\n")
    }
}

impl Test {
    pub fn new(variant: &Variant) -> Result<Self> {
        Self::guarded(variant, variant.guards())
    }

    /// The same expectations, with just these guards in the IR.
    pub fn guarded(variant: &Variant, guards: Guards) -> Result<Self> {
        Self::planned(variant, Plan::guarded(variant, guards)?)
    }

    /// The same expectations, with the op bare and in another of its forms.
    pub fn in_form(variant: &Variant, form: &Form) -> Result<Self> {
        Self::planned(variant, Plan::lowered(variant, form, Guards::NONE))
    }

    pub(super) fn planned(variant: &Variant, plan: Plan) -> Result<Self> {
        Ok(Self { variant: variant.clone(), target: variant.usual_target()?, checks: shapes::checks(variant, plan)? })
    }

    pub fn kernels(&self) -> Vec<&Kernel> {
        self.checks.iter().map(|check| &check.kernel).collect()
    }

    /// The test as a file that stock lit runs.
    pub fn lit_file(&self) -> String {
        let (target, for_llvm) = (self.target, llvm_target(self.target, self.variant.op.platform));
        let version = for_llvm.ptx().map_or(0, |version| version.number());
        let output = match target.ptx().filter(|_| for_llvm != target) {
            Some(real) => format!("| sed -e 's/^.version .*/.version {real}/' -e 's/^.target .*/.target {target}/' >"),
            None => "-o".into(),
        };
        let passes = LOWERING_PASSES.map(|pass| format!("--{pass}")).join(" ");
        let ptxas = if target.sm() < PREFERRED_SM { "%old_ptxas" } else { "ptxas" };
        let machine = format!("-mtriple=nvptx64-nvidia-cuda -mcpu={for_llvm} -mattr=+ptx{version}");
        let (compile, open, close) = if self.checks.iter().any(|check| libdevice::is_needed(&check.kernel.body)) {
            let compile = format!(
                "--cse --{} {passes} \\\n\
                 // RUN:   --gpu-module-to-binary=\"format=isa l='%libdevice'\" \\\n\
                 // RUN:   | sed -n -e '/assembly = /!d; s/.*assembly = \"//; s/\".*//' \\\n\
                 // RUN:       -e 's/\\\\0A/\\n/g; s/\\\\09/\\t/g; s/\\\\22/\"/g; p' >",
                libdevice::MATH_PASS
            );
            (compile, format!("gpu.module @m [{}] {{\n", target_attribute(target)), "}\n")
        } else {
            let compile = format!(
                "{passes} \\\n\
                 // RUN:   | mlir-translate --mlir-to-llvmir \\\n\
                 // RUN:   | opt -O3 {machine} \\\n\
                 // RUN:   | llc -O3 {machine} {output}"
            );
            (compile, String::new(), "")
        };
        let mut text = format!(
            "// RUN: mlir-opt %s --cse --mlir-print-op-generic | FileCheck %s --check-prefix=CSE\n\
             // RUN: mlir-opt %s {compile} %t.ptx\n\
             // RUN: FileCheck %s --check-prefix=PTX < %t.ptx\n\
             // RUN: {ptxas} -arch={target} %t.ptx -o %t.cubin\n\
             // END.\n\n// Variant: {}\n// Effects: {}\n{open}",
            nvvm_model::plan::quote(&self.variant.to_string()),
            self.variant.effects(),
        );
        text += &Kernel::declarations(&self.kernels());
        for check in &self.checks {
            let _ = write!(
                text,
                "\n// {}\n{}{}{}",
                check.why,
                check.directives("CSE"),
                check.directives("PTX"),
                check.kernel.text()
            );
        }
        text + close
    }

    /// A copy whose kernels can share a module with other tests'.
    fn numbered(&self, number: usize) -> Self {
        let mut test = self.clone();
        test.checks.iter_mut().for_each(|check| check.kernel.name.insert_str(0, &format!("t{number}_")));
        test
    }
}

/// Runs tests, many to a tool run, and gives each one's complaint, if any.
pub fn run_tests(tools: &Tools, tests: &[Test], progress: &(dyn Fn(usize) + Sync)) -> Vec<Option<String>> {
    outcomes(tools, tests, progress)
        .into_iter()
        .map(|outcome| outcome.unwrap_or_else(|error| Some(error.to_string())))
        .collect()
}

/// For each test, FileCheck's complaint, or the error of a tool before it.
pub fn outcomes(tools: &Tools, tests: &[Test], progress: &(dyn Fn(usize) + Sync)) -> Vec<Result<Option<String>>> {
    let tests: Vec<Test> = tests.iter().enumerate().map(|(number, test)| test.numbered(number)).collect();
    let size = |test: &Test| test.checks.iter().map(|check| check.kernel.body.len()).sum();
    batch::run(
        &tests,
        |test| (test.target, size(test)),
        progress,
        |target, tests| {
            let module = module_text(&tests.iter().flat_map(|test| test.kernels()).collect::<Vec<_>>());
            let merged = tools.llvm_tool("mlir-opt", &["--cse", "--mlir-print-op-generic"], &module)?;
            let ptx = tools.compile(tests[0].variant.op.platform, target, &module)?;
            let (functions, entries) = (batch::pieces(&merged, "\"llvm.func\""), batch::pieces(&ptx, batch::ENTRY));
            let complaint = |test: &&Test| {
                let (mut directives, mut input) = (String::new(), String::new());
                for (prefix, pieces, end) in [("CSE", &functions, '"'), ("PTX", &entries, '(')] {
                    for check in &test.checks {
                        let name = format!("{}{end}", check.kernel.name);
                        directives += &check.directives(prefix);
                        input.extend(
                            pieces
                                .iter()
                                .find(|piece| piece.lines().next().is_some_and(|line| line.contains(&name)))
                                .copied(),
                        );
                    }
                }
                tools.file_check(&directives, &input)
            };
            tests.iter().map(complaint).collect()
        },
    )
}
