//! The kernel that tries one variant, and the record that each of its threads has in the one buffer: its operands,
//! its results, and for each pointer the memory that it leads to.

use super::{
    inputs::draw,
    record::{Part, Place},
};
use crate::{Kernel, kernel::Writer};
use fastrand::Rng;
use nvvm_model::{
    AnyOp, EffectSet, Fold, Resource, Target,
    does::{Action, Program, Slot, Type},
    op::{Space, Ty, Value, Variant},
    plan::Plan,
    specialise::{Ports, specialise},
    support::comma_list,
};
use nvvm_sim::{Argument, Buffer, Launch};

const BLOCKS: usize = 4;
const THREADS: usize = 128;
/// Every value and every piece of memory starts at a multiple of this.
const CELL: usize = 32;
/// So many records go through `fold`, which works the program out anew for each.
pub(super) const FOLDED_RECORDS: usize = 48;

pub(super) const SHARED: &str =
    "llvm.mlir.global internal @cells() {addr_space = 3 : i32, alignment = 32 : i64} : !llvm.array<4096 x i8>\n";
const CELL_TYPE: &str = "vector<4xi64>";
const BARRIER: &str = "nvvm.barrier0";

pub(super) struct Trial {
    pub variant: Variant,
    pub target: Target,
    pub kernel: Kernel,
    program: Program,
    pub parts: Vec<Part>,
    places: Vec<Place>,
    /// Its bytes.
    pub record: usize,
}

/// Whether a thread can run it with nothing else set up, and every GPU gives one answer.
fn stands_alone(variant: &Variant, program: &Program) -> bool {
    let usual = [Resource::Memory, Resource::Warp]
        .map(|resource| EffectSet::reading(resource).and(EffectSet::writing(resource)));
    let allowed = [EffectSet::CONVERGENT, EffectSet::INVARIANT, EffectSet::VOLATILE]
        .into_iter()
        .chain(usual)
        .fold(EffectSet::PURE, EffectSet::and);
    let spaces = variant
        .fields()
        .flat_map(|(field, value)| value.types().iter().filter_map(|ty| Some((field.is_operand(), ty.space()?))));
    let (pointers, has_values) = (
        Vec::from_iter(spaces),
        variant.fields().any(|(field, value)| field.is_operand() && !value.types().is_empty()),
    );
    let is_data =
        |action: &Action| matches!(action, Action::Load { .. } | Action::Store { .. } | Action::EndAtomic { .. });
    let needs_state = |action: &Action| matches!(action, Action::MbarrierSet { .. } | Action::SetMapField { .. });
    let is_packed = |ty: &Ty| ty.lanes() == 1 || ty.element().bits() >= 8;
    has_values
        && !program.is_approximate
        && allowed.contains(program.effects())
        && !program.actions().any(needs_state)
        && variant.values.iter().flat_map(Value::types).all(is_packed)
        && match pointers[..] {
            [] => !program.effects().is_volatile() && !program.effects().touches_memory(),
            [(true, Space::Generic | Space::Global | Space::Shared)] => {
                program.actions().any(is_data) || program.effects().is_convergent()
            }
            _ => false,
        }
}

impl Trial {
    pub fn new(name: String, target: Target, variant: Variant) -> Option<Self> {
        let ports = Ports::of(&variant);
        let program = specialise(&variant, &ports).ok().filter(|program| stands_alone(&variant, program))?;
        let (mut parts, mut places, mut record) = (Vec::new(), Vec::new(), 0);
        for (field, value) in variant.values.iter().enumerate() {
            let mut port = ports.first(field) as usize;
            for ty in value.types() {
                let element = Ports::element(&variant, field)
                    .filter(|element| element.bits() <= 64 && ty.space().is_none())
                    .unwrap_or(Type::U64);
                let bytes = if ty.space().is_some() { CELL } else { ty.bits().div_ceil(8) as usize };
                for offset in (record..record + bytes).step_by(element.bits().div_ceil(8) as usize) {
                    parts.push(Part { field, ty: element, offset, port: ty.space().is_none().then_some(port) });
                    port += usize::from(ty.space().is_none());
                }
                places.push(Place {
                    field,
                    is_operand: variant.op.fields[field].is_operand(),
                    ty: *ty,
                    offset: record,
                });
                record += bytes.next_multiple_of(CELL);
            }
        }
        let kernel = write(&name, &variant, &Plan::new(&variant).ok()?, &places, record);
        Some(Self { variant, target, kernel, program, parts, places, record })
    }

