//! Each limit gives a refusal that names it, on a small stack; and what is just within it works.

use crate::support::{REST, accepted, check, check_files, refused, rust};
use nvvm_opdefs::{
    Source,
    emit::{self, Mlir},
    limits::*,
};
use std::thread;

fn on_stack(megabytes: usize, work: impl FnOnce() + Send) {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(megabytes << 20).spawn_scoped(scope, work).unwrap().join().unwrap()
    });
}

fn assert_refused(text: &str, limit: &str) {
    on_stack(2, || {
        let errors = refused(check(text));
        let shown = errors.to_string();
        assert!(errors.list.iter().any(|error| error.message.contains(limit)), "no `{limit}` in\n{shown:.2000}");
    });
}

fn in_op(members: &str) -> String {
    format!("op a {{ attr f: flag; attr n: int in [1, 2]; {members} {REST} }}")
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Each way to nest a value: what goes before it, and after.
const NESTINGS: [(&str, &str); 13] = [
    ("(", ")"),
    ("[", "]"),
    ("min(1, ", ")"),
    ("f ? ", " : 1"),
    ("f ? 1 : ", ""),
    ("\"{", "}\""),
    ("match n { _ => ", " }"),
    ("match ", " { _ => 1 }"),
    ("\"{_match ", " { _ => 1 }}\""),
    ("vector<2, ", ">"),
    ("vector <2, ", ">"),
    ("vector /* */ <2, ", ">"),
    ("struct<(", "), i32>"),
];

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in NESTINGS {
        assert_refused(
            &in_op(&format!("let x = {}1{};", open.repeat(5000), close.repeat(5000))),
            "nests more than 32 deep",
        );
    }
    assert_refused(&"foreach x in [1] {".repeat(5000), "nests more than 32 deep");
    for chain in ["!", "1 + ", "f || ", "1 in ", "1 .. ", "1 step ", "1 < "] {
        assert_refused(&in_op(&format!("let x = {}1;", chain.repeat(5000))), "more than 256 operators");
    }
}

#[test]
fn the_grammar_has_the_stated_limit_on_nesting() {
    let nested = |depth| in_op(&format!("let x = {}1{};", "(".repeat(depth), ")".repeat(depth)));
    accepted(&nested(MAX_NESTING));
    assert_refused(&nested(MAX_NESTING + 1), "nests more than");
}

#[test]
fn nesting_is_seen_after_an_error_too() {
    for hiding in ["op a { ptx \"x; }", "op a { /* }"] {
        assert_refused(&format!("{hiding}\nop b {{ let x = {}", "(".repeat(50_000)), "nests more than 32 deep");
    }
}

#[test]
fn a_syntax_error_in_deep_nesting_is_found_without_backtracking() {
    for open in ["match -1 + ", "match (", "match step ", "ptr<(", "match in ("] {
        assert_refused(
            &in_op(&format!("let x = {} #;", open.repeat(if open.ends_with('(') { 15 } else { 30 }))),
            "expected",
        );
    }
}

#[test]
fn words_that_hold_a_keyword_are_not_operators() {
    accepted(&format!("enum E {{ {} }}", numbered(MAX_CASES, |n| format!("first_line{n},"))));
}

#[test]
fn the_deepest_definitions_go_through_the_emitters() {
    let depth = MAX_NESTING - 2;
    let nested = NESTINGS[..7].iter().map(|(open, close)| {
        let depth = if open.contains(['"', '{']) { depth / 2 } else { depth };
        format!("let x = {}n{};", open.repeat(depth), close.repeat(depth))
    });
    let chained = [
        format!("operand x[n{}]: i32;", " * 1".repeat(MAX_DEPTH - 2)),
        format!("attr g: flag if {}f;", "!".repeat(MAX_DEPTH - 2)),
        format!("ptx match n {{ {} }};", numbered(MAX_DEPTH - 4, |n| format!("{n} => \"x{n}\","))),
        format!("let l0 = n; {} ptx \"x{{l30}}\";", numbered(30, |n| format!("let l{} = \"x{{l{n} ? 1}}\";", n + 1))),
    ];
    let loops = format!("{}{}{}", "foreach x in [1] {".repeat(depth), in_op(""), "}".repeat(depth));
    for text in nested.chain(chained).map(|members| in_op(&members)).chain([loops]) {
        on_stack(2, || {
            let definitions = accepted(&text);
            emit::bindings(&definitions, Mlir::Always, false).inline(Mlir::Always).to_string();
            emit::reference::page(&definitions).unwrap();
            emit::tests::all(&definitions).unwrap();
        });
        // Only the program parses what is emitted, on its main thread.
        on_stack(8, || drop(rust(&accepted(&text))));
    }
}

