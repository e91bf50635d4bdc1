//! Holds `diff` against rustc: whenever an edit to the definitions stops a caller compiling, `diff` says so.

use nvvm_model::support::parallel;
use nvvm_opdefs::{
    Source,
    emit::{self, Mlir},
};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// Two families, an item on each line, with spaces round every word that an edit may change.
type Files = [String; 2];

const FAMILIES: [&str; 2] = ["math", "memory"];

const OLD: [&str; 2] = [
    "enum Mode { up , down }
op mix { operand a : i32 ; operand b : [ i32 , f32 ] ; attr mode : Mode = up ; attr fast : flag ; result res : i32 ; effects pure ; LOWER }
op product { attr size : int in [1,2] ; attr wide : flag ; operand x [size] : i32 ; result y [size] : f32 ; result done : i1 ; fragments x , y ; effects pure ; LOWER }",
    "op fetch { operand addr : ptr< global > ; operand hint ? : i64 ; attr far : flag ; result value : i32 ; effects volatile , async(finish) ; LOWER }
op finish { operand pending ? [1..=4] : any ; result ready = pending ; effects volatile ; LOWER }",
];

/// Written by hand, so that it shares nothing with the signatures under test. It has no `use` of a generated
/// name, since an import that fails would hide the errors of the other cases.
const CALLER: &str = "
use nvvm_ops::{kind::*, melior::ir::Value, *};
use ops::prelude::*;

#[derive(Effects)]
#[nvvm(ops = ops)]
enum Inst {
    #[nvvm(mix)] Mix { a: u8, b: u8, mode: ops::Mode, fast: bool },
    #[nvvm(product)] Product { size: u8, x: Vec<u8> },
}

fn is_pure<T: Pure + Mergeable + Removable>() {}
fn is_volatile<T: Volatile>() {}

fn passes_on<'c: 'a, 'a>(b: &Cursor<'c, 'a>, a: impl Operand<'c, 'a, I32>, x: impl Operand<'c, 'a, ops::ops::either::I32OrF32>) {
    let _: ops::ops::MixBuilder = ops::ops::MathOps::mix(b, a, x);
}

fn calls<'c: 'a, 'a>(b: &Cursor<'c, 'a>, word: Typed<'c, 'a, I32>, addr: Typed<'c, 'a, Ptr<Global>>) -> Result<()> {
    let _: Typed<I32> = b.mix(word, 1.0_f32).mode(ops::Mode::Down).fast(true).build()?;
    let product: ops::ops::ProductResults = ops::ops::MathOps::product(b, &[word], 1).wide(true).build()?;
    let _: (Vec<Typed<F32>>, Typed<I1>) = (product.y, product.done);
    let value: PendingOn<ops::ops::Finish> = ops::ops::MemoryOps::fetch(b, addr).hint(1_u64).far(true).start()?;
    let _: Value = ops::ops::MemoryOps::finish(b).release(value)?;
    let parts = ops::ops::Product::fragments(2)?;
    let _ = (parts.x, parts.y, ops::Mode::Up, ops::OpKind::Mix);
    let _ = (is_pure::<ops::ops::Mix>, is_pure::<ops::ops::Product>, is_volatile::<ops::ops::Fetch>, is_volatile::<ops::ops::Finish>);
    Ok(())
}

fn reads(view: ops::View) {
    match view {
        ops::View::Mix { a, b, mode, fast, .. } => { let _: (Typed<I32>, Value, ops::Mode, bool) = (a, b, mode, fast); }
        ops::View::Product { size, x, .. } => { let _: (i64, Vec<Typed<I32>>) = (size, x); }
        ops::View::Fetch { addr, hint, .. } => { let _: (Typed<Ptr<Global>>, Option<Typed<I64>>) = (addr, hint); }
        _ => {}
    }
}
";

/// An edit puts another text of a group in place of one.
const GROUPS: [&[&str]; 13] = [
    &[" i32 ", " f32 ", " i64 ", " i1 ", " any ", " [ i32 , f32 ] ", " [ i32 , f32 , f64 ] ", " vector<2,f16> "],
    &[": i32 ;", ": fast ? i64 : i32 ;", ": i32 if fast ;", ": wide ? i64 : i32 ;", ": i32 if far ;"],
    &[": f32 ;", ": wide ? f64 : f32 ;", ": f32 if wide ;"],
    &[" global ", " shared ", " global , shared "],
    &[" pure ", " volatile ", " reads(global) ", " pure , convergent ", " writes(global) "],
    &[" , async(finish) ;", " ;"],
    &[" flag ", " int in [0,1] = 0 ", " Mode = up "],
    &[" mode : Mode = up ", " mode : Mode ", " mode ? : Mode ", " mode : Mode = down "],
    &[" hint ? ", " hint ", " hint ? [1..=2] ", " policy ? "],
    &[" x , y ", " x ", " y , x ", " x , y , done "],
    &["{ up , down }", "{ up }", "{ up , down , near }", "{ down , up }"],
    &["op mix {", "op blend {", "op blend { alias mix ;", "op mixing as mix {", "op mix { operand z : i32 ;"],
    &[" LOWER ", " attr extra : flag ; LOWER ", " result more : i32 ; LOWER ", " operand spare ? : i32 ; LOWER "],
];

