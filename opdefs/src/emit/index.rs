//! Lays the bindings out as modules, and emits what lists every op.

use super::{
    Emitter, Entry, Module, either,
    marker::marker,
    spaced,
    table::{self, static_name},
    view::view,
};
use crate::{EnumDef, code, names, signature::family_trait};
use nvvm_model::support::parallel;
use std::collections::BTreeMap;

/// What only `nvvm-ops` itself has.
const BASE: &str = "\
extern crate self as nvvm_ops;

#[doc(inline)]
pub use nvvm_runtime::api::*;
#[cfg(feature = \"mlir\")]
#[doc(inline)]
pub use nvvm_foreign::{LlvmModule, MlirDump};

#[cfg(feature = \"sim\")]
#[doc(inline)]
pub use nvvm_sim as sim;

/// Every built-in op, for the passes, the reader and `GpuModule`.
pub fn registry() -> Registry {
    static ALL: ::std::sync::OnceLock<Registry> = ::std::sync::OnceLock::new();
    ALL.get_or_init(|| Registry::new(OPS).with(bindings::notation::NOTATION)).clone()
}

#[doc(hidden)]
pub mod __private {
    pub use super::bindings::platform::TARGETS;
    pub use nvvm_macros::derive_with_signatures;
    pub use nvvm_runtime::generated::*;
}

pub use nvvm_macros::{Effects, VisitValues, opdefs};
";

/// A second prelude, with names that would clash with a caller's own if the first had them.
const KERNEL: &str = "\
/// All that a whole kernel is written with: the [`prelude`], the kinds and the usual types.
pub mod kernel {
    #[doc(no_inline)]
    pub use super::{Context, Cursor, GpuModule, Helper, PendingOn, Result, Typed, Value, kind::*, prelude::*, ty};
}
";

/// The items of one `.ops` file.
#[derive(Default)]
struct Family<'a> {
    enums: Vec<&'a EnumDef>,
    ops: Vec<&'a Entry<'a>>,
}

/// A `use` of several names under one path.
fn import(head: &str, names: impl IntoIterator<Item = String>, depth: usize) -> String {
    let list = code::list(&format!("{head}::{{"), &names.into_iter().collect::<Vec<_>>(), "};\n", depth);
    format!(
        "{}{}",
        code::indent(depth),
        if list.contains(",\n") { list } else { list.replace("{ ", "{").replace(" }", "}") }
    )
}

impl<'a> Emitter<'a> {
    fn families(&self) -> BTreeMap<String, Family<'a>> {
        let mut families: BTreeMap<String, Family> = BTreeMap::new();
        for declared in self.own_enums() {
            let name = names::module_name(self.definitions.sources[declared.file].stem());
            families.entry(name).or_default().enums.push(declared);
        }
        for entry in self.entries {
            families.entry(entry.signature.family.clone()).or_default().ops.push(entry);
        }
        families
    }

    fn family(&self, name: &str, family: &Family) -> Module {
        let (mut items, mut children) = (vec!["use super::*;\n".to_string()], Vec::new());
        items.extend(family.enums.iter().map(|declared| self.enumeration(declared)));
        if !family.ops.is_empty() {
            items.push(self.family_trait(name, &family.ops));
            items.extend(family.ops.iter().flat_map(|entry| [marker(entry), self.builder(entry)]));
            let tables = self.op_tables(family.ops.iter().map(|entry| entry.op.info));
            children.push(Module::new("tables", &format!("What the definitions say of each `{name}` op."), tables));
        }
        Module { children, ..Module::new(name, &format!("The `{name}` family."), spaced(items)) }
    }

    fn op_kinds(&self) -> String {
        let each = |line: fn(&Entry) -> String| self.entries.iter().map(line).collect::<String>();
        format!(
            "\
use super::*;

/// The description of each op, in the order of `OpKind::ALL`.
pub static OPS: &[&rt::OpInfo] = &[
{tables}];

/// Which op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpKind {{
{cases}}}

impl OpKind {{
    /// Every op.
    pub const ALL: &'static [Self] = &[
{all}    ];

    /// The op of this name in the definitions.
    pub fn from_name(name: &str) -> Option<Self> {{
        OPS.iter().position(|op| op.name() == name).map(|index| Self::ALL[index])
    }}

    /// The op that `info` describes, if it is one of these.
    pub fn of(info: &rt::OpInfo) -> Option<Self> {{
        OPS.iter().position(|op| ::std::ptr::eq(*op, info)).map(|index| Self::ALL[index])
    }}

    /// Its description.
    pub fn info(self) -> &'static rt::OpInfo {{
        OPS[self as usize]
    }}
}}

/// Its name in the definitions.
impl ::std::fmt::Display for OpKind {{
    fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {{
        f.pad(self.info().name())
    }}
}}

impl ::std::str::FromStr for OpKind {{
    type Err = rt::Error;

    fn from_str(name: &str) -> rt::Result<Self> {{
        Self::from_name(name).ok_or_else(|| rt::Error::new(rt::ErrorKind::Argument, format!(\"no op is named {{name:?}}\")))
    }}
}}
",
            tables = each(|entry| format!(
                "    &families::{}::tables::{},\n",
                entry.signature.family,
                static_name(entry.op.info)
            )),
            cases = each(|entry| format!("    /// `{}`\n    {},\n", entry.op.info.name, entry.signature.marker)),
            all = each(|entry| format!("        Self::{},\n", entry.signature.marker)),
        )
    }

