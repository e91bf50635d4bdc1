//! What a worker is asked, and how the types of a request and its answer are sent.

use super::{
    options::{CompileOptions, Isolation},
    steps::Step,
};
use crate::{
    ffi::worker::{Message, message_as_text, message_enum, message_struct},
    toolkit::OptLevel,
};
use nvvm_model::{Error, ErrorKind, PtxVersion, SourceLocation, Target, pipeline::Protection};

/// The answer to each is a `Result<String>`.
pub enum Request {
    /// Parse this MLIR, to see whether that crashes.
    Parse(Box<[u8]>),
    /// Compile this text of an MLIR module.
    Compile(String, Target, CompileOptions),
    /// Run a step on this LLVM IR.
    Step(Step, Box<[u8]>, Target, CompileOptions),
}

message_enum!(Request { Parse(input), Compile(text, target, options), Step(step, input, target, options) });
message_enum!(Step { Print, Verify, Compile, CompileAlone(tags) });
message_enum!(Isolation { Isolated, InProcess });
message_enum!(OptLevel { O0, O1, O2, O3 });
message_as_text!(PtxVersion, Protection);
message_struct!(CompileOptions {
    target,
    isolation,
    level,
    fast_math,
    flush_to_zero,
    max_registers,
    line_info,
    libraries,
    libdevice,
    without,
    stops_at_llvm,
    is_foreign,
});

impl Message for Target {
    fn write_to(&self, to: &mut Vec<u8>) {
        self.to_string().write_to(to);
        self.ptx().write_to(to);
    }

    fn read_from(from: &mut &[u8]) -> Option<Self> {
        let gpu: Self = String::read_from(from)?.parse().ok()?;
        Some(Option::read_from(from)?.map_or(gpu, |version| gpu.with_ptx(version)))
    }
}

impl Message for SourceLocation {
    fn write_to(&self, to: &mut Vec<u8>) {
        self.file.write_to(to);
        self.line.write_to(to);
        self.column.write_to(to);
    }

    fn read_from(from: &mut &[u8]) -> Option<Self> {
        Some(Self::new(String::read_from(from)?, usize::read_from(from)?, usize::read_from(from)?))
    }
}

/// Those that a worker's own errors can have.
const KINDS: [ErrorKind; 4] = [ErrorKind::Ir, ErrorKind::Argument, ErrorKind::Target, ErrorKind::Tool];

impl Message for Error {
    fn write_to(&self, to: &mut Vec<u8>) {
        KINDS.iter().position(|kind| *kind == self.kind()).unwrap_or(0).write_to(to);
        self.message().to_string().write_to(to);
        self.help().map(String::from).write_to(to);
        self.location().cloned().write_to(to);
    }

    fn read_from(from: &mut &[u8]) -> Option<Self> {
        let error = Self::new(*KINDS.get(usize::read_from(from)?)?, String::read_from(from)?);
        Some(Option::<String>::read_from(from)?.into_iter().fold(error, Self::with_help).at(Option::read_from(from)?))
    }
}
