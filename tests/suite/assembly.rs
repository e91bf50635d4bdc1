//! Hand-written assembly, from the lint through to ptxas. The `effect` column of `statements.tsv` is model-labelled.

use crate::support::{kernel, opt, ptx_as_built, read, target};
use nvvm_ops::{kind::I32, prelude::*, *};
use std::collections::BTreeMap;

/// A kernel on one line that runs some assembly and stores its results.
fn kernel_text(number: usize, flags: &str, text: &str, constraints: &str) -> String {
    let codes: Vec<&str> = constraints.split(',').filter(|code| !code.is_empty() && !code.starts_with('~')).collect();
    let ty = |code: &&str| match code.parse().map_or(*code, |tied: usize| codes[tied]).trim_start_matches(['=', '&']) {
        "b" => "i1",
        "h" => "i16",
        "r" => "i32",
        "l" => "i64",
        "q" => "i128",
        "f" => "f32",
        _ => "f64",
    };
    let (outputs, inputs) = codes.split_at(codes.iter().filter(|code| code.starts_with('=')).count());
    let (outputs, inputs): (Vec<&str>, Vec<&str>) = (outputs.iter().map(ty).collect(), inputs.iter().map(ty).collect());
    let names: Vec<String> = (0..inputs.len()).map(|index| format!("%a{index}")).collect();
    let parameters: String = names.iter().zip(&inputs).map(|(name, ty)| format!(", {name}: {ty}")).collect();
    let result = match outputs[..] {
        [] => "()".into(),
        [only] => only.into(),
        _ => format!("!llvm.struct<({})>", outputs.join(", ")),
    };
    let call = format!(
        "llvm.inline_asm {flags} \"{text}\", \"{constraints}\" {} : ({}) -> {result}",
        names.join(", "),
        inputs.join(", ")
    );
    let body =
        if outputs.is_empty() { call } else { format!("%r = {call} llvm.store %r, %out : {result}, !llvm.ptr<1>") };
    format!(
        "llvm.func @k{number}(%out: !llvm.ptr<1>{parameters}) attributes {{nvvm.kernel}} {{ {body} llvm.return }}\n"
    )
}

