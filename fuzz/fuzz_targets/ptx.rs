//! The judge reads any text as PTX without a panic.
#![no_main]
// The parser is private to `nvvm-proof`, so its files are compiled here, and what runs PTX is unused.
#![allow(dead_code)]

#[path = "../../proof/src/programs/judge/ptx/code.rs"]
mod code;
#[path = "../../proof/src/programs/judge/ptx/integer.rs"]
mod integer;
#[path = "../../proof/src/programs/judge/ptx/parse.rs"]
mod parse;

libfuzzer_sys::fuzz_target!(|text: &str| {
    parse::Module::parse(text);
    parse::Module::parse(&format!(".visible .entry k(.param .u64 io) {{ .reg .b32 %r<9>; {text} }}"));
});
