//! The limits that keep a bad file from hanging or overflowing the generator. docs/limits.md lists them.

pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// Of brackets and conditions in a file, and of classes and includes in one another.
pub const MAX_NESTING: usize = 32;
/// In one statement.
pub const MAX_OPERATORS: usize = 256;
/// Of all `foreach` loops together.
pub const MAX_ITERATIONS: usize = 10_000;
/// Of one op, with its classes expanded.
pub const MAX_MEMBERS: usize = 512;
/// Of one op.
pub const MAX_FIELDS: usize = 32;
/// Of one expression, with its lets and arguments expanded.
pub const MAX_TERMS: usize = 20_000;
/// Of one expression, with its lets and arguments expanded.
pub const MAX_DEPTH: usize = 128;
/// Of one op.
pub const MAX_VARIANTS: u64 = 1_000_000;
/// Reported in one run.
pub const MAX_ERRORS: usize = 200;
