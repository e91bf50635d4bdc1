//! Compiling in a real host: many threads, a large heap, signals, and resources that run out.

use crate::support::{nvvm_opt, path, read, target};
use nvvm_ops::*;
use std::{
    fs,
    hint::black_box,
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

fn compile(text: &str, isolation: Isolation) -> Result<String> {
    let context = context();
    let module = parse_module(&context, text, "k.mlir")?;
    let options = CompileOptions::new().target(target("sm_90")).isolation(isolation);
    Ok(compile_with(&module, &registry(), &options)?.concat())
}

#[test]
fn sixteen_threads_compile_both_ways_in_a_large_and_busy_host() {
    let text = read("hazards/duplicated-ldmatrix-in-loop.mlir");
    let (heap, done) = (black_box(vec![1_u8; 2 << 30]), AtomicBool::new(false));
    let compiled: Vec<Result<String>> = thread::scope(|scope| {
        scope.spawn(|| {
            for size in (4..22).cycle().take_while(|_| !done.load(Ordering::Relaxed)) {
                black_box(vec![1_u8; 1 << size]);
            }
        });
        let ways = [Isolation::Isolated, Isolation::InProcess];
        let text = text.as_str();
        let work = move |first: usize| [0, 1, 2, 3].map(|turn| compile(text, ways[(first + turn) % 2]));
        let threads: Vec<_> = (0..16).map(|first| scope.spawn(move || work(first))).collect();
        let joined: Vec<_> = threads.into_iter().map(|thread| thread.join()).collect();
        done.store(true, Ordering::Relaxed);
        joined.into_iter().flat_map(|compiled| compiled.unwrap()).collect()
    });
    black_box(heap);
    assert!(compiled[0].as_ref().unwrap().contains("ldmatrix"));
    assert_eq!(compiled, vec![compiled[0].clone(); 64]);
}

#[test]
fn compiling_goes_on_after_a_crash_and_after_the_starting_thread_has_ended() {
    let foreign = "llvm.func @k(%out: !llvm.ptr<1>) attributes {nvvm.kernel} {
        %r = llvm.call_intrinsic \"llvm.amdgcn.workitem.id.x\"() : () -> i32
        llvm.store %r, %out : i32, !llvm.ptr<1>
        llvm.return }";
    let error = compile(foreign, Isolation::Isolated).unwrap_err();
    assert!(error.kind() == ErrorKind::Ir && error.message().contains("Cannot select"), "{error}");
    for _ in 0..2 {
        let good = thread::spawn(|| compile(&read("hazards/merged-smid.mlir"), Isolation::Isolated));
        assert!(good.join().unwrap().unwrap().contains("%smid"));
    }
}

/// Waits up to a minute for `found`, which only bounds a hang.
fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> Option<T> {
    (0..6000).find_map(|_| {
        thread::sleep(Duration::from_millis(10));
        found()
    })
}

/// A process's state and parent.
fn state(process: &str) -> Option<(String, String)> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let mut fields = stat.rsplit_once(") ")?.1.split(' ').map(String::from);
    fields.next().zip(fields.next())
}

#[test]
fn the_worker_ends_with_its_parent_in_the_middle_of_a_request() {
    // Each function calls the next twice, so that inlining them all would take for ever.
    let call = |next: usize| format!("llvm.call @f{next}(%p) : (!llvm.ptr<1>) -> ()\n");
    let function = |number: usize| {
        let calls = if number < 22 { call(number + 1).repeat(2) } else { String::new() };
        let load = "%v = llvm.load volatile %p : !llvm.ptr<1> -> i32";
        format!(
            "llvm.func @f{number}(%p: !llvm.ptr<1>) attributes {{always_inline}} {{\n{load}\n{calls}llvm.return }}\n"
        )
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, (0..=22).map(function).collect::<String>()).unwrap();
    let mut command = Command::new(nvvm_opt());
    let mut parent =
        command.args(["--emit=ptx", "--target=sm_80"]).arg(file.path()).stdout(Stdio::null()).spawn().unwrap();
    let is_busy_child = |process: &String| {
        let pages = fs::read_to_string(format!("/proc/{process}/statm")).unwrap_or_default();
        let resident = pages.split(' ').nth(1).and_then(|pages| pages.parse::<usize>().ok());
        state(process).is_some_and(|(_, own)| own == parent.id().to_string()) && resident > Some((200 << 20) / 4096)
    };
    let processes = || fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let worker = eventually(|| processes().find(is_busy_child));
    assert!(Command::new("kill").args(["-TERM", &parent.id().to_string()]).status().unwrap().success());
    parent.wait().unwrap();
    let worker = worker.expect("no worker got busy");
    assert!(eventually(|| state(&worker).is_none_or(|(state, _)| state == "Z").then_some(())).is_some());
}

