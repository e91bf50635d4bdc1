//! One op as a node: what it really does, and what a stock optimiser is told of it.

use crate::{
    build::{dialects, emit::is_marker, size, value::type_of},
    ffi::mlir::{self, Ctx, Op},
    read::Reader,
};
use melior::ir::{Value, ValueLike, attribute::ArrayAttribute, operation::OperationLike};
use nvvm_analysis::description::{Declared, Ir, Kind, Marks, Node, Told, Use, never_waits};
use nvvm_model::{
    EffectSet, Resource,
    op::{Space, Ty},
    plan::{CONVERGENCE_MARKER, Guards, TAG_HOLDER},
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Describer<'r, 'c> {
    reader: &'r Reader<'c>,
    /// The numbers of the functions that can be called by name.
    pub symbols: FxHashMap<String, usize>,
    /// By the op's id: the guards that it lacks on either side.
    missing: FxHashMap<usize, Guards>,
    keys: FxHashMap<Vec<usize>, usize>,
    /// The numbers in an op's position or indices, by its key.
    numbers: FxHashMap<usize, Rc<[i64]>>,
    types: FxHashMap<usize, Ty>,
    /// Sizes and offsets are slow to find, and matter only in a stack slot.
    has_slots: bool,
}

impl<'r, 'c> Describer<'r, 'c> {
    pub fn new(reader: &'r Reader<'c>, has_slots: bool) -> Self {
        let (symbols, missing, keys, numbers, types) = Default::default();
        Self { reader, symbols, missing, keys, numbers, types, has_slots }
    }

    pub fn enter(&mut self, function: Op<'c, '_>) {
        self.missing.clear();
        for guarded in mlir::all_blocks(function).into_iter().flat_map(|block| self.reader.guarded(block)) {
            let lacking = guarded.missing(1).iter().fold(guarded.missing(0), |all, guard| all.with(guard, true));
            self.missing.extend((lacking != Guards::NONE).then(|| (mlir::id(guarded.op), lacking)));
        }
    }

    pub fn key(&mut self, op: Op<'c, '_>) -> usize {
        let fresh = self.keys.len() + 1;
        *self.keys.entry(self.reader.signature(op)).or_insert(fresh)
    }

    fn ty(&mut self, value: Value) -> Ty {
        *self.types.entry(mlir::type_id(value.r#type())).or_insert_with(|| type_of(value))
    }

    pub fn space(&mut self, value: Value) -> Option<Resource> {
        self.ty(value).space().map(Space::resource)
    }

    pub fn is_known(&self, op: Op<'c, '_>) -> bool {
        self.reader.known(op).is_some()
    }

    /// What no definition describes may need any PTX version.
    pub fn calls_unknown_intrinsic(&self, op: Op<'c, '_>) -> bool {
        let is_unknown = |name: &str| name.starts_with("llvm.") && ![CONVERGENCE_MARKER, TAG_HOLDER].contains(&name);
        matches!(mlir::name(op), dialects::CALL | dialects::CALL_INTRINSIC)
            && self.reader.read(op).is_none()
            && dialects::called_name(op).is_some_and(|name| is_unknown(&name))
    }

    /// Its node, whose operands are the ids of values. A copy is a store, whose last operand is the load given with it.
    pub fn node(&mut self, op: Op<'c, '_>) -> (Node, Option<Node>) {
        let (name, key, mut operands) = (mlir::name(op), self.key(op), mlir::operands(op));
        let has = |attribute: &str| mlir::attribute(op, attribute).is_some();
        let length = || dialects::integer_constant(*mlir::operands(op).get(2)?)?.try_into().ok();
        let mut access = |kind: Kind, address: Value, is_ordered: bool| {
            let node = Node::access(kind, key, self.space(address).unwrap_or(Resource::Memory), is_ordered);
            Node { operands: vec![mlir::value_id(address)], ..node }
        };
        let mut node = match name {
            "llvm.intr.memcpy" | "llvm.intr.memmove" => {
                let store = access(Kind::Store(length()), operands[0], false);
                return (store, Some(access(Kind::Load(length()), operands[1], false)));
            }
            "llvm.intr.memset" => access(Kind::Store(length()), operands[0], false),
            "llvm.atomicrmw" | "llvm.cmpxchg" => access(Kind::Atomic, operands[0], true),
            "llvm.load" | "llvm.store" => {
                operands.reverse();
                let is_ordered = dialects::effects(op).is_none_or(EffectSet::is_volatile);
                let mut node = access(
                    if operands.len() == 1 { Kind::Load(None) } else { Kind::Store(None) },
                    operands[0],
                    is_ordered,
                );
                if let (Kind::Load(bytes) | Kind::Store(bytes), true) = (&mut node.kind, self.has_slots) {
                    *bytes = mlir::each_result(op)
                        .chain(operands.last().copied())
                        .next()
                        .and_then(|own| size::bytes(&own.r#type().to_string()));
                }
                node
            }
            _ if dialects::is_annotation(op) => return (Node::pure(Kind::Same, key, Vec::new()), None),
            _ => match self.reader.known(op) {
                Some(known) => {
                    let declared = Declared {
                        ir: Ir::Mlir,
                        side_effects: name != dialects::INLINE_ASM || has("has_side_effects"),
                        access: (true, true),
                        returns: false,
                        convergent: false,
                        has_result: op.result_count() > 0,
                        missing: self.missing.get(&mlir::id(op)).copied().unwrap_or_default(),
                    };
                    Node::of(Use::new(known, declared), key)
                }
                None => self.undeclared(op, key, &operands),
            },
        };
        node.operands = operands.into_iter().map(mlir::value_id).collect();
        if !node.effects.is_pure() && name.starts_with("llvm.") && name != dialects::INLINE_ASM {
            let marks = Marks {
                invariant: has("invariant"),
                scopes: scopes(op, "alias_scopes"),
                excluded: scopes(op, "noalias_scopes"),
            };
            node.marks = (marks != Marks::default()).then(|| Rc::new(marks));
        }
        (node, None)
    }

    /// An op of MLIR's own, or of a dialect that it does not have.
    fn undeclared(&mut self, op: Op<'c, '_>, key: usize, operands: &[Value<'c, '_>]) -> Node {
        let name = mlir::name(op);
        if let Some(kind) = self.pure_kind(op, key, operands) {
            return Node { is_apart: name == "llvm.mlir.addressof", ..Node::pure(kind, key, Vec::new()) };
        }
        let effects = self.reader.own_effects(op);
        if is_marker(op) {
            return Node::marker(key);
        }
        let callee = dialects::is_call(op).then(|| mlir::text_of(op, "callee")).flatten();
        let called =
            callee.as_ref().filter(|name| !name.starts_with("llvm.")).and_then(|name| self.symbols.get(&**name));
        let kind = match called {
            _ if dialects::is_indirect_call(op) => Kind::Call(None),
            Some(callee) => Kind::Call(Some(*callee)),
            None if effects.is_pure() && operands.is_empty() => Kind::Constant(None),
            None => Kind::Op,
        };
        let node = Node::new(kind, key, if dialects::is_arithmetic(op) { EffectSet::PURE } else { effects });
        if node.effects != EffectSet::UNKNOWN {
            return node;
        }
        // An unknown op has every effect, but nothing says that it keeps its block from being copied. If it only seems to
        // compute, two that are alike may give one value: compilers work an address out afresh for each use.
        let is_foreign = !Ctx::of(op).knows(name);
        let convergent = mlir::attribute(op, "convergent").is_some()
            || dialects::is_convergent(op)
            || (dialects::is_nvvm(&dialects::undisguised(name)) && op.result_count() == 0);
        let computes = is_foreign && dialects::seems_to_compute(op);
        Node {
            told: Told { merges: computes, convergent, convergent_in_machine_code: convergent, ..node.told },
            varies: (operands.is_empty() || !computes) && dialects::may_give_lane_number(op),
            is_opaque: is_foreign
                || op.region_count() > 0
                || kind == Kind::Call(None)
                || callee.is_some_and(|name| !never_waits(&name)),
            ..node
        }
    }

    /// The kind of an op that only makes a constant or an address, or moves bits.
    fn pure_kind(&mut self, op: Op<'c, '_>, key: usize, operands: &[Value<'c, '_>]) -> Option<Kind> {
        let mut numbers = |attribute: &str| {
            let read = || mlir::attribute(op, attribute).map(mlir::numbers).unwrap_or_default().into();
            self.numbers.entry(key).or_insert_with(read).clone()
        };
        let only = |numbers: &[i64]| if let [only] = *numbers { only.try_into().ok() } else { None };
        let lane = || dialects::integer_constant(*operands.last()?)?.try_into().ok();
        let (dialect, name) = mlir::name(op).split_once('.')?;
        let part = match (dialect, name) {
            ("llvm", "mlir.constant") | ("arith", "constant") => {
                return Some(Kind::Constant(mlir::each_result(op).next().and_then(dialects::integer_constant)));
            }
            ("llvm", "mlir.addressof") => return Some(Kind::Constant(None)),
            ("llvm", "alloca") => return Some(Kind::Slot),
            ("llvm", "addrspacecast") => return Some(Kind::Offset(Some(0))),
            ("llvm", "getelementptr") => {
                let indices = self.has_slots.then(|| numbers("rawConstantIndices"));
                return Some(Kind::Offset(indices.and_then(|indices| offset(op, &indices, &operands[1..]))));
            }
            ("llvm" | "arith", "select") => return Some(Kind::Select),
            ("llvm", "icmp") | ("arith", "cmpi") => {
                return matches!(numbers("predicate")[..], [0 | 1]).then_some(Kind::Equality);
            }
            ("llvm", "shufflevector") => return Some(Kind::Mix),
            ("llvm", "extractvalue" | "insertvalue") => only(&numbers("position")),
            ("llvm", "extractelement" | "insertelement") => lane(),
            ("llvm", "freeze") | ("arith", "bitcast") => return Some(Kind::Cast),
            _ => return dialects::is_repacking(op).then_some(Kind::Cast),
        };
        let of = if let Ty::Vector(count, _) | Ty::Struct(count, ..) = self.ty(operands[0]) { count.into() } else { 0 };
        Some(if name.starts_with("extract") { Kind::Extract(part) } else { Kind::Insert { part, of } })
    }
}

/// How many bytes an address calculation adds, if its indices are constant.
fn offset(op: Op, indices: &[i64], given: &[Value]) -> Option<i64> {
    let mut given = given.iter().map(|index| dialects::integer_constant(*index));
    let indices = indices.iter().map(|index| if *index == i32::MIN.into() { given.next()? } else { Some(*index) });
    size::offset(&mlir::attribute(op, "elem_type")?.to_string(), &indices.collect::<Option<Vec<i64>>>()?)
}

fn scopes(op: Op, attribute: &str) -> Vec<usize> {
    let list = mlir::attribute(op, attribute).and_then(|list| ArrayAttribute::try_from(list).ok());
    list.iter()
        .flat_map(|list| (0..list.len()).filter_map(|at| list.element(at).ok()))
        .map(mlir::attribute_id)
        .collect()
}
