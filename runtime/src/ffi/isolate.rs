//! Runs LLVM where an abort cannot take the caller with it.
//!
//! LLVM reports many faults by ending the process, and no handler can resume after one. So the work
//! runs in a forked child, which needs no tool on the machine beyond what is already linked.

use nvvm_model::{Error, ErrorKind, Result};

/// MLIR's parser and LLVM's passes recurse on their input.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread whose stack is large enough for MLIR.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Error::new(ErrorKind::Tool, format!("cannot start a thread: {error}")))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// What the work returned, or if it died, what it wrote to standard error.
pub type Outcome = std::result::Result<String, String>;

#[cfg(not(unix))]
pub fn run(work: impl Fn() -> String) -> Result<Outcome> {
    Ok(Ok(work()))
}

#[cfg(unix)]
pub use unix::run;

#[cfg(unix)]
mod unix {
    use super::{Error, ErrorKind, Outcome, Result};
    use std::{
        fs::File,
        io::{self, Read, Seek, Write},
        os::fd::{AsRawFd, FromRawFd},
        panic::{AssertUnwindSafe, catch_unwind},
        time::{Duration, Instant},
    };

    /// Ends what the child wrote, so that a partial answer is not taken for a whole one.
    const END: char = '\u{4}';
    /// A child that sleeps this long waits for a lock that another thread held at the fork.
    const STALL: Duration = Duration::from_secs(3);
    const ATTEMPTS: usize = 4;

    /// Runs `work` in a child process, so that nothing it changes is seen here.
    pub fn run(work: impl Fn() -> String) -> Result<Outcome> {
        let failed =
            |error: String| Error::new(ErrorKind::Tool, format!("cannot run LLVM in a process of its own: {error}"));
        for _ in 0..ATTEMPTS {
            if let Some(outcome) = attempt(&work).map_err(|error| failed(error.to_string()))? {
                return Ok(outcome);
            }
        }
        Err(failed("it kept stalling".into()))
    }

    fn unnamed_file() -> io::Result<File> {
        // SAFETY: the name is a C string, and a new descriptor has no other owner.
        unsafe {
            match libc::memfd_create(c"nvvm".as_ptr(), libc::MFD_CLOEXEC) {
                -1 => Err(io::Error::last_os_error()),
                descriptor => Ok(File::from_raw_fd(descriptor)),
            }
        }
    }

    fn attempt(work: &impl Fn() -> String) -> io::Result<Option<Outcome>> {
        let (mut answer, mut messages) = (unnamed_file()?, unnamed_file()?);
        // SAFETY: the child has one thread, and leaves by `_exit`, so it never runs the parent's
        // destructors or returns to its code. It may meet a lock that another thread held, which
        // `finished` notices.
        let child = unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
                libc::dup2(messages.as_raw_fd(), libc::STDERR_FILENO);
                if let Ok(text) = catch_unwind(AssertUnwindSafe(work)) {
                    let _ = answer.write_all(format!("{text}{END}").as_bytes());
                }
                libc::_exit(0);
            }
            child
        };
        if child < 0 {
            return Err(io::Error::last_os_error());
        }
        if !finished(child) {
            return Ok(None);
        }
        Ok(Some(match contents(&mut answer)?.strip_suffix(END) {
            Some(text) => Ok(text.into()),
            None => Err(contents(&mut messages)?),
        }))
    }

    /// Waits for the child. False if it stalled and was killed.
    fn finished(child: libc::pid_t) -> bool {
        let (mut awake, mut pause) = (Instant::now(), Duration::from_micros(200));
        // SAFETY: `child` is this process's own, and has not been waited for.
        while unsafe { libc::waitpid(child, std::ptr::null_mut(), libc::WNOHANG) } == 0 {
            if !is_asleep(child) {
                awake = Instant::now();
            } else if awake.elapsed() > STALL {
                // SAFETY: as above.
                unsafe {
                    libc::kill(child, libc::SIGKILL);
                    libc::waitpid(child, std::ptr::null_mut(), 0);
                }
                return false;
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(10));
        }
        true
    }

    /// Linux tells; elsewhere the child counts as awake.
    fn is_asleep(child: libc::pid_t) -> bool {
        std::fs::read_to_string(format!("/proc/{child}/stat"))
            .is_ok_and(|stat| stat.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with('S')))
    }

    fn contents(file: &mut File) -> io::Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
