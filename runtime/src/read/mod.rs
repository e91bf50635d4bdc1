//! Reads IR back: from a melior operation to the definition and variant that it is.

mod assembly;
mod cursor;
mod dialect;
mod function;
mod guards;
mod intrinsics;
mod known;
mod observed;
mod signature;
pub mod targets;

pub(super) use function::is_convergent;
pub(super) use guards::Guarded;

use crate::{
    build::{dialects, libdevice, value::FromValues},
    ffi::mlir::{self, Op},
};
use melior::ir::{Attribute, Operation, Value};
use nvvm_analysis::{description::Known, intrinsic::Intrinsic};
use nvvm_model::{
    EffectSet, Enum, Registry, Result,
    op::{Candidate, Form, Lowering, OpInfo, Value as FieldValue, Variant},
    plan::{CONVERGENCE_MARKER, Guards},
    recognise::InlineAssembly,
};
use observed::Observed;
use rustc_hash::FxHashMap;
use signature::Signatures;
use std::{cell::RefCell, fmt, ops::Range, rc::Rc, sync::OnceLock};

/// An op of the IR, matched with a definition.
pub(super) struct Match {
    pub variant: Variant,
    /// The index of the lowering that it is in.
    pub lowering: usize,
    /// For each field's values: the IR operand, and how many conversions lie between.
    sources: Vec<Vec<(usize, usize)>>,
    /// Each is worked out once, for all the ops of this form.
    effects: OnceLock<EffectSet>,
    guards: OnceLock<Guards>,
}

/// `None` for an op that no definition claims; an error for one that breaks its definition.
pub(super) type Reading = Option<Result<Rc<Match>>>;

/// Recognises ops, those lowered to assembly or an intrinsic included.
///
/// It remembers each form that it has met, so keep one for a whole module.
pub struct Reader<'c> {
    registry: Registry,
    /// Readers of the caller's own ops and of the rest, if it has any. Two ops may give the same IR.
    parts: Vec<Self>,
    signatures: Signatures<'c>,
    readings: RefCell<FxHashMap<Vec<usize>, Reading>>,
    /// By the op's id, if this reader is [for one pass](Self::for_one_pass).
    ops: Option<RefCell<FxHashMap<usize, Reading>>>,
    judged: RefCell<FxHashMap<[usize; 2], Rc<InlineAssembly>>>,
    called: RefCell<FxHashMap<usize, Option<Rc<Intrinsic>>>>,
    known: RefCell<FxHashMap<usize, Rc<Known>>>,
    attributes: RefCell<FxHashMap<String, Option<Attribute<'c>>>>,
}

impl<'c> Reader<'c> {
    /// A reader of the ops in `registry`.
    pub fn new(registry: &Registry) -> Self {
        let parts = registry.parts().into_iter().flatten().map(Self::new).collect();
        let (signatures, readings, ops, judged, called, known, attributes) = Default::default();
        Self { registry: registry.clone(), parts, signatures, readings, ops, judged, called, known, attributes }
    }

    /// A reader that also remembers each op, since asking MLIR for an op's attributes is slow. The pass must
    /// [`forget`](Self::forget) each op that it changes, and each that it frees before it is done.
    pub(super) fn for_one_pass(registry: &Registry) -> Self {
        Self { ops: Some(RefCell::default()), ..Self::new(registry) }
    }

    pub(super) fn forget(&self, op: Op) {
        self.ops.iter().for_each(|ops| drop(ops.borrow_mut().remove(&mlir::id(op))));
    }

    pub(super) fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Forgets every op, and keeps the forms.
    pub(super) fn forget_ops(&self) {
        self.ops.iter().for_each(|ops| ops.borrow_mut().clear());
    }

    /// Equal for two ops of one name with the same attributes, result types and number of operands.
    pub(super) fn signature(&self, op: Op<'c, '_>) -> Vec<usize> {
        self.signatures.of(op)
    }

