//! Runs a program's whole work in a copy of its process, so that the program can outlive a crash.

use std::{fs, io, os::unix::process::ExitStatusExt, panic, process};

/// The child adds this to its status, since LLVM too ends a process with 1.
const FINISHED: i32 = 64;

/// How the work ended.
#[derive(Debug)]
pub enum Ending {
    /// It gave this status.
    Finished(u8),
    /// Its process ended first, in this way.
    Crashed(process::ExitStatus),
    /// It never started.
    NoProcess,
}

/// Runs `work`, which gives a status below 64, in a fork. Only a process with one thread can have one.
#[cfg(target_os = "linux")]
pub fn in_child(work: impl FnOnce() -> u8) -> Ending {
    if !fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1) {
        return Ending::NoProcess;
    }
    let (parent, mut status) = (process::id(), 0);
    // SAFETY: no other thread exists, so the copy inherits no lock that is held. It never returns from here.
    unsafe {
        // If the signal is ignored, as it may be by inheritance, the child's status is lost.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        let child = match libc::fork() {
            -1 => return Ending::NoProcess,
            0 => {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                let is_wanted = std::os::unix::process::parent_id() == parent;
                let given = is_wanted.then(|| panic::catch_unwind(panic::AssertUnwindSafe(work)).ok()).flatten();
                libc::_exit(given.map_or(1, |given| FINISHED + i32::from(given)))
            }
            child => child,
        };
        while libc::waitpid(child, &raw mut status, 0) == -1
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
    }
    let status = process::ExitStatus::from_raw(status);
    let given = status.code().and_then(|code| u8::try_from(code - FINISHED).ok());
    given.map_or(Ending::Crashed(status), Ending::Finished)
}

/// Elsewhere there is no telling how many threads the process has.
#[cfg(not(target_os = "linux"))]
pub fn in_child(_: impl FnOnce() -> u8) -> Ending {
    Ending::NoProcess
}
