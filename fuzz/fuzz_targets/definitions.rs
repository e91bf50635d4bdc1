//! Any text is either refused with errors that render, or gives Rust that parses.
#![no_main]

use nvvm_opdefs::{
    Source,
    emit::{self, Mlir},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The formatter writes the tokens, so they must hold all but the white space.
    if let Ok(tokens) = nvvm_opdefs::tokens(&Source::new("", text)) {
        let written = Source::new("", text).text.split_ascii_whitespace().collect::<String>();
        assert_eq!(tokens.iter().flat_map(|token| token.text.split_ascii_whitespace()).collect::<String>(), written);
    }
    // Under this name, `include "core.ops"` finds the built-in file, so those files serve as seeds.
    match nvvm_opdefs::check(vec![Source::new("nvvm/fuzz.ops", text)]) {
        Err(errors) => drop(errors.to_string()),
        Ok(definitions) => {
            let tokens = emit::bindings(&definitions, Mlir::Always, false).inline(Mlir::Always);
            syn::parse2::<syn::File>(tokens).expect("the bindings are not Rust");
            drop(emit::reference::page(&definitions).map_err(|errors| errors.to_string()));
            for tested in emit::tests::all(&definitions).into_iter().flatten() {
                let test = nvvm_proof::Test::new(&tested.variant).unwrap();
                test.lit_file();
            }
        }
    }
});

// A changed byte nearly always breaks the syntax. A token or a line from elsewhere in the text often does not.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let edited = str::from_utf8(&data[..size]).ok().and_then(|text| edited(text, seed));
    match edited.filter(|text| text.len() <= room) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, room),
    }
});

/// `None` leaves the change to libFuzzer.
fn edited(text: &str, seed: u32) -> Option<String> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let is_word = |sign: char| sign.is_ascii_alphanumeric() || sign == '_';
    let (pieces, odd): (Vec<&str>, &[&str]) = match random.u8(..4) {
        0 => return None,
        1 => (text.split_inclusive('\n').filter(|line| line.ends_with(";\n")).collect(), &[""]),
        _ => (text.split(|sign| !is_word(sign)).filter(|word| !word.is_empty()).collect(), ODD_WORDS),
    };
    let old = *random.choice(&pieces)?;
    let new = if random.u8(..4) == 0 { random.choice(odd) } else { random.choice(&pieces) }?;
    if random.bool() {
        return Some(text.replace(old, new));
    }
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    Some([&text[..start], new, &text[start + old.len()..]].concat())
}

/// Names that generated Rust has a use for, and numbers at the ends of ranges.
#[rustfmt::skip]
const ODD_WORDS: &[&str] = &[
    "self", "Self", "crate", "super", "fn", "gen", "build", "start", "_", "_0", "A", "Option", "rt", "absent", "0", "1",
    "255", "4294967296", "9223372036854775807", "i1", "i128", "any",
];
