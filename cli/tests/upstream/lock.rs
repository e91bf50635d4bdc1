//! The lock is kept by users, so it is read with care and never written over blindly.

use crate::support::*;
use std::{fs, path::Path};

fn committed() -> String {
    fs::read_to_string(checkout().join("opdefs/nvvm/upstream.lock")).unwrap()
}

/// `sync --write` refuses this lock with this message, and leaves it as it is.
#[track_caller]
fn refused(lock: &str, message: &str) {
    let folder = Folder::with(&[("empty.ops", ""), ("upstream.lock", lock)]);
    let before = folder.contents();
    opgen(&["sync", "--include", &installed(), "--write", "--defs", folder.path()]).fails_with(message);
    assert!(folder.contents() == before);
}

#[test]
fn a_newer_format_is_refused() {
    refused(&edited(&committed(), "\nformat 1\n", "\nformat 2\n"), "upstream.lock:3: the lock has format 2");
}

#[test]
fn damage_is_located() {
    refused("", "upstream.lock:1: the lock is damaged: it does not start with `format 1`");
    refused("my own notes\n", "upstream.lock:1: the lock is damaged");
    refused(&edited(&committed(), "\nend\n", "\n"), "it stops before its `end` line");
    refused(
        "format 1\n<<<<<<< HEAD\nend\n",
        "upstream.lock:2: the lock is damaged: `<<<<<<< HEAD` does not belong here",
    );
    refused("format 1\n  operand a i32\nend\n", "upstream.lock:2:");
    refused("format 1\nop a\n  operand a i32 often\nend\n", "upstream.lock:3:");
    refused("format 1\nop a\nop a\nend\n", "upstream.lock:3:");
    refused("format 1\rop a\rop a\rend\r", "upstream.lock:3:");
    refused("format 1\nend\nop a\n", "upstream.lock:3:");
}

#[test]
fn a_lock_saved_on_windows_reads_the_same() {
    let saved = format!("\u{feff}{}", committed().replace('\n', "\r\n"));
    let folder = Folder::with(&[("all.ops", r#"omit op "*" "Not under test.";"#), ("upstream.lock", &saved)]);
    opgen(&["sync", "--include", Folder::only_mlir().path(), "--write", "--defs", folder.path()]).exits(0);
    // MLIR's files alone also leave the intrinsics and the ptxas as they were.
    assert!(folder.read("upstream.lock") == committed());
}

#[test]
fn outside_a_checkout_the_built_in_lock_is_read_and_nothing_is_written() {
    let elsewhere = Folder::with(&[]);
    let run = |args: &[&str]| opgen_in(Path::new(elsewhere.path()), args);
    run(&["sync", "--include", &toolchain("mlir-21/include")]).exits(0).prints("11 ops added, 38 removed");
    run(&["sync", "--include", &installed(), "--write"]).fails_with("the built-in definitions cannot be written to");
    assert!(elsewhere.contents().is_empty());
}