#[test]
fn a_worker_that_cannot_start_names_the_cause() {
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -n 4; exec \"$0\" --emit=ptx --target=sm_80 \"$1\""]);
    let output = command.arg(nvvm_opt()).arg(path("hazards/merged-smid.mlir")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{said}");
    assert!(said.contains("cannot start a process to run LLVM in: Too many open files"), "{said}");
}

#[test]
fn deep_nesting_is_refused_or_parsed_on_a_small_stack() {
    let nested = |open: &str, close: &str, depth: usize| {
        let text = format!("llvm.func @k() attributes {{a.b = {}i32{}}}", open.repeat(depth), close.repeat(depth));
        let parse = move || parse_module(&context(), &text, "deep.mlir").map(drop);
        thread::Builder::new().stack_size(256 << 10).spawn(parse).unwrap().join().unwrap()
    };
    for (open, close) in [("[", "]"), ("{a = ", "}"), ("tuple<", ">"), ("() -> (", ")")] {
        let error = nested(open, close, 60_000).unwrap_err();
        assert_eq!((error.message(), error.location().unwrap().line), ("brackets nest more than 2000 deep here", 1));
        assert_eq!(nested(open, close, 1_900), Ok(()));
    }
}

#[test]
fn only_an_explicit_setting_outranks_the_ptxas_on_the_path() {
    const ASKED: &str = "NVVM_TEST_ASSEMBLES";
    if std::env::var_os(ASKED).is_some() {
        return println!("{:?}", assemble("", target("sm_80")).map(drop));
    }
    let folder = tempfile::tempdir().unwrap();
    for name in ["ptxas", "named"] {
        let file = folder.path().join(name);
        fs::write(&file, format!("#!/bin/sh\necho this is {name} >&2; exit 1\n")).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    }
    // This program lies below a `.toolchain` that has a ptxas.
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args(["only_an_explicit_setting", "--nocapture"]).env(ASKED, "1").env("PATH", folder.path());
    let said = |command: &mut Command| String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(said(again.env_remove("NVVM_PTXAS")).contains("this is ptxas"));
    assert!(said(again.env("NVVM_PTXAS", folder.path().join("named"))).contains("this is named"));
}

#[test]
fn math_that_needs_a_c_library_is_sent_to_libdevice() {
    let mlir = "llvm.func @k(%out: !llvm.ptr<1>, %x: f32) attributes {nvvm.kernel} {
        %r = llvm.intr.sin(%x) : (f32) -> f32
        llvm.store %r, %out : f32, !llvm.ptr<1>
        llvm.return }";
    let llvm = "define ptx_kernel void @k(ptr %out, double %x) {
        %r = call double @llvm.exp.f64(double %x)
        store double %r, ptr %out
        ret void }";
    for (format, text, name) in [("mlir", mlir, "`llvm.intr.sin`"), ("llvm", llvm, "`llvm.exp.f64`")] {
        let said =
            crate::support::opt(&["--emit", "ptx", "--target", "sm_80", "--input-format", format, "-"], text).err;
        assert!(said.contains(name) && said.contains(":2:") && said.contains("call libdevice"), "{said}");
    }
}
