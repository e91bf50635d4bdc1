//! A wrong use of an operand. Only the author knows what was meant, so it cannot be mended.

use crate::error::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    /// An output with no starting value is read before anything writes it.
    ReadsOutput,
    WritesInput,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    pub instruction: String,
    /// The operand's number.
    pub operand: usize,
    /// What the text calls the operand, if not by its number.
    pub name: Option<String>,
}

impl Fault {
    pub fn message(&self) -> String {
        let (instruction, operand) = (&self.instruction, self.name.clone().unwrap_or(format!("${}", self.operand)));
        match self.kind {
            FaultKind::ReadsOutput => {
                format!("`{instruction}` reads `{operand}`, which is bound only as an output and has no value yet")
            }
            FaultKind::WritesInput => format!("`{instruction}` writes `{operand}`, which is bound as an input"),
        }
    }

    /// What can happen.
    pub fn danger(&self) -> &'static str {
        match self.kind {
            FaultKind::ReadsOutput => "the register holds whatever happened to be in it",
            FaultKind::WritesInput => {
                "LLVM takes the register to be unchanged, so the result is lost and other users of the input see it overwritten"
            }
        }
    }

    pub fn fix(&self) -> String {
        match (self.kind, &self.name) {
            (FaultKind::ReadsOutput, None) => {
                format!("pass its first value as an input with the constraint `{}`, or write it first", self.operand)
            }
            (FaultKind::WritesInput, None) => {
                "bind it as a result with `=`, and tie an input to it if it is also read".into()
            }
            (FaultKind::ReadsOutput, Some(_)) => "make it an update, named like `{$rw0}`, or write it first".into(),
            (FaultKind::WritesInput, Some(_)) => "make it an output like `{$w0}`, or an update like `{$rw0}`".into(),
        }
    }

    pub fn error(&self) -> Error {
        Error::new(ErrorKind::Argument, self.message()).with_help(self.fix())
    }
}