    /// The op that `operation` is, if it is a valid use of one. Where one of your own gives the same IR as a
    /// built-in one, it is yours.
    pub fn op(&self, operation: &Operation<'c>) -> Option<&'static OpInfo> {
        self.find(operation).map(|found| found.op())
    }

    /// What `operation` does, with all that its regions do. An op that nobody declared has every effect.
    pub fn effects(&self, operation: &Operation<'c>) -> EffectSet {
        let op = mlir::op_ref(operation);
        mlir::walk(op).fold(self.own_effects(op), |all, inner| all.and(self.own_effects(inner)))
    }

    pub(super) fn own_effects(&self, op: Op<'c, '_>) -> EffectSet {
        // What a call does is up to its callee.
        let is_pure = || match mlir::name(op) {
            dialects::CALL => libdevice::is_pure_call(op),
            name => self.registry.lowerings().pure.contains(name),
        };
        self.matched(op)
            .map(|found| found.effects())
            .or_else(|| dialects::effects(op))
            .or_else(|| is_pure().then_some(EffectSet::PURE))
            .unwrap_or(EffectSet::UNKNOWN)
    }

    #[doc(hidden)]
    pub fn find<'a>(&self, operation: &'a Operation<'c>) -> Option<Found<'c, 'a>> {
        self.find_all(operation).next()
    }

    /// `operation` as one of the caller's own ops, and then as a built-in one.
    #[doc(hidden)]
    pub fn find_all<'a>(&self, operation: &'a Operation<'c>) -> impl Iterator<Item = Found<'c, 'a>> {
        let (op, readers) = (mlir::op_ref(operation), self.parts.iter().chain(self.parts.is_empty().then_some(self)));
        readers.filter_map(move |reader| Some(Found { found: reader.matched(op)?, op }))
    }

    pub(super) fn matched(&self, op: Op<'c, '_>) -> Option<Rc<Match>> {
        self.read(op)?.ok()
    }

    pub(super) fn read(&self, op: Op<'c, '_>) -> Reading {
        let name = mlir::name(op);
        let text_attribute = match name {
            dialects::INLINE_ASM => Some("asm_string"),
            dialects::CALL => Some("callee"),
            "llvm.call_intrinsic" => Some("intrin"),
            _ if self.registry.lowerings().dialect.contains_key(name) => None,
            _ => return None,
        };
        let Some(ops) = &self.ops else { return self.read_form(op, name, text_attribute) };
        ops.borrow_mut().entry(mlir::id(op)).or_insert_with(|| self.read_form(op, name, text_attribute)).clone()
    }

    fn read_form(&self, op: Op<'c, '_>, name: &str, text_attribute: Option<&str>) -> Reading {
        let text = text_attribute.and_then(|attribute| mlir::text_of(op, attribute)).unwrap_or_default();
        // A guard matches no definition, and a hardened module is full of them, so skip the search.
        if text_attribute.is_some() && (text.is_empty() || text == CONVERGENCE_MARKER) {
            return None;
        }
        // If no builder writes some assembly with one offset, none does with another.
        let shape = (name == dialects::INLINE_ASM && text.contains('+')).then(|| {
            let flags =
                ["constraints", "has_side_effects"].map(|name| mlir::attribute(op, name).map_or(0, mlir::attribute_id));
            let mut shape = [&[assembly::text_id(op)], &flags[..]].concat();
            Observed::add_operands(&mut shape, op, false);
            shape
        });
        if shape.as_ref().is_some_and(|shape| self.readings.borrow().contains_key(shape)) {
            return None;
        }
        let lowerings = self.registry.lowerings();
        let mut key = self.signature(op);
        Observed::add_operands(&mut key, op, text_attribute.is_some() || lowerings.dialect[name].heed_constants);
        if let Some(known) = self.readings.borrow().get(&key) {
            return known.clone();
        }
        let starting = |candidates: &[(String, Candidate)]| -> Vec<Candidate> {
            candidates.iter().filter(|(start, _)| text.starts_with(start)).map(|(_, candidate)| *candidate).collect()
        };
        let observed = Observed::new(op, &text);
        let reading = match text_attribute {
            None => self.read_dialect(&observed, &lowerings.dialect[name].candidates, !name.starts_with("llvm.")),
            Some("asm_string") => starting(&lowerings.assembly)
                .into_iter()
                .find_map(|candidate| assembly::read(&observed, candidate))
                .map(Ok),
            Some(_) => self.read_dialect(&observed, &starting(&lowerings.intrinsics), false),
        };
        let reading = reading.map(|result| result.map(|found| self.more_cautious(op, &found).unwrap_or(found.into())));
        let key = shape.filter(|_| reading.is_none()).unwrap_or(key);
        self.readings.borrow_mut().insert(key, reading.clone());
        reading
    }

    /// The caller's own op that gives the same IR as `found`, if it asks for more care.
    fn more_cautious(&self, op: Op<'c, '_>, found: &Match) -> Option<Rc<Match>> {
        self.parts.first()?.matched(op).filter(|own| {
            !found.effects().contains(own.effects()) && found.guards().iter().all(|guard| own.guards().has(guard))
        })
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("registry", &self.registry).finish_non_exhaustive()
    }
}

