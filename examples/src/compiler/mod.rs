//! A compiler for a language in which each thread of a warp runs the same straight line.
//!
//! | Line | Meaning |
//! |---|---|
//! | `x = load` | The thread's element of the input |
//! | `y = 1.5`, `y = add a b`, `y = mul a b` | Arithmetic on `f32` |
//! | `y = shuffle x 4` | `x` of the lane whose number differs by xor 4 |
//! | `t = clock` | The cycle counter |
//! | `store x`, `time t0 t1` | Writes the thread's element of the output, or of the timings |
//!
//! The kernel is `main_kernel(input: *const f32, output: *mut f32, timings: *mut u64)`.

pub mod ir;
mod lower;
pub mod optimise;
pub mod parse;

use nvvm_ops::{Context, GpuModule, Target};
use std::error::Error;

/// Parses, optimises and lowers a program.
pub fn compile<'c>(
    context: &'c Context,
    file: &str,
    source: &str,
    target: Target,
) -> Result<GpuModule<'c>, Box<dyn Error>> {
    let program = parse::parse(source).map_err(|error| format!("{file}:{error}"))?;
    Ok(lower::lower(context, file, &optimise::optimise(program), target)?)
}
