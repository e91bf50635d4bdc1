//! The targets of a `gpu.module`, and failures to compile.

use crate::support::{Ran, TOOLS, opt};

fn compile(targets: &str, body: &str, flags: &[&str]) -> Ran {
    let module = format!(
        "gpu.module @m [{targets}] {{\nllvm.func @triple(f32) -> f32\n\
         llvm.func @k(%p: !llvm.ptr<1>, %x: f32) attributes {{nvvm.kernel}} {{\n{body}\nllvm.return }} }}"
    );
    opt(&[&["--emit", "ptx", "-"], flags].concat(), module)
}

const BOTH: &str = r#"#nvvm.target<chip = "sm_90a">, #rocdl.target, #nvvm.target<chip = "sm_80">"#;
const DIVIDE: &str = "%y = llvm.fdiv %x, %x : f32  llvm.store %y, %p : f32, !llvm.ptr<1>";

#[test]
fn every_target_is_checked_and_compiled() {
    let targets =
        |ran: Ran| Vec::from_iter(ran.out.lines().filter_map(|line| line.strip_prefix(".target ")).map(String::from));
    assert!(compile(BOTH, "", &[]).err.contains("2 modules, and a file holds one: m.sm_90a, m.sm_80"));
    assert_eq!(targets(compile(BOTH, "", &["--target", "sm_89"])), ["sm_89"]);
    let refused = compile(BOTH, "%e = nvvm.elect.sync -> i1", &[]);
    assert!(
        refused.out.is_empty() && refused.err.contains("<stdin>:4:6: `elect.sync` is not available on sm_80"),
        "{}",
        refused.err
    );
    assert_eq!(compile(BOTH, "%t = nvvm.read.ptx.sreg.tid.x : i64", &[]).err.matches("error: ").count(), 1);
}

#[test]
fn a_targets_options_are_honoured() {
    let with = |options: &str, body: &str| compile(&format!("#nvvm.target<chip = \"sm_80\"{options}>"), body, &[]);
    assert!(with("", DIVIDE).out.contains("div.rn.f32"));
    assert!(with(", flags = {ftz}", DIVIDE).out.contains("div.rn.ftz.f32"));
    assert!(with(", flags = {fast}", DIVIDE).out.contains("div.approx"));
    let variable = "%n = llvm.mlir.constant(1 : i32) : i32  %v = llvm.alloca %n x f32 : (i32) -> !llvm.ptr  llvm.store %x, %v : f32, !llvm.ptr";
    assert!(with(", O = 0", variable).out.contains(".local") && !with("", variable).out.contains(".local"));

    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("caf\u{e9}, 1.bc");
    let source = "define float @triple(float %x) { %y = fmul float %x, 3.0 ret float %y }";
    TOOLS.llvm_tool("llvm-as", &["-o", library.to_str().unwrap()], source).unwrap();
    let call = "%y = llvm.call @triple(%x) : (f32) -> f32  llvm.store %y, %p : f32, !llvm.ptr<1>";
    let linked = with(&format!(", link = [\"{}\"]", library.display()), call);
    assert!(linked.out.contains("0f40400000") && !linked.out.contains(".extern"), "{}{}", linked.out, linked.err);

    for (options, why) in [
        (", link = [\"gone.bc\"]", "gone.bc: No such file"),
        (", triple = \"nvptx-nvidia-cuda\"", "cannot honour the triple"),
        (", features = \"+ptx80,+other\"", "cannot honour the feature `+other`"),
        (", flags = {\"ptxas-cmd-options\" = [\"-O1\"]}", "cannot honour the flag"),
    ] {
        let ran = with(options, call);
        assert!(
            ran.status == Some(1) && ran.err.starts_with("error: <stdin>:1:1: ") && ran.err.contains(why),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_failure_to_compile_names_its_op() {
    for (op, named) in [
        (r#"llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32"#, "llvm.amdgcn.workitem.id.x"),
        (r#"llvm.inline_asm "mov.b32 $0, $1;", "=r,n" %i : (i32) -> i32"#, "llvm.inline_asm"),
        (r#"llvm.inline_asm "mov.b32 $0, $7;", "=r,r" %i : (i32) -> i32"#, "llvm.inline_asm"),
        (r#"llvm.inline_asm "cvt.rn.satfinite.e4m3x2.f32.pzo $0, $1, $1;", "=r,r" %i : (i32) -> i32"#, ""),
    ] {
        let body =
            format!("{DIVIDE}  %i = llvm.fptosi %y : f32 to i32\n%r = {op}\nllvm.store %r, %p : i32, !llvm.ptr<1>");
        let ran = compile("#nvvm.target<chip = \"sm_80\">", &body, &[]);
        assert!(
            ran.status == Some(1) && ran.err.starts_with("error: <stdin>:5:6: ") && ran.err.contains(named),
            "{op}: {}",
            ran.err
        );
    }
}
