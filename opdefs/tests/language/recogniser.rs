//! Hand-written assembly is recognised by the built-in definitions' PTX forms.

use crate::support::seeded;
use nvvm_model::{
    EffectSet, Registry,
    assembly::instructions,
    op::{Form, Role, Search, UNKNOWN_MARK, Variant, VersionWindow, readable},
    recognise::{FaultKind, Recognised},
};
use nvvm_opdefs::Source;
use proptest::{collection::vec, prelude::*, sample::select};
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| nvvm_opdefs::check(Source::embedded()).unwrap().registry());

/// Of each op with very many forms, this many are tried, evenly spread.
const FORMS_OF_AN_OP: usize = 12;

fn one(text: &str) -> Recognised {
    REGISTRY.recognise(text).remove(0)
}

fn effects(text: &str) -> EffectSet {
    REGISTRY.recognise(text).iter().fold(EffectSet::PURE, |all, found| all.and(found.effects()))
}

#[test]
fn every_op_s_own_form_is_recognised_with_its_effects() {
    let mut missed = Vec::new();
    for &op in REGISTRY.ops().iter().filter(|op| op.fields.iter().all(|field| field.role != Role::Text)) {
        let mut forms = nvvm_model::op::test_classes(op);
        let start = |variant: &Variant| {
            let start: Vec<String> = variant.ptx().split('.').take(5).map(String::from).collect();
            (!start.concat().contains(UNKNOWN_MARK)).then_some(start)
        };
        let named = Search::new(op).classes(&mut { nvvm_model::op::MAX_SEARCH_STEPS }, start);
        forms.extend(named.iter().step_by(named.len().div_ceil(FORMS_OF_AN_OP)).cloned());
        for variant in forms {
            let text = match (variant.ptx(), variant.lowering().map(|lowering| lowering.form)) {
                (_, Some(Form::Asm { text, .. })) => readable(&variant.text(&text), op),
                (name, _) if name.is_empty() => continue,
                (name, _) if name.starts_with('%') => format!("mov.u32 %r1, {name};"),
                (name, _) => format!("{} %r1;", name.replace(".*", ".b32")),
            };
            if !effects(&text).contains(variant.effects()) || REGISTRY.recognise(&text).iter().any(|found| !found.exact)
            {
                missed.push(format!("{text} is {}, but {variant} is {}", effects(&text), variant.effects()));
            }
        }
    }
    assert!(missed.is_empty(), "{} missed:\n{}", missed.len(), missed.join("\n"));
}

#[test]
fn plain_instructions_are_identified_and_have_no_effect() {
    let names = "mov.b32 mov.u64 mov.pred add.s32 add.f32 add.rn.f32 sub.s64 mul.lo.s32 mad.lo.s32 fma.rn.f32 \
        setp.eq.s32 setp.ne.b32 selp.b32 and.b32 shl.b32 cvt.u32.u64 cvta.to.shared.u64 min.s32 bra bra.uni";
    for name in names.split_whitespace() {
        let found = one(&format!(".reg .b32 %clock_count; {name} %r1, %clock_count, clock, $3;"));
        assert!(found.exact && found.effects() == EffectSet::PURE, "{found:?}");
    }
}

#[test]
fn an_unknown_modifier_or_register_makes_an_instruction_unknown_but_leaves_its_effects() {
    for text in ["add.new.s32 a, b, c;", "add.s32.s32 a, b, c;", "cvt.rn.f32.e4m3x2 a, b;", "mov.u32 a, %new_id;"] {
        assert!(!one(text).exact, "{text}");
    }
    let (load, tensor) =
        (one("ld.global.nc.new.f32 %f1, [%rd1];"), one("tcgen05.ld.sync.aligned.32x32b.x1.new.b32 {%r1}, [%r2];"));
    assert!(!load.exact && !tensor.exact);
    assert_eq!(load.effects(), EffectSet::INVARIANT);
    assert!(tensor.effects().is_volatile());
}

/// The version that an instruction needs on a target, if it runs there.
fn version(text: &str, gpu: &str) -> Option<String> {
    let (found, mut window) = (one(text), VersionWindow::default());
    assert!(found.is_fully_known(), "{text}");
    found.admit(&mut window, gpu.parse().unwrap()).ok().and(window.first()).map(|version| version.to_string())
}

#[test]
fn a_default_or_an_equal_type_changes_nothing_but_the_version() {
    for (short, long, needs) in [
        ("ld.shared.b32 a, [b];", "ld.weak.shared::cta.f32 a, [b];", "7.8"),
        ("atom.global.add.s32 a, [b], c;", "atom.add.relaxed.gpu.global.u32 a, [b], c;", "7.0"),
        ("bar.sync 0;", "barrier.cta.sync.aligned 0;", "7.8"),
    ] {
        assert_eq!(one(short).effects(), one(long).effects(), "{long}");
        assert_eq!([version(short, "sm_80"), version(long, "sm_80")], ["7.0", needs].map(|v| Some(v.into())));
    }
}

