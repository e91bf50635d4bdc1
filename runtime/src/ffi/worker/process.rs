//! The parent's side: starts workers, keeps the idle ones, and reports how one died.

use super::{
    Death, Entry, Outcome, message,
    start::{Holder, VARIABLE},
};
use nvvm_model::{Error, ErrorKind, Result};
use std::{
    env,
    fs::File,
    io::{self, Read, Seek},
    os::{
        fd::{FromRawFd, OwnedFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    path::Path,
    process::{self, Child, Command, Stdio},
    sync::{Mutex, PoisonError},
    thread,
    time::Duration,
};

/// How long a new worker may take to say that it is ready.
const START_TIMEOUT: Duration = Duration::from_secs(120);

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

struct Worker {
    child: Child,
    socket: UnixStream,
    /// Its standard error. Unlike a pipe, a file never fills up.
    messages: File,
    /// A fork of the host inherits the idle list, and must not use these workers.
    parent: u32,
}

/// Has a worker serve a request. The error is for a worker that cannot be started or heard from, or was killed.
pub fn ask(entry: &Entry, request: Vec<u8>) -> Result<Outcome> {
    let idle = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = std::iter::from_fn(|| idle().pop()).find_map(Worker::if_alive);
    let mut worker = kept.map_or_else(|| Worker::start(entry), Ok)?;
    match message::send(&request, &worker.socket).and_then(|()| message::receive(&worker.socket)) {
        Ok(answer) => {
            let mut idle = idle();
            let has_room = idle.len() < thread::available_parallelism().map_or(1, usize::from);
            if has_room && worker.messages.set_len(0).and_then(|()| worker.messages.rewind()).is_ok() {
                idle.push(worker);
            }
            Ok(Ok(answer))
        }
        Err(error) if has_hung_up(&error) => worker.death().map(Err),
        Err(error) => Err(failure(format!("cannot hear from the process that runs LLVM: {error}"))),
    }
}

fn has_hung_up(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
}

fn failure(message: String) -> Error {
    Error::new(ErrorKind::Tool, message).with_help("mend that, or compile with `Isolation::InProcess`")
}

impl Worker {
    fn start(entry: &Entry) -> Result<Self> {
        let failed = |why: &dyn std::fmt::Display| failure(format!("cannot start a process to run LLVM in: {why}"));
        let mut worker = Self::spawn(entry).map_err(|error| failed(&error))?;
        let socket = &worker.socket;
        let greeted = socket.set_read_timeout(Some(START_TIMEOUT)).and_then(|()| message::receive(socket));
        match greeted.and_then(|_| socket.set_read_timeout(None)) {
            Ok(()) => Ok(worker),
            Err(error) if has_hung_up(&error) => {
                let Death { status, said } = worker.death()?;
                Err(failed(&format!("it ended at once ({status}) {said}").trim_end()))
            }
            Err(error) => Err(failed(&format_args!("it did not answer: {error}"))),
        }
    }

    fn spawn(entry: &Entry) -> io::Result<Self> {
        let holder = Holder::of(entry).ok_or_else(|| io::Error::other("this program is linked statically"))?;
        let ((socket, theirs), messages) = (UnixStream::pair()?, unnamed_file()?);
        // This name works even if the program's file has been replaced since it started.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("nvvm-ops-worker").env(VARIABLE, holder.offset.to_string());
        // Symbolising a crash takes seconds.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        if let Some(library) = &holder.library {
            command.env("LD_PRELOAD", preloading(library)?);
        }
        let child = command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(messages.try_clone()?).spawn()?;
        Ok(Self { child, socket, messages, parent: process::id() })
    }

    fn if_alive(mut self) -> Option<Self> {
        (self.parent == process::id() && matches!(self.child.try_wait(), Ok(None))).then_some(self)
    }

    fn death(&mut self) -> Result<Death> {
        // A host that ignores SIGCHLD cannot learn the status.
        let status = self.child.wait().ok();
        status.and_then(|status| nvvm_toolkit::killed("the process that runs LLVM", status)).map_or(Ok(()), Err)?;
        let status = status.map_or_else(|| "status unknown".into(), |status| status.to_string());
        let mut said = Vec::new();
        let _ = self.messages.rewind().and_then(|()| self.messages.read_to_end(&mut said));
        let said = String::from_utf8_lossy(&said);
        Ok(Death { status, said: said.split("PLEASE submit").next().unwrap_or_default().trim().into() })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.parent == process::id() && matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

/// When this crate is in a library, such as a Python extension, the worker must load that before `main`.
fn preloading(library: &Path) -> io::Result<std::ffi::OsString> {
    let path = library.canonicalize()?;
    if path.to_string_lossy().contains([' ', ':']) {
        return Err(io::Error::other(format!("LD_PRELOAD cannot name {}, for its space or colon", path.display())));
    }
    let mut list = env::var_os("LD_PRELOAD").unwrap_or_default();
    list.push(" ");
    list.push(path);
    Ok(list)
}

fn unnamed_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and a new descriptor has no other owner.
    unsafe {
        match libc::memfd_create(c"nvvm-ops-messages".as_ptr(), libc::MFD_CLOEXEC) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(File::from_raw_fd(descriptor)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::worker_entry, *};

    fn panics(_: Vec<u8>) -> Vec<u8> {
        panic!("this service is broken")
    }

    fn rests() {}

    worker_entry!(BROKEN, panics, rests);

    #[test]
    fn a_worker_that_panics_ends_and_says_why() {
        let mut worker = Worker::start(&BROKEN).unwrap();
        worker.socket.set_read_timeout(Some(START_TIMEOUT)).unwrap();
        message::send(&[], &worker.socket).unwrap();
        let error = message::receive(&worker.socket).unwrap_err();
        assert!(has_hung_up(&error), "{error}");
        let Death { said, .. } = worker.death().unwrap();
        assert!(said.contains("this service is broken"), "{said}");
    }
}
