//! Text from a definition stays text.

use crate::support::{accepted, errors, op, rust, variants};
use nvvm_model::plan::Plan;
use nvvm_opdefs::{Definitions, emit};
use nvvm_proof::Tools;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::{fs, process::Command};

const AWKWARD: [&str; 16] = [
    "*/ fn injected() {} /*",
    "\"; fn injected() {} \"",
    "\"# \\ ' `",
    "$0 ${1} $(injected) %s %t",
    "{{.*}} [[X:.]] {{",
    "RUN: injected",
    "x\n// RUN: injected\n// END.",
    "x\n// CHECK: injected\n// PTX: injected\n// CSE-NEXT: injected",
    "\"PTX-NOT: injected\"",
    "XFAIL: * REQUIRES: injected",
    "```\ninjected()\n```",
    "~~~~rust\ninjected()\n~~~~",
    "x\n\n    injected()\n\n\tinjected()",
    "> ```\n- ```\n1.      injected()",
    "<script>[injected]</script>",
    "x\u{2028}injected() \u{202e}",
];

/// Definitions with `text` in every place that takes any.
fn holding(text: &str) -> Definitions {
    let doc: String = text.lines().map(|line| format!("/// {line}\n")).collect();
    let s = text.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "{{").replace('}', "}}");
    accepted(&format!(
        "{doc} enum E {{ {doc} a ptx \"{s}\" mlir \"{s}\" }}
         omit op \"{s}\" \"{s}\";
         {doc} op by.asm {{ {doc} attr e: E; attr t: text(\"{s}\"); check e else \"{s}\"; differs \"{s}\";
             effects volatile; lower asm \"x{{e}} {s}\"; }}
         op by.dialect {{ attr e: E; effects volatile, convergent; ptx \"x{s}\";
             lower dialect {{ e, t = \"{s}\" }}; lacks convergence \"{s}\"; }}
         op by.intrinsic {{ effects volatile; ptx \"x{{\"{s}\"}}\"; lower intrinsic \"{s}\" (); }}"
    ))
}

/// Gathers the identifiers, and the lines of documentation.
fn gather(tokens: TokenStream, names: &mut Vec<String>, docs: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => gather(group.stream(), names, docs),
            TokenTree::Ident(name) => names.push(name.to_string()),
            TokenTree::Literal(text) if names.last().is_some_and(|name| name == "doc") => {
                docs.push(syn::parse_str::<syn::LitStr>(&text.to_string()).unwrap().value());
            }
            _ => {}
        }
    }
}

#[test]
fn text_never_becomes_rust_or_a_doctest() {
    let mut all_docs = String::new();
    for (number, text) in AWKWARD.iter().enumerate() {
        let (mut names, mut docs) = (Vec::new(), Vec::new());
        gather(rust(&holding(text)).to_token_stream(), &mut names, &mut docs);
        assert!(!names.contains(&"injected".into()), "{text}");
        assert!(docs.iter().all(|line| !line.contains(['\n', '\r', '\u{202e}'])), "{text}");
        // The generator's own examples are marked so, and no awkward text is.
        docs.iter_mut().filter(|line| *line == " ```ignore").for_each(|line| *line = " ```text".into());
        all_docs.extend(docs.iter().map(|line| format!("#[doc = {line:?}]\n")));
        all_docs += &format!("pub struct S{number};\n");
    }
    let file = tempfile::Builder::new().prefix("docs").suffix(".rs").tempfile().unwrap();
    fs::write(file.path(), all_docs + "/// ```\n/// ```\npub struct Control;").unwrap();
    let output =
        Command::new("rustdoc").arg("--test").arg(file.path()).args(["--test-args", "--list"]).output().unwrap();
    let listed = String::from_utf8_lossy(&output.stdout);
    assert!(
        listed.contains("Control") && listed.contains("\n1 test,"),
        "{listed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn text_never_becomes_markup_in_the_reference() {
    for text in AWKWARD {
        let page = emit::reference::page(&holding(text)).unwrap();
        // Each of the three ops has an example and its PTX. All else is prose.
        let parts: Vec<&str> = page.split("\n```").collect();
        assert_eq!(parts.len(), 13, "{page}");
        for paragraph in parts.iter().step_by(2).flat_map(|prose| prose.split("\n\n")) {
            let outside_code: String = paragraph.replace("\\`", "").split('`').step_by(2).collect();
            assert!(!paragraph.contains("```") && !outside_code.contains("<script"), "{paragraph}");
            assert!(
                !paragraph.lines().any(|line| line.starts_with(['\t', '~']) || line.starts_with("    ")),
                "{paragraph}"
            );
        }
    }
}

#[test]
fn text_never_becomes_a_filecheck_directive() {
    let tools = Tools::with_assemblers(Vec::new()).unwrap();
    let mut bodies = String::new();
    for text in AWKWARD {
        for tested in emit::tests::all(&holding(text)).unwrap() {
            let test = nvvm_proof::Test::new(&tested.variant).unwrap();
            let mut lines: Vec<String> = test.lit_file().lines().map(String::from).collect();
            let is_directive = |line: &String| line.starts_with("// CSE") || line.starts_with("// PTX");
            let own: usize = test.checks.iter().map(|check| 2 + check.cse.len() + check.ptx.len()).sum();
            assert_eq!(lines.iter().filter(|line| is_directive(line)).count(), own, "{text}");
            lines.retain(|line| !is_directive(line));
            bodies += &(lines.join("\n") + "\n");
        }
    }
    // With the test's own directives gone, any other would fail on this input.
    assert_eq!(tools.file_check(&format!("{bodies}// PTX: control\n"), "control\n").unwrap(), None);
    assert!(tools.file_check(&format!("{bodies}// PTX: absent\n"), "control\n").unwrap().is_some());
}

#[test]
fn text_never_reaches_what_lit_runs() {
    let commands = |text: &str| -> Vec<String> {
        let tests = emit::tests::all(&holding(text)).unwrap();
        tests
            .iter()
            .map(|tested| {
                nvvm_proof::Test::new(&tested.variant).unwrap().lit_file().split_once("\n// END.\n").unwrap().0.into()
            })
            .collect()
    };
    let plain = commands("plain");
    AWKWARD.iter().for_each(|text| assert_eq!(commands(text), plain));
}

#[test]
fn a_dollar_in_a_template_is_no_operand() {
    let plan =
        Plan::new(&variants(op("op a { operand x: i32; effects volatile; lower asm \"x $0, {x}1;\"; }"))[0]).unwrap();
    assert_eq!(plan.steps[plan.main].attributes[0].1, "\"x $$0, ${0}1;\"");
}

#[test]
fn control_characters_go_no_further() {
    let found = errors("op a { effects volatile; lower asm \"x \u{1}0\u{2};\"; }");
    assert!(found[0].contains("a string cannot hold a control character"), "{found:?}");
    assert_eq!(accepted("/// a\u{1b}[2Jb\nenum E { a }").enums[0].doc, "a [2Jb");
}
