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

/// The intrinsics that touch more memory than LLVM knows, each with the attributes taken from it.
#[derive(Default)]
pub struct Stated(FxHashMap<String, Vec<Attribute>>);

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
        // No anchor is needed: it only makes up for a call that cannot be marked convergent.
        if !lacks(Guard::Memory, Protection::Memory) {
            return;
        }
        let Some(intrinsic) = call.callee() else { return clobber_around(call) };
        // A call can only promise more than its callee does, so a false promise is taken from the callee.
        self.0.entry(intrinsic.name()).or_insert_with(|| {
            let taken = MEMORY_PROMISES.into_iter().filter_map(|promise| intrinsic.get(promise)).collect();
            MEMORY_PROMISES.into_iter().for_each(|promise| intrinsic.remove(promise));
            for access in ["readnone", "readonly", "writeonly"] {
                intrinsic.remove_from_parameters(Attribute::named(access));
            }
            taken
        });
    }

    /// Adds what holds the effects in machine code. Call it between the optimiser and the code generator.
    pub fn hold(&self, module: &Module, options: &CompileOptions) {
        let mut has_convergent_call = false;
        for instruction in module.functions().flat_map(|function| function.instructions()).collect::<Vec<_>>() {
            // Few machine instructions say that they are convergent, and a short block without one is
            // copied into its predecessors. At the block's end, this one is in nothing's way.
            if has_convergent_call && instruction.may_end_block() {
                has_convergent_call = false;
                instruction
                    .add_empty_assembly(Side::Before, "")
                    .into_iter()
                    .for_each(|added| added.add(Attribute::CONVERGENT));
            }
            let Some(intrinsic) = instruction.callee().filter(|callee| callee.is_intrinsic()) else { continue };
            has_convergent_call |= instruction.has(Attribute::CONVERGENT) && options.has(Protection::OneCopy);
            if let Some(taken) = self.0.get(&intrinsic.name()) {
                // Instructions are selected by these attributes, so they must be LLVM's own again.
                taken.iter().for_each(|promise| intrinsic.add(*promise));
                clobber_around(instruction);
            }
        }
    }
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
        function.calls().filter(|call| call.is_indirect_call()).for_each(|call| call.add(Attribute::CONVERGENT));
    }
}
