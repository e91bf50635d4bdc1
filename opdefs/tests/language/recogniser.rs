//! Hand-written assembly is recognised by the built-in definitions' PTX forms.

use crate::support::seeded;
use nvvm_model::{
    EffectSet, Registry,
    assembly::instructions,
    op::{Role, Search, UNKNOWN_MARK, Variant},
};
use nvvm_opdefs::Source;
use proptest::{collection::vec, prelude::*, sample::select};
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| nvvm_opdefs::check(Source::embedded()).unwrap().registry());

/// Of each op with very many forms, this many are tried, evenly spread.
const FORMS_OF_AN_OP: usize = 12;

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
            let text = match variant.ptx() {
                name if name.is_empty() => continue,
                name if name.starts_with('%') => format!("mov.u32 %r1, {name};"),
                name => format!("{} %r1;", name.replace(".*", ".b32")),
            };
            if !effects(&text).contains(variant.effects()) || REGISTRY.recognise(&text)[0].variants.is_empty() {
                missed.push(format!("{text} is {}, but {variant} is {}", effects(&text), variant.effects()));
            }
        }
    }
    assert!(missed.is_empty(), "{} missed:\n{}", missed.len(), missed.join("\n"));
}

#[test]
fn ordinary_instructions_gain_no_effect() {
    let names = "ld.u32 ld.global.u32 ld.global.v4.f32 ld.shared.b32 ld.shared::cta.b32 ld.param.u64 ld.local.u8 ld.const.f32 \
        st.u32 st.global.u32 st.shared.v2.b32 st.shared::cluster.b32 st.local.u8 st.param.b32 mov.b32 mov.u64 mov.pred add.s32 \
        add.f32 add.rn.f32 sub.s64 mul.lo.s32 mad.lo.s32 fma.rn.f32 setp.eq.s32 setp.ne.b32 selp.b32 and.b32 shl.b32 \
        cvt.u32.u64 cvta.to.shared.u64 min.s32 bra bra.uni";
    let gained: Vec<String> = names
        .split_whitespace()
        .map(|name| (name, effects(&format!("{name} %r1, [%rd2], %clock_count, clock, $3;"))))
        .filter(|(_, effects)| !effects.is_pure())
        .map(|(name, effects)| format!("{name}: {effects}"))
        .collect();
    assert!(gained.is_empty(), "{gained:#?}");
}

#[test]
fn a_modifier_that_no_definition_spells_leaves_the_effects_known() {
    assert_eq!(effects("ld.global.nc.L1::no_allocate.f32 %f1, [%rd1];"), EffectSet::INVARIANT);
    assert!(effects("tcgen05.ld.sync.aligned.32x32b.x1.new.b32 {%r1}, [%r2];").is_volatile());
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
