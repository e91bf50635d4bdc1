//! The limits that keep a bad file from hanging or overflowing the generator. docs/limits.md lists them.

pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// Of one file as it is written: its words, numbers, lists, strings and their pieces.
pub const MAX_FILE_VALUES: usize = 400_000;
/// For one item. A list of 500,000 words is just within it.
pub const MAX_PARSER_STEPS: usize = 20_000_000;
/// Of one word, and of a case's spelling.
pub const MAX_NAME_BYTES: usize = 256;
/// Of one doc comment, with its loop variables filled in.
pub const MAX_DOC_BYTES: usize = 64 << 10;
/// Of brackets and conditions in a file, and of classes and includes in one another.
pub const MAX_NESTING: usize = 32;
/// In one statement.
pub const MAX_OPERATORS: usize = 256;
/// Of all `foreach` loops together.
pub const MAX_ITERATIONS: usize = 10_000;
/// Of one op, with its classes expanded. Each effect, lack and table column counts as one.
pub const MAX_MEMBERS: usize = 512;
/// Of one op; and the parameters of one class.
pub const MAX_FIELDS: usize = 32;
/// Of one enum.
pub const MAX_CASES: usize = 1024;
/// Of one expression, with its lets and arguments expanded.
pub const MAX_TERMS: usize = 20_000;
/// Of all definitions together, with their loops and classes expanded.
pub const MAX_TOTAL_TERMS: usize = 2_000_000;
/// So much text counts as one term.
pub const BYTES_PER_TERM: usize = 16;
/// Of one expression, with its lets and arguments expanded.
pub const MAX_DEPTH: usize = 128;
/// Of one op.
pub const MAX_VARIANTS: u64 = 1_000_000;
/// Of one operand: its listed counts times its listed types.
pub const MAX_OPERAND_FORMS: usize = 4096;
/// In a search, a smaller op counts as so many terms, since trying a value has a cost of its own.
pub const MIN_OP_TERMS: usize = 200;
/// Of all searches for variants together: each value tried costs the terms of its op.
pub const MAX_SEARCH_TERMS: usize = 200_000_000;
/// Of the searches for variants that differ in their tests, or of those for their targets, counted likewise.
pub const MAX_CLASSIFYING_TERMS: usize = 1_000_000_000;
/// Of the same searches: the values tried. The built-in ops take a twentieth of this.
pub const MAX_CLASSIFYING_STEPS: usize = 1_000_000;
/// Of the same searches: the variants that they find, other than the first of each op.
pub const MAX_FURTHER_CLASSES: usize = 20_000;
/// Of one op: the variants that differ in their tests, or in their targets.
pub const MAX_CLASSES: usize = 256;
/// pest reads the rest of the file to word a syntax error, and the parser then goes on. So much in all.
pub const MAX_REREAD_BYTES: usize = 32 << 20;
/// Reported in one run.
pub const MAX_ERRORS: usize = 200;
