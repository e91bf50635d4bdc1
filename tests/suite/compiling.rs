//! Our pipeline: the dialects that it takes, its options, and what ptxas reports.

use crate::support::{TOOLS, keep, kernel, target};
use nvvm_ops::{
    melior::{
        ir::{Location, operation::OperationLike},
        pass::PassManager,
    },
    prelude::*,
    *,
};
use std::{cell::RefCell, rc::Rc};

/// The PTX of some functions, once ptxas has accepted it. Both ways of running LLVM must agree.
fn compile(text: &str, options: CompileOptions) -> Result<String> {
    let context = context();
    let module = parse_module(&context, text, "k.mlir")?;
    let [isolated, in_process] = [Isolation::Isolated, Isolation::InProcess]
        .map(|way| compile_with(&module, &registry(), &options.clone().target(target("sm_80")).isolation(way)));
    assert_eq!(isolated, in_process);
    let ptx = isolated?.concat();
    assemble(&ptx, target("sm_80")).map(|_| ptx)
}

/// A kernel that stores `%r`, which `body` computes from `%x` and `%y`.
fn computing(body: &str) -> String {
    format!(
        "llvm.func @k(%out: !llvm.ptr<1>, %x: f32, %y: f32) attributes {{nvvm.kernel}} {{
            {body}
            llvm.store %r, %out : f32, !llvm.ptr<1>
            llvm.return }}"
    )
}

#[test]
fn math_is_linked_from_libdevice_and_is_exact_unless_asked() {
    let ptx = |op: &str, options| compile(&computing(&format!("%r = math.{op} : f32")), options).unwrap();
    for op in ["exp %x", "log %x", "erf %x", "powf %x, %y", "tanh %x", "absf %x", "fma %x, %y, %x"] {
        assert!(!ptx(op, CompileOptions::new()).contains(".extern"), "{op}");
    }
    assert!(ptx("sqrt %x", CompileOptions::new()).contains("sqrt.rn.f32"));
    assert!(ptx("sqrt %x", CompileOptions::new().flush_to_zero(true)).contains("sqrt.rn.ftz.f32"));
    assert!(ptx("sqrt %x", CompileOptions::new().fast_math(true)).contains("sqrt.approx"));
}

#[test]
fn a_function_that_is_only_named_like_libdevices_keeps_its_effects() {
    for (dialect, attributes) in [("llvm", "internal"), ("func", "private")] {
        let call = format!("{dialect}.call @__nv_barrier_impl() : () -> ()\n");
        let text = format!("{dialect}.func {attributes} @__nv_barrier_impl() {{ nvvm.barrier0\n {dialect}.return }}\n")
            + &computing(&format!("{call}{call} %r = math.exp %x : f32"));
        assert_eq!(compile(&text, CompileOptions::new()).unwrap().matches("bar.sync").count(), 2, "{dialect}");

        let context = context();
        let mut module = parse_module(&context, &text, "k.mlir").unwrap();
        let manager = PassManager::new(&context);
        manager.add_pass(cse_pass(&registry()));
        manager.add_pass(dce_pass(&registry()));
        manager.run(&mut module).unwrap();
        assert_eq!(module.as_operation().to_string().matches("call @__nv_barrier_impl").count(), 2, "{dialect}");
    }
}

#[test]
fn calls_that_are_only_named_like_libdevices_are_not_merged() {
    let calls = "%a = llvm.call @__nv_ticket() : () -> f32
        %b = llvm.call @__nv_ticket() : () -> f32
        %r = llvm.fsub %a, %b : f32";
    let ran = crate::support::opt(&["--cse", "-"], "llvm.func @__nv_ticket() -> f32\n".to_string() + &computing(calls));
    assert_eq!(ran.out.matches("llvm.call").count(), 2, "{}", ran.err);
}

#[test]
fn math_changes_the_name_of_no_function() {
    let text = "func.func private @__nv_j0f(f32) -> f32
        llvm.func @k(%out: !llvm.ptr<1>, %x: f32) attributes {nvvm.kernel} {
            %y = func.call @__nv_j0f(%x) : (f32) -> f32
            %r = math.exp %y : f32
            llvm.store %r, %out : f32, !llvm.ptr<1>
            llvm.return }";
    let ptx = compile(text, CompileOptions::new()).unwrap();
    assert_eq!((ptx.matches(".visible").count(), ptx.matches(".extern").count()), (1, 0), "{ptx}");
}

#[test]
fn a_remainder_is_libdevices_whatever_else_the_module_has() {
    let code = |remainder: &str, other: &str| {
        let body = format!("%r = {remainder} %x, %y : f32\n{other}");
        compile(&computing(&body), CompileOptions::new()).unwrap()
    };
    let exact = code("arith.remf", "%unused = math.exp %x : f32");
    // LLVM's own is a division that is rounded to a whole number, and has no loop.
    assert!(exact.contains("bra"), "{exact}");
    for (remainder, other) in [("arith.remf", ""), ("llvm.frem", ""), ("llvm.frem", "%unused = math.exp %x : f32")] {
        assert_eq!(code(remainder, other), exact, "{remainder} with `{other}`");
    }
}

