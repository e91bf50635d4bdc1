//! Matches a dialect op or an intrinsic call with a lowering, by searching for the fields that
//! would have given it.

use super::{Match, Reader, observed::Observed};
use crate::ffi::mlir;
use nvvm_model::{
    Error, ErrorKind, Result,
    op::{Candidate, Expr, Form, Lowering, Packing, Refusal, Regs, Role, Ty, UNKNOWN_MARK, Value, Variant},
    plan::{attribute_text, result_types},
    support::{comma_list, nearest},
};

/// A search for what is wrong with an op gives up after this many steps.
const MAX_STEPS: usize = 200_000;

/// Why an op that has the shape of a variant is not one. Later ones are nearer misses.
enum Miss {
    Refused(Variant, Refusal),
    Results(Vec<String>),
    NotConstant(Expr),
}

struct Matcher<'m, 'c> {
    reader: &'m Reader<'c>,
    observed: &'m Observed<'c, 'm>,
    index: usize,
    lowering: &'static Lowering,
    operands: &'static [Expr],
    variant: Variant,
    /// Whether to try values that the definition refuses, to explain a failure.
    lenient: bool,
    steps_left: usize,
    miss: Option<Miss>,
}

impl<'c> Reader<'c> {
    /// `claimed`: whether an op of this name that matches nothing is an error.
    pub(super) fn read_dialect(
        &self,
        observed: &Observed<'c, '_>,
        candidates: &[Candidate],
        claimed: bool,
    ) -> Option<Result<Match>> {
        let mut nearest_miss = None;
        for lenient in [false, true].into_iter().take(1 + usize::from(claimed)) {
            for &(op, index) in candidates {
                let lowering = &op.lowerings[index];
                let (Form::Dialect { operands, .. } | Form::Intrinsic { operands, .. }) = lowering.form else {
                    continue;
                };
                let variant = Variant::unknown(op);
                let mut matcher = Matcher {
                    reader: self,
                    observed,
                    index,
                    lowering,
                    operands,
                    variant,
                    lenient,
                    steps_left: MAX_STEPS,
                    miss: None,
                };
                if let Some(found) = matcher.descend(0) {
                    return if claimed {
                        Some(matcher.check_attribute_names().map(|()| found))
                    } else {
                        matcher.has_no_other_flag().then_some(Ok(found))
                    };
                }
                let miss = matcher.miss.take().map(|miss| (miss.rank(), matcher.explain(miss)));
                nearest_miss = [miss, nearest_miss].into_iter().flatten().max_by_key(|(rank, _)| *rank);
            }
            if nearest_miss.is_some() {
                break;
            }
        }
        let (op, _) = candidates.first().filter(|_| claimed)?;
        Some(Err(nearest_miss.map(|(_, error)| error).unwrap_or_else(|| {
            Error::new(ErrorKind::Argument, format!("no variant of `{}` has these operands and attributes", op.name))
                .with_help(format!("`nvvm-opgen explain {}` lists what it takes", op.name))
        })))
    }

    fn parsed(&self, observed: &Observed<'c, '_>, text: String) -> Option<melior::ir::Attribute<'c>> {
        *self.attributes.borrow_mut().entry(text).or_insert_with_key(|text| observed.context.attribute_quietly(text))
    }
}

impl Miss {
    fn rank(&self) -> usize {
        match self {
            Self::Refused(_, refusal) => refusal.field,
            Self::Results(_) => usize::MAX - 1,
            Self::NotConstant(_) => usize::MAX,
        }
    }
}

