//! Seeded property tests of the parser and the checker.

use crate::support::{accepted, check, emit_all, rust, seeded};
use nvvm_opdefs::Source;
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use quote::ToTokens;

const TOKENS: &str = "op class trait enum foreach in include omit target ptx_versions attr operand result effects \
    requires lower asm dialect intrinsic table let check else use ptx match if as step flag int pure volatile i32 \
    ptr vector a b 0 1 8.0 -1 _ { } ( ) [ ] < > , ; : = ? ! . .. ..= -> => + * \" \"x\" \"{a}\" \\ // /// /* */ \n é";

/// Every kind of item and member, with a space wherever layout is free.
const SAMPLE: &str = r##"enum Mode = "#m<{case}>" { up , down ptx "dn" } class Base < T , n = 2 > { operand x [ n ] : T ;
    effects reads ( global ) , convergent ; } foreach k in 1 ..= 2 { op a.{k} as a{k} : Base < vector < 2 , f16 > > {
    attr m : Mode = up ; attr f : flag if m == down ; attr w ? : int in [ 8 , 16 ] ; operand p : ptr < global , shared > ;
    table m , w -> t { up , _ -> i32 ; down , [ 8 , absent ] -> f32 ; } result r : t ; result s = p ;
    let z = match m { up => 1 , _ => k * 2 } ; check ! f || z > 1 else "no" ; requires ptx >= 8.0 , sm in [ 90a ] if f ;
    ptx "x{.m}" ; lower asm "x{.m}{.f}{r},{x}{,w};" if f ; lower dialect ( x , i64 ( z ) ) { m , w } segments ;
    lacks convergence "why" ; fragments x , r ; } } omit op "b*" "why" ;"##;

fn token() -> impl Strategy<Value = &'static str> {
    select(TOKENS.split(' ').filter(|token| !token.is_empty()).collect::<Vec<_>>())
}

/// Accepted text gives sound Rust, and refused text gives errors that point into it.
fn assert_handled(text: &str) {
    match check(text) {
        Ok(definitions) => emit_all(&definitions),
        Err(errors) => {
            for error in &errors.list {
                assert!(errors.sources[error.span.file].text.get(error.span.start..error.span.end).is_some());
            }
            assert!(errors.to_string().starts_with("error: "));
        }
    }
}

/// Names that are apt to meet once they are respelled for Rust.
fn clashing_name() -> impl Strategy<Value = String> {
    vec(select(&["a", "a_", "b", "1", "self", "builder", "results", "test", "ops", "type"][..]), 1..3)
        .prop_map(|parts| parts.join("_"))
}

#[test]
fn the_built_in_definitions_give_sound_rust() {
    emit_all(&nvvm_opdefs::check(Source::embedded()).unwrap());
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_tokens_are_handled(tokens in vec(token(), 0..40)) {
        assert_handled(&tokens.join(" "));
    }

    #[test]
    fn any_slip_in_a_sound_file_is_handled(slips in vec((any::<Index>(), any::<Index>(), token(), 0..4), 1..3)) {
        let mut words: Vec<&str> = SAMPLE.split_whitespace().collect();
        for (at, other, token, how) in slips {
            let (at, other) = (at.index(words.len()), other.index(words.len()));
            match how {
                0 => drop(words.remove(at)),
                1 => words.insert(at, token),
                2 => words[at] = token,
                _ => words[at] = words[other],
            }
        }
        assert_handled(&words.join(" "));
    }

    #[test]
    fn accepted_names_never_collide(names in vec(clashing_name(), 6)) {
        let [first, second, alias, case, other_case, field] = &names[..] else { unreachable!() };
        assert_handled(&format!(
            "enum AB {{ {case}, {other_case} }}
             class C {{ result {field}: i32; result self: i32; effects pure; lower asm \"x;\"; }}
             op {first}: C; op {second}: C {{ alias {alias}; }}"
        ));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn layout_changes_nothing(gaps in vec(select(&[" ", "\t", "\n", "\r\n", "\r", " /* ( \" é */ ", " // { \" \n"][..]), 1..9)) {
        let laid_out: String = SAMPLE.split_whitespace().zip(gaps.iter().cycle()).flat_map(|(word, gap)| [word, gap]).collect();
        let code = |text: &str| rust(&accepted(text)).to_token_stream().to_string();
        prop_assert_eq!(code(&laid_out), code(SAMPLE));
    }
}
