//! The one error type of the builders, the passes and the path to PTX.

use std::fmt;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value or a combination of values that the op does not take.
    Argument,
    /// A GPU or PTX version that is unknown, or that lacks the op.
    Target,
    /// IR that does not parse, verify or compile.
    Ir,
    /// An outside tool is missing, or refused its input.
    Tool,
    /// One of the caller's own, from [`Error::custom`].
    Custom,
    /// A process was killed before it had answered. That says nothing of the input.
    Interrupted,
    /// A kernel was launched, and made a mistake.
    Kernel,
}

/// What is wrong, where, and what to do about it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    field: Option<&'static str>,
    location: Option<SourceLocation>,
}

/// A place in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceLocation {
    /// The file's name.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// The column, counted from 1.
    pub column: usize,
}

impl Error {
    /// An error of the caller's own, to return from the body of a kernel or a function.
    pub fn custom(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Custom, message.to_string())
    }

    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind, message, help: None, field: None, location: None }))
    }

    #[must_use]
    #[doc(hidden)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    #[must_use]
    #[doc(hidden)]
    pub fn with_field(mut self, field: &'static str) -> Self {
        self.0.field = Some(field);
        self
    }

    #[must_use]
    #[doc(hidden)]
    pub fn at(mut self, location: Option<SourceLocation>) -> Self {
        self.0.location = self.0.location.take().or(location);
        self
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// `outcome` as an answer: `Ok(None)` for a refusal, and an error only if no answer came.
    #[doc(hidden)]
    pub fn answer<T>(outcome: Result<T>) -> Result<Option<T>> {
        outcome.map(Some).or_else(|error| if error.kind() == ErrorKind::Interrupted { Err(error) } else { Ok(None) })
    }

    /// What is wrong, without the location or the help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What is allowed, or what to do.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The op's field that is at fault.
    pub fn field(&self) -> Option<&str> {
        self.0.field
    }

    /// Where the fault is, when the IR says.
    pub fn location(&self) -> Option<&SourceLocation> {
        self.0.location.as_ref()
    }
}

impl SourceLocation {
    #[doc(hidden)]
    pub fn new(file: impl Into<String>, line: usize, column: usize) -> Self {
        Self { file: file.into(), line, column }
    }
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.location() {
            write!(f, "{location}: ")?;
        }
        f.write_str(self.message())?;
        match self.help() {
            Some(help) => write!(f, "\n  = help: {help}"),
            None => Ok(()),
        }
    }
}

// `main` and `unwrap` print errors through `Debug`, so it is the readable form too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[cfg(feature = "melior")]
impl From<melior::Error> for Error {
    fn from(error: melior::Error) -> Self {
        Self::new(ErrorKind::Ir, error.to_string())
    }
}
