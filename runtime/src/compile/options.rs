//! How to compile.

use crate::toolkit::OptLevel;
use nvvm_model::{Target, pipeline::Protection};
use std::path::PathBuf;

/// Where LLVM runs. Both ways give the same PTX, and any number of threads may use either at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Isolation {
    /// In a second process of this program, so that an abort in LLVM becomes an error.
    ///
    /// It needs no set-up: the process is taken over before `main`. It is kept for later calls, and
    /// ends with its parent.
    #[default]
    Isolated,
    /// In this process. It is faster, but on input that the checks cannot judge, such as an
    /// intrinsic of another back end, LLVM may abort.
    InProcess,
}

/// The settings of [`compile_with`](crate::compile_with).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CompileOptions {
    #[doc(hidden)]
    pub target: Option<Target>,
    pub(super) isolation: Isolation,
    pub(super) level: OptLevel,
    pub(super) fast_math: bool,
    pub(super) flush_to_zero: bool,
    pub(super) max_registers: Option<u32>,
    pub(super) line_info: Option<bool>,
    pub(super) libraries: Vec<PathBuf>,
    pub(super) libdevice: Option<PathBuf>,
    pub(super) without: Option<Protection>,
    pub(super) stops_at_llvm: bool,
    /// The input is LLVM IR that another compiler wrote.
    pub(super) is_foreign: bool,
}

impl CompileOptions {
    /// Isolated, fully optimised, with exact arithmetic.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles for this target, and not for the one that a `gpu.module` names.
    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Chooses where LLVM runs.
    pub fn isolation(self, isolation: Isolation) -> Self {
        Self { isolation, ..self }
    }

    /// Chooses how hard LLVM optimises.
    pub fn opt_level(self, level: OptLevel) -> Self {
        Self { level, ..self }
    }

    /// Lets LLVM reassociate, fuse and approximate floating-point arithmetic. NaN and infinity keep their meaning.
    pub fn fast_math(self, fast_math: bool) -> Self {
        Self { fast_math, ..self }
    }

    /// Makes ordinary `f32` arithmetic, and libdevice's, treat subnormal numbers as zero.
    pub fn flush_to_zero(self, flush_to_zero: bool) -> Self {
        Self { flush_to_zero, ..self }
    }

    /// Limits each thread to so many registers, from 1 to 255, in every kernel with no limit of its own.
    pub fn max_registers(self, registers: u32) -> Self {
        Self { max_registers: Some(registers), ..self }
    }

    /// Writes the ops' locations as `.loc` directives, for profilers and sanitizers. It is on for a
    /// [`GpuModule`](crate::GpuModule), whose locations the caller chose, and off for other MLIR modules.
    /// LLVM IR keeps its own debug information unless this is off.
    pub fn line_info(self, line_info: bool) -> Self {
        Self { line_info: Some(line_info), ..self }
    }

    /// Links the functions that the module calls from a file of LLVM bitcode. Call it once for each file.
    pub fn link(mut self, bitcode: impl Into<PathBuf>) -> Self {
        self.libraries.push(bitcode.into());
        self
    }

    /// Names `libdevice.10.bc`, which most math functions come from. Otherwise it is the file that
    /// `NVVM_LIBDEVICE` names, or that of the CUDA toolkit or of NVIDIA's `nvidia-nvvm` package.
    pub fn libdevice(self, bitcode: impl Into<PathBuf>) -> Self {
        Self { libdevice: Some(bitcode.into()), ..self }
    }

    /// Switches one protection off, to show that the tests notice.
    #[doc(hidden)]
    pub fn without(self, protection: Protection) -> Self {
        Self { without: Some(protection), ..self }
    }

    pub(super) fn has(&self, protection: Protection) -> bool {
        self.without != Some(protection)
    }
}
