//! What one op really does, and what a stock optimiser is told of it.

use crate::{
    build::{dialects, emit::is_marker},
    ffi::mlir::{self, Ctx, Op},
    read::{Assembly, Match, Reader},
};
use melior::ir::operation::OperationLike;
use nvvm_model::{
    EffectSet, Resource,
    hazard::{Kind, Node, Told},
    op::{Effect, Variant},
    plan::{Guard, Guards},
};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Describer<'r, 'c> {
    reader: &'r Reader<'c>,
    /// By the op's id: the guards that it lacks on either side.
    missing: FxHashMap<usize, Guards>,
    /// The ids of the calls whose callee is marked convergent.
    pub convergent_calls: FxHashSet<usize>,
    keys: FxHashMap<Vec<usize>, usize>,
    last_key: usize,
}

/// Whether the lanes of a warp may get different results from the same operands.
fn varies(variant: &Variant) -> bool {
    let takes_operand = variant.op.fields.iter().any(|field| field.is_operand());
    let is_register = !takes_operand && !variant.op.lowerings.is_empty();
    (is_register || !variant.effects().is_pure()) && variant.effect_rules().all(|effect| effect != Effect::Uniform)
}

impl<'r, 'c> Describer<'r, 'c> {
    pub fn new(reader: &'r Reader<'c>, missing: FxHashMap<usize, Guards>) -> Self {
        Self { reader, missing, convergent_calls: FxHashSet::default(), keys: FxHashMap::default(), last_key: 0 }
    }

    pub fn fresh_key(&mut self) -> usize {
        self.last_key += 1;
        self.last_key
    }

    pub fn key(&mut self, signature: Vec<usize>) -> usize {
        let fresh = self.fresh_key();
        *self.keys.entry(signature).or_insert(fresh)
    }

    /// Its node, with no block or operands yet.
    pub fn node(&mut self, op: Op<'c, '_>) -> Node {
        let key = self.key(self.reader.signature(op));
        let plain = |kind: Kind, effects: EffectSet| Node::new(kind, 0, key, effects);
        let missing = self.missing.get(&mlir::id(op)).copied().unwrap_or_default();
        if let Some(assembly) = self.reader.foreign_assembly(op) {
            let (effects, told) = of_assembly(op, &assembly, missing);
            let mut variants = assembly.instructions.iter().flat_map(|found| &found.variants);
            return Node {
                told,
                varies: variants.any(varies) || assembly.unidentified() > 0,
                ..plain(Kind::Op, effects)
            };
        }
        let effects = self.reader.own_effects(op);
        if let Some(pointer) = dialects::accessed(op).filter(|_| !effects.is_volatile()) {
            let root = mlir::defining_op(dialects::pointer_root(pointer));
            let global = root.and_then(|root| mlir::attribute(root, "global_name")).map(mlir::attribute_id);
            let variable = root.filter(|root| mlir::name(*root) == dialects::ALLOCA).map(mlir::id);
            // The optimiser turns a variable into registers.
            let access = if op.result_count() == 1 { EffectSet::reading } else { EffectSet::writing };
            let effects = if variable.is_some() { access(Resource::Local) } else { effects };
            return Node { object: global.or(variable), ..plain(Kind::Access, effects) };
        }
        let found = self.reader.matched(op);
        if let Some(intrinsic) = self.reader.intrinsic(op) {
            let told = match self.reader.replacement(op) {
                Some(_) => Told::truth(EffectSet::PURE),
                None => Told::intrinsic(intrinsic.effects, missing),
            };
            let varies = intrinsic.variants.iter().any(varies);
            return Node { told, varies, ..plain(Kind::Op, intrinsic.effects) };
        }
        match found {
            Some(found) => {
                Node { told: of_match(op, &found, missing), varies: varies(&found.variant), ..plain(Kind::Op, effects) }
            }
            None if is_marker(op) => plain(Kind::Op, EffectSet::VOLATILE.and(EffectSet::CONVERGENT)),
            None if effects.is_pure() && op.operand_count() == 0 => plain(Kind::Constant, effects),
            None if dialects::is_repacking(op) || dialects::is_annotation(op) => plain(Kind::Free, EffectSet::PURE),
            None if effects.is_pure() || dialects::is_arithmetic(op) => plain(Kind::Op, EffectSet::PURE),
            None if effects == EffectSet::UNKNOWN => self.unknown(op, plain(Kind::Op, effects)),
            None => plain(Kind::Op, effects),
        }
    }

    /// An unknown op has every effect, but nothing says that it keeps its block from being copied. If it only seems to
    /// compute, two that are alike may give one value: compilers work an address out afresh for each use.
    fn unknown(&self, op: Op<'c, '_>, node: Node) -> Node {
        let convergent = mlir::attribute(op, "convergent").is_some()
            || dialects::is_convergent(op)
            || self.convergent_calls.contains(&mlir::id(op))
            || dialects::is_nvvm(&dialects::undisguised(mlir::name(op))) && op.result_count() == 0;
        let computes = !Ctx::of(op).knows(mlir::name(op)) && dialects::seems_to_compute(op);
        let told = Told { merges: computes, convergent, convergent_in_machine_code: convergent, ..node.told };
        let takes_nothing = op.operand_count() == 0;
        Node { told, varies: (takes_nothing || !computes) && dialects::may_give_lane_number(op), ..node }
    }
}

fn of_assembly(op: Op, assembly: &Assembly, missing: Guards) -> (EffectSet, Told) {
    let is_dialect_op = assembly.dialect_op.is_some();
    let side_effects = is_dialect_op || mlir::attribute(op, "has_side_effects").is_some();
    let clobbers = match mlir::text_of(op, "constraints") {
        Some(constraints) => constraints.contains("~{memory}"),
        None => assembly.effects.touches_memory() && !missing.has(Guard::Memory),
    };
    let convergent = assembly.effects.is_convergent() && !missing.has(Guard::Convergence);
    // MLIR takes no notice of a clobber: without side effects, it merges and deletes the assembly all the same.
    let told = Told::assembly(side_effects, clobbers && side_effects, convergent);
    let effects = match assembly.effects {
        _ if assembly.unidentified() > 0 && side_effects && assembly.effects.is_pure() => EffectSet::UNKNOWN,
        effects if effects.is_pure() && side_effects && clobbers => EffectSet::VOLATILE,
        effects => effects,
    };
    (effects, Told { convergent_in_machine_code: convergent && !missing.has(Guard::Padding), ..told })
}

fn of_match(op: Op, found: &Match, missing: Guards) -> Told {
    let effects = found.effects();
    match effects {
        _ if !found.must_be_replaced(op) || found.respelled().is_some() => Told::intrinsic(effects, missing),
        EffectSet::VOLATILE => Told::truth(EffectSet::PURE),
        _ if effects.is_pure() => Told::truth(effects),
        // MLIR lowers it to assembly with no clobber.
        _ => Told::assembly(true, false, false),
    }
}
