//! Emits enums.

use super::{Emitter, RT, prose, spaced};
use crate::{EnumDef, code, names, signature::kind_of};
use nvvm_model::op::{Case, EnumInfo, Ty};

impl<'a> Emitter<'a> {
    /// The enums that these definitions declare, and do not take from `nvvm-ops`.
    pub(super) fn own_enums(self) -> impl Iterator<Item = &'a EnumDef> {
        self.definitions.enums.iter().filter(move |declared| !self.definitions.sources[declared.file].imported)
    }

    pub(super) fn is_own(&self, info: &EnumInfo) -> bool {
        self.own_enums().any(|declared| std::ptr::eq(declared.info, info))
    }

    pub(super) fn enumeration(&self, declared: &EnumDef) -> String {
        let conversions = declared.info.types().into_iter().map(|(ty, case)| conversion(declared.info, ty, case));
        spaced([declaration(declared)].into_iter().chain(conversions.map(|item| self.mlir.gate(&item))))
    }
}

/// Lets `ty::F32` stand for the case `f32`.
fn conversion(info: &EnumInfo, ty: Ty, case: usize) -> String {
    let (name, case) = (names::rust_spelling(info.name), names::case_name(info.name, info.cases[case].name));
    let of = format!("rt::ty::Of<{}>", kind_of(ty, RT));
    format!(
        "impl ::std::convert::From<{of}> for {name} {{\n    fn from(_: {of}) -> Self {{\n        Self::{case}\n    }}\n}}\n"
    )
}

fn declaration(declared: &EnumDef) -> String {
    let info = declared.info;
    let cases: Vec<String> = info.cases.iter().map(|case| names::case_name(info.name, case.name)).collect();
    let case = |((case, doc), name): ((&Case, &String), &String)| {
        format!("{}    {name},\n", prose(doc, &format!("`{}`", case.name), 1))
    };
    let spelling = |case: &Case| {
        let parts = [("name", case.name), ("ptx", case.ptx), ("mlir", case.mlir)];
        code::list("rt::Case {", &parts.map(|(name, text)| format!("{name}: {}", code::string(text, 4))), "}", 3)
    };
    format!(
        "\
{doc}#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum {name} {{
{declarations}}}

impl rt::Enum for {name} {{
    {all}
    const INFO: &'static rt::EnumInfo = &rt::EnumInfo {{
        name: {text:?},
        {spellings},
    }};

    fn index(self) -> usize {{
        self as usize
    }}
}}

rt::case_names!({name});
",
        doc = prose(&declared.doc, info.name, 0),
        name = names::rust_spelling(info.name),
        text = info.name,
        declarations = info.cases.iter().zip(&declared.case_docs).zip(&cases).map(case).collect::<String>(),
        all = code::list(
            "const ALL: &'static [Self] = &[",
            &cases.iter().map(|case| format!("Self::{case}")).collect::<Vec<_>>(),
            "];",
            1
        ),
        spellings = code::lines("cases: &[", &info.cases.iter().map(spelling).collect::<Vec<_>>(), "]", 2),
    )
}