    /// What one family adds to the `ops` module.
    fn op_exports(&self, name: &str, ops: &[&Entry]) -> String {
        let (mut markers, mut builders) = (Vec::new(), vec![family_trait(name)]);
        for Entry { op, signature, .. } in ops {
            let marker = &signature.marker;
            markers.push(marker.clone());
            markers.extend((!signature.fragments.is_empty()).then(|| format!("{marker}Fragments")));
            markers.extend(op.aliases.iter().map(|alias| names::camel_case(alias)));
            builders.extend(signature.generics.is_none().then(|| format!("{marker}Builder")));
            builders.extend(signature.has_results_struct().then(|| format!("{marker}Results")));
        }
        let head = format!("pub use super::bindings::families::{name}");
        let deprecated =
            if ops.iter().any(|entry| !entry.op.aliases.is_empty()) { "    #[allow(deprecated)]\n" } else { "" };
        [deprecated, &import(&head, markers, 1), &self.mlir.gate(&import(&head, builders, 1))].concat()
    }

    /// The names that users see, each with one path however the families are split.
    fn exports(&self, families: &BTreeMap<String, Family>) -> String {
        let (mut roots, mut ops, mut traits) = (Vec::new(), Vec::new(), String::new());
        for (name, family) in families {
            if !family.enums.is_empty() {
                let enums = family.enums.iter().map(|declared| names::rust_spelling(declared.info.name));
                roots.push(import(&format!("pub use self::bindings::families::{name}"), enums, 0));
            }
            if !family.ops.is_empty() {
                ops.push(self.op_exports(name, &family.ops));
                // Nameless, so that two preludes with a family of one name do not hide each other.
                traits += &self.mlir.gate(&format!("    pub use super::ops::{} as _;\n", family_trait(name)));
            }
        }
        roots.push("pub use self::bindings::kinds::{OPS, OpKind};\n".into());
        roots.push(self.mlir.gate("pub use self::bindings::view::View;\n"));
        if !self.is_base && !self.definitions.notation.is_empty() {
            roots.push("pub use self::bindings::notation::NOTATION;\n".into());
        }
        ops.push(self.mlir.gate("    pub use super::bindings::either;\n"));
        let unused = if self.is_base { "" } else { "#[allow(unused_imports)]\n" };
        format!(
            "\
{roots}
/// Each op's marker type, builder and results, and each family's trait of cursor methods.
{unused}pub mod ops {{
{ops}}}

/// The traits that give the cursor its ops, and the others whose methods users call.
{unused}pub mod prelude {{
    #[doc(no_inline)]
    pub use ::nvvm_ops::{{Effects, Enum, Op, VisitValues}};
{build}{traits}}}
{kernel}",
            kernel = if self.is_base {
                format!("\n{}", self.mlir.gate(KERNEL))
            } else {
                String::new()
            },
            roots = roots.iter().filter(|item| !item.is_empty()).flat_map(|item| [unused, item]).collect::<String>(),
            ops = spaced(ops),
            build = self.mlir.gate(
                "    #[doc(no_inline)]\n    pub use ::nvvm_ops::{Build, Lower, LowerPending, RegisterOps as _, StructureOps as _, PassThrough as _, Start as _};\n"
            ),
        )
    }

    /// The names that every module of the bindings uses.
    fn shared(&self) -> String {
        let enums = import("use super", self.own_enums().map(|declared| names::rust_spelling(declared.info.name)), 0);
        let targets = if self.definitions.owns_platform { "platform" } else { "::nvvm_ops::__private" };
        format!("{enums}use ::nvvm_ops::__private as rt;\nuse self::kinds::OpKind;\nuse {targets}::TARGETS;\n")
    }

    fn notation(&self) -> Module {
        let infos = || self.definitions.notation.iter().map(|item| item.info);
        let names: Vec<String> = infos().map(|info| format!("&tables::{}", static_name(info))).collect();
        let items = format!(
            "use super::*;\n\n/// The instructions and synonyms. A registry takes them as it does ops.\n{}",
            code::lines("pub static NOTATION: &[&rt::OpInfo] = &[", &names, "];\n", 0)
        );
        let tables = Module::new("tables", "What the definitions say of each of them.", self.op_tables(infos()));
        Module { children: vec![tables], ..Module::new("notation", "What serves only to read assembly.", items) }
    }

    pub(super) fn root(self) -> Module {
        let families = self.families();
        let modules = parallel(&families.iter().collect::<Vec<_>>(), |(name, family)| self.family(name, family));
        let either =
            Module::new("either", "The kinds of operands that take one of several types.", either::kinds(self.entries));
        let mut children = vec![
            Module { needs_mlir: true, ..either },
            Module {
                children: modules,
                ..Module::new("families", "One module for each file of definitions.", "use super::*;\n".into())
            },
            Module::new("kinds", "The list of ops.", self.op_kinds()),
            Module { needs_mlir: true, ..Module::new("view", "The typed view of an operation.", view(self.entries)) },
        ];
        children.extend((self.is_base || !self.definitions.notation.is_empty()).then(|| self.notation()));
        children.extend(self.functions());
        if self.definitions.owns_platform {
            children.push(Module::new("platform", "The targets.", table::platform(self.definitions.platform)));
        }
        let bindings = Module {
            children,
            ..Module::new("bindings", "The bindings, which the parent module exports.", self.shared())
        };
        let base = if self.is_base {
            BASE.to_string() + &self.mlir.gate("pub use nvvm_macros::Lower;\n")
        } else {
            String::new()
        };
        Module {
            children: vec![bindings],
            ..Module::new("", "", spaced([self.exports(&families), base, self.signatures_macro()]))
        }
    }
}