#[test]
fn operands_tell_variants_apart() {
    assert_eq!(version("max.f32 a, b, c;", "sm_80").as_deref(), Some("7.0"));
    assert_eq!(version("max.f32 a, b, c, d;", "sm_80"), None);
    let product = "tcgen05.mma.cta_group::1.kind::f16.collector::a::fill [d], a, b, i, p";
    assert!(version(&format!("{product};"), "sm_110a").is_some());
    assert_eq!(version(&format!("{product}, 3;"), "sm_110a"), None);
    assert!(!one("ld.global.v4.b32 {a, b}, [c];").is_fully_known());
}

#[test]
fn comments_strings_and_declarations_hide_nothing_and_add_nothing() {
    for text in ["// bar.sync 0;", "/* ; bar.sync 0; */", ".pragma \"a; bar.sync 0;\";", ".reg .b32 %clock;", "bar:"] {
        assert_eq!(instructions(text), [], "{text}");
    }
    for before in [".pragma \"/*\";", ".loc 1 2 3\n", ".file 1 \"a//b.cu\"\n", "/* \" */", "// /*\n"] {
        assert!(effects(&format!("{before} bar.sync 0;")).is_convergent(), "{before}");
    }
}

#[test]
fn modifiers_may_come_in_another_order() {
    for (usual, other) in [
        ("tcgen05.ld.sync.aligned.32x32b.x2.b32", "tcgen05.ld.aligned.sync.x2.32x32b.b32"),
        ("shfl.sync.bfly.b32", "shfl.bfly.sync.b32"),
        ("mbarrier.init.shared.b64", "mbarrier.init.b64.shared::cta"),
    ] {
        let [usual, other] = [usual, other].map(|name| REGISTRY.recognise(&format!("{name} %r1;")).remove(0));
        assert!(usual.exact && other.exact, "{usual:?} {other:?}");
        assert_eq!(usual.variants[0].to_string(), other.variants[0].to_string());
    }
}

