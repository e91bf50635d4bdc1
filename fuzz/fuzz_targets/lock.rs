//! Any text is either refused as a lock, or gives facts that are written and read back unchanged.
#![no_main]
// The reader is private to `nvvm-opgen`, so its files are compiled here, and the questions asked of facts are unused.
#![allow(dead_code)]

#[path = "../../cli/src/opgen/upstream/facts.rs"]
mod facts;
#[path = "../../cli/src/opgen/upstream/lock_format.rs"]
mod lock_format;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(facts) = lock_format::parse("upstream.lock", text) {
        let again = lock_format::parse("upstream.lock", &lock_format::text(&facts)).expect("our own lock is refused");
        assert_eq!(format!("{facts:?}"), format!("{again:?}"));
    }
});
