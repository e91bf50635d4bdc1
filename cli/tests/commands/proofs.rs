//! `verify` remembers what it has proved, and can be split into shards.

use crate::support::{Folder, Run, SAMPLE};
use nvvm_proof::Assembler;
use std::{fs, process::Stdio};

const VERIFY: &str = "verify --stock --defs my.ops --ptxas ./ptxas";

/// Its `ptxas` keeps a copy of all that it assembles.
fn watched() -> Folder {
    let folder = Folder::new();
    write_ptxas(&folder, "");
    folder
}

fn write_ptxas(folder: &Folder, comment: &str) {
    let real = Assembler::find_all().unwrap().remove(0).path;
    let copy = "case $1 in -arch=*) cat \"$2\" >> seen;; esac";
    folder.script("ptxas", &format!("# {comment}\n{copy}\nexec '{}' \"$@\"", real.display()));
}

/// A run, and the sample's ops that reached `ptxas` in it.
fn verify(folder: &Folder, more: &str) -> (Run, Vec<&'static str>) {
    folder.write("seen", "");
    let run = folder.run(&format!("{VERIFY} {more}"));
    let seen = folder.read("seen");
    let ops = [("ticks", "%clock"), ("reverse", "brev.")].into_iter().filter(|(_, ptx)| seen.contains(ptx));
    (run, ops.map(|(op, _)| op).collect())
}

#[test]
fn only_what_changed_is_verified_again() {
    let folder = watched();
    let (cold, ops) = verify(&folder, "");
    assert_eq!(ops, ["ticks", "reverse"]);
    assert!(cold.err.contains("100% done, about 0 s left") && !cold.err.contains("proved before"), "{cold:?}");

    folder.write("my.ops", SAMPLE.replace("The cycle counter", "Cycles"));
    let (warm, ops) = verify(&folder, "");
    assert!(ops.is_empty() && warm.err.contains("2 ops proved before, 0 to verify"), "{warm:?}");
    assert_eq!(warm.succeeds().out, cold.succeeds().out);

    folder.write("my.ops", SAMPLE.replace("[i32, i64]", "[i32]"));
    assert_eq!(verify(&folder, "").1, ["reverse"]);
    assert_eq!(verify(&folder, "ticks --seed 1").1, ["ticks"]);
    write_ptxas(&folder, "patched");
    assert_eq!(verify(&folder, "ticks").1, ["ticks"]);
}

#[test]
fn no_cache_neither_reads_nor_writes() {
    let folder = watched();
    verify(&folder, "ticks --no-cache").0.succeeds();
    assert!(!folder.path("cache").exists());
    assert_eq!(verify(&folder, "ticks").1, ["ticks"]);
    assert_eq!(verify(&folder, "ticks --no-cache").1, ["ticks"]);
}

#[test]
fn a_fault_is_found_each_time() {
    let folder = watched();
    folder.write("my.ops", SAMPLE.replace("brev.b", "brev.u"));
    verify(&folder, "").0.fails("reverse(value = i32)");
    let (again, ops) = verify(&folder, "");
    again.fails("reverse(value = i32)");
    assert_eq!(ops, ["reverse"]);
}

#[test]
fn a_damaged_cache_costs_only_time() {
    let folder = watched();
    let cold = verify(&folder, "ticks").0.succeeds().out;
    let (name, whole) = folder.tree("cache").pop_first().unwrap();
    for damaged in [&whole[..whole.len() / 2], &whole.replace("[1,", "[2,"), ""] {
        assert_ne!(damaged, whole);
        folder.write(&format!("cache/{name}"), damaged);
        let (run, ops) = verify(&folder, "ticks");
        assert_eq!((run.succeeds().out, ops), (cold.clone(), vec!["ticks"]));
        assert_eq!(folder.read(&format!("cache/{name}")), whole);
    }
    fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.write("cache", "a file");
    let run = verify(&folder, "ticks").0.succeeds();
    assert!(run.out == cold && run.err.contains("this work is not remembered"), "{run:?}");
}

#[test]
fn runs_can_share_a_cache() {
    let folder = watched();
    let start = || folder.command(&format!("{VERIFY} ticks")).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    for run in [start(), start(), start()] {
        assert!(run.unwrap().wait().unwrap().success());
    }
    assert_eq!((verify(&folder, "ticks").1, folder.tree("cache").len()), (vec![], 1));
}

#[test]
fn shards_cover_each_op_once() {
    let folder = watched();
    let parts = ["1/3", "2/3", "3/3"].map(|shard| verify(&folder, &format!("--no-cache --shard {shard}")));
    assert_eq!(parts.each_ref().map(|(_, ops)| &ops[..]), [&["reverse"][..], &["ticks"], &[]]);
    assert!(parts.iter().all(|(run, _)| run.status == Some(0)), "{parts:?}");
    for wrong in ["0/2", "3/2", "1/0", "2", "a/b"] {
        let run = folder.run(&format!("verify --shard {wrong}"));
        assert!(run.status == Some(2) && run.err.contains("write it like 2/4"), "{run:?}");
    }
}