#[test]
fn operands_that_are_used_wrongly_are_found() {
    use FaultKind::{ReadsOutput, WritesInput};
    for (text, constraints, expected) in [
        ("mad.lo.u32 $0, $1, $1, $0;", "=r,r", vec![(ReadsOutput, 0)]),
        ("mad.lo.u32 %0, %1, %1, %0;", "=r,r,0", vec![]),
        ("@${0} mov.u32 $1, 1; setp.eq.u32 $0, $1, 1;", "=b,=r", vec![(ReadsOutput, 0)]),
        ("ld.u64 $0, [$0];", "=l", vec![(ReadsOutput, 0)]),
        ("L: add.u32 $0, $0, 1; @p bra L;", "=r", vec![(ReadsOutput, 0)]),
        ("bra B; A: add.u32 $0, $0, 1; B: mov.u32 $0, 1; @p bra A;", "=r", vec![]),
        ("unknown.b32 $0; add.u32 $0, $0, 1;", "=r", vec![]),
        ("add.u32 $1, $1, 1; mov.u32 $0, $1;", "=r,r", vec![(WritesInput, 1)]),
        ("shfl.sync.idx.b32 $0|$1, $2, 0, 31, -1;", "=r,b,r", vec![(WritesInput, 1)]),
        ("mov.b64 {$0, $1}, $2;", "=r,r,l", vec![(WritesInput, 1)]),
        ("st.u32 [$0], $1; bar.sync $1; call ($2), f, ($1); call $0, ($1), proto;", "l,r,=r", vec![]),
    ] {
        let faults = REGISTRY.inline_assembly(text, constraints).faults;
        assert_eq!(faults.iter().map(|fault| (fault.kind, fault.operand)).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn an_early_clobber_is_added_only_where_a_register_could_be_shared() {
    for (text, constraints, expected) in [
        ("mov.u32 $0, 1; add.u32 $1, $0, $2;", "=f,=r,r", Some("=&f,=r,r")),
        ("mov.u32 $0, 1; add.u32 $1, $0, $2;", "=&r,=r,r", None),
        ("mov.u32 $0, 1; @$1 mov.u32 $0, 2;", "=r,b", None),
        ("add.u32 $0, $0, 1; add.u32 $0, $1, 1;", "=r,0", None),
        ("L: add.u32 $0, $1, 1; @p bra L;", "=r,r", Some("=&r,r")),
    ] {
        assert_eq!(
            REGISTRY.inline_assembly(text, constraints).mending(false).constraints.as_deref(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn a_carry_is_an_effect_only_if_it_enters_or_leaves() {
    let needs_flag = |text: &str| REGISTRY.inline_assembly(text, "").effects.needs_side_effects();
    let (first, last) = ("add.cc.u32 a, b, c;", "addc.u32 d, e, f;");
    assert!(needs_flag(first) && needs_flag(last) && needs_flag(&format!("{last}{first}{last}")));
    assert!(!needs_flag(&format!("{first}{last}")));
    // A whole chain still changes the flag, so a repair keeps it out of another chain.
    assert!(REGISTRY.inline_assembly(&format!("{first}{last}"), "").mending(false).side_effects);
}

#[test]
fn own_spellings_instructions_and_synonyms_are_recognised() {
    let text = r#"op a { result r: i32; effects volatile; lower asm "aa.x.b32 {r};"; spelt "ab[.y](.b32|.u32)"; }
        instruction c { attr n: int in 1..=99; effects exits; spelt "cc.n{n}"; }
        synonym "aa" ".z" = ".x" { requires sm >= 90; }"#;
    let registry = nvvm_opdefs::check(vec![Source::new("own.ops", text)]).unwrap().registry();
    assert_eq!(registry.ops().len(), 1);
    let found = registry.recognise("ab.u32 r; ab.b32.y r; cc.n42; aa.z.b32 r; cc.n100; ab.y r; ab.z.b32 r;");
    assert_eq!(found.iter().map(|one| one.exact).collect::<Vec<_>>(), [true, true, true, true, false, false, false]);
    let refusal = found[3].admit(&mut VersionWindow::default(), "sm_80".parse().unwrap()).unwrap_err();
    assert_eq!(refusal.message(), "`aa.z.b32` is not available on sm_80");
}

#[test]
fn faulty_notation_is_refused() {
    for (text, expected) in [
        (r#"instruction a { effects pure; spelt "a(.x"; }"#, "this pattern lacks a `)`"),
        (r#"instruction a { effects pure; spelt "a[(.x)]"; }"#, "a group inside a group"),
        ("instruction a { effects pure; }", "does not say how it is written"),
        (r#"instruction a { spelt "a"; }"#, "declares no effects"),
        (r#"instruction a { effects exits; lower asm "a;"; }"#, "has no lowering and no `ptx`"),
        (r#"synonym "a" ".x" = "" { effects pure; }"#, "holds more than `requires`"),
    ] {
        let errors = nvvm_opdefs::check(vec![Source::new("own.ops", text)]).err().unwrap().to_string();
        assert!(errors.contains(expected), "{errors}");
    }
}

const STATEMENTS: [(&str, &str); 6] = [
    ("mov.u64", "%rd1, %clock64"),
    ("mov.u32", "%0, %%smid"),
    ("bar.sync", "0"),
    ("shfl.sync.idx.b32", "$0|p, $1, 0, 31, -1"),
    ("add.s32", "$0, $1, 1"),
    ("tcgen05.ld.red.sync.aligned.32x32b.x2.max.f32", "{$0, $1}, $2, [$3]"),
];
const PREAMBLES: [&str; 12] = [
    "",
    "{",
    "}",
    "{ .reg .pred p;",
    "@p ",
    "@!%p1\t",
    "@ ! $1 ",
    "@${0} ",
    "L1:",
    "$L__BB0_1 :",
    "W${:uid}_a: @p ",
    "W%=:",
];
const GAPS: [&str; 6] = [" ", "\t", "\n", "\r\n\t", "/* ; */", " // exit;\n"];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn layout_changes_no_answer(parts in vec((select(&STATEMENTS[..]), select(&PREAMBLES[..]), select(&GAPS[..])), 1..4)) {
        let (mut plain, mut laid_out) = (String::new(), String::new());
        for ((name, operands), preamble, gap) in &parts {
            plain += &format!("{name} {operands};");
            laid_out += &format!("{gap}{preamble}{name}{gap}{}{gap};", operands.replace(' ', gap));
        }
        let answers = |text: &str| -> Vec<_> {
            let found = REGISTRY.recognise(text).into_iter();
            found.map(|found| (found.effects(), found.exact, found.instruction.operands.len(), found.instruction.name)).collect()
        };
        prop_assert_eq!(answers(&plain).len(), parts.len());
        prop_assert_eq!(answers(&laid_out), answers(&plain));
    }

    #[test]
    fn no_text_hides_a_statement_before_it(text in "[a-c.:;,%$@!{}/*\" \né\\[\\]]{0,40}") {
        let found = effects(&format!("mov.u32 %r1, %clock;{text}"));
        prop_assert!(found.is_volatile());
    }
}
