//! Each rule fails on a small crate that breaks it.

use crate::{
    crates::{Dependency, wrong_dependencies},
    modules::Modules,
    rules,
};
use std::fs;

/// The faults that `rule` finds in a crate of these files, of which the first is its root.
fn faults(files: &[(&str, &str)], rule: impl Fn(&Modules) -> Vec<String>) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let prefix = format!("{}/", folder.path().display());
    rule(&Modules::read(&folder.path().join(files[0].0))).iter().map(|fault| fault.replace(&prefix, "")).collect()
}

fn circles_with(b: &str) -> Vec<String> {
    let root = "mod a; mod b; pub use a::A as Renamed; pub use api::*; mod api { pub use crate::a::*; }";
    faults(&[("lib.rs", root), ("a.rs", "use crate::b::B; pub struct A;"), ("b.rs", b)], rules::circles)
}

#[test]
fn a_circle_is_found_however_it_is_spelled() {
    for (code, path) in [
        ("use super::a::A;", "super::a::A"),
        ("use crate::{a::{self}};", "crate::a"),
        ("use crate::a::*;", "crate::a"),
        ("use crate::Renamed;", "crate::Renamed"),
        ("use crate::A;", "crate::A"),
        ("fn f() { use crate::{api::A}; }", "crate::api::A"),
        ("fn f() { assert!(crate::A::new()); }", "crate::A::new"),
        ("mod inner { fn f(_: super::super::a::A) {} }", "super::super::a::A"),
    ] {
        let circle = format!("an import circle:\n  a.rs uses crate::b::B\n  b.rs uses {path}");
        assert_eq!(circles_with(&format!("pub struct B; {code}")), [circle]);
    }
}

#[test]
fn comments_texts_and_quoted_code_are_not_imports() {
    let code = r#"/** [`crate::A`] */ pub struct B; fn f() { "crate::A"; quote!(crate::A); }"#;
    assert_eq!(circles_with(code), [""; 0]);
}

#[test]
fn a_long_circle_through_a_folder_is_found() {
    let files = [
        ("lib.rs", "mod a; mod b; mod c;"),
        ("a/mod.rs", "mod inner; pub struct A;"),
        ("a/inner.rs", "use crate::b;"),
        ("b.rs", "use crate::c;"),
        ("c.rs", "use crate::a::A;"),
    ];
    let circle = "an import circle:\n  a/inner.rs uses crate::b\n  b.rs uses crate::c\n  c.rs uses crate::a::A";
    assert_eq!(faults(&files, rules::circles), [circle]);
}

#[test]
fn a_folder_that_uses_a_later_one_is_found() {
    let files = [("lib.rs", "mod a { use crate::b; } mod b {} mod c { use crate::a; }")];
    let found = faults(&files, |modules| rules::against_order(modules, &["a", "b", "c"]));
    assert_eq!(found, ["lib.rs uses crate::b, but `b` comes after `a`"]);
}

#[test]
fn unsafe_code_is_found() {
    let files = [("lib.rs", "mod ffi; mod a;"), ("ffi.rs", "unsafe fn f() {}"), ("a.rs", "fn f() { unsafe {} }")];
    assert_eq!(faults(&files, |modules| rules::unsafe_outside(modules, Some("ffi"))), ["a.rs has `unsafe`"]);
    assert_eq!(faults(&files, |modules| rules::unsafe_outside(modules, None)).len(), 2);
}

#[test]
fn files_and_processes_are_found() {
    let files = [("lib.rs", "use std::{fmt, fs}; fn f() { std::process::exit(1) }")];
    assert_eq!(faults(&files, rules::outside_world), ["lib.rs uses std::fs", "lib.rs uses std::process"]);
}

#[test]
fn a_dependency_against_the_arrows_is_found() {
    for (from, on, optional, fault) in [
        ("nvvm-opdefs", "nvvm-proof", true, "nvvm-opdefs may not depend on nvvm-proof"),
        ("nvvm-model", "melior", false, "nvvm-model may depend on melior only behind a feature"),
        ("nvvm-proof", "mlir-sys", true, "nvvm-proof depends on mlir-sys, but only nvvm-runtime may link LLVM"),
        ("nvvm-more", "nvvm-model", false, "nvvm-more is new: say here what it may depend on"),
    ] {
        assert_eq!(wrong_dependencies(&[Dependency { from: from.into(), on: on.into(), optional }]), [fault]);
    }
}
