//! Output and exit status, the same for every command.

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

/// Why a command ends with status 1.
pub enum Failure {
    /// To be shown after "error: ".
    Message(String),
    /// The user has been told already.
    Reported,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl<E: Display> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Message(error.to_string())
    }
}

/// Whether messages may be coloured.
pub fn colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes data to standard output. A reader that has left is no fault.
pub fn print(data: impl Display) -> Outcome {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write!(out, "{data}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}

/// Writes a line that starts with `error:`.
pub fn error(message: impl Display) {
    note(format_args!("{}: {message}", if colour() { "\x1b[1;31merror\x1b[0m" } else { "error" }));
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    if let Err(Failure::Message(message)) = &outcome {
        error(message);
    }
    ExitCode::from(u8::from(outcome.is_err()))
}
