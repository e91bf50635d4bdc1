//! What is done to LLVM IR that was read from a file. LLVM may abort in any of it, so a worker can do each step.

use super::{
    effects::Stated,
    options::CompileOptions,
    pipeline::{self, cannot_compile},
};
use crate::ffi::llvm::{Attribute, Context, Function, Machine, Module};
use nvvm_model::{Error, ErrorKind, Result, Target, target::Suffix};

/// Metadata that numbers each instruction, so that what LLVM reads can be traced back to the text.
pub const TAG: &str = "nvvm_ops.at";

/// An attribute of a function that is not to be inlined, since its calls are what is judged.
pub const UNMARKED: &str = "nvvm_ops.unmarked";

/// For the steps that write no PTX.
pub const ANY_TARGET: Target = Target::from_parts(80, Suffix::Plain);

/// The passes that bring data flow into view. None moves an instruction or writes a new one in its place.
const SIMPLIFYING: &str = "always-inline,function(sroa,early-cse),cgscc(inline,function(sroa,early-cse,instsimplify)),\
    function(simplifycfg<no-speculate-blocks>,loop(loop-rotate),loop-unroll<O3;no-runtime;no-peeling>,sroa,instsimplify,\
    simplifycfg<no-speculate-blocks>,early-cse<memssa>)";

#[derive(Clone)]
pub enum Step {
    /// Gives the module as LLVM prints it.
    Print,
    /// Fails unless the module is valid, and each piece of assembly has its tag.
    Verify,
    /// Gives the module inlined and unrolled, and without the promises that a wait may break.
    Simplify,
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
            Self::Simplify => {
                module.strip_debug_info();
                module.functions().filter(|function| function.has_body()).for_each(open_up);
                machine(&mut module)?.run_passes(&mut module, SIMPLIFYING).map_err(refused)?;
                Ok(module.text())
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

/// LLVM infers across a call much of what it sees by inlining, and IR from `-O0` is judged as if it were optimised.
fn open_up(function: Function) {
    let noalias = Attribute::named("noalias");
    function.remove(Attribute::named("optnone"));
    if function.setting(UNMARKED).is_none() {
        function.remove(Attribute::named("noinline"));
    }
    // Such a promise holds only inside its own function, so that must be judged even if it is inlined.
    if (0..function.parameters().count()).any(|index| function.parameter_has(index, noalias)) {
        function.set_exported(true);
        function.remove_from_parameters(noalias);
    }
    for promise in ["invariant.load", "alias.scope"] {
        function.instructions().for_each(|instruction| instruction.remove_metadata(promise));
    }
}
