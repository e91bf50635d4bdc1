//! A demand that is not met.

use nvvm_model::{Error, ErrorKind};

/// What is wrong, and what to do.
pub type Fault = (String, String);

pub fn refusal(op: &str, field: &'static str, (fault, help): Fault) -> Error {
    Error::new(ErrorKind::Argument, format!("`{op}` cannot have `{field}` {fault}")).with_help(help).with_field(field)
}
