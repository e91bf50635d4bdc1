//! Any text is recognised without a panic, and hides no statement before it.
#![no_main]

use nvvm_model::Registry;
use nvvm_opdefs::Source;
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| nvvm_opdefs::check(Source::embedded()).unwrap().registry());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = REGISTRY.recognise(&format!("mov.u32 %r1, %clock;{text}"));
    let effects: Vec<_> = found.iter().map(|found| found.effects()).collect();
    assert!(effects[0].is_volatile());
});
