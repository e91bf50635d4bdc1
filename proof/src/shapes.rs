//! The shapes in which an optimiser could break an op, each with what the op's effects demand.

use crate::{
    Kernel,
    kernel::{Named, Writer},
};
use nvvm_model::{
    EffectSet, Resource, Result,
    op::{Effect, Form, Lack, Place, Role, Space, Ty, Variant},
    plan::{CONVERGENCE_MARKER, Guard, Guards, Plan},
};

/// Any label of LLVM's, or branch to one: the sign of a block boundary.
const BOUNDARY: &str = "$L__BB";
/// The harness's own loads and stores, which are the only plain ones of 16 bits.
const PLAIN_LOAD: &str = r"{{[[:space:]]ld(\.[a-z:]+)?\.b16[[:space:]]}}";
const PLAIN_STORE: &str = r"{{[[:space:]]st(\.[a-z:]+)?\.b16[[:space:]]}}";
/// For an op with no instruction to count: the register of the first result stored, and that one again.
const FIRST_STORED: &str = "st.volatile.global.{{.*}}], [[ONE:[^;]+]];";
const SAME_STORED: &str = "st.volatile.global.{{.*}}], [[ONE]];";
const MARK: u32 = 7001;

/// Text as a FileCheck pattern. Whatever could be syntax becomes a wildcard.
fn literal(text: &str) -> String {
    let mut capitals = 0;
    let mut piece = |c: char| {
        capitals = if c.is_ascii_uppercase() { capitals + 1 } else { 0 };
        match c {
            _ if capitals >= 2 && capitals % 2 == 0 => format!("{{{{{c}}}}}"),
            _ if c.is_ascii_alphanumeric() || "_.:%".contains(c) => c.to_string(),
            _ => "{{.+}}".into(),
        }
    };
    text.chars().map(&mut piece).collect()
}

fn exactly(count: usize, pattern: &str) -> Vec<String> {
    let present = match count {
        0 => None,
        1 => Some(format!(": {pattern}")),
        _ => Some(format!("-COUNT-{count}: {pattern}")),
    };
    present.into_iter().chain([format!("-NOT: {pattern}")]).collect()
}

fn in_order(patterns: &[&str]) -> Vec<String> {
    patterns.iter().map(|pattern| format!(": {pattern}")).collect()
}

/// One kernel, and FileCheck directives for it, less their prefix.
#[derive(Clone, Debug)]
pub struct Check {
    pub kernel: Kernel,
    pub why: &'static str,
    /// After `mlir-opt --cse`.
    pub cse: Vec<String>,
    /// In the final PTX.
    pub ptx: Vec<String>,
}

struct Shapes<'a> {
    variant: &'a Variant,
    plan: Plan,
    effects: EffectSet,
    /// Matches the op in PTX; empty if it has no instruction of its own.
    ptx: String,
    /// Matches the op in generic MLIR.
    mlir: String,
    checks: Vec<Check>,
}

/// The checks that `variant`'s effects call for, on the IR of `plan`.
pub(super) fn checks(variant: &Variant, plan: Plan) -> Result<Vec<Check>> {
    let name = literal(&variant.ptx());
    let mlir = match variant.lowering().map(|lowering| lowering.form) {
        Some(Form::Asm { .. }) => format!("asm_string = {{{{.*}}}}{name}"),
        Some(Form::Intrinsic { name, .. }) => format!("intrin = \"{}\"", literal(&variant.text(&name))),
        // The harness's own loads are volatile, which is printed after the ordering.
        Some(Form::Dialect { name: "llvm.load", .. }) if variant.op.is_ordinary() => {
            "\"llvm.load\"{{.*}}ordering = 0 : i64}>".into()
        }
        Some(Form::Dialect { name: "llvm.load", .. }) => "\"llvm.load\"{{.*}}invariant".into(),
        Some(Form::Dialect { name, .. }) => format!("\"{}\"(", literal(name)),
        None => String::new(),
    };
    let ptx = if name.is_empty() { name } else { format!("{{{{[[:space:]]}}}}{name}{{{{[[:space:];,]}}}}") };
    let mut shapes = Shapes { variant, plan, effects: variant.effects(), ptx, mlir, checks: Vec::new() };
    shapes.repetition()?;
    if !shapes.ptx.is_empty() {
        shapes.motion();
        shapes.convergence();
        shapes.memory();
        shapes.ties();
    } else if variant.op.is_ordinary() {
        shapes.ordinary_reads();
    }
    Ok(shapes.checks)
}

