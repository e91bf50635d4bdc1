//! Emits enums.

use super::{Emitter, ident, prose};
use crate::{EnumDef, names};
use nvvm_model::op::EnumInfo;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl<'a> Emitter<'a> {
    /// The enums that these definitions declare, and do not take from `nvvm-ops`.
    pub(super) fn own_enums(self) -> impl Iterator<Item = &'a EnumDef> {
        self.definitions.enums.iter().filter(move |declared| !self.definitions.sources[declared.file].imported)
    }

    pub(super) fn is_own(&self, info: &EnumInfo) -> bool {
        self.own_enums().any(|declared| declared.info == info)
    }

    /// An enum's path, given the prefix that leads to this module's own.
    pub(super) fn enum_path(&self, info: &EnumInfo, own: TokenStream) -> TokenStream {
        let name = ident(info.name);
        if self.is_own(info) { quote!(#own #name) } else { quote!(::nvvm_ops::#name) }
    }

    pub(super) fn enumeration(&self, declared: &EnumDef) -> TokenStream {
        let info = declared.info;
        let (name, text, doc) = (ident(info.name), info.name, prose(&declared.doc, info.name));
        let cases: Vec<Ident> = info.cases.iter().map(|case| ident(&names::case_name(info.name, case.name))).collect();
        let docs =
            info.cases.iter().zip(&declared.case_docs).map(|(case, doc)| prose(doc, &format!("`{}`", case.name)));
        let spellings = info.cases.iter().map(|case| {
            let (name, ptx, mlir) = (case.name, case.ptx, case.mlir);
            quote!(rt::Case { name: #name, ptx: #ptx, mlir: #mlir })
        });
        quote! {
            #doc
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[non_exhaustive]
            pub enum #name { #(#docs #cases,)* }

            impl rt::Enum for #name {
                const ALL: &'static [Self] = &[#(Self::#cases),*];
                const INFO: &'static rt::EnumInfo = &rt::EnumInfo { name: #text, cases: &[#(#spellings),*] };

                fn index(self) -> usize {
                    self as usize
                }
            }
        }
    }
}