impl Match {
    fn new(variant: Variant, lowering: usize, sources: Vec<Vec<(usize, usize)>>) -> Self {
        Self { variant, lowering, sources, effects: OnceLock::new(), guards: OnceLock::new() }
    }

    pub(super) fn effects(&self) -> EffectSet {
        *self.effects.get_or_init(|| self.variant.effects())
    }

    /// The lowering that the builders choose, if it gives this same MLIR op with other attributes.
    pub(super) fn respelled(&self) -> Option<&'static Lowering> {
        let name = |lowering: &Lowering| if let Form::Dialect { name, .. } = lowering.form { Some(name) } else { None };
        self.variant
            .lowering()
            .filter(|chosen| name(chosen).is_some() && name(chosen) == name(&self.variant.op.lowerings[self.lowering]))
    }

    /// Whether its op is in a form that the builders would not choose for it. Assembly, and the op that
    /// carries a caller's, say just what they mean, and an op of the LLVM dialect is not ours to change.
    pub(super) fn must_be_replaced(&self, op: Op) -> bool {
        let chosen = self.variant.lowering_index().is_none_or(|chosen| chosen == self.lowering);
        !chosen && !self.variant.op.takes_text() && !matches!(mlir::name(op), dialects::INLINE_ASM | "llvm.load")
    }

    /// The guards that it needs in the form that it has.
    fn guards(&self) -> Guards {
        let form = || self.respelled().unwrap_or(&self.variant.op.lowerings[self.lowering]);
        *self.guards.get_or_init(|| self.variant.guards_of(form()))
    }

    /// The values of one operand, as they were before any conversion or guard.
    pub(super) fn operand<'c, 'a>(&self, op: Op<'c, 'a>, field: usize) -> Vec<Value<'c, 'a>> {
        let operands = mlir::operands(op);
        let unconverted = |value: Value<'c, 'a>| {
            let conversion = mlir::defining_op(value).filter(|op| dialects::is_repacking(*op));
            conversion.and_then(|op| mlir::operands(op).first().copied()).unwrap_or(value)
        };
        let source = |&(index, conversions): &(usize, usize)| {
            (0..conversions).fold(guards::unanchored(operands[index]), |value, _| unconverted(value))
        };
        self.sources[field].iter().map(source).collect()
    }
}

/// A recognised op, from which generated code fills in a view.
pub struct Found<'c, 'a> {
    found: Rc<Match>,
    op: Op<'c, 'a>,
}

#[allow(missing_docs)]
impl<'c, 'a> Found<'c, 'a> {
    pub fn op(&self) -> &'static OpInfo {
        self.found.variant.op
    }

    pub fn operand<T: FromValues<'c, 'a>>(&self, field: usize) -> Option<T> {
        T::from_values(&mut self.found.operand(self.op, field).into_iter())
    }

    fn value(&self, field: usize) -> &FieldValue {
        &self.found.variant.values[field]
    }

    pub fn flag(&self, field: usize) -> Option<bool> {
        self.value(field).truth()
    }

    pub fn int(&self, field: usize) -> Option<i64> {
        self.value(field).int()
    }

    pub fn case<E: Enum>(&self, field: usize) -> Option<E> {
        E::from_name(self.value(field).word()?)
    }

    pub fn range(&self, field: usize) -> Option<Range<i64>> {
        if let FieldValue::Range(first, last, _) = *self.value(field) {
            Some(first..last.saturating_add(1))
        } else {
            None
        }
    }

    pub fn text(&self, field: usize) -> Option<String> {
        if let FieldValue::Text(text) = self.value(field) { Some(text.to_string()) } else { None }
    }
}
