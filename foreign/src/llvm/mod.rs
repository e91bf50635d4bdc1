//! Checks, lints, hardens and compiles LLVM IR that another compiler wrote.

mod calls;
mod compiling;
mod input;
mod kinds;
mod launch;
mod nodes;
mod ordinary;
mod reading;
mod repair;
mod survey;
mod target;
mod text;
mod workarounds;

use nvvm_analysis::Lint;
use nvvm_model::{Error, Registry, Result, Target};
use nvvm_runtime::{CompileOptions, Isolation};
use repair::Purpose;
use std::fmt;
use survey::Survey;
use text::{Edits, Text};

/// A module of LLVM IR for NVIDIA's GPUs, such as Triton or clang writes. It prints as its text.
///
/// ```
/// # use {nvvm_foreign::LlvmModule, nvvm_runtime::{Registry, Result}};
/// # fn example(registry: &Registry, dump: &[u8]) -> Result<()> {
/// let mut module = LlvmModule::parse(dump, "kernel.ll")?;
/// for finding in module.lint(registry)?.findings {
///     eprintln!("{finding}");
/// }
/// module.harden(registry)?;
/// print!("{module}");
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct LlvmModule {
    text: Text,
    isolation: Isolation,
}

impl LlvmModule {
    /// Reads and verifies text or bitcode, naming its locations after `file`. It never aborts.
    ///
    /// Float constants that only a newer LLVM reads are respelt, to the bit. The lines of bitcode are
    /// those that it prints as.
    pub fn parse(input: &[u8], file: &str) -> Result<Self> {
        Self::parse_with(input, file, Isolation::Isolated)
    }

    /// [`parse`](Self::parse), with a choice of where LLVM runs when it first reads a text.
    pub fn parse_with(input: &[u8], file: &str, isolation: Isolation) -> Result<Self> {
        Ok(Self { text: reading::read(input, file, isolation)?, isolation })
    }

    /// Whether `input` starts as bitcode does.
    pub fn is_bitcode(input: &[u8]) -> bool {
        reading::is_bitcode(input)
    }

    /// Holds its assembly and intrinsics against their definitions and the target, and gives what is wrong.
    ///
    /// `target` overrides the `target-cpu` of its functions. With neither, targets are not checked.
    pub fn check(&self, registry: &Registry, target: Option<Target>) -> Vec<Error> {
        self.survey(registry, |survey| Ok(survey.check(target))).unwrap_or_else(|error| vec![error])
    }

    /// Looks for assembly and intrinsics whose meaning the optimiser could change.
    pub fn lint(&self, registry: &Registry) -> Result<Lint> {
        self.survey(registry, |survey| Ok(survey.lint()))
    }

    /// Gives calls and functions true flags and attributes, and adds guards where no attribute can say enough.
    /// The rest of the text stays as it is. Gives how many things it changed, which is none the second time.
    pub fn harden(&mut self, registry: &Registry) -> Result<usize> {
        Ok(self.edit(registry, workarounds::edits)?
            + self.edit(registry, |survey| repair::edits(survey, Purpose::Stock))?)
    }

    fn edit(&mut self, registry: &Registry, choose: impl for<'m> FnOnce(&Survey<'m>) -> Edits<'m>) -> Result<usize> {
        let (changes, source) = self.survey(registry, |survey| {
            let edits = choose(survey);
            Ok((edits.count(), edits.finish()))
        })?;
        if changes > 0 {
            self.text = reading::read(source.as_bytes(), &self.text.file, self.isolation)?;
        }
        Ok(changes)
    }

    /// Checks, hardens and compiles a copy of it to PTX, for the target in `options` or else its own.
    pub fn compile_with(&self, registry: &Registry, options: &CompileOptions) -> Result<String> {
        self.survey(registry, |survey| survey.compile_with(options))
    }

    /// Reads it once for several questions.
    #[doc(hidden)]
    pub fn survey<T>(&self, registry: &Registry, work: impl FnOnce(&Survey) -> Result<T>) -> Result<T> {
        Survey::with(&self.text, registry, work)
    }
}

impl Survey<'_> {
    /// As [`LlvmModule::check`].
    pub fn check(&self, target: Option<Target>) -> Vec<Error> {
        target::check(self, target).errors
    }

    /// As [`LlvmModule::lint`].
    pub fn lint(&self) -> Lint {
        self.analysis.lint(None)
    }

    /// As [`LlvmModule::compile_with`].
    pub fn compile_with(&self, options: &CompileOptions) -> Result<String> {
        compiling::compile(self, options)
    }
}

impl fmt::Display for LlvmModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text.source)
    }
}

impl fmt::Debug for LlvmModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LlvmModule({})", self.text.file)
    }
}
