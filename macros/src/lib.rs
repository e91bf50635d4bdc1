//! The macros of `nvvm-ops`. Use them through that crate.

mod derive;
#[cfg(feature = "opdefs")]
mod inline;
#[cfg(feature = "opdefs")]
mod opdefs;

#[cfg(not(feature = "opdefs"))]
mod opdefs {
    pub fn expand(_: proc_macro::TokenStream) -> proc_macro2::TokenStream {
        let message = "`opdefs!` is turned off\nhelp: add `features = [\"opdefs\"]` to `nvvm-ops` in Cargo.toml";
        quote::quote!(::core::compile_error!(#message);)
    }
}

use proc_macro::TokenStream;

/// Declares ops in the definition language, and gives each a builder, effects, guards and tests.
///
/// It takes the path of an `.ops` file or a folder of them, relative to the crate's manifest, or the
/// definitions themselves. Give it a module of its own: it defines `OPS`, `OpKind`, `View`, `ops`,
/// `prelude` and the enums there.
///
/// It needs the `opdefs` feature.
#[proc_macro]
pub fn opdefs(input: TokenStream) -> TokenStream {
    opdefs::expand(input).into()
}

/// Implements `Effects` for a compiler's own instructions.
///
/// | Attribute | On | Meaning |
/// |---|---|---|
/// | `#[nvvm(shfl_sync)]` | a variant or struct | It is this op. Its fields are the op's, by name. |
/// | `#[nvvm(shfl_sync, kind = ShflKind::Bfly)]` | a variant or struct | The same, with an attribute fixed. |
/// | `#[nvvm(effects(reads(global), volatile))]` | a variant or struct | It is not an NVVM op, and does this. |
/// | `#[nvvm(effects(writes(global: addr)))]` | a variant or struct | The same, through its field `addr`. |
/// | `#[nvvm(result)]` | a field | It names what the instruction gives. |
/// | `#[nvvm(skip)]` | a field | It is not one of the op's. |
/// | `#[nvvm(mask)]` | a field | It is the op's field of this name. |
/// | `#[nvvm(id = Id)]` | the type | How values are named; by default, as in the first operand. |
/// | `#[nvvm(ops = my_ops)]` | the type | Also look in the module of this crate's `opdefs!`. |
#[proc_macro_derive(Effects, attributes(nvvm))]
pub fn derive_effects(input: TokenStream) -> TokenStream {
    derive::start("Effects", input.into()).into()
}

/// Implements `Lower` for a compiler's own instructions, from the same attributes as `Effects`.
#[proc_macro_derive(Lower, attributes(nvvm))]
pub fn derive_lower(input: TokenStream) -> TokenStream {
    derive::start("Lower", input.into()).into()
}

/// Implements `VisitValues` for a compiler's own instructions, from the same attributes as `Effects`.
///
/// In an instruction that is not an NVVM op, each field is an operand unless it is marked `result` or `skip`.
#[proc_macro_derive(VisitValues, attributes(nvvm))]
pub fn derive_visit_values(input: TokenStream) -> TokenStream {
    derive::start("VisitValues", input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn derive_with_signatures(input: TokenStream) -> TokenStream {
    derive::finish(input.into()).into()
}
