//! Compares what one use of an op does with what its flags, attributes and guards say.

use super::{Declared, Form, Ir, Known, Told};
use nvvm_model::{
    EffectSet, Resource,
    plan::{Guard, Guards},
};
use std::rc::Rc;

/// The effects that a call in LLVM IR can have and still be declared free of side effects.
const SLIGHT: EffectSet = EffectSet::CONVERGENT.and(EffectSet::PARTIAL).and(EffectSet::INVARIANT);
/// Those of a load, which a memory clobber states in full.
const LOADS: EffectSet = SLIGHT.and(EffectSet::reading(Resource::Memory));

/// What a use lacks.
#[derive(Clone, Default, PartialEq)]
pub struct Lacks {
    pub side_effects: bool,
    pub memory_clobber: bool,
    /// Its constraints with the memory clobber and the early clobbers added.
    pub constraints: Option<String>,
    /// Its attributes promise less access to memory than it makes.
    pub true_attributes: bool,
    pub guards: Guards,
}

/// One use of something that the definitions know.
pub struct Use {
    pub known: Rc<Known>,
    pub declared: Declared,
    pub lacks: Lacks,
}

impl Use {
    pub fn new(known: Rc<Known>, declared: Declared) -> Self {
        let mut lacks = Lacks { guards: declared.missing, ..Lacks::default() };
        if let Form::Assembly(assembly, None) = &known.form {
            let (effects, mending) = (assembly.all_effects, assembly.mending(declared.side_effects));
            let (may_read, may_write) = declared.access;
            let is_true = SLIGHT.contains(effects) || (LOADS.contains(effects) && clobbers(&known) && may_read);
            // MLIR takes no notice of a clobber: without side effects, it merges and deletes assembly all the same.
            lacks.side_effects = match declared.ir {
                Ir::Mlir => mending.side_effects,
                Ir::Llvm => !is_true && !declared.side_effects,
            };
            lacks.true_attributes = !(is_true || (may_read && may_write));
            (lacks.memory_clobber, lacks.constraints) = (mending.memory_clobber, mending.constraints);
        }
        Self { known, declared, lacks }
    }

    /// Whether anything about it is to be mended.
    pub fn is_weak(&self) -> bool {
        self.known.is_unsound || self.lacks != Lacks::default()
    }

    /// Whether it does more than LLVM was told, so that what LLVM inferred from it is false.
    pub(crate) fn misleads(&self) -> bool {
        let Lacks { side_effects, true_attributes, guards, .. } = self.lacks;
        side_effects
            || true_attributes
            || guards.has(Guard::Memory)
            || (self.known.is_unsound && !self.known.effects.is_speculatable())
    }

    /// Where assembly has no known effect, its flags tell what its author meant.
    pub(super) fn effects(&self) -> EffectSet {
        match self.known.assembly().filter(|assembly| assembly.effects.is_pure() && self.declared.side_effects) {
            Some(assembly) if assembly.unidentified() > 0 => EffectSet::UNKNOWN,
            Some(_) if clobbers(&self.known) => EffectSet::VOLATILE,
            _ => self.known.effects,
        }
    }

    pub(super) fn told(&self) -> Told {
        let (effects, missing) = (self.known.effects, self.declared.missing);
        match &self.known.form {
            Form::Assembly(assembly, wrapper) => {
                let clobbers = match wrapper {
                    Some(_) => effects.touches_memory() && !missing.has(Guard::Memory),
                    // An operand in memory tells LLVM as much as a clobber does.
                    None => clobbers(&self.known) || self.known.constraints.contains('*'),
                };
                Told::assembly(&self.declared, assembly.all_effects, clobbers)
            }
            _ if self.known.is_unsound && (effects.is_pure() || effects == EffectSet::VOLATILE) => {
                Told::truth(EffectSet::PURE)
            }
            // MLIR lowers it to assembly with no clobber.
            _ if self.known.is_unsound => Told { ordered_in_machine_code: false, ..Told::truth(effects) },
            _ => Told::intrinsic(effects, missing, self.known.claim),
        }
    }
}

fn clobbers(known: &Known) -> bool {
    known.constraints.contains("~{memory}")
}