#[test]
fn an_op_that_no_conversion_takes_is_named() {
    for (name, body) in [
        ("math.clampf", "%r = math.clampf %x to [%y, %y] : f32"),
        (
            "vector.multi_reduction",
            "%v = vector.broadcast %x : f32 to vector<4x4xf32>
             %r = vector.multi_reduction <add>, %v, %y [0, 1] : vector<4x4xf32> to f32",
        ),
    ] {
        let error = compile(&computing(body), CompileOptions::new()).unwrap_err();
        assert!(error.message().starts_with(&format!("MLIR's conversions cannot lower this `{name}`")), "{error}");
        assert_eq!(error.location().unwrap().line as usize, 1 + body.lines().count());
    }
}

#[test]
fn a_missing_library_is_named() {
    let error = compile(&computing("%r = math.erf %x : f32"), CompileOptions::new().libdevice("/none/libdevice.bc"))
        .unwrap_err();
    assert!(error.kind() == ErrorKind::Tool && error.message().starts_with("cannot link /none/libdevice.bc: No such"));
    let text = "llvm.func @__nv_nothing(f32) -> f32\n".to_string()
        + &computing("%r = llvm.call @__nv_nothing(%x) : (f32) -> f32");
    assert!(compile(&text, CompileOptions::new()).unwrap_err().message().contains("has no function `__nv_nothing`"));
    let not_bitcode = CompileOptions::new().link(crate::support::path("install"));
    assert!(compile(&text, not_bitcode).unwrap_err().help().unwrap().contains("LLVM bitcode"));
}

#[test]
fn only_what_is_called_is_linked_from_the_callers_bitcode() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let library = "define float @halve(float %x) {\n %r = fmul float %x, 0.5\n ret float %r\n}\ndefine void @unused() { ret void }";
    TOOLS.llvm_tool("llvm-as", &["-o", file.path().to_str().unwrap()], library).unwrap();
    let text = "llvm.func @halve(f32) -> f32\n".to_string() + &computing("%r = llvm.call @halve(%x) : (f32) -> f32");
    let ptx = compile(&text, CompileOptions::new().link(file.path())).unwrap();
    assert!(ptx.contains("0f3F000000") && !ptx.contains("halve") && !ptx.contains("unused"), "{ptx}");
}

#[test]
fn each_option_changes_the_ptx_as_it_says() {
    let text = computing(
        "%p = arith.mulf %x, %y : f32\n%s = arith.addf %p, %x : f32\n%r = arith.divf %s, %y : f32\n%dead = arith.subf %x, %y : f32",
    );
    let cases = [
        (CompileOptions::new(), "div.rn.f32", "fma."),
        (CompileOptions::new().fast_math(true), "fma.rn.f32", "div.rn"),
        (CompileOptions::new().flush_to_zero(true), "add.rn.ftz.f32", "add.rn.f32"),
        (CompileOptions::new().max_registers(40), ".maxnreg 40", ".loc"),
        (CompileOptions::new().line_info(true), ".loc\t1 2 ", "maxnreg"),
    ];
    for (options, present, absent) in cases {
        let ptx = compile(&text, options).unwrap();
        assert!(ptx.contains(present) && !ptx.contains(absent), "{present}:\n{ptx}");
    }
    let spilled = computing(
        "%one = llvm.mlir.constant(1 : i32) : i32\n%slot = llvm.alloca %one x f32 : (i32) -> !llvm.ptr
         llvm.store %x, %slot : f32, !llvm.ptr\n%r = llvm.load %slot : !llvm.ptr -> f32",
    );
    let has_stack = |level| compile(&spilled, CompileOptions::new().opt_level(level)).unwrap().contains(".local");
    assert!(has_stack(OptLevel::O0) && !has_stack(OptLevel::O1));
    assert_eq!(compile(&text, CompileOptions::new().max_registers(0)).unwrap_err().field(), Some("max_registers"));
}

#[test]
fn gpu_functions_assertions_and_printing_compile() {
    let text = r#"gpu.module @m { gpu.func @k(%n: i32, %fine: i1) kernel {
        %t = gpu.thread_id x
        cf.assert %fine, "n is out of range"
        gpu.barrier
        gpu.printf "%d %lld\n", %n, %t : i32, index
        gpu.return } }"#;
    let ptx = compile(text, CompileOptions::new()).unwrap();
    [".entry k(", "__assertfail", "vprintf", "bar.sync", "%tid.x"]
        .iter()
        .for_each(|part| assert!(ptx.contains(part), "{part}:\n{ptx}"));
    let asserting = "llvm.func @k(%fine: i1) attributes {nvvm.kernel} {\ncf.assert %fine, \"wrong\"\nllvm.return }";
    assert!(compile(asserting, CompileOptions::new()).unwrap().contains("__assertfail"));
}

#[test]
fn vector_and_math_ops_do_not_bring_the_merging_of_blocks_back() {
    let hazard = crate::support::Hazard::named("merged-activemask");
    let extra = "%v = vector.broadcast %n : i32 to vector<2xi32>\n%m = math.ctpop %n : i32\n  %low =";
    let ran = crate::support::opt(&["--emit=ptx", "--target=sm_90", "-"], hazard.text.replace("%low =", extra));
    assert_eq!((ran.err.as_str(), hazard.complaint(&ran.out)), ("", None));
}

