//! Any text is either refused as a saved program, or gives one that can be written again.
#![no_main]

use nvvm_model::OpInfo;
use nvvm_opdefs::Source;
use nvvm_proof::programs::{Dress, Program};
use std::sync::LazyLock;

static OPS: LazyLock<Vec<&OpInfo>> = LazyLock::new(|| nvvm_opdefs::check(Source::embedded()).unwrap().infos());

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(program) = Program::from_case(text, &OPS) {
        drop(program.case("", Dress::Guarded));
    }
});