#[test]
fn expressions_that_multiply_are_refused() {
    let limit = "more than 20000 terms or 128 levels";
    let lets = |first: &str, next: &str| {
        let chain = numbered(200, |n| format!("let l{} = {};", n + 1, next.replace('#', &format!("l{n}"))));
        in_op(&format!("let l0 = {first}; {chain}"))
    };
    assert_refused(&lets("n", "# + #"), limit);
    assert_refused(&lets("n", "#"), limit);
    assert_refused(&lets("n", "match # { 1 => 1, 2 => 2, _ => 3 }"), limit);
    assert_refused(&lets(&format!("\"{}\"", "x".repeat(50_000)), "\"{#}{#}\""), limit);
    assert_refused(&in_op(&format!("let x = match n {{ {} }};", numbered(200, |n| format!("{n} => 1,")))), limit);
    let tables = numbered(60, |n| format!("table n -> c{} {{ 1 -> c{n}; 2 -> c{n}; }}", n + 1));
    assert_refused(&in_op(&format!("let c0 = n; {tables}")), limit);
    let classes = numbered(30, |n| format!("class C{}<p>: C{n}<\"{{p}}{{p}}\">;", n + 1));
    assert_refused(&format!("class C0<p> {{ ptx p; }} {classes} op a: C30<\"x\"> {{ {REST} }}"), limit);
    let loops = numbered(25, |n| format!("foreach v{} in [\"{{v{n}}}{{v{n}}}{{v{n}}}{{v{n}}}\"] {{", n + 1));
    assert_refused(&format!("foreach v0 in [\"x\"] {{ {loops}{}", "}".repeat(26)), limit);
}

#[test]
fn loops_are_bounded() {
    let limit = "run more than 10000 times";
    assert_refused("foreach n in 0..9223372036854775807 {}", limit);
    assert_refused("foreach n in [0..9000, -9223372036854775808..0] {}", limit);
    assert_refused(&format!("{}{}", "foreach n in 0..10 {".repeat(30), "}".repeat(30)), limit);
    accepted(&format!("foreach n in 0..{MAX_ITERATIONS} {{}}"));
}

#[test]
fn the_whole_run_is_bounded() {
    let limit = "pass 2000000 terms";
    let long = "x".repeat(60_000);
    assert_refused(&format!("foreach n in 0..10000 {{\n/// {long}\nop a{{n}} {{ {REST} }} }}"), limit);
    assert_refused(&format!("foreach n in 0..10000 {{\n{} }}", format!("omit op \"{long}\" \"\";\n").repeat(4)), limit);
}

#[test]
fn classes_are_bounded() {
    let chain = numbered(5000, |n| format!("class C{}: C{n};\n", n + 1));
    assert_refused(&format!("class C0; {chain} op a: C5000;"), "classes nest more than 32 deep");
    let doubling = numbered(30, |n| format!("class C{}: C{n}, C{n};", n + 1));
    assert_refused(&format!("class C0; {doubling} op a: C30;"), "more than 512 members");
    let params = numbered(5000, |n| format!("p{n},"));
    assert_refused(&format!("class C<{params}>; op a: C;"), "at most 32 parameters");
}

#[test]
fn includes_are_bounded() {
    let files: Vec<_> = (0..100).map(|n| (format!("{n}.ops"), format!("include \"{}.ops\";", n + 1))).collect();
    on_stack(2, || assert_eq!(refused(check_files(&files)).list[0].message, "includes nest more than 32 deep"));
}

#[test]
fn an_op_and_an_enum_are_bounded() {
    let limit = "more than 512 members";
    assert_refused(&in_op(&numbered(2000, |n| format!("let l{n} = 1;"))), limit);
    assert_refused(&in_op(&format!("effects {};", "volatile,".repeat(2000))), limit);
    assert_refused(&in_op(&format!("table n -> {} {{}}", numbered(2000, |n| format!("c{n},")))), limit);
    assert_refused(&in_op(&numbered(40, |n| format!("operand x{n}: i32;"))), "at most 32 fields");
    assert_refused(&format!("enum E {{ {} }}", numbered(MAX_CASES + 1, |n| format!("c{n},"))), "at most 1024 cases");
    assert_refused(&format!("enum E {{ a ptx \"{}\" }}", "x".repeat(257)), "longer than 256");
    assert_refused(&in_op(&format!("attr {}: flag;", "x".repeat(257))), "longer than 256");
    assert_refused(&format!("/// {}\n{}", "x".repeat(MAX_DOC_BYTES + 1), in_op("")), "longer than 64 KiB");
}