    pub fn is_foldable(&self) -> bool {
        self.program.actions().next().is_none() && !self.program.depends_on_lane
    }

    /// Whether a register says which lanes meet.
    fn is_mask(&self, port: usize) -> bool {
        self.program.actions().any(|action| {
            matches!(action, Action::Shuffle { mask, .. } | Action::Ballot { mask, .. } | Action::Matching { mask, .. } | Action::ReduceLanes { mask, .. }
                if mask.0 == Slot::Register(port as u32))
        })
    }

    pub fn is_operand(&self, part: &Part) -> bool {
        self.variant.op.fields[part.field].is_operand()
    }

    /// So many records, with edge and random operands.
    pub fn records(&self, count: usize, seed: u64) -> Vec<u8> {
        let (mut random, mut bytes) = (Rng::with_seed(seed), vec![0; count * self.record]);
        for part in self.parts.iter().filter(|part| self.is_operand(part)) {
            let domain = self.variant.eval(&self.variant.op.fields[part.field].domain);
            let allowed = Vec::from_iter(domain.samples().iter().filter_map(Value::int));
            let is_mask = part.port.is_some_and(|port| self.is_mask(port));
            for record in bytes.chunks_mut(self.record) {
                let value = if is_mask { u64::MAX } else { draw(part.ty, &mut random) };
                // Lanes that work together must agree on an operand that has a domain.
                let pick = if self.is_foldable() { value as usize % allowed.len().max(1) } else { 0 };
                let is_free = self.is_foldable() && domain.admits(&Value::Int(value as i64));
                part.set(record, allowed.get(pick).filter(|_| !is_free).map_or(value, |allowed| *allowed as u64));
            }
        }
        bytes
    }

    pub fn launch(&self, seed: u64) -> Launch {
        let buffers =
            vec![Buffer { name: "records".into(), bytes: self.records(BLOCKS * THREADS, seed), is_written: true }];
        Launch {
            grid: [BLOCKS as u32, 1, 1],
            block: [THREADS as u32, 1, 1],
            cluster: None,
            shared: 0,
            buffers,
            arguments: vec![Argument::Buffer(0)],
        }
    }

    /// The value of each register after the program, unless PTX leaves the results open.
    fn evaluate(&self, record: &[u8]) -> Option<Vec<u64>> {
        let mut ports = Vec::from_iter(self.parts.iter().map(|part| part.get(record)));
        self.program.evaluate(&mut ports).map(|()| ports)
    }

    /// Gives a record its results as a compiler's `fold` does, unless that declines.
    pub fn fold(&self, record: &mut [u8]) -> bool {
        let folded = || {
            let mut op = AnyOp::new(self.variant.op);
            for (index, (field, value)) in
                self.variant.fields().enumerate().filter(|(_, (field, _))| !field.is_result())
            {
                op = match value {
                    Value::Absent => Ok(op),
                    Value::Regs(_) => {
                        op.using(field.name, (0..self.places.len()).filter(|at| self.places[*at].field == index))
                    }
                    _ => op.with(field.name, value.clone()),
                }
                .ok()?;
            }
            op.fold(|at| self.places[*at].get(record))
        };
        let results = self.places.iter().filter(|place| !place.is_operand);
        folded().map(|values| results.zip(&values).for_each(|(place, value)| place.set(record, value))).is_some()
    }

    /// The records as the definition leaves them, and whether any was folded.
    pub fn evaluated(&self, given: &[u8]) -> (Vec<u8>, bool) {
        let (mut all, mut folds) = (given.to_vec(), false);
        for (number, record) in all.chunks_mut(self.record).enumerate() {
            if number < FOLDED_RECORDS && self.fold(record) {
                folds = true;
            } else if let Some(ports) = self.evaluate(record) {
                self.parts.iter().zip(ports).for_each(|(part, value)| part.set(record, value));
            }
        }
        (all, folds)
    }

