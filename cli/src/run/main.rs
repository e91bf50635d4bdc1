//! `nvvm-run`: runs a PTX kernel on the CPU, and finds its races, deadlocks and missed waits.

mod arguments;
mod command;
mod launch_file;
mod npy;
mod trace;

/// The checks make many small objects, and fresh memory costs far less in this allocator's large pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    command::main(nvvm_ops::registry())
}
