//! Walks the variants that a definition accepts.

use super::{Expr, OpInfo, Role, Ty, Value, Variant, variant::as_case};
use crate::effects::EffectSet;

/// A search gives up after trying this many values, so that no definition can hang it.
pub const MAX_SEARCH_STEPS: usize = 4_000_000;

/// A count range up to this long is tried in full.
const LISTED_COUNTS: i64 = 8;

/// What a search does after meeting a variant.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Descend,
    Skip,
    /// Skips a variant whose completions are like those of one that has been searched.
    SkipRepeat,
    Stop,
}

/// A depth-first walk over the fields that are still unknown.
pub struct Search {
    variant: Variant,
    /// How many more values it may try.
    pub steps_left: usize,
    /// For each field, whether any one value of it that works is as good as another.
    incidental: Vec<bool>,
    /// Whether incidental fields stay unknown, in place of getting a value.
    skips_incidental: bool,
    /// How often an incidental field has had no value that works.
    dead_ends: usize,
}

impl From<Variant> for Search {
    fn from(variant: Variant) -> Self {
        Self {
            incidental: vec![false; variant.values.len()],
            variant,
            steps_left: MAX_SEARCH_STEPS,
            skips_incidental: false,
            dead_ends: 0,
        }
    }
}

/// The fields that any of these expressions depends on.
fn fields_of(op: &OpInfo, exprs: impl IntoIterator<Item = Expr>) -> Vec<usize> {
    let mut fields = Vec::new();
    exprs.into_iter().for_each(|expr| expr.each_field(op, &mut |field| fields.push(field)));
    fields
}

impl Search {
    pub fn new(op: &'static OpInfo) -> Self {
        Variant::unknown(op).into()
    }

    /// Shows `visit` each accepted variant, whole or in part, and tells it whether it is whole.
    pub fn walk(&mut self, visit: &mut dyn FnMut(&Variant, bool) -> Step) {
        self.walk_by_depth(&mut |variant, depth| visit(variant, depth == variant.values.len()));
    }

    /// Like `walk`, but tells `visit` how many fields lie behind the search.
    pub(super) fn walk_by_depth(&mut self, visit: &mut dyn FnMut(&Variant, usize) -> Step) {
        if self.variant.check_constraints().is_ok() {
            self.descend(0, visit);
        }
    }

    /// Varies only the fields that can bear on `exprs`. The others get the first values that work.
    #[must_use]
    pub fn deciding(mut self, exprs: impl IntoIterator<Item = Expr>) -> Self {
        let op = self.variant.op;
        let constraints = op.constraints.iter().map(|constraint| fields_of(op, [constraint.holds]));
        let tied_together: Vec<Vec<usize>> =
            constraints.chain(op.tables.iter().map(|table| table.keys.to_vec())).collect();
        self.vary(fields_of(op, exprs), &tied_together);
        self
    }

    /// Gives values only to the fields that `exprs` need, however many others the op has. Those stay
    /// unknown, so a variant that the walk calls whole may have no completion that the op accepts.
    #[must_use]
    pub fn only(mut self, exprs: impl IntoIterator<Item = Expr>) -> Self {
        self.vary(fields_of(self.variant.op, exprs), &[]);
        Self { skips_incidental: true, ..self }
    }

    /// Makes every field incidental but these, those that they depend on, and those in a group with one of them.
    fn vary(&mut self, mut open: Vec<usize>, groups: &[Vec<usize>]) {
        let op = self.variant.op;
        self.incidental.fill(true);
        while let Some(index) = open.pop() {
            if std::mem::take(&mut self.incidental[index]) {
                let field = &op.fields[index];
                open.extend(fields_of(op, [field.when, field.default, field.domain, field.ty, field.count]));
                open.extend(if let Role::Tied(operand) = field.role { Some(operand) } else { None });
                open.extend(groups.iter().filter(|group| group.contains(&index)).flatten());
            }
        }
    }