#[test]
fn a_builders_location_reaches_the_ptx_and_the_cubin() {
    let context = context();
    let module = kernel(&context, "sm_80", &["!llvm.ptr<1>"], |b, p| {
        let b = b.at_ref(b.block(), Location::new(&context, "softmax.py", 42, 7));
        keep(&b, b.clock().build()?, p[0]);
        let b = b.at_ref(b.block(), Location::new(&context, "reduce.py", 9, 1));
        keep(&b, b.clock().build()?, p[0]);
        Ok(())
    });
    let module = module.unwrap();
    let ptx = module.compile_to_ptx().unwrap();
    assert!(ptx.contains(" 42 7") && ptx.contains("softmax.py\"") && ptx.contains("reduce.py\""), "{ptx}");
    let cubin = assemble(&ptx, target("sm_80")).unwrap();
    assert!(cubin.bytes.windows(10).any(|bytes| bytes == b"softmax.py") && cubin.messages.is_empty());
    assert!(!module.compile_with(&CompileOptions::new().line_info(false)).unwrap().contains(".loc"));
}

#[test]
fn what_ptxas_reports_comes_back_as_data() {
    let each = |line: &dyn Fn(usize) -> String| (0..64).map(line).collect::<String>();
    let ptx = format!(
        ".version 7.0\n.target sm_80\n.address_size 64\n.entry idle() .minnctapersm 2 {{ ret; }}
        .entry hungry(.param .u64 out) {{ .reg .b64 p; .reg .b32 r<64>; .shared .b32 s[100]; ld.param.u64 p, [out];
        {}{}ret; }}",
        each(&|number| format!("ld.volatile.shared.b32 r{number}, [s];\n")),
        each(&|number| format!("st.volatile.global.b32 [p], r{number};\n")),
    );
    let usage = |options: AssembleOptions| {
        let cubin = assemble_with(&ptx, target("sm_80"), &options).unwrap();
        assert!(cubin.warnings.iter().any(|warning| warning.contains("minnctapersm")), "{cubin:?}");
        assert!(cubin.kernels.len() == 2 && !cubin.messages.contains("Used"));
        cubin.kernels.into_iter().find(|kernel| kernel.name == "hungry").unwrap()
    };
    let (free, limited) = (usage(AssembleOptions::new()), usage(AssembleOptions::new().max_registers(32)));
    assert!(
        free.registers > 64 && (free.shared_bytes, free.spill_store_bytes, free.stack_bytes) == (400, 0, 0),
        "{free:?}"
    );
    assert!(limited.registers <= 32 && limited.spill_load_bytes > 0 && limited.stack_bytes > 0, "{limited:?}");
    let error = assemble_with(&ptx, target("sm_80"), &AssembleOptions::new().flag("--warning-as-error")).unwrap_err();
    assert!(error.kind() == ErrorKind::Tool && error.message().contains("minnctapersm"), "{error}");
}

#[test]
fn harden_pass_hardens_a_module_and_says_why_it_cannot_run_elsewhere() {
    let context = context();
    let text = crate::support::read("hazards/duplicated-helper.mlir");
    let [mut by_pass, mut by_call] = [(); 2].map(|()| parse_module(&context, &text, "k.mlir").unwrap());
    let manager = PassManager::new(&context);
    manager.add_pass(harden_pass(&registry()));
    manager.run(&mut by_pass).unwrap();
    assert!(harden(&mut by_call, &registry()).unwrap() > 0);
    assert_eq!(by_pass.as_operation().to_string(), by_call.as_operation().to_string());
    assert!(by_pass.as_operation().verify());

    let said = Rc::new(RefCell::new(String::new()));
    let sink = said.clone();
    context.attach_diagnostic_handler(move |diagnostic| sink.replace(diagnostic.to_string()).is_empty());
    let misplaced = PassManager::new(&context);
    misplaced.nested_under("llvm.func").add_pass(harden_pass(&registry()));
    assert_eq!(misplaced.run(&mut by_pass), Err(melior::Error::RunPass));
    assert!(said.borrow().starts_with("`harden_pass` cannot run on `llvm.func`"), "{said:?}");
}

#[test]
fn llvms_own_math_compiles_beside_the_gpu_dialect() {
    let text = "llvm.func @k(%out: !llvm.ptr<1>, %x: f32) attributes {nvvm.kernel} {
  gpu.barrier
  %root = llvm.intr.sqrt(%x) : (f32) -> f32
  %whole = llvm.intr.floor(%root) : (f32) -> f32
  llvm.store %whole, %out : f32, !llvm.ptr<1>
  llvm.return
}";
    let ran = crate::support::opt(&["--emit", "ptx", "--target", "sm_80", "-"], text);
    assert!(ran.out.contains("sqrt.rn.f32") && ran.out.contains("cvt.rmi.f32.f32"), "{}", ran.err);
}