impl Shapes<'_> {
    fn add(
        &mut self,
        name: &str,
        why: &'static str,
        ptx: Vec<String>,
        write: impl FnOnce(&mut Writer),
    ) -> &mut Vec<String> {
        let mut writer = Writer::new(self.variant, &self.plan);
        write(&mut writer);
        let index = self.checks.len();
        self.checks.push(Check { kernel: writer.finish(name), why, cse: Vec::new(), ptx });
        &mut self.checks[index].cse
    }

    fn lacks(&self, lack: Lack) -> bool {
        self.variant.lowering().is_some_and(|lowering| self.variant.lacks(lowering, lack))
    }

    fn has_results(&self) -> bool {
        !self.plan.outputs(self.variant).is_empty()
    }

    fn repetition(&mut self) -> Result<()> {
        let twice = |w: &mut Writer| {
            let results = [w.op(), w.op()].concat();
            w.keep(&results);
        };
        let (ptx, mlir) = (self.ptx.clone(), self.mlir.clone());
        let count = |count: usize| if ptx.is_empty() { Vec::new() } else { exactly(count, &ptx) };
        let form = self.variant.lowering().map(|lowering| lowering.form);
        let is_asm = matches!(form, Some(Form::Asm { .. }));
        let free = !self.effects.needs_side_effects();
        let merged = if self.lacks(Lack::Merging) { 2 } else { 1 };

        if self.effects.contains(EffectSet::EXITS) {
            *self.add("unused", "It ends the thread, so it stays.", in_order(&[&ptx]), |w| drop(w.op())) =
                exactly(1, &mlir);
            return Ok(());
        }
        if !self.effects.is_mergeable() {
            let apart = vec![format!(": {FIRST_STORED}"), format!("-NOT: {SAME_STORED}")];
            let expected = if ptx.is_empty() && self.has_results() { apart } else { count(2) };
            *self.add("twice", "Two uses stay two.", expected, twice) = exactly(2, &mlir);
            *self.add("unused", "It stays though nothing uses it.", count(1), |w| drop(w.op())) = exactly(1, &mlir);
        } else if free {
            let expected = if ptx.is_empty() { in_order(&[FIRST_STORED, SAME_STORED]) } else { count(merged) };
            let known = !matches!(form, Some(Form::Intrinsic { .. })) && !self.lacks(Lack::Cse) && merged == 1;
            let why = if merged == 1 { "Two uses become one." } else { "LLVM misses that two uses could be one." };
            *self.add("twice", why, expected, twice) = exactly(if known { 1 } else { 2 }, &mlir);
            if merged == 1 && !ptx.is_empty() {
                self.add("unused", "It goes when nothing uses it.", count(0), |w| drop(w.op()));
            }
        } else {
            self.add("once", "It compiles to its instruction.", count(1), |w| {
                let results = w.op();
                w.keep(&results);
            });
        }
        // Guards keep any two uses apart, so only the bare op shows what LLVM takes it for.
        let guards = self.variant.guards();
        let hidden_by_guards = if self.effects.is_mergeable() { !free } else { guards != Guards::NONE };
        if hidden_by_guards && !is_asm && !guards.has(Guard::Memory) {
            let guarded = std::mem::replace(&mut self.plan, Plan::guarded(self.variant, Guards::NONE)?);
            let copies = if self.effects.is_mergeable() { merged } else { 2 };
            self.add(
                "twice_bare",
                "With no guard, LLVM's own view of two uses matches the declared one.",
                count(copies),
                twice,
            );
            self.plan = guarded;
        }
        Ok(())
    }

    fn motion(&mut self) {
        let beside_mark = vec![format!(": {}", self.ptx), format!("-NOT: {BOUNDARY}"), format!(": ], {MARK};")];
        let marked = |w: &mut Writer| {
            let results = w.op();
            w.keep(&results);
            w.mark(MARK);
        };
        if self.effects.contains(EffectSet::EXITS) || self.effects.is_speculatable() {
            return;
        }
        if !self.effects.is_mergeable() || self.effects.is_convergent() {
            self.add("in_loop", "Every iteration runs it.", beside_mark, |w| w.repeat(marked));
        } else {
            self.add("under_test_in_loop", "It is not run where the program skips it.", beside_mark, |w| {
                w.repeat(|w| {
                    let wanted = w.lane_test();
                    w.when(&wanted, "wanted", marked);
                });
            });
        }
    }

    fn convergence(&mut self) {
        if !self.effects.is_convergent() || self.effects.contains(EffectSet::EXITS) {
            return;
        }
        let ptx = self.ptx.clone();
        self.add("between_lane_tests", "It is not copied into both arms of a lane test.", exactly(1, &ptx), |w| {
            let first = w.lane_test();
            w.when(&first, "before", |w| w.mark(MARK));
            let results = w.op();
            w.keep(&results[..results.len().min(1)]);
            w.when(&first, "after", |w| w.mark(MARK + 1));
        });
        self.add("opposite_branches", "Copies in opposite branches are not made one.", exactly(2, &ptx), |w| {
            let first = w.lane_test();
            w.line(&format!("llvm.cond_br {first}, ^left, ^right"));
            for (label, mark) in [("^left:", MARK), ("^right:", MARK + 1)] {
                w.line(label);
                let results = w.op();
                w.keep(&results[..results.len().min(1)]);
                w.mark(mark);
                w.line("llvm.br ^end");
            }
            w.line("^end:");
        });
        self.add(
            "before_back_edge",
            "It is not copied into the arms of a lane test before a loop's end.",
            exactly(1, &ptx),
            |w| {
                let carried = w.first_result_type().map(|ty| (w.define(&format!("llvm.mlir.zero : {ty}")), ty));
                let with =
                    |value: Option<&Named>| value.map(|(name, ty)| format!("({name} : {ty})")).unwrap_or_default();
                let last = carried.as_ref().map(|(_, ty)| ("%last".to_string(), ty.clone()));
                w.line(&format!("llvm.br ^head{}", with(carried.as_ref())));
                w.line(&format!("^head{}:", with(last.as_ref())));
                w.keep(last.as_slice());
                // A convergent call keeps LLVM from moving the exit test down into the op's block.
                w.line(&format!("llvm.call @{CONVERGENCE_MARKER}() {{convergent}} : () -> ()"));
                let done = w.lane_test();
                w.line(&format!("llvm.cond_br {done}, ^exit, ^test"));
                w.line("^test:");
                let first = w.lane_test();
                w.line(&format!("llvm.cond_br {first}, ^left, ^right"));
                w.line("^left:");
                w.mark(MARK);
                w.line("llvm.br ^join");
                w.line("^right:");
                w.opaque(Ty::I32);
                w.line("llvm.br ^join");
                w.line("^join:");
                let results = w.op();
                w.line(&format!("llvm.br ^head{}", with(results.first())));
                w.line("^exit:");
            },
        );
        if self.has_results() {
            let above = vec![format!("-NOT: {BOUNDARY}"), format!(": {ptx}"), format!(": {BOUNDARY}")];
            self.add("used_under_lane_test", "It does not sink to its only use.", above, |w| {
                let first = w.lane_test();
                let results = w.op();
                w.when(&first, "use", |w| w.keep(&results[..1]));
            });
        }
    }

    /// The pointers through which plain loads and stores reach a place.
    fn reachable(&self, place: impl Fn(Effect) -> Option<Place>) -> Vec<(Option<usize>, Space)> {
        let mut found = Vec::new();
        for Place(resource, operand) in self.variant.effect_rules().filter_map(place) {
            let named = operand.and_then(|field| Some((operand, self.variant.values[field].types().first()?.space()?)));
            let pointer = named.or(match resource {
                Some(Resource::Memory | Resource::Shared | Resource::Cluster) => Some((None, Space::Shared)),
                Some(Resource::Global) => Some((None, Space::Global)),
                _ => None,
            });
            found.extend(
                pointer.filter(|pointer| {
                    !matches!(pointer.1, Space::Tensor | Space::Constant) && !found.contains(pointer)
                }),
            );
        }
        found
    }

    fn memory(&mut self) {
        let ptx = self.ptx.clone();
        let load = |w: &mut Writer, (name, ty): &(String, String)| {
            (w.define(&format!("llvm.load {name} : {ty} -> i16")), "i16".to_string())
        };
        let store = |w: &mut Writer, (name, ty): &(String, String), number: u32| {
            let value = w.define(&format!("llvm.mlir.constant({number} : i16) : i16"));
            w.line(&format!("llvm.store {value}, {name} : i16, {ty}"));
        };
        if self.effects.contains(EffectSet::EXITS) {
            self.add(
                "store_before",
                "A store before it stays, though the other path overwrites it.",
                exactly(2, PLAIN_STORE),
                |w| {
                    let (pointer, leaves) = (w.pointer(None, Space::Global), w.lane_test());
                    store(w, &pointer, 1);
                    w.when(&leaves, "leave", |w| drop(w.op()));
                    store(w, &pointer, 2);
                },
            );
            return;
        }
        let guarded = self.variant.guards().has(Guard::Memory);
        let written = self.reachable(|effect| if let Effect::Writes(place) = effect { Some(place) } else { None });
        for (index, (operand, space)) in written.into_iter().enumerate() {
            let expected = in_order(&[PLAIN_LOAD, &ptx]);
            self.add(&format!("load_before_{index}"), "An earlier load does not sink past it.", expected, |w| {
                let (pointer, used) = (w.pointer(operand, space), w.lane_test());
                let early = load(w, &pointer);
                w.op();
                w.when(&used, "use", |w| w.keep(&[early]));
            });
            let expected = in_order(&[PLAIN_LOAD, &ptx, PLAIN_LOAD]);
            self.add(
                &format!("loads_around_{index}"),
                "A later load is not merged with an earlier one.",
                expected,
                |w| {
                    if guarded && operand.is_none() && space == Space::Shared {
                        w.point_away_from_shared();
                    }
                    let pointer = w.pointer(operand, space);
                    let early = load(w, &pointer);
                    w.op();
                    let late = load(w, &pointer);
                    w.keep(&[early, late]);
                },
            );
        }
        let read = self.reachable(|effect| if let Effect::Reads(place) = effect { Some(place) } else { None });
        for (index, (operand, space)) in read.into_iter().enumerate() {
            let expected = in_order(&[PLAIN_STORE, &ptx, PLAIN_STORE, &ptx]);
            self.add(&format!("write_between_{index}"), "Each use sees the store before it.", expected, |w| {
                let pointer = w.pointer(operand, space);
                store(w, &pointer, 1);
                let first = w.op();
                store(w, &pointer, 2);
                let results = [first, w.op()].concat();
                w.keep(&results);
            });
        }
    }

    /// LLVM picks the instructions of an ordinary op, so only MLIR's ops can be counted.
    fn ordinary_reads(&mut self) {
        let mlir = self.mlir.clone();
        for (operand, space) in
            self.reachable(|effect| if let Effect::Reads(place) = effect { Some(place) } else { None })
        {
            *self.add("write_between", "Two uses become one, but not across a store.", Vec::new(), |w| {
                let (name, ty) = w.pointer(operand, space);
                let before = [w.op(), w.op()].concat();
                let value = w.opaque(Ty::int(16));
                w.line(&format!("llvm.store {value}, {name} : i16, {ty}"));
                let after = w.op();
                w.keep(&[before, after].concat());
            }) = exactly(2, &mlir);
        }
    }

    fn ties(&mut self) {
        let tied = self
            .variant
            .fields()
            .any(|(field, value)| matches!(field.role, Role::Tied(_)) && !value.types().is_empty());
        let first_is_i32 = self.plan.outputs(self.variant).first().is_some_and(|id| self.plan.types[*id] == "i32");
        if tied && first_is_i32 && !self.effects.is_mergeable() {
            self.add("tied_use", "A use of a tied value stays below it.", in_order(&[&self.ptx, "mul.lo.s32"]), |w| {
                w.repeat(|w| {
                    let (ready, ty) = w.op().swap_remove(0);
                    let square = w.define(&format!("llvm.mul {ready}, {ready} : {ty}"));
                    w.keep(&[(square, ty)]);
                });
            });
        }
    }
}
