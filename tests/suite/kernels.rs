//! Whole kernels through the typed layer: control flow, helpers, waits, printing and rewriting.

mod exits;
mod flow;
mod helpers;
mod own_waits;
mod printing;
mod rewriting;
mod waits;

use crate::support::{keep, ptx_as_built, target};
use nvvm_ops::{
    Context, Cursor, ErrorKind, GpuModule, Result, StructureOps, Typed, Value,
    kind::{Global, I1, I32, Ptr},
    melior::{
        dialect::arith::{self, CmpiPredicate},
        ir::operation::OperationLike,
    },
};

/// Where a kernel writes, and two numbers that the compiler does not know.
type Given<'c, 'a> = (Value<'c, 'a>, Typed<'c, 'a, I32>, Typed<'c, 'a, I1>);

fn module<'c>(context: &'c Context, gpu: &str) -> GpuModule<'c> {
    GpuModule::new(context, &nvvm_ops::registry(), target(gpu)).unwrap()
}

fn add_kernel<'c, 'm>(
    module: &'m GpuModule<'c>,
    body: impl FnOnce(&Cursor<'c, 'm>, Given<'c, 'm>) -> Result<()>,
) -> Result<()> {
    module.kernel("k").params::<(Ptr<Global>, I32, I1)>().body(|b, (out, n, flag)| body(b, (out.value(), n, flag)))
}

/// The PTX from our pipeline and from a stock one. Both must assemble, and `harden` must have nothing to add.
#[track_caller]
fn both_ways(mut module: GpuModule) -> [String; 2] {
    assert!(module.module().as_operation().verify(), "{module}");
    let ours = module.compile_to_ptx().unwrap();
    nvvm_ops::assemble(&ours, module.builder().target()).unwrap();
    let (stock, before) = (ptx_as_built(&module), module.to_string());
    assert_eq!(nvvm_ops::harden(module.module_mut(), &nvvm_ops::registry()).unwrap(), 0, "{before}\n{module}");
    [ours, stock]
}

#[track_caller]
fn compiled(gpu: &str, body: impl for<'c, 'm> FnOnce(&Cursor<'c, 'm>, Given<'c, 'm>) -> Result<()>) -> [String; 2] {
    let context = nvvm_ops::context();
    let module = module(&context, gpu);
    add_kernel(&module, body).unwrap();
    both_ways(module)
}

/// What the volatile stores write, if those are all constants.
fn stored(ptx: &str) -> Option<Vec<i64>> {
    let stores = ptx.lines().filter(|line| line.contains("st.volatile"));
    stores.map(|line| line.rsplit(' ').next()?.trim_end_matches(';').parse().ok()).collect()
}

/// Holds both pipelines to the constants that a kernel stores, once LLVM has run its loops.
#[track_caller]
fn assert_stores(expected: &[i64], body: impl for<'c, 'm> FnOnce(&Cursor<'c, 'm>, Given<'c, 'm>) -> Result<()>) {
    for ptx in compiled("sm_80", body) {
        assert_eq!(stored(&ptx).as_deref(), Some(expected), "{ptx}");
    }
}

#[track_caller]
fn assert_error<T>(outcome: Result<T>, kind: ErrorKind, message: &str) {
    let Err(error) = outcome else { panic!("no error, where this was expected: {message}") };
    assert_eq!((error.kind(), error.message()), (kind, message));
    assert!(error.help().is_some(), "{error}");
}

#[track_caller]
fn assert_refused(
    kind: ErrorKind,
    message: &str,
    body: impl for<'c, 'm> FnOnce(&Cursor<'c, 'm>, Given<'c, 'm>) -> Result<()>,
) {
    let context = nvvm_ops::context();
    assert_error(add_kernel(&module(&context, "sm_90a"), body), kind, message);
}

fn show<'c, 'a>(b: &Cursor<'c, 'a>, value: impl Into<Value<'c, 'a>>, out: Value<'c, 'a>) -> Result<()> {
    keep(b, value, out);
    Ok(())
}

// These two are melior's own ops, so every test that uses them mixes the two.
fn sum<'c, 'a>(b: &Cursor<'c, 'a>, x: impl Into<Value<'c, 'a>>, y: impl Into<Value<'c, 'a>>) -> Result<Value<'c, 'a>> {
    Ok(b.insert(arith::addi(x.into(), y.into(), b.location()))?.result(0)?.into())
}

fn below<'c, 'a>(b: &Cursor<'c, 'a>, x: impl Into<Value<'c, 'a>>, limit: i32) -> Result<Value<'c, 'a>> {
    let test =
        arith::cmpi(b.builder().context(), CmpiPredicate::Slt, x.into(), b.constant(limit)?.into(), b.location());
    Ok(b.insert(test)?.result(0)?.into())
}
