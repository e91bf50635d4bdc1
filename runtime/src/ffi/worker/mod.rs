//! A second process of this same program, where an abort in LLVM cannot take the caller with it.
//!
//! It is started afresh and not forked, since a fork copies locks that other threads hold. It
//! serves one request at a time, is kept for the next, and ends as soon as its parent does.

mod message;
#[cfg(target_os = "linux")]
mod process;
#[cfg(target_os = "linux")]
pub mod start;

pub use message::{Message, decoded, encoded};
pub(crate) use message::{message_as_text, message_enum, message_struct};
#[cfg(target_os = "linux")]
pub use process::ask;

/// What answers a request. Both are [`encoded`].
pub type Service = fn(Vec<u8>) -> Vec<u8>;

/// The worker's answer, or if it crashed, how that happened.
pub type Outcome = Result<Vec<u8>, Death>;

/// How a worker crashed in the middle of a request.
pub struct Death {
    /// Its exit status in words, such as `signal: 6 (SIGABRT)`.
    pub status: String,
    /// What it wrote to standard error.
    pub said: String,
}

/// What makes a program able to act as its own worker. See [`worker_entry`].
pub struct Entry {
    /// Runs before `main`, and takes the process over if it was started as a worker.
    pub hook: &'static extern "C" fn(),
    pub service: Service,
    /// Runs on the service's thread while nobody waits for an answer.
    pub between_requests: fn(),
}

/// Without a way to start a worker, the request is served in this process.
#[cfg(not(target_os = "linux"))]
pub fn ask(entry: &Entry, request: Vec<u8>) -> nvvm_model::Result<Outcome> {
    super::stack::on_large_stack(|| Ok((entry.service)(request)))
}

/// Defines the static [`Entry`] of a service.
macro_rules! worker_entry {
    ($name:ident, $service:path, $between_requests:path) => {
        #[allow(unsafe_code)]
        static $name: $crate::ffi::worker::Entry = {
            #[used]
            #[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
            static HOOK: extern "C" fn() = hook;

            extern "C" fn hook() {
                #[cfg(target_os = "linux")]
                $crate::ffi::worker::start::serve_if_asked(&$name);
            }
            $crate::ffi::worker::Entry { hook: &HOOK, service: $service, between_requests: $between_requests }
        };
    };
}

pub(crate) use worker_entry;
