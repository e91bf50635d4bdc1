//! `nvvm-run`: runs a PTX kernel on the CPU, and finds its races, deadlocks and missed waits.

mod arguments;
mod command;
mod launch_file;
mod npy;
mod trace;

fn main() -> std::process::ExitCode {
    command::main(nvvm_ops::registry())
}
