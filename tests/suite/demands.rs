//! Calls that have the right types, and would still give a wrong kernel.

mod fragments;
mod loops;
mod matrices;
mod numbers;
mod ranges;
mod stores;

use crate::support::{kernel, target};
use nvvm_ops::{Cursor, ErrorKind, GpuModule, Result, Value};

const GLOBAL: &str = "!llvm.ptr<1>";

#[track_caller]
fn refused<T>(outcome: Result<T>, text: &str) {
    crate::tensor::assert_refused(outcome, ErrorKind::Argument, text);
}

#[track_caller]
fn assembled(module: &GpuModule) -> String {
    let ptx = module.compile_to_ptx().unwrap();
    nvvm_ops::assemble(&ptx, module.builder().target()).unwrap();
    ptx
}

#[track_caller]
fn ptx_of(
    gpu: &str,
    types: &[&str],
    body: impl for<'c, 'a> FnOnce(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<()>,
) -> String {
    assembled(&kernel(&nvvm_ops::context(), gpu, types, body).unwrap())
}

fn module<'c>(context: &'c nvvm_ops::Context, gpu: &str) -> GpuModule<'c> {
    GpuModule::new(context, &nvvm_ops::registry(), target(gpu)).unwrap()
}

/// What each volatile store writes, where all write constants.
#[track_caller]
fn stored(ptx: &str) -> Vec<i64> {
    let stores = ptx.lines().filter(|line| line.contains("st.volatile"));
    let numbers: Option<_> = stores.map(|line| line.rsplit(' ').next()?.trim_end_matches(';').parse().ok()).collect();
    numbers.unwrap_or_else(|| panic!("a store is not of a constant: {ptx}"))
}
