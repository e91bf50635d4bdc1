//! What the judge can find wrong.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultKind {
    /// The compiler gave an error, or crashed.
    Refused,
    /// The judge cannot read or run the PTX, so it proves nothing.
    Unreadable,
    /// The simulator's checks find a fault in the PTX of a sound program.
    Finding,
    /// A lane's effects are missing, extra or out of order.
    Effects,
    /// An op or a store got another value than in the source.
    Values,
    /// A result was used before its wait.
    Early,
    /// Lanes that meet at a convergent op in the source run different copies of it.
    Split,
    /// Lanes that run different convergent ops in the source meet at one.
    Merged,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
}

impl FaultKind {
    pub(crate) fn because(self, message: impl Into<String>) -> Fault {
        Fault { kind: self, message: message.into() }
    }
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}
