//! Runs definitions as the program and the macro do.

use nvvm_model::{
    OpInfo,
    op::{Search, Variant},
};
use nvvm_opdefs::{
    Definitions, Diagnostics, Source,
    emit::{self, Mlir},
};
use proptest::test_runner::{Config, RngSeed};
use std::{collections::HashSet, fs};
use syn::{Fields, ImplItem, Item, TraitItem};

/// The members that complete any op.
pub const REST: &str = r#"effects volatile; lower asm "nop;";"#;

pub fn check(text: &str) -> Result<Definitions, Diagnostics> {
    nvvm_opdefs::check(vec![Source::new("test.ops", text)])
}

/// Checks the first of these files, with the others beside it.
pub fn check_files(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Definitions, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.as_ref()).unwrap();
    }
    let name = files[0].0.as_ref();
    nvvm_opdefs::check(vec![Source { name: name.into(), ..Source::read(&folder.path().join(name)).unwrap() }])
}

#[track_caller]
pub fn accepted(text: &str) -> Definitions {
    check(text).unwrap_or_else(|errors| panic!("refused:\n{errors}"))
}

#[track_caller]
pub fn refused(checked: Result<Definitions, Diagnostics>) -> Diagnostics {
    checked.map(drop).expect_err("the definitions were accepted")
}

/// The last op of these definitions.
#[track_caller]
pub fn op(text: &str) -> &'static OpInfo {
    accepted(text).ops.last().unwrap().info
}

pub fn variants(op: &'static OpInfo) -> Vec<Variant> {
    Search::new(op).all()
}

/// Each error as `line:column «underlined» message (help)`.
pub fn summary(errors: &Diagnostics) -> Vec<String> {
    let line = |error: &nvvm_opdefs::Diagnostic| {
        let text = errors.sources[error.span.file].text;
        let before: Vec<&str> = text[..error.span.start].split('\n').collect();
        let (line, column) = (before.len(), before.last().unwrap().chars().count() + 1);
        let help = error.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{line}:{column} «{}» {}{help}", &text[error.span.start..error.span.end], error.message)
    };
    errors.list.iter().map(line).collect()
}

#[track_caller]
pub fn errors(text: &str) -> Vec<String> {
    summary(&refused(check(text)))
}

/// The tokens that `opdefs!` expands to, parsed.
pub fn rust(definitions: &Definitions) -> syn::File {
    let tokens = emit::bindings(definitions, Mlir::Always, false).inline(Mlir::Always);
    syn::parse2(tokens).expect("the bindings are not Rust")
}

/// Runs every emitter, and fails if the Rust does not parse or declares a name twice.
pub fn emit_all(definitions: &Definitions) {
    assert_no_collision(&rust(definitions).items);
    emit::reference::page(definitions).unwrap();
    for tested in emit::tests::all(definitions).unwrap() {
        let test = nvvm_proof::Test::new(&tested.variant).unwrap();
        test.lit_file();
    }
}

fn assert_distinct<'a>(names: impl IntoIterator<Item = &'a syn::Ident>) {
    let mut seen = HashSet::new();
    for name in names {
        assert!(seen.insert(name.to_string()), "`{name}` is declared twice");
    }
}

fn assert_no_collision(items: &[Item]) {
    let fields = |fields: &Fields| assert_distinct(fields.iter().filter_map(|field| field.ident.as_ref()));
    let (mut types, mut statics) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Item::Mod(module) => {
                types.push(&module.ident);
                assert_no_collision(&module.content.as_ref().unwrap().1);
            }
            Item::Enum(declared) => {
                types.push(&declared.ident);
                assert_distinct(declared.variants.iter().map(|variant| &variant.ident));
                declared.variants.iter().for_each(|variant| fields(&variant.fields));
            }
            Item::Struct(declared) => {
                types.push(&declared.ident);
                fields(&declared.fields);
            }
            Item::Trait(declared) => {
                types.push(&declared.ident);
                let methods = declared.items.iter();
                assert_distinct(
                    methods.filter_map(|item| if let TraitItem::Fn(f) = item { Some(&f.sig.ident) } else { None }),
                );
            }
            Item::Impl(block) => {
                let methods = block.items.iter();
                assert_distinct(
                    methods.filter_map(|item| if let ImplItem::Fn(f) = item { Some(&f.sig.ident) } else { None }),
                );
            }
            Item::Type(declared) => types.push(&declared.ident),
            Item::Static(declared) => statics.push(&declared.ident),
            _ => {}
        }
    }
    assert_distinct(types);
    assert_distinct(statics);
}

/// The same cases in every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() }
}
