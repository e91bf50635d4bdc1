//! Any name that the checker accepts gives sound Rust.

use crate::support::{REST, accepted, check_files, emit_all, errors, refused, rust};
use nvvm_opdefs::Source;
use quote::ToTokens;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof union unsafe unsized use virtual where while yield";

#[test]
fn keywords_name_fields_cases_and_ops() {
    for word in KEYWORDS.split_whitespace() {
        emit_all(&accepted(&format!(
            "enum E {{ {word} }}
             op {word} {{ attr e: E = {word}; operand {word}: i32; effects volatile; lower asm \"x{{.e}} {{{word}}};\"; }}
             op setter {{ attr {word}: flag; check {word} || !{word} else \"\"; {REST} }}
             op gives {{ result {word}: i32; result other: i32; fragments {word}; {REST} }}"
        )));
        emit_all(&accepted(&format!("op a {{ alias {word}; {REST} }}")));
    }
}

#[test]
fn a_keyword_is_raw_where_rust_allows() {
    let code = rust(&accepted(&format!("op loop {{ operand type: i32; operand self: i32; {REST} }}")))
        .to_token_stream()
        .to_string();
    assert!(code.contains("fn r#loop (& self , r#type :") && code.contains(", self_ :"), "{code}");
    assert!(
        errors(&format!("op a {{ operand self: i32; operand self_: i32; {REST} }}"))[0].contains("two things named")
    );
}

#[test]
fn any_file_name_gives_a_module() {
    let odd = ["my ops", "2d", "é", "", "_", "Mixed-Case", "rt", "tables", "diagnostic", "clippy"];
    for stem in KEYWORDS.split_whitespace().filter(|word| *word != "union").chain(odd) {
        let source = Source::new(&format!("{stem}.ops"), &format!("op a {{ {REST} }}"));
        let definitions = nvvm_opdefs::check(vec![source]).unwrap();
        assert_ne!(definitions.family(&definitions.ops[0]), stem);
        emit_all(&definitions);
    }
}

#[test]
fn two_families_cannot_share_a_trait() {
    let files =
        [("a_b.ops", format!("include \"a__b.ops\"; op x {{ {REST} }}")), ("a__b.ops", format!("op y {{ {REST} }}"))];
    assert_eq!(
        refused(check_files(&files)).list[0].message,
        "the Rust type `ABOps` is also the trait of the `a__b` family"
    );
}

#[test]
fn an_op_s_name_cannot_be_a_path() {
    for name in ["../x", "/x", "a/b", "a\\\\b", "..", ".a", "a..b", "a b", ""] {
        let found = errors(&format!("foreach n in [\"{name}\"] {{ op {{n}} as a {{ {REST} }} }}"));
        assert!(found[0].contains("cannot name an op"), "{found:?}");
    }
}
