//! A user's own op may not claim less than its instruction does.

use crate::support::{accepted, check, check_files, refused};
use nvvm_opdefs::Source;

const FIELDS: &str =
    "operand g: ptr<global>; operand s: ptr<shared>; operand any: ptr<generic>; operand t: ptr<tensor>;
    operand x: i32; result r: i32; result v: vector<2, i32>;";

fn own(effects: &str, lowering: &str) -> String {
    format!("op own {{ {FIELDS} effects {effects}; {lowering}; }}")
}

fn asm(text: &str) -> String {
    format!("lower asm \"{text}\"")
}

/// `weak` is refused for `culprit`, with a help that names `lacking`. `enough` is accepted.
#[track_caller]
fn assert_held(lowering: &str, culprit: &str, (weak, lacking): (&str, &str), enough: &str) {
    let errors = check(&own(weak, lowering)).map(drop).expect_err(lowering);
    let [error] = &errors.list[..] else { panic!("{errors}") };
    assert_eq!(error.message, format!("`own` claims less than `{culprit}` does"), "{errors}");
    assert!(error.help.as_ref().unwrap().contains(lacking), "{errors}");
    assert!(errors.sources[error.related.as_ref().unwrap().0.file].name.starts_with("nvvm/"));
    accepted(&own(enough, lowering));
    accepted(&own(weak, &format!("{lowering}; differs \"It is known to be safe here.\"")));
}

#[test]
fn assembly_is_held_against_its_instructions() {
    for (text, weak, enough) in [
        ("ld.global.b32 {r}, [{g}];", ("pure", "reads(global)"), "reads(g)"),
        ("ld.global.b32 {r}, [{g}];", ("reads(s)", "reads(global)"), "reads(memory)"),
        ("ld.global.b32 {r}, [{g}];", ("volatile", "reads(global)"), "reads(g), volatile"),
        ("ld.volatile.global.b32 {r}, [{g}];", ("reads(g)", "volatile"), "reads(g), volatile"),
        ("ld.global.nc.b32 {r}, [{g}];", ("pure", "invariant"), "reads(g)"),
        ("ld.b32 {r}, [{any}];", ("pure", "reads(memory)"), "reads(global: any)"),
        ("st.shared.b32 [{s}], {x};", ("reads(s)", "writes(shared)"), "writes(s)"),
        ("atom.global.add.u32 {r}, [{g}], 1;", ("reads(g)", "writes(global)"), "reads(g), writes(g)"),
        ("shfl.sync.bfly.b32 {r}, {x}, 1, 31, -1;", ("volatile", "convergent"), "volatile, convergent"),
        (
            "bar.sync 0;",
            ("reads(s), writes(s), convergent", "writes(memory)"),
            "reads(memory), writes(memory), convergent",
        ),
        ("addc.u32 {r}, {x}, {x};", ("pure", "reads(carry)"), "reads(carry)"),
        ("exit;", ("volatile", "exits"), "exits, reads(memory), convergent"),
        (
            "tcgen05.ld.red.sync.aligned.32x32b.x2.min.u32 {v}, {r}, [{t}];",
            ("pure", "reads(tensor)"),
            "reads(t), volatile, convergent",
        ),
        // No definition has this modifier.
        ("ld.global.future.u32 {r}, [{g}];", ("pure", "reads("), "reads(g)"),
    ] {
        assert_held(&asm(text), text.split([' ', ';']).next().unwrap(), weak, enough);
    }
}

#[test]
fn every_statement_and_special_register_counts() {
    assert_held(&asm("mov.u64 {r}, %clock64;"), "%clock64", ("pure", "volatile"), "volatile");
    let text = "{{ .reg .b32 a; add.u32 a, {x}, 1; @{x} ld.shared.b32 {r}, [a]; }}";
    assert_held(&asm(text), "ld.shared.b32", ("pure", "reads(shared)"), "reads(shared)");
}

#[test]
fn intrinsics_and_dialect_ops_count() {
    for (lowering, name) in [("intrinsic", "llvm.nvvm.read.ptx.sreg.clock"), ("dialect", "nvvm.read.ptx.sreg.clock")] {
        assert_held(&format!("ptx \"\"; lower {lowering} \"{name}\" ()"), name, ("pure", "volatile"), "volatile");
    }
    let name = "llvm.nvvm.wmma.m16n16k16.load.a.row.f16";
    let lowering = format!("ptx \"\"; lower intrinsic \"{name}\" (g)");
    assert_held(&lowering, name, ("reads(g)", "convergent"), "reads(g), convergent");
    assert_held(
        "ptx \"%clock\"; lower intrinsic \"llvm.readcyclecounter\" ()",
        "%clock",
        ("pure", "volatile"),
        "volatile",
    );
}

#[test]
fn each_variant_is_held_to_its_own_instruction() {
    let op = |effects| {
        format!(
            "op own {{ attr now: flag; result r: i32; effects {effects}; lower asm \"mov.u32 {{r}}, %{{now ? \"clock\" : \"laneid\"}};\"; }}"
        )
    };
    assert_eq!(refused(check(&op("pure"))).list[0].message, "`own(now = true)` claims less than `%clock` does");
    accepted(&op("pure if !now, volatile if now"));
}

#[test]
fn what_is_harmless_is_accepted() {
    for (effects, text) in [
        ("pure", "brev.b32 {r}, {x};"),
        ("pure", "mov.u32 {r}, %tid.x;"),
        ("pure", "no.such.instruction {r};"),
        ("pure", "add.cc.u32 {r}, {x}, {x}; addc.u32 {r}, {r}, 0;"),
        ("reads(s), writes(s), convergent", "bar.warp.sync -1; atom.shared.add.u32 {r}, [{s}], 1;"),
    ] {
        accepted(&own(effects, &asm(text)));
    }
}

#[test]
fn the_error_quotes_the_built_in_definition_whatever_is_included() {
    let op = "op own { result r: i32; effects pure, convergent; lower asm \"activemask.b32 {r};\"; }";
    for before in ["", "include \"nvvm/warp.ops\";", "ptx_versions [8.0]; target sm_90 ptx 8.0;"] {
        let shown = refused(check_files(&[("own.ops", format!("{before}\n{op}"))])).to_string();
        for part in ["it claims `pure, convergent`", "nvvm/warp.ops", "op activemask", "the built-in definition says `"]
        {
            assert!(shown.contains(part), "{shown}");
        }
    }
}

/// The check must refuse nothing that is right, so built-in ops pass as if a user had written them.
#[test]
fn built_in_ops_pass_as_own_ops() {
    for family in ["sreg", "warp", "barrier", "fence", "carry"] {
        let source = Source::embedded().into_iter().find(|source| source.stem() == family).unwrap();
        accepted(&source.text.replace("include \"", "include \"nvvm/"));
    }
}