#[test]
fn variants_are_bounded() {
    let flags = |count| numbered(count, |n| format!("attr f{n}: flag;"));
    assert_refused(&in_op(&flags(20)), "more than 1000000 variants");
    accepted(&in_op(&flags(17)));
    assert_refused(&in_op(&format!("operand x[[{}]]: [{}];", "9,".repeat(3000), "i32,".repeat(3000))), "4096 pairs");
    let (counts, types) = ("9,".repeat(3000), "i32,".repeat(3000));
    assert_refused(&in_op(&format!("let t = f ? i32 : [{types}]; operand x[f ? 1 : [{counts}]]: t;")), "4096 pairs");
    // Few enough variants, but a large definition, and none that is accepted.
    let large = numbered(3, |n| format!("let l{n} = \"{}\";", "x".repeat(300_000)));
    assert_refused(&in_op(&format!("{} {large} check f16 && !f16 else \"\";", flags(17))), "too many combinations");
}

#[test]
fn fields_that_do_not_bear_on_soundness_cost_no_search() {
    // Trying every variant of an op this large would pass the limit on searches.
    let (flags, large) = (numbered(17, |n| format!("attr f{n}: flag;")), "x".repeat(300_000));
    let op = |effects: &str| {
        format!(
            "op a {{ {flags} let l = \"{large}\"; result r: i32; effects {effects}; differs \"\"; lower asm \"x;\"; }}"
        )
    };
    accepted(&op("pure if f16, volatile if !f16"));
    assert_refused(&op("pure if f0, volatile if !f0 && !f16"), "does not say what a(f16 = true) does");
}

#[test]
fn what_generate_sorts_variants_into_is_bounded() {
    let flags = |count| numbered(count, |n| format!("attr f{n}: flag;"));
    let reading = |count| in_op(&(flags(count) + &numbered(count, |n| format!("effects reads(global) if f{n};"))));
    assert_eq!(emit::tests::all(&accepted(&reading(8))).unwrap().len(), MAX_CLASSES);
    let shown = emit::tests::all(&accepted(&reading(9))).err().unwrap().to_string();
    assert!(shown.contains("`a` has more than 256 variants that differ") && shown.contains("test.ops:1:1"), "{shown}");

    let many = format!("foreach k in 0..100 {{ {} }}", reading(8).replace("op a", "op a{k}"));
    let shown = emit::tests::all(&accepted(&many)).err().unwrap().to_string();
    assert!(shown.contains("`a78` and the ops before it have over 20000 variants that differ"), "{shown}");

    // The last flag decides, and it sees the others only as a whole, so few of their combinations are tried.
    let large = "x".repeat(300_000);
    let ruled = |rule: String| in_op(&format!("{} let l = \"{large}\"; requires ptx >= 7.0 if {rule};", flags(17)));
    let text = ruled(format!("f16 == ({} f)", numbered(16, |n| format!("f{n} || "))));
    assert_eq!(emit::reference::needs(&accepted(&text)).unwrap()[0].len(), 2);
    // Here it sees each one, so every combination is tried, at the price of a large definition.
    let text = ruled(numbered(16, |n| format!("f{n} == f16 || ")) + "f");
    let shown = emit::reference::page(&accepted(&text)).unwrap_err().list.remove(0).message;
    assert!(shown.ends_with("too many combinations to sort by their targets"), "{shown}");
}

#[test]
fn reading_on_after_errors_is_bounded() {
    // Each of these takes in all that follows it.
    let lines = 1_000_000;
    let errors = refused(check(&"op a /*\n".repeat(lines))).list;
    assert_eq!(errors.len(), 1 + MAX_REREAD_BYTES / (8 * lines));
    assert_refused("op a { /* }\nop b;", "this comment is never closed");
}

#[test]
fn files_are_bounded() {
    let text = " ".repeat(MAX_FILE_BYTES as usize + 1);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), &text).unwrap();
    assert!(Source::read(file.path()).unwrap_err().ends_with("is larger than the limit of 8 MiB; split it"));
    assert_refused(&text, "larger than the limit of 8 MiB");
}

#[test]
fn what_is_parsed_is_bounded() {
    let list = |n: usize, count: usize| format!("class C{n} {{ let l = [{}]; }}\n", "a,".repeat(count));
    assert_refused(&list(0, 4_000_000), "too large to parse");
    assert_refused(&numbered(MAX_FILE_VALUES / 1000, |n| list(n, 1000)), "passes 400000 values");
}

#[test]
fn an_error_on_a_very_long_line_gives_only_its_place() {
    let shown = refused(check(&format!("\n{}op a: B;", " ".repeat(20_000)))).to_string();
    assert!(shown.contains("test.ops:2:20007") && !shown.contains("op a"), "{shown}");
}

#[test]
fn errors_are_bounded() {
    assert_eq!(refused(check(&"op ;\n".repeat(5000))).list.len(), MAX_ERRORS);
    assert_eq!(refused(check(&numbered(5000, |n| format!("op a{n};\n")))).list.len(), MAX_ERRORS);
}
