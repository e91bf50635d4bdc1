//! What is done to LLVM IR that was read from a file. LLVM may abort in any of it, so a worker can do each step.

use super::{
    effects::Stated,
    options::CompileOptions,
    pipeline::{self, cannot_compile},
};
use crate::ffi::llvm::{Context, Function, Machine, Module};
use nvvm_model::{Error, ErrorKind, Result, Target, target::Suffix};

/// Metadata that numbers each instruction, so that what LLVM reads can be traced back to the text.
pub const TAG: &str = "nvvm_ops.at";

/// For the steps that write no PTX.
pub const ANY_TARGET: Target = Target::from_parts(80, Suffix::Plain);

#[derive(Clone)]
pub enum Step {
    /// Gives the module as LLVM prints it.
    Print,
    /// Fails unless the module is valid, and each piece of assembly has its tag.
    Verify,
    /// Gives PTX.
    Compile,
    /// Compiles only the instructions with these tags, each in a function of its own.
    CompileAlone(Vec<usize>),
}

/// Reads text or bitcode. A module with no data layout gets NVPTX's, on which its alignments depend.
pub fn parse<'c>(context: &'c Context, input: &[u8]) -> Result<Module<'c>> {
    let layout = Machine::new(ANY_TARGET, 0).map_err(|why| Error::new(ErrorKind::Ir, why))?.data_layout();
    // A layout of the text's own comes later, and wins.
    let completed = str::from_utf8(input).ok().map(|text| format!("target datalayout = \"{layout}\" {text}"));
    let parsed = completed.and_then(|text| Module::parse(context, text.as_bytes()).ok());
    let mut module =
        parsed.map_or_else(|| Module::parse(context, input), Ok).map_err(|why| Error::new(ErrorKind::Ir, why))?;
    if module.layout_text().is_empty() {
        module.set_layout(&layout);
    }
    Ok(module)
}

impl Step {
    /// `target` is one that LLVM knows.
    pub(super) fn run_here(&self, input: &[u8], target: Target, options: &CompileOptions) -> Result<String> {
        let (context, refused) = (Context::default(), |why: String| cannot_compile(target, &why));
        let mut module = parse(&context, input)?;
        let machine = |module: &mut Module| {
            let machine = Machine::new(target, options.level as u8).map_err(refused)?;
            module.set_triple(&machine);
            Ok::<_, Error>(machine)
        };
        match self {
            Self::Print => Ok(module.text()),
            Self::Verify => {
                let mut calls = module.functions().flat_map(Function::calls);
                let is_lost = calls.any(|call| call.assembly().is_some() && !call.has_metadata(TAG));
                if is_lost {
                    Err(Error::new(ErrorKind::Ir, "some assembly cannot be found in the text"))
                } else {
                    Ok(String::new())
                }
            }
            Self::Compile => {
                if options.line_info == Some(false) {
                    module.strip_debug_info();
                }
                let (machine, stated) = (machine(&mut module)?, Stated::from_marks(&mut module, options));
                pipeline::finish(
                    module,
                    &stated,
                    &machine,
                    target,
                    &CompileOptions { is_foreign: true, ..options.clone() },
                )
            }
            Self::CompileAlone(tags) => {
                module.strip_debug_info();
                let written: Vec<Function> = module.functions().filter(|function| function.has_body()).collect();
                let chosen = written.iter().flat_map(|function| function.instructions());
                let chosen =
                    chosen.filter(|own| own.metadata_number(TAG).is_some_and(|tag| tags.binary_search(&tag).is_ok()));
                chosen.for_each(|instruction| module.add_function_running(instruction));
                written.into_iter().for_each(|function| function.set_exported(false));
                let machine = machine(&mut module)?;
                machine.run_passes(&mut module, "globaldce").map_err(refused)?;
                module.set_layout(&machine.data_layout());
                machine.emit_ptx(module).map_err(refused)
            }
        }
    }
}