    /// The first of a record's operands, in words.
    pub fn operands(&self, record: &[u8]) -> String {
        let named = |part: &Part| format!("{} = {:#x}", self.variant.op.fields[part.field].name, part.get(record));
        comma_list(self.parts.iter().filter(|part| self.is_operand(part)).take(12).map(named))
    }

    /// The first record in which two outcomes differ, each of which comes with its origin. Any NaN matches any other.
    pub fn difference(
        &self,
        given: &[u8],
        [(one, origin), (other, other_origin)]: [(&[u8], &str); 2],
    ) -> Option<String> {
        let records = given.chunks(self.record).zip(one.chunks(self.record).zip(other.chunks(self.record)));
        let mut defined = records.filter(|(given, _)| !self.is_foldable() || self.evaluate(given).is_some());
        defined.find_map(|(given, (one, other))| {
            let is_nan =
                |part: &Part, record| part.ty.format().is_some_and(|own| own.to_f64(part.get(record)).is_nan());
            let differs =
                |part: &&Part| part.get(one) != part.get(other) && !(is_nan(part, one) && is_nan(part, other));
            let part = self.parts.iter().find(differs)?;
            let (name, one, other) = (self.variant.op.fields[part.field].name, part.get(one), part.get(other));
            Some(format!("with {}, `{name}` is {one:#x} {origin} and {other:#x} {other_origin}", self.operands(given)))
        })
    }
}

fn write(name: &str, variant: &Variant, plan: &Plan, places: &[Place], record: usize) -> Kernel {
    let mut writer = Writer::without_inputs(variant, plan);
    let [thread, block] =
        ["tid", "ctaid"].map(|register| writer.define(&format!("nvvm.read.ptx.sreg.{register}.x : i32")));
    let step = |writer: &mut Writer, base: &str, index: &str, bytes: usize, space: u8| {
        writer.define(&format!("llvm.getelementptr {base}[{index}] : (!llvm.ptr<{space}>, i32) -> !llvm.ptr<{space}>, !llvm.array<{bytes} x i8>"))
    };
    let own = step(&mut writer, "%io", &block, THREADS * record, 1);
    let own = step(&mut writer, &own, &thread, record, 1);
    let at = |writer: &mut Writer, offset: usize| {
        writer.define(&format!("llvm.getelementptr {own}[{offset}] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8"))
    };
    let copy = |writer: &mut Writer, (from, space): (&str, u8), to: &str| {
        let cell = writer.define(&format!("llvm.load {from} : !llvm.ptr<{space}> -> {CELL_TYPE}"));
        writer.line(&format!("llvm.store {cell}, {to} : {CELL_TYPE}, !llvm.ptr<{}>", 4 - space));
    };
    let mut in_shared = None;
    for Place { ty, offset, .. } in places.iter().filter(|place| place.is_operand) {
        let place = at(&mut writer, *offset);
        let input = match ty.space() {
            None => writer.define(&format!("llvm.load {place} : !llvm.ptr<1> -> {}", ty.mlir())),
            Some(Space::Generic) => writer.define(&format!("llvm.addrspacecast {place} : !llvm.ptr<1> to !llvm.ptr")),
            Some(Space::Shared) => {
                let cells = writer.define("llvm.mlir.addressof @cells : !llvm.ptr<3>");
                let cell = step(&mut writer, &cells, &thread, CELL, 3);
                copy(&mut writer, (&place, 1), &cell);
                writer.line(BARRIER);
                in_shared.insert((cell, place)).0.clone()
            }
            Some(_) => place,
        };
        writer.push_input(input);
    }
    for ((result, ty), Place { offset, .. }) in writer.op().into_iter().zip(places.iter().filter(|own| !own.is_operand))
    {
        let place = at(&mut writer, *offset);
        writer.line(&format!("llvm.store {result}, {place} : {ty}, !llvm.ptr<1>"));
    }
    if let Some((cell, place)) = in_shared {
        writer.line(BARRIER);
        copy(&mut writer, (&cell, 3), &place);
    }
    writer.finish(name)
}
