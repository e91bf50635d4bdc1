//! Text, bitcode, newer spellings and bad input.

use super::{kernel, line, parse};
use crate::support::{TOOLS, opt, read};
use nvvm_ops::{ErrorKind, LlvmModule};
use std::fs;

/// The bits that stock LLVM finds in each constant, once it has been respelt.
fn bits(constants: &[(&str, String)]) -> Vec<u64> {
    let width = |ty: &str| {
        [("float", 32), ("double", 64)].into_iter().find(|(name, _)| *name == ty).map_or(16, |(_, bits)| bits)
    };
    let functions = constants.iter().enumerate().map(|(index, (ty, text))| {
        let bits = width(ty);
        format!("define i128 @f{index}() {{\n  %b = bitcast {ty} {text} to i{bits}\n  %w = zext i{bits} %b to i128\n  ret i128 %w\n}}\n")
    });
    let text: String = functions.collect();
    let respelt = parse(&text).to_string();
    assert_eq!(respelt.lines().count(), text.lines().count());
    let folded = TOOLS.llvm_tool("opt", &["-S", "-passes=instsimplify"], &respelt).unwrap();
    folded.lines().filter_map(|line| line.trim().strip_prefix("ret i128 ")?.parse().ok()).collect()
}

#[test]
fn newer_floats_are_read_to_the_bit() {
    let cases: [(&str, &str, u64); 22] = [
        ("float", "f0x3FB8AA3B", 0x3FB8_AA3B),
        ("float", "f0x00000001", 1),
        ("float", "f0xFFA00001", 0xFFA0_0001),
        ("float", "-inf", 0xFF80_0000),
        ("float", "+qnan", 0x7FC0_0000),
        ("float", "-nan(0x12)", 0xFFC0_0012),
        ("float", "+snan(0x1)", 0x7F80_0001),
        ("float", "1.800000e-01", 0x3E38_51EC),
        ("float", "-0.000000e+00", 0x8000_0000),
        ("float", "1.0e-60", 0),
        ("float", "0x1.8p-1", 0x3F40_0000),
        // The nearest double to each of these lies halfway between two floats.
        ("float", "1.00000005960464477539062500001", 0x3F80_0001),
        ("float", "1.00000017881393432617187499999", 0x3F80_0001),
        ("half", "1.00048828125", 0x3C00),
        ("half", "9.997550e-02", 0x2E66),
        ("half", "5.960460e-08", 1),
        ("half", "+inf", 0x7C00),
        ("half", "f0xFBFF", 0xFBFF),
        ("bfloat", "3.007810e-01", 0x3E9A),
        ("bfloat", "-qnan", 0xFFC0),
        ("double", "f0x3FF0000000000001", 0x3FF0_0000_0000_0001),
        ("double", "-inf", 0xFFF0_0000_0000_0000),
    ];
    assert_eq!(bits(&cases.map(|(ty, text, _)| (ty, text.into()))), cases.map(|(.., bits)| bits));

    let decimals = (0..2_000_u32).map(|step| format!("{:.6e}", f32::from_bits(step * 1_069_501)));
    let decimals: Vec<_> = decimals.map(|text| ("float", text)).collect();
    let expected = decimals.iter().map(|(_, text)| u64::from(text.parse::<f32>().unwrap().to_bits()));
    assert_eq!(bits(&decimals), expected.collect::<Vec<_>>());
}

#[test]
fn what_only_looks_like_a_float_is_left_alone() {
    let body = "  %f0x1 = call nofpclass(nan inf) float asm \"// -inf 0.1\", \"=f\"() ; f0x1 0.1\n  br label %-inf\n-inf:\n  %y = fadd float %f0x1, 5.000000e-01";
    assert_eq!(parse(&kernel(body)).to_string(), kernel(body));
}

