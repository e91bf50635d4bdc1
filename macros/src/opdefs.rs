//! `opdefs!`: loads definitions, and hands them to the emitter that `nvvm-opgen generate` uses.

use crate::inline::Inline;
use nvvm_opdefs::{
    Diagnostics, Source,
    emit::{self, Mlir},
};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::path::PathBuf;

const MLIR: Mlir = if cfg!(feature = "mlir") { Mlir::Always } else { Mlir::Never };
/// The name of inline definitions, and so of their family.
const INLINE: &str = "inline.ops";

fn error(span: Span, message: impl std::fmt::Display) -> TokenStream {
    syn::Error::new(span, message).to_compile_error()
}

pub fn expand(input: proc_macro::TokenStream) -> TokenStream {
    let manifest = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let (sources, inline, span) = match syn::parse::<syn::LitStr>(input.clone()) {
        Ok(path) => match Source::read_all(&manifest.join(path.value())) {
            Ok(mut sources) => {
                for source in &mut sources {
                    let relative = source.path.as_ref().and_then(|path| path.strip_prefix(&manifest).ok());
                    source.name = relative.map_or(source.name.clone(), |path| path.display().to_string());
                }
                (sources, None, path.span())
            }
            Err(message) => {
                return error(path.span(), format!("{message}\nhelp: the path is relative to the crate's Cargo.toml"));
            }
        },
        Err(_) => match Inline::new(input) {
            Ok(inline) => (
                vec![Source { path: Some(manifest.join(INLINE)), ..Source::new(INLINE, &inline.text) }],
                Some(inline),
                Span::call_site(),
            ),
            Err((span, message)) => return error(span.into(), message),
        },
    };
    let (items, sources) = match nvvm_opdefs::check(sources) {
        Ok(definitions) if definitions.ops.is_empty() => {
            (error(span, "these definitions declare no op"), definitions.sources)
        }
        Ok(definitions) => {
            let items = emit::bindings(&definitions, MLIR, false).inline(MLIR);
            (items, definitions.sources)
        }
        Err(diagnostics) => (report(&diagnostics, inline.as_ref(), span), diagnostics.sources),
    };
    // Cargo rebuilds a crate when a file that it includes changes.
    let files = sources.iter().filter_map(|source| source.path.as_ref().filter(|path| path.is_file())?.to_str());
    quote!(#(const _: &[u8] = include_bytes!(#files);)* #items)
}

/// An error in inline definitions goes on its token; one in a file shows the file's own lines.
fn report(diagnostics: &Diagnostics, inline: Option<&Inline>, whole: Span) -> TokenStream {
    let one = |diagnostic: &nvvm_opdefs::Diagnostic| match inline.filter(|_| diagnostic.span.file == 0) {
        Some(inline) => {
            let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
            // Another place in the macro has a token of its own, but one in a file must be quoted.
            let elsewhere = diagnostic.related.as_ref().filter(|(span, _)| span.file != 0);
            let note = elsewhere
                .map(|(span, label)| format!("\n{}", diagnostics.render_note(*span, label)))
                .unwrap_or_default();
            error(inline.span_at(diagnostic.span.start).into(), format!("{}{help}{note}", diagnostic.message))
        }
        None => error(whole, diagnostics.render_one(diagnostic, false).trim_start_matches("error: ")),
    };
    diagnostics.list.iter().map(one).collect()
}