    fn descend(&mut self, index: usize, visit: &mut dyn FnMut(&Variant, usize) -> Step) -> Step {
        if self.skips_incidental && self.incidental.get(index) == Some(&true) {
            return self.descend(index + 1, visit);
        }
        let whole = index == self.variant.values.len();
        match visit(&self.variant, index) {
            Step::Descend if !whole => {}
            Step::SkipRepeat => {
                // That search may have met a dead end, which another value of an incidental field would avoid.
                self.dead_ends += usize::from(self.dead_ends > 0);
                return Step::Skip;
            }
            step => return step,
        }
        let given = self.variant.values[index].clone();
        let (mut step, mut worked) = (Step::Skip, false);
        for option in if given == Value::Unknown { self.variant.options(index) } else { vec![given.clone()] } {
            if step == Step::Stop || self.steps_left == 0 {
                step = Step::Stop;
                break;
            }
            self.steps_left -= 1;
            self.variant.values[index] = option;
            self.variant.complete(index);
            if self.variant.check_field(index).is_ok() && self.variant.check_constraints().is_ok() {
                let dead_ends = self.dead_ends;
                (step, worked) = (self.descend(index + 1, visit), true);
                if self.incidental[index] && self.dead_ends == dead_ends {
                    break;
                }
            }
        }
        self.dead_ends += usize::from(self.incidental[index] && !worked);
        self.variant.values[index] = given;
        step
    }

    /// Every accepted variant; of a numeric range, the ends.
    pub fn all(mut self) -> Vec<Variant> {
        let mut all = Vec::new();
        self.walk(&mut |variant, whole| {
            all.extend(whole.then(|| variant.clone()));
            Step::Descend
        });
        all
    }

    /// The plainest accepted variant.
    pub fn first(mut self) -> Option<Variant> {
        let mut first = None;
        self.walk(&mut |variant, whole| {
            first = whole.then(|| variant.clone());
            if whole { Step::Stop } else { Step::Descend }
        });
        first
    }
}

impl Variant {
    /// The values to try for a field, given the fields before it, plainest first.
    pub fn options(&self, index: usize) -> Vec<Value> {
        let field = &self.op.fields[index];
        if field.is_result() || self.holds(&field.when) == Some(false) {
            return vec![if field.role == Role::Flag { Value::Bool(false) } else { Value::Absent }];
        }
        let mut options = self.given_options(index);
        if field.default != Expr::Absent {
            let default = self.eval(&field.default);
            if field.role == Role::Int && default.int().is_some() && !options.contains(&default) {
                options.push(default.clone());
            }
            options.sort_by_key(|option| !option.same(&default));
        } else if field.optional && options.first() != Some(&Value::Absent) {
            options.insert(0, Value::Absent);
        }
        options
    }

    /// The values that a field could be given, whether or not it applies.
    pub fn given_options(&self, index: usize) -> Vec<Value> {
        let field = &self.op.fields[index];
        let domain = self.eval(&field.domain);
        match field.role {
            Role::Flag => vec![Value::Bool(false), Value::Bool(true)],
            Role::Enum(info) if field.domain == Expr::Absent => {
                (0..info.cases.len()).map(|case| Value::Case(info, case)).collect()
            }
            Role::Enum(_) => domain.samples().into_iter().map(|word| as_case(field.role, word)).collect(),
            Role::Int => domain.samples(),
            Role::Range => match domain {
                Value::Range(first, last, _) => {
                    vec![Value::Range(first, last.min(first.saturating_add(1023)), 1), domain]
                }
                _ => Vec::new(),
            },
            Role::Text => vec![self.eval(&field.ty)],
            Role::Effects => vec![Value::Effects(EffectSet::UNKNOWN), Value::Effects(EffectSet::VOLATILE)],
            Role::Type => domain.sample_types().into_iter().map(Value::Type).collect(),
            Role::Types => vec![Value::List([Value::Type(Ty::I32)].into())],
            Role::Operand => {
                let counts = match self.eval(&field.count) {
                    _ if !field.is_variadic() => vec![1],
                    Value::Range(first, last, 1) => (first..=last)
                        .take(if last.saturating_sub(first) < LISTED_COUNTS { LISTED_COUNTS as usize } else { 2 })
                        .collect(),
                    counts => counts.samples().iter().filter_map(Value::int).collect(),
                };
                let types = self.eval(&field.ty).sample_types();
                let counts = counts.into_iter().map(|count| count.clamp(0, super::variant::MAX_VALUES) as usize);
                let mut options: Vec<Value> = counts
                    .flat_map(|count| types.iter().map(move |ty| Value::regs(index, std::iter::repeat_n(*ty, count))))
                    .collect();
                options.dedup();
                options
            }
            Role::Result | Role::Tied(_) => vec![Value::Absent],
        }
    }
}