#[test]
fn bad_text_is_refused_at_its_line_with_the_cause() {
    let deep = format!("  %a = alloca {}i8{}", "[1 x ".repeat(3_000), "]".repeat(3_000));
    let cases = [
        ("  %a = add sparkling i32 %n, 1", "does not know `sparkling`"),
        ("  call void asm \"\", \"\"() brand_new(on)", "does not know `brand_new`"),
        ("  %a = fadd float 1.0e+60, 1.0", "invalid for type"),
        ("  %a = add i32 %missing, 1", "undefined value '%missing'"),
        ("  %a = add i32 %b, 1\n  %b = add i32 %a, 1", "does not dominate"),
        ("  \u{1b}[1mret void", "colour code"),
        (&deep, "nest more than 2000 deep"),
    ];
    for (body, cause) in cases {
        let error = LlvmModule::parse(kernel(body).as_bytes(), "k.ll").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Ir);
        assert!(error.message().contains(cause) && (2..=3).contains(&line(&error)), "{error}");
        assert_eq!(
            error.help().is_some_and(|help| help.contains("too new")),
            cause.contains("does not know"),
            "{error}"
        );
    }
    assert!(LlvmModule::parse(b"; nothing\n", "k.ll").unwrap_err().message().contains("no LLVM IR"));
    assert!(
        LlvmModule::parse(b"\n; caf\xe9", "k.ll").unwrap_err().to_string().starts_with("k.ll:2:1: this is neither")
    );
}

#[test]
fn a_module_on_which_llvm_aborts_is_an_error() {
    let text = kernel("  %a = add i32 %b, 1\n  %b = add i32 %a, 1")
        + "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    let error = LlvmModule::parse(text.as_bytes(), "k.ll").unwrap_err();
    assert!(error.message().contains("does not dominate") && line(&error) == 3, "{error}");
}

#[test]
fn bitcode_is_judged_like_its_text_and_damage_to_it_is_survived() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (folder.path().join("k.bc"), read("llvm/merged-in-helper.ll"));
    TOOLS.llvm_tool("llvm-as", &["-o", file.to_str().unwrap()], &text).unwrap();
    let bitcode = fs::read(file).unwrap();
    let ran = opt(&["--lint", "-"], &bitcode);
    assert!(
        ran.status == Some(1) && ran.err.contains("error: <stdin>:") && ran.err.contains("[weak-flags]"),
        "{}",
        ran.err
    );

    let error = LlvmModule::parse(&bitcode[..bitcode.len() / 8 * 4], "k.bc").unwrap_err();
    assert!(error.message().contains("cannot read this bitcode"), "{error}");
    let damaged =
        (40..bitcode.len()).step_by(37).map(|at| [&bitcode[..at], &[!bitcode[at]], &bitcode[at + 1..]].concat());
    let refused = damaged.filter(|bytes| {
        LlvmModule::parse(bytes, "k.bc").and_then(|module| module.lint(&nvvm_ops::registry())).is_err()
    });
    assert!(refused.count() > 5);
}

#[test]
fn any_layout_of_the_text_is_followed() {
    let text = read("llvm/merged-load.ll");
    let code: Vec<&str> =
        text.lines().filter_map(|line| line.split(" ;").next()).filter(|line| !line.starts_with(';')).collect();
    let unnamed = "define ptx_kernel void @k(i32 %n) {\n  call i32 asm \"atom.shared.inc.u32 $0, [$1], 9;\", \"=r,r\"(i32 %n)\n  add i32 1, 2\n  ret void\n}";
    for (text, count) in
        [(code.join(" "), 2), (format!("\u{feff}{}", text.replace('\n', "\r\n")), 2), (unnamed.into(), 1)]
    {
        let mut module = parse(&text);
        assert_eq!(module.lint(&nvvm_ops::registry()).unwrap().findings.len(), count, "{text}");
        module.harden(&nvvm_ops::registry()).unwrap();
        assert_eq!(module.to_string().matches("asm sideeffect").count(), count, "{module}");
    }
}
