//! The worker's side: takes the process over before the program's `main` can run.

use super::{Entry, message};
use crate::ffi::stack::on_large_stack;
use std::{
    env,
    ffi::{CStr, OsStr, c_char, c_int, c_void},
    os::{
        fd::FromRawFd,
        unix::{ffi::OsStrExt, net::UnixStream},
    },
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    ptr, slice,
    sync::mpsc,
    thread,
};

/// Set for a worker, to the hook's offset in its file, so that two copies of this crate stay apart.
pub(super) const VARIABLE: &str = "NVVM_OPS_WORKER";

/// The loaded program or shared library that holds the hook.
pub(super) struct Holder {
    /// `None` for the program itself.
    pub library: Option<PathBuf>,
    /// The hook's place, which is the same in every process.
    pub offset: usize,
    /// The constructors that the loader would run after the hook.
    later: &'static [Constructor],
}

type Constructor = extern "C" fn(c_int, *const *const c_char, *const *const c_char);

impl Holder {
    pub fn of(entry: &Entry) -> Option<Self> {
        extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
            // SAFETY: the loader describes a loaded object, and `search` is the pair below.
            unsafe {
                let (hook, found) = &mut *search.cast::<(usize, Option<Holder>)>();
                *found = Holder::holding(&*object, *hook);
                found.is_some().into()
            }
        }
        let mut search: (usize, Option<Self>) = (ptr::from_ref(entry.hook).addr(), None);
        // SAFETY: `search` outlives the call.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
        search.1
    }

    /// # Safety
    /// `object` must come from the loader.
    unsafe fn holding(object: &libc::dl_phdr_info, hook: usize) -> Option<Self> {
        const DT_INIT_ARRAY: usize = 25;
        const DT_INIT_ARRAYSZ: usize = 27;
        let base = object.dlpi_addr as usize;
        // SAFETY: the headers, the dynamic section and the constructors are mapped while the object is.
        unsafe {
            let headers = slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            let dynamic = headers.iter().find(|header| header.p_type == libc::PT_DYNAMIC)?;
            let count = dynamic.p_memsz as usize / size_of::<[usize; 2]>();
            let tags = slice::from_raw_parts((base + dynamic.p_vaddr as usize) as *const [usize; 2], count);
            let value = |wanted: usize| tags.iter().find(|[tag, _]| *tag == wanted).map(|[_, value]| *value);
            let start = base + value(DT_INIT_ARRAY)?;
            let end = start + value(DT_INIT_ARRAYSZ)?;
            (start..end).contains(&hook).then(|| {
                let name = OsStr::from_bytes(CStr::from_ptr(object.dlpi_name).to_bytes());
                let rest = slice::from_raw_parts(hook as *const Constructor, (end - hook) / size_of::<Constructor>());
                Self { library: (!name.is_empty()).then(|| name.into()), offset: hook - base, later: &rest[1..] }
            })
        }
    }
}

/// Returns at once in an ordinary process. In a worker it serves requests, and never returns.
pub fn serve_if_asked(entry: &'static Entry) {
    let Some(asked) = env::var_os(VARIABLE) else { return };
    let Some(holder) = Holder::of(entry).filter(|holder| asked == *holder.offset.to_string()) else { return };
    // LLVM is linked after this crate, so its own constructors have not run yet.
    let none: [*const c_char; 1] = [ptr::null()];
    holder.later.iter().for_each(|constructor| constructor(0, none.as_ptr(), none.as_ptr()));
    // SAFETY: the parent made standard input a socket, which nothing else here uses.
    let socket = unsafe {
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        UnixStream::from_raw_fd(libc::STDIN_FILENO)
    };
    let (requests, queue) = mpsc::channel();
    thread::scope(|scope| {
        // This thread keeps listening during a request, so that it sees at once when the parent is gone.
        scope.spawn(|| {
            while message::receive(&socket).is_ok_and(|request| requests.send(request).is_ok()) {}
            leave(0)
        });
        let socket = &socket;
        let serve = move || {
            let greeting = [Vec::new()].into_iter();
            greeting
                .chain(queue.into_iter().map(entry.service))
                .try_for_each(|answer| message::send(&answer, socket).map(|()| (entry.between_requests)()))
        };
        // A panic must end the process too, or the scope would wait for the listener, and the parent for us.
        if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(|| on_large_stack(serve))) {
            eprintln!("{error}");
        }
        leave(1)
    })
}

fn leave(status: c_int) {
    // SAFETY: it may be called at any time. The program's exit handlers belong to a `main` that never ran.
    unsafe { libc::_exit(status) }
}