/// Every set of definitions that is one edit away, sound or not.
fn edits(files: &Files) -> Vec<Files> {
    let mut all = Vec::new();
    for (own, other) in [(0, 1), (1, 0)] {
        let mut add = |edited: String, added: &str| {
            let mut new = files.clone();
            (new[own], new[other]) = (edited, format!("{}\n{added}", files[other]));
            all.push(new);
        };
        let text = &files[own];
        for (from, to) in
            GROUPS.iter().flat_map(|group| group.iter().flat_map(|from| group.iter().map(move |to| (from, to))))
        {
            for (at, _) in text.match_indices(from).filter(|_| from != to) {
                add(format!("{}{to}{}", &text[..at], &text[at + from.len()..]), "");
            }
        }
        text.lines().filter(|item| !item.is_empty()).for_each(|item| add(text.replace(item, ""), item));
    }
    all
}

/// Writes the definitions, and gives a module with their bindings and the caller; `None` if they are unsound.
fn write_case(folder: &Path, files: &Files) -> Option<String> {
    fs::create_dir_all(folder).unwrap();
    for (family, text) in FAMILIES.iter().zip(files) {
        let text = text.replace("LOWER", "lower asm \"nop;\";");
        fs::write(folder.join(format!("{family}.ops")), format!("include \"nvvm/core.ops\";\n{text}")).unwrap();
    }
    let definitions = nvvm_opdefs::check(Source::read_all(folder).unwrap()).ok()?;
    Some(format!("mod ops {{ {} }}\n{CALLER}", emit::bindings(&definitions, Mlir::Always, false).inline(Mlir::Always)))
}

/// The cases in which rustc finds an error, and all that it said.
fn errors(folder: &Path, library: &Path, cases: &BTreeSet<usize>) -> (BTreeSet<usize>, String) {
    let modules: String = cases.iter().map(|case| format!("mod case_{case};\n")).collect();
    fs::write(folder.join("lib.rs"), format!("#![allow(warnings)]\nuse nvvm_ops::{{Cursor, opdefs}};\n{modules}"))
        .unwrap();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["lib.rs", "--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=short"]);
    rustc.arg("-L").arg(library.parent().unwrap()).arg("--extern").arg(format!("nvvm_ops={}", library.display()));
    let output = rustc.current_dir(folder).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.success(), said.is_empty(), "{said}");
    (said.lines().filter_map(|line| line.strip_prefix("case_")?.split('.').next()?.parse().ok()).collect(), said)
}

/// The newest build of `nvvm-ops` with which the unedited case compiles.
fn library(folder: &Path) -> PathBuf {
    let built =
        std::env::current_exe().unwrap().parent().unwrap().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_ours = |file: &PathBuf| file.file_name().unwrap().to_str().unwrap().starts_with("libnvvm_ops-");
    let mut built: Vec<PathBuf> = built.filter(|file| is_ours(file) && file.extension().unwrap() == "rlib").collect();
    built.sort_by_key(|file| std::cmp::Reverse(file.metadata().unwrap().modified().unwrap()));
    let said = |file: &PathBuf| errors(folder, file, &[0].into()).1;
    built.iter().find(|file| said(file).is_empty()).unwrap_or_else(|| panic!("{}", said(&built[0]))).clone()
}

#[test]
fn diff_says_breaking_whenever_a_caller_stops_compiling() {
    const PAIRS: usize = 30;
    let (scratch, old) = (tempfile::tempdir().unwrap(), OLD.map(String::from));
    let (folder, single) = (scratch.path(), edits(&old));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[22; 32]);
    let mut pick = |from: &[Files]| from[random.next_u32() as usize % from.len()].clone();
    let firsts: Vec<Files> = (0..PAIRS).map(|_| pick(&single)).collect();
    let pairs: Vec<Files> = firsts.iter().map(|first| pick(&edits(first))).collect();
    let cases: Vec<Files> = [old].into_iter().chain(single).chain(pairs).collect();

    let mut sound = Vec::new();
    for (case, files) in cases.iter().enumerate() {
        if let Some(code) = write_case(&folder.join(case.to_string()), files) {
            fs::write(folder.join(format!("case_{case}.rs")), code).unwrap();
            sound.push(case);
        }
    }
    let opgen = std::env::current_exe().unwrap().parent().unwrap().with_file_name("nvvm-opgen");
    let verdicts = parallel(&sound, |case| {
        let output = Command::new(&opgen).args(["diff", "0", &case.to_string()]).current_dir(folder).output().unwrap();
        assert!(output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        (*case, output.status.success())
    });
    let [harmless, breaking] = [true, false].map(|wanted| {
        verdicts.iter().filter(|(_, passes)| *passes == wanted).map(|(case, _)| *case).collect::<BTreeSet<_>>()
    });

    // One rustc run takes all that `diff` calls harmless, and none may fail.
    let library = library(folder);
    let (missed, said) = errors(folder, &library, &harmless);
    assert!(
        said.is_empty(),
        "`diff` missed {:#?}\n{said}",
        missed.iter().map(|case| &cases[*case]).collect::<Vec<_>>()
    );

    // The control: the caller does notice edits, and `diff` does not call everything breaking.
    let (broken, _) = errors(folder, &library, &breaking);
    assert!(
        harmless.len() >= 15 && broken.len() * 4 >= breaking.len() * 3,
        "{} harmless; of {breaking:?}, {broken:?} fail",
        harmless.len()
    );
}