impl Matcher<'_, '_> {
    fn attributes(&self) -> &'static [(&'static str, Expr)] {
        if let Form::Dialect { attributes, .. } = self.lowering.form { attributes } else { &[] }
    }

    fn descend(&mut self, index: usize) -> Option<Match> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        if !self.could_be() {
            return None;
        }
        let Some(field) = self.variant.op.fields.get(index) else { return self.finish() };
        let options = match field.role {
            Role::Operand => {
                let most = if field.is_variadic() { self.observed.operands.len() } else { 1 };
                (0..=most).map(|count| Value::regs(index, std::iter::repeat_n(Ty::Unknown, count))).collect()
            }
            Role::Result | Role::Tied(_) => vec![Value::Unknown],
            _ => self.observed.attribute_options(&self.variant, index),
        };
        let mut judged: Vec<(bool, Value)> = Vec::new();
        for option in options {
            self.variant.values[index] = option;
            if !field.is_result() {
                self.variant.complete(index);
            }
            let judgement = (self.variant.check_field(index).is_err(), self.variant.values[index].clone());
            if (self.lenient || !judgement.0) && !judged.contains(&judgement) {
                judged.push(judgement);
            }
        }
        judged.sort_by_key(|(refused, _)| *refused);
        let mut found = None;
        for (_, value) in judged {
            self.variant.values[index] = value;
            found = self.descend(index + 1);
            if found.is_some() || (self.lenient && self.miss.is_some()) {
                break;
            }
        }
        self.variant.values[index] = Value::Unknown;
        found
    }

    /// Whether what is decided so far agrees with what is seen.
    fn could_be(&self) -> bool {
        if !self.lenient && self.variant.holds(&self.lowering.when) == Some(false) {
            return false;
        }
        self.name_agrees(&self.variant)
            && self.attributes().iter().all(|(name, expr)| self.attribute_agrees(&self.variant, name, expr))
            && self.layout(&self.variant).is_some()
    }

    /// Whether an intrinsic's name is the one that is seen, as far as the variant decides it.
    fn name_agrees(&self, variant: &Variant) -> bool {
        let Form::Intrinsic { name, .. } = &self.lowering.form else { return true };
        let name = variant.text(name);
        name.split_once(UNKNOWN_MARK)
            .map_or(name == self.observed.text, |(start, _)| self.observed.text.starts_with(start))
    }

    fn attribute_agrees(&self, variant: &Variant, name: &str, expr: &Expr) -> bool {
        let value = variant.eval(expr);
        match (self.observed.attribute(name), attribute_text(&value)) {
            _ if value == Value::Unknown => true,
            // With no row to read it from, the attribute says nothing of which field is wrong.
            _ if self.lenient && variant.lacks_row_for(expr) => true,
            (Some(seen), _) if matches!((&value, mlir::text(seen)), (Value::Text(own), Some(text)) if **own == *text) => {
                true
            }
            (Some(seen), Some(text)) => self.reader.parsed(self.observed, text) == Some(seen),
            (Some(_), None) => false,
            (None, None) => true,
            (None, Some(_)) => {
                let at_default =
                    matches!(expr, Expr::Field(field) if variant.eval(&variant.op.fields[*field].default).same(&value));
                at_default || value == Value::Bool(false)
            }
        }
    }

    /// Each entry of the operand list that is decided, with its first IR operand. `None` if they cannot fit.
    fn layout(&self, variant: &Variant) -> Option<Vec<(Value, usize)>> {
        let segments = self.observed.segments.as_ref().filter(|_| matches!(self.lowering.form, Form::Dialect { .. }));
        let (mut placed, mut position, mut least) = (Vec::new(), Some(0), 0);
        for (entry, expr) in self.operands.iter().enumerate() {
            let value = variant.eval(expr);
            let stated = segments.map(|sizes| sizes.get(entry).copied().unwrap_or(0));
            let size = match value {
                Value::Unknown => stated,
                Value::Constant(..) => Some(1),
                _ => Some(value.types().len()),
            };
            if stated.is_some_and(|stated| Some(stated) != size) {
                return None;
            }
            if let (Value::Constant(ty, wanted), Some(position)) = (&value, position) {
                let mask = if ty.bits() < 64 { (1 << ty.bits()) - 1 } else { -1 };
                if self.observed.constants.get(position)?.is_some_and(|seen| (seen ^ wanted) & mask != 0) {
                    return None;
                }
            }
            placed.extend(position.map(|position| (value, position)));
            least += size.unwrap_or(0);
            position = position.zip(size).map(|(position, size)| position + size);
        }
        let count = self.observed.operands.len();
        position.map_or(least <= count, |end| end == count).then_some(placed)
    }

    fn finish(&mut self) -> Option<Match> {
        let mut variant = self.variant.clone();
        let mut sources = vec![Vec::new(); variant.values.len()];
        for (value, first) in self.layout(&variant)? {
            if let Value::Regs(Regs { field, types, .. }) = value {
                let span = first..first + types.len();
                let limited = variant.op.fields[field].domain != Expr::Absent;
                let constants = self.observed.constants[span.clone()].iter().copied().filter(|_| limited);
                variant.values[field] =
                    Value::Regs(Regs::new(field, self.observed.operands[span.clone()].into(), constants));
                sources[field] = span.map(|index| (index, 0)).collect();
            }
        }
        // An operand that this form has no place for cannot have been given.
        let unplaced =
            variant.fields().any(|(field, value)| field.is_operand() && value.types().contains(&Ty::Unknown));
        // Only now are the operands' types known, on which the end of an intrinsic's name may depend.
        if unplaced
            || !self.name_agrees(&variant)
            || !self.attributes().iter().all(|(name, expr)| self.attribute_agrees(&variant, name, expr))
        {
            return None;
        }
        let placed = self.layout(&variant)?;
        let foreign_text = variant.op.takes_text();
        let miss = match variant.resolve() {
            // The text of a form that is never built follows that form's own rules.
            Err(_) if foreign_text => None,
            Err(refusal) => Some(Miss::Refused(variant.clone(), refusal)),
            Ok(()) if variant.holds(&self.lowering.when) == Some(false) => return None,
            Ok(()) => {
                let runtime = |((value, at), _): &(&(Value, usize), &Expr)| {
                    matches!(value, Value::Constant(..)) && self.observed.constants[*at].is_none()
                };
                let not_constant =
                    placed.iter().zip(self.operands).find(runtime).map(|(_, expr)| Miss::NotConstant(*expr));
                not_constant.or_else(|| self.result_miss(&variant).filter(|_| !foreign_text))
            }
        };
        match (miss, &mut self.miss) {
            (None, _) => return Some(Match::new(variant, self.index, sources)),
            (Some(Miss::Results(new)), Some(Miss::Results(known))) => {
                known.extend(new.into_iter().filter(|ty| !known.contains(ty)).collect::<Vec<_>>())
            }
            (Some(miss), known) if known.as_ref().is_none_or(|known| miss.rank() > known.rank()) => *known = Some(miss),
            _ => {}
        }
        None
    }

    fn result_miss(&self, variant: &Variant) -> Option<Miss> {
        let packing = if let Form::Dialect { packing, .. } = self.lowering.form { packing } else { Packing::Auto };
        let expected = packing.mlir_results(&result_types(variant));
        // MLIR's verifier lets only an optional result be left out.
        let fits = self.observed.results.is_empty() || expected == self.observed.results;
        (!fits).then(|| Miss::Results(vec![if expected.is_empty() { "nothing".into() } else { expected.join(", ") }]))
    }

    fn explain(&self, miss: Miss) -> Error {
        let op = self.variant.op;
        match miss {
            Miss::Refused(variant, refusal) => variant.explain(refusal),
            Miss::Results(allowed) => Error::new(
                ErrorKind::Argument,
                format!("`{}` cannot give {}", op.name, comma_list(&self.observed.results)),
            )
            .with_help(format!("with these operands and attributes it gives {}", allowed.join(" or "))),
            Miss::NotConstant(expr) => {
                let mut name = "";
                expr.each_field(op, &mut |field| name = op.fields[field].name);
                Error::new(ErrorKind::Argument, format!("`{}` needs a constant for `{name}`", op.name))
                    .with_help("the instruction holds it as an immediate")
                    .with_field(name)
            }
        }
    }

    /// MLIR keeps a misspelt attribute without a word, and builds the op as if it were not there.
    fn check_attribute_names(&self) -> Result<()> {
        let own = || self.attributes().iter().map(|(name, _)| *name);
        let misspelt =
            self.observed.stray.iter().filter(|stray| !own().any(|name| name == **stray)).find_map(|stray| {
                let squashed = |name: &str| name.replace('_', "").to_ascii_lowercase();
                let related = |name: &&str| {
                    squashed(stray).contains(&squashed(name)) || squashed(name).contains(&squashed(stray))
                };
                Some((
                    stray,
                    nearest(stray, own())
                        .or_else(|| own().filter(|name| name.len() > 2 && stray.len() > 2).find(related))?,
                ))
            });
        misspelt.map_or(Ok(()), |(stray, near)| {
            let error = Error::new(
                ErrorKind::Argument,
                format!("`{}` has no attribute `{stray}`, and MLIR ignores it", self.variant.op.name),
            );
            Err(error.with_help(format!("did you mean `{near}`?")))
        })
    }

    /// An op of the LLVM dialect with a flag of its own, such as `volatile`, is something else.
    fn has_no_other_flag(&self) -> bool {
        use melior::ir::AttributeLike;
        self.observed
            .attributes
            .iter()
            .all(|(name, value)| !value.is_unit() || self.attributes().iter().any(|(own, _)| own == name))
    }
}