#[test]
fn each_sample_statement_is_identified_judged_and_assembled() {
    let (table, context, registry) = (read("statements.tsv"), context(), registry());
    let mut groups: BTreeMap<(&str, &str, bool), Vec<[&str; 3]>> = BTreeMap::new();
    for line in table.lines().skip(1) {
        let [_, ptx, gpu, effect, constraints, text] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        // A wait in the same module would make it an error to store a product that has not passed through one.
        groups.entry((gpu, ptx, constraints.is_empty())).or_default().push([effect, constraints, text]);
    }
    assert_eq!(groups.values().flatten().count(), 125);
    let mut faults = Vec::new();
    for ((gpu, ptx, _), rows) in groups {
        let kernels = rows.iter().enumerate().map(|(n, [_, constraints, text])| kernel_text(n, "", text, constraints));
        let module = parse_module(&context, &kernels.collect::<String>(), "k.mlir").unwrap();
        let lint = lint(&module, &registry);
        faults.extend((lint.unidentified > 0).then(|| format!("{} unidentified in {rows:?}", lint.unidentified)));
        for (line, [effect, _, text]) in (1..).zip(&rows) {
            let found: Vec<_> =
                lint.findings.iter().filter(|one| one.location.as_ref().unwrap().line == line).collect();
            faults
                .extend((found.is_empty() == (*effect == "impure")).then(|| format!("{text} is {effect}: {found:?}")));
        }
        let assembled = compile_to_ptx(&module, &registry, Some(target(gpu))).and_then(|pieces| {
            faults.extend((!pieces[0].contains(&format!(".version {ptx}"))).then(|| format!("not {ptx}: {rows:?}")));
            assemble(&pieces[0], target(gpu))
        });
        faults.extend(assembled.err().map(|error| format!("{gpu}, PTX {ptx}: {error}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn compiled(arguments: &[&str], text: &str, constraints: &str) -> Result<String, String> {
    let input = kernel_text(0, "has_side_effects", text, constraints);
    let ran = opt(&[&["--emit", "ptx", "-"], arguments].concat(), input);
    assert_eq!(ran.status, Some(ran.out.is_empty().into()), "{}", ran.err);
    if ran.out.is_empty() { Err(ran.err) } else { Ok(ran.out) }
}

#[test]
fn no_version_or_target_is_too_low() {
    let shared = "ld.shared::cta.u32 $0, [$1];";
    assert!(compiled(&["--target", "sm_80"], shared, "=r,r").unwrap().contains(".version 7.8"));
    let refusal = compiled(&["--target", "sm_80", "--ptx-version", "7.0"], shared, "=r,r").unwrap_err();
    assert!(refusal.contains("`ld.shared::cta.u32` is not available on sm_80 with PTX 7.0"), "{refusal}");

    let unknown = "tcgen05.shift.cta_group::1.sideways [$0];";
    assert!(compiled(&["--target", "sm_80"], unknown, "r").unwrap_err().contains("is not available on sm_80"));
    let newest = registry().platform().unwrap().versions.last().unwrap();
    let context = nvvm_ops::context();
    let module = nvvm_ops::parse_module(&context, &kernel_text(0, "has_side_effects", unknown, "r"), "k.mlir").unwrap();
    let ptx = compile_to_ptx(&module, &registry(), Some(target("sm_100a"))).unwrap();
    assert!(ptx[0].contains(&format!(".version {newest}")));
}

#[test]
fn ptxas_judges_the_target_of_assembly_that_no_definition_describes() {
    let refusal = compiled(&["--target", "sm_80"], "add.f32x2.rn.rn $0, $1, $1; cvt.u32.u32 $0, %unknown;", "=l,l");
    assert!(refusal.unwrap_err().contains("sm_100"));
}

#[test]
fn an_early_clobber_keeps_a_loop_s_registers_apart() {
    let text = r#"llvm.func @k(%out: !llvm.ptr<1>, %a: i32, %end: i32) attributes {nvvm.kernel} {
          llvm.br ^loop(%a : i32)
        ^loop(%x: i32):
          %y = llvm.inline_asm "mov.u32 $0, 1; xor.b32 $0, $0, $1;", "=r,r" %x : (i32) -> i32
          %again = llvm.icmp "ult" %y, %end : i32
          llvm.cond_br %again, ^loop(%y : i32), ^done
        ^done:
          llvm.store %y, %out : i32, !llvm.ptr<1>
          llvm.return
        }"#;
    let shares = |arguments: &[&str]| {
        let ptx = opt(&[&["--emit", "ptx", "--target", "sm_80", "-"], arguments].concat(), text).out;
        let xor = nvvm_model::assembly::instructions(&ptx).into_iter().find(|one| one.name == "xor.b32").unwrap();
        xor.operands[0] == xor.operands[2]
    };
    assert!(shares(&["--without", "flags"]) && !shares(&[]));
}

/// Builds `code` with one input and one output, and gives the module's version and IR.
fn built(gpu: &str, code: &str, effects: EffectSet, differs: bool) -> Result<(String, String)> {
    let context = context();
    let module = kernel(&context, gpu, &["i32"], |b, p| {
        let call = b.inline_ptx(code, effects).inputs(&[p[0]]).output_types(&[b.builder().type_of::<I32>()]);
        call.differs(differs).build().map(drop)
    })?;
    ptx_as_built(&module);
    let version = module.builder().ptx_version().unwrap().to_string();
    let mut copy = parse_module(&context, &module.module().as_operation().to_string(), "k.mlir")?;
    assert_eq!(harden(&mut copy, &registry())?, 0, "{code}");
    Ok((version, module.module().as_operation().to_string()))
}

#[test]
fn the_builder_refuses_too_few_effects_unless_told_to_differ() {
    let (clock, load) = ("mov.u32 {$w0}, %clock;", "ld.shared.b32 {$w0}, [{$r0}];");
    let error = built("sm_80", clock, EffectSet::PURE, false).unwrap_err();
    assert_eq!(
        (error.kind(), error.message()),
        (ErrorKind::Argument, "`inline_ptx` declares `pure`, but `%clock` is `volatile`")
    );
    assert_eq!(
        error.help(),
        Some("use the `clock` builder, or declare `EffectSet::VOLATILE`; to insist on less, call `.differs(true)`")
    );
    let help = built("sm_80", load, EffectSet::VOLATILE, false).unwrap_err().help().unwrap().to_string();
    assert!(help.contains("declare `EffectSet::reading(Resource::Shared)`"), "{help}");
    assert!(built("sm_80", load, EffectSet::reading(Resource::Shared), false).unwrap().1.contains("~{memory}"));
    assert!(!built("sm_80", load, EffectSet::PURE, true).unwrap().1.contains("has_side_effects"));
}

#[test]
fn the_builder_holds_known_instructions_against_the_target_and_their_operands() {
    let elect = "{ .reg .pred p; elect.sync {$w0}|p, {$r0}; }";
    assert_eq!(built("sm_90", elect, EffectSet::UNKNOWN, false).unwrap().0, "8.0");
    assert_eq!(built("sm_80", elect, EffectSet::UNKNOWN, false).unwrap_err().kind(), ErrorKind::Target);
    for (code, expected) in [
        (
            "add.s32 {$w0}, {$w0}, {$r0};",
            "`add.s32` reads `{$w0}`, which is bound only as an output and has no value yet",
        ),
        ("add.s32 {$r0}, {$r0}, 1;", "`add.s32` writes `{$r0}`, which is bound as an input"),
    ] {
        assert_eq!(built("sm_80", code, EffectSet::PURE, false).unwrap_err().message(), expected);
    }
}

#[test]
fn the_builder_keeps_an_update_apart_from_an_input_with_its_value() {
    let context = context();
    let module = kernel(&context, "sm_80", &["i32"], |b, p| {
        let code = "add.u32 {$rw0}, {$rw0}, 1; xor.b32 {$rw0}, {$rw0}, {$r0};";
        b.inline_ptx(code, EffectSet::VOLATILE).inputs(&[p[0]]).updates(&[p[0]]).build().map(drop)
    });
    let instructions = nvvm_model::assembly::instructions(&ptx_as_built(&module.unwrap()));
    let xor = instructions.iter().find(|one| one.name == "xor.b32").unwrap();
    assert_ne!(xor.operands[0], xor.operands[2]);
}
