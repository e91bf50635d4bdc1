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
