//! States the declared effects in LLVM's own terms.
//!
//! The optimiser gets attributes, which cost it nothing. The code generator ignores most of those,
//! so it gets empty assembly, added only after the optimiser has unrolled and inlined.

use super::options::CompileOptions;
use crate::ffi::llvm::{Attribute, Instruction, Module, Side};
use nvvm_model::{
    pipeline::Protection,
    plan::{Guard, Guards},
};
use rustc_hash::FxHashMap;
use std::mem;

/// Starts the text of the assembly that marks where an op's calls begin, and alone marks their end.
pub const MARK: &str = "\u{1}nvvm-ops ";

/// Promises of an intrinsic's declaration that are false when its op touches more memory than LLVM knows.
const MEMORY_PROMISES: [Attribute; 5] = [
    Attribute::NO_MEMORY,
    Attribute::named("nosync"),
    Attribute::named("nocallback"),
    Attribute::named("speculatable"),
    Attribute::named("willreturn"),
];

/// What LLVM must be told of the calls that one op becomes.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Statement {
    /// What LLVM does not know, by the guard that would tell it in a stock pipeline.
    pub lacks: Guards,
    /// For assembly with no side effect: whether it reads memory.
    pub only_reads: Option<bool>,
}

impl Statement {
    /// The text of the mark that carries it from MLIR into LLVM IR.
    pub fn mark(self) -> String {
        let memory = self.only_reads.map(|reads| if reads { "reads" } else { "pure" });
        self.lacks.iter().map(Guard::name).chain(memory).fold(MARK.into(), |text, word| text + word + " ")
    }

    fn from_mark(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.strip_prefix(MARK)?.split(' ').collect();
        let lacks =
            Guard::ALL.into_iter().fold(Guards::NONE, |all, guard| all.with(guard, words.contains(&guard.name())));
        Some(Self {
            lacks,
            only_reads: (words.contains(&"reads") || words.contains(&"pure")).then(|| words.contains(&"reads")),
        })
    }
}

/// The intrinsics that the code generator must be told about, each with the attributes taken from it.
#[derive(Default)]
pub struct Stated(FxHashMap<String, (Guards, Vec<Attribute>)>);

impl Stated {
    /// States what the marks say, and removes them.
    pub fn from_marks(module: &mut Module, options: &CompileOptions) -> Self {
        let mut stated = Self::default();
        module.remove(|module| {
            let (mut current, mut marks) = (Statement::default(), Vec::new());
            for call in module.functions().flat_map(|function| function.calls()) {
                match call.assembly().as_deref().and_then(Statement::from_mark) {
                    Some(statement) => {
                        current = statement;
                        marks.push(call);
                    }
                    None => stated.state(call, current, options),
                }
            }
            marks
        });
        stated
    }

    pub fn state(&mut self, call: Instruction, statement: Statement, options: &CompileOptions) {
        let lacks = |guard: Guard, protection: Protection| statement.lacks.has(guard) && options.has(protection);
        if lacks(Guard::Convergence, Protection::Convergence) {
            call.add(Attribute::CONVERGENT);
        }
        if let Some(reads) = statement.only_reads {
            call.add(if reads { Attribute::READS_MEMORY } else { Attribute::NO_MEMORY });
            ["nounwind", "willreturn", "nosync"].into_iter().for_each(|name| call.add(Attribute::named(name)));
        }
        let (memory, anchor) = (lacks(Guard::Memory, Protection::Memory), lacks(Guard::Anchor, Protection::Anchors));
        // A call can only promise more than its callee does, so a false promise is taken from the callee.
        match call.callee() {
            Some(intrinsic) if memory || anchor => {
                let (guards, taken) = self.0.entry(intrinsic.name()).or_default();
                *guards = guards.with(Guard::Memory, memory || guards.has(Guard::Memory));
                *guards = guards.with(Guard::Anchor, anchor || guards.has(Guard::Anchor));
                if memory {
                    taken.extend(MEMORY_PROMISES.into_iter().filter_map(|promise| intrinsic.get(promise)));
                    MEMORY_PROMISES.into_iter().for_each(|promise| intrinsic.remove(promise));
                    for access in ["readnone", "readonly", "writeonly"] {
                        intrinsic.remove_from_parameters(Attribute::named(access));
                    }
                }
            }
            None if memory => clobber_around(call),
            _ => {}
        }
    }

    /// Adds what holds the effects in machine code. Call it between the optimiser and the code generator.
    ///
    /// Assembly with side effects keeps a stored value from being forwarded to a later load, so all
    /// that can wait goes to the end of the block.
    pub fn hold(&self, module: &Module, options: &CompileOptions) {
        let (mut has_convergent_call, mut anchored) = (false, Vec::new());
        for instruction in module.functions().flat_map(|function| function.instructions()).collect::<Vec<_>>() {
            if instruction.may_end_block() {
                // Few machine instructions say that they are convergent, and a short block without
                // one is copied into its predecessors.
                if mem::take(&mut has_convergent_call) && options.has(Protection::OneCopy) {
                    make_convergent(instruction.add_empty_assembly(Side::Before, ""));
                }
                // An op cannot sink past a use of its result.
                anchored.drain(..).for_each(|call| make_convergent(instruction.add_use_of(call)));
            }
            let Some(intrinsic) = instruction.callee().filter(|callee| callee.is_intrinsic()) else { continue };
            has_convergent_call |= instruction.has(Attribute::CONVERGENT);
            let Some((guards, taken)) = self.0.get(&intrinsic.name()) else { continue };
            // Instructions are selected by these attributes, so they must be LLVM's own again.
            taken.iter().for_each(|promise| intrinsic.add(*promise));
            if guards.has(Guard::Memory) {
                clobber_around(instruction);
            }
            if guards.has(Guard::Anchor) {
                // Nor can it rise above the source of its operand.
                make_convergent(instruction.pass_argument_through_assembly());
                anchored.push(instruction);
            }
        }
    }
}

fn make_convergent(assembly: Option<Instruction>) {
    assembly.into_iter().for_each(|assembly| assembly.add(Attribute::CONVERGENT));
}

fn clobber_around(call: Instruction) {
    for side in [Side::Before, Side::After] {
        call.add_empty_assembly(side, "~{memory}");
    }
}

/// Takes every function, and every call through a pointer, for convergent. LLVM then works out which are not.
pub fn make_functions_convergent(module: &Module) {
    for function in module.functions().filter(|function| !function.is_intrinsic()) {
        function.add(Attribute::CONVERGENT);
        let indirect = function.calls().filter(|call| call.callee().is_none() && call.assembly().is_none());
        indirect.for_each(|call| call.add(Attribute::CONVERGENT));
    }
}
