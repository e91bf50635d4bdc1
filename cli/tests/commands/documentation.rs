//! What `generate` writes can be read, and a definition's prose stays prose in it.

use crate::support::{Folder, Run};
use std::process::Command;

const LONGEST_LINE: usize = 200;

fn built_in() -> Folder {
    let folder = Folder::new();
    folder.run("generate --out out").succeeds();
    folder
}

#[test]
fn no_generated_line_is_very_long() {
    let (folder, committed) = (built_in(), ["tests/suite/calls.rs", "tests/suite/documented_calls.rs"]);
    let committed =
        committed.map(|path| (path.into(), std::fs::read_to_string(crate::support::checkout().join(path)).unwrap()));
    for (path, text) in folder.tree("out").into_iter().chain(committed) {
        for line in text.lines() {
            // MLIR has no way to break a string, so one may stick out.
            let strings = line.split('"').skip(1).step_by(2).filter(|_| path.ends_with(".mlir"));
            let length = line.chars().count() - strings.map(str::len).max().unwrap_or(0);
            assert!(length <= LONGEST_LINE, "{path}: {line}");
        }
    }
}

#[test]
fn rustdoc_and_the_reference_show_tables_and_no_placeholders() {
    let folder = built_in();
    let row = "| m16n8k16 | f16 | f16 | f32 | `4 x vector<2, f16>` | `2 x vector<2, f16>` | `4 x f32` | `4 x f32` | PTX 7.0 and sm_80";
    for path in ["out/docs/reference.md", "out/generated/src/bindings/families/mma.rs"] {
        assert!(folder.read(path).contains(row), "{path}");
    }
    for (path, text) in folder.tree("out") {
        assert!(
            ![" by(", "`by(", "by its attributes", "a tenth of `"].iter().any(|vague| text.contains(vague)),
            "{path}"
        );
    }
}

const NEW_OPS: &str = r#"
include "nvvm/core.ops";
op old { effects volatile; requires ptx >= 9.0; lower asm "old;"; }
op new { effects volatile; requires ptx >= 9.1; lower asm "new;"; }
op gpu { effects volatile; requires sm in [107f]; lower asm "gpu;"; }
op part { attr f: flag; effects volatile; requires sm in [107a] if f; lower asm "part;"; }
op row { attr n: int in [1, 2]; table n -> v { 1 -> 8.0; 2 -> 9.2; } effects volatile; requires ptx >= v; lower asm "row;"; }
"#;

#[test]
fn what_a_stock_pipeline_cannot_compile_is_said_everywhere() {
    let folder = Folder::new();
    folder.write("my.ops", NEW_OPS);
    folder.run("generate my.ops --out out").succeeds();
    let (reference, rust) =
        (folder.read("out/docs/reference.md"), folder.read("out/generated/src/bindings/families/my.rs"));
    let some = Some("the variants so marked");
    for (op, which) in [("old", None), ("new", Some("it")), ("gpu", Some("it")), ("part", some), ("row", some)] {
        let texts = [
            &folder.run(&format!("explain {op} --defs my.ops")).succeeds().out,
            reference.split("\n### ").find(|entry| entry.starts_with(op)).unwrap(),
            rust.split("\n    }\n").find(|method| method.contains(&format!("fn {op}("))).unwrap(),
        ];
        for text in texts {
            let said =
                text.split_once("A stock pipeline cannot compile ").and_then(|(_, rest)| rest.split_once(": LLVM"));
            assert_eq!(said.map(|(which, _)| which), which, "{text}");
        }
        assert_eq!(reference.contains(&format!("| `{op}` † |")), which.is_some(), "{op}");
    }
    assert!(!folder.run("explain row n=1 --defs my.ops").succeeds().out.contains("not with stock"));
}

/// The mark in the table of targets comes from a search of the variants, and the sentence from the rules alone.
#[test]
fn each_built_in_op_that_a_stock_pipeline_cannot_compile_says_so() {
    let reference = built_in().read("out/docs/reference.md");
    for entry in reference.split("\n### ").skip(1) {
        let op = entry.lines().next().unwrap();
        assert_eq!(entry.contains("- A stock pipeline cannot"), reference.contains(&format!("| `{op}` † |")), "{op}");
    }
}

const MARKUP: [&str; 14] = [
    "# Heading",
    "Title\n---\nmore\n===",
    "---",
    "- # item\n1. # item\n> # quote\n* * *",
    "```\npanic!()\n```\n\n~~~\npanic!()\n~~~",
    "text\n\n    panic!()\n\n- item\n\n      panic!()",
    "[missing] [`missing`] [text](missing) [a][b]\n\n[b]: missing",
    "\\[missing\\] \\\\[missing]",
    "one ` tick\n`[missing]`",
    "``a`[missing]`b``",
    "see https://example.com/a_b, or <https://example.com>",
    "<h1>title</h1> Vec<T> <!--",
    "a | b\n-|-\nc | d",
    "word word word word word word word word word word word word word word word word word word word word word # no",
];

#[test]
fn prose_never_becomes_a_heading_a_doctest_or_a_broken_link() {
    let folder = Folder::new();
    let op = |(number, text): (usize, &&str)| {
        let doc: String = text.lines().map(|line| format!("/// {line}\n")).collect();
        let quoted = text.replace('\\', "\\\\").replace('\n', "\\n");
        format!(
            "{doc}enum E{number} {{ {doc} a }}\n{doc}op a{number} {{ {doc} attr e: E{number} = a; {doc} attr f: flag; \
             check f else \"{quoted}\"; differs \"{quoted}\"; effects volatile; lower asm \"x {quoted}\"; }}\n"
        )
    };
    folder.write("my.ops", MARKUP.iter().enumerate().map(op).collect::<String>());
    folder.run("generate my.ops --out out").succeeds();
    let rustdoc =
        |arguments: &[&str]| Run::of(Command::new("rustdoc").args(arguments).current_dir(folder.path(""))).succeeds();

    let page = folder.read("out/docs/reference.md");
    folder.write("page.md", format!("% Title\n{page}"));
    rustdoc(&["page.md", "--markdown-no-toc"]);
    let html = folder.read("doc/page.html");
    // The title and the page's own heading; three sections and one family; an entry for each op.
    let counts = ["<h1", "<h2", "<h3", "<h4", "<hr", "<blockquote", "<table"].map(|tag| html.matches(tag).count());
    assert_eq!(counts, [2, 4, MARKUP.len(), 0, 0, 0, 1], "{html}");

    // Each comment goes on a struct, since the bindings themselves need MLIR. The family's trait is what they link to.
    let (mut comments, mut items) = (String::new(), String::new());
    for (number, line) in
        folder.read("out/generated/src/bindings/families/my.rs").lines().map(str::trim_start).enumerate()
    {
        if line.starts_with("///") {
            comments += &format!("{line}\n");
        } else if !comments.is_empty() {
            items += &format!("{}pub struct S{number};\n", std::mem::take(&mut comments));
        }
    }
    let methods: String = (0..MARKUP.len()).map(|number| format!("fn a{number}();")).collect();
    folder.write("docs.rs", format!("{items}pub trait MyOps {{ {methods} }}"));
    rustdoc(&["docs.rs", "-D", "warnings"]);
    let run = rustdoc(&["--test", "docs.rs"]).out;
    assert!(run.contains(&format!("0 passed; 0 failed; {} ignored", MARKUP.len())), "{run}");
}
