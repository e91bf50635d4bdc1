//! A process that is killed says nothing of the input.

use super::ci::write;
use crate::support::nvvm_opt;
use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

/// The children of every thread of a process.
fn children(process: u32) -> String {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect()
}

#[test]
fn no_op_is_blamed_for_a_killed_worker() {
    let folder = tempfile::tempdir().unwrap();
    // The worker opens the library while it compiles, and waits there, since that is a pipe.
    let library = folder.path().join("library.bc");
    assert!(Command::new("mkfifo").arg(&library).status().unwrap().success());
    let text = format!(
        "gpu.module @m [#nvvm.target<chip = \"sm_80\", link = [{library:?}]>] {{
         llvm.func @k(%p: !llvm.ptr, %x: i32) attributes {{nvvm.kernel}} {{ llvm.store %x, %p : i32, !llvm.ptr llvm.return }} }}"
    );
    let mut command = Command::new(nvvm_opt());
    let parent = command.args(["--emit=ptx", &write(&folder, "k.mlir", text)]).stderr(Stdio::piped()).spawn().unwrap();
    let writer = thread::spawn(move || fs::File::create(library).unwrap());
    while !writer.is_finished() {
        assert!(fs::read_to_string(format!("/proc/{}/stat", parent.id())).is_ok_and(|stat| !stat.contains(") Z ")));
        thread::sleep(Duration::from_millis(10));
    }
    assert!(Command::new("kill").args(["-KILL", children(parent.id()).trim()]).status().unwrap().success());
    let output = parent.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("killed") && !said.contains("llvm.store"), "{said}");
}

#[test]
fn a_killed_ptxas_has_not_judged_the_assembly() {
    let folder = tempfile::tempdir().unwrap();
    let script = write(&folder, "script", "#!/bin/sh\nkill -KILL $$\n");
    // Another process writes it: a file open in this one could be busy when another test forks.
    let ptxas = folder.path().join("ptxas");
    assert!(Command::new("cp").arg(script).arg(&ptxas).status().unwrap().success());
    fs::set_permissions(&ptxas, fs::Permissions::from_mode(0o755)).unwrap();
    let input = write(
        &folder,
        "k.ll",
        "define ptx_kernel void @k() {\n call void asm sideeffect \"new.op;\", \"\"()\n ret void\n}",
    );
    let output = Command::new(nvvm_opt())
        .args(["--emit=ptx", "--target=sm_80", &input])
        .env("NVVM_PTXAS", ptxas)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && output.stdout.is_empty() && said.contains("killed"), "{said}");
}
