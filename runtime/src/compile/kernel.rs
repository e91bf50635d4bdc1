//! From a function that defines a kernel to a kernel that can be launched.

use crate::build::{builder::context, module::GpuModule};
use nvvm_launch::{Declaration, Kernel, Signature};
use nvvm_model::{Error, ErrorKind, Registry, Result};

/// Compiles a kernel for each target, such as `"sm_90a"`. `define` is called with a new module for each, whose
/// builder tells the target.
///
/// For other options, compile a module yourself and give its PTX to [`Declaration::with_ptx`].
pub fn compile_kernel<P: Signature>(
    registry: &Registry,
    targets: &[&str],
    define: impl Fn(&GpuModule) -> Result<Declaration<P>>,
) -> Result<Kernel<P>> {
    let (context, mut texts, mut first) = (context(), Vec::new(), None);
    for target in targets {
        let module = GpuModule::new(&context, registry, target.parse()?)?;
        module.builder().track_callers();
        let declaration = define(&module)?;
        if *first.get_or_insert_with(|| declaration.clone()) != declaration {
            let message = format!("the kernel is declared one way for {}, and another for {target}", targets[0]);
            return Err(Error::new(ErrorKind::Argument, message)
                .with_help("its name, `named` and `shared` must be the same for all targets; or compile two kernels"));
        }
        texts.push(module.compile_to_ptx()?);
    }
    let no_target = || Error::new(ErrorKind::Target, "a kernel needs at least one target, such as `sm_80`");
    first.ok_or_else(no_target)?.with_ptx(texts)
}
