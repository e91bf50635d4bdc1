//! Turns a `does` block into the program of one variant. All that the variant decides is decided here, once, and
//! so this is also where types are checked.

mod arguments;
mod claims;
mod functions;
mod operators;
mod ports;
mod value;
mod writer;

pub use claims::{distinct_variants, samples, unclaimed};
pub use ports::Ports;

use crate::{
    does::{Builtin, Operation, Program, Term, Type},
    op::{self, Expr, Variant},
};
use value::{Bits, Value};
use writer::Writer;

/// How many values one variant may make on the way, so that no definition can hang the generator.
const MAX_WORK: usize = 2_000_000;
/// Of terms inside one another, through calls too.
const MAX_DEPTH: usize = 200;

/// Why a variant has no program.
#[derive(Clone, Debug)]
pub struct Failure {
    pub message: String,
    /// The definition says itself that it leaves this variant out.
    pub is_unmodelled: bool,
    /// Where it happened, and then each call that led there.
    pub terms: Vec<&'static Term>,
}

type Outcome<T> = Result<T, Failure>;

impl Failure {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_unmodelled: false, terms: Vec::new() }
    }

    fn unmodelled(reason: &str) -> Self {
        Self { is_unmodelled: true, ..Self::new(reason) }
    }
}

struct Specialiser<'a> {
    variant: &'a Variant,
    outer: &'static [Expr],
    ports: &'a Ports,
    writer: Writer,
    /// Those of the function at hand.
    locals: Vec<Value>,
    /// For each field that is a result, its value so far.
    results: Vec<Value>,
    work: usize,
    depth: usize,
}

/// The program of a variant whose fields are all decided.
pub fn specialise(variant: &Variant, ports: &Ports) -> Result<Program, Failure> {
    let does = variant.op.does.ok_or_else(|| Failure::unmodelled("its definition has no `does`"))?;
    let results = vec![Value::Nothing; variant.values.len()];
    let mut specialiser = Specialiser {
        variant,
        outer: does.outer,
        ports,
        writer: Writer::default(),
        locals: Vec::new(),
        results,
        work: 0,
        depth: 0,
    };
    specialiser.evaluate(&does.body)?;
    let (mut writer, mut moves) = (specialiser.writer, Vec::new());
    for (index, (field, value)) in variant.op.fields.iter().zip(specialiser.results).enumerate() {
        if field.is_result() && !ports.widths[index].is_empty() {
            if value.clone().elements().contains(&Value::Nothing) {
                return Err(Failure::new(format!("not all of the result `{}` gets a value", field.name)));
            }
            moves.extend(writer.result_moves(value, ports, index)?);
        }
    }
    writer.program.undefined_if.retain(|_| ports.finds_undefined);
    Ok(writer.finish(moves))
}

impl Specialiser<'_> {
    fn evaluate(&mut self, term: &'static Term) -> Outcome<Value> {
        self.depth += 1;
        let outcome = if self.work > MAX_WORK || self.depth > MAX_DEPTH {
            Err(Failure::new("with its loops and calls expanded, this is too large"))
        } else {
            self.term(term)
        };
        self.depth -= 1;
        self.work += outcome.as_ref().map_or(0, Value::size);
        outcome.map_err(|mut failure| {
            if failure.terms.is_empty() || matches!(term, Term::Call(..)) {
                failure.terms.push(term);
            }
            failure
        })
    }

    fn all(&mut self, terms: &'static [Term]) -> Outcome<Vec<Value>> {
        terms.iter().map(|term| self.evaluate(term)).collect()
    }

    fn term(&mut self, term: &'static Term) -> Outcome<Value> {
        match *term {
            Term::Absent => Ok(Value::Absent),
            Term::Flag(value) => Ok(Value::Flag(value)),
            Term::Int(value) => Ok(Value::Int(value.into())),
            Term::Real(value) => Ok(Value::Real(value)),
            Term::Word(word) => Ok(Value::word(word)),
            Term::Outer(index) => self.outer(self.variant.eval(&self.outer[index])),
            Term::Local(index) => Ok(self.locals[index].clone()),
            Term::List(items) => self.all(items).map(Value::List),
            Term::Builtin(builtin @ (Builtin::Both | Builtin::Either), [left, right]) => {
                let left = self.evaluate(left)?;
                match left.truth() {
                    Some(holds) if holds == (builtin == Builtin::Either) => Ok(Value::Flag(holds)),
                    _ => self.evaluate(right).and_then(|right| self.writer.builtin(builtin, vec![left, right])),
                }
            }
            Term::Builtin(Builtin::Given, [Term::Outer(index)]) => {
                Ok(Value::Flag(self.variant.holds(&self.outer[*index]) == Some(true)))
            }
            Term::Builtin(builtin, arguments) => self.all(arguments).and_then(|all| self.writer.builtin(builtin, all)),
            Term::Act(primitive, arguments) => {
                self.all(arguments).and_then(|all| self.writer.primitive(primitive, all))
            }
            Term::Call(function, arguments) => {
                let arguments = self.all(arguments)?;
                let callers = std::mem::replace(&mut self.locals, arguments);
                let outcome = self.evaluate(&function.body);
                self.locals = callers;
                outcome
            }
            Term::Choose([condition, then, otherwise]) => self.choose(condition, then, otherwise),
            Term::Block(terms) => {
                let outside = self.locals.len();
                let last = self.all(terms)?.pop();
                self.locals.truncate(outside);
                Ok(last.unwrap_or(Value::Nothing))
            }
            Term::Declare(value) => {
                let value = self.evaluate(value)?;
                self.locals.push(value);
                Ok(Value::Nothing)
            }
            Term::Assign([place, value]) => {
                let value = self.evaluate(value)?;
                self.assign(place, Vec::new(), value).map(|()| Value::Nothing)
            }
            Term::Each([list, body]) => {
                let answers = self.evaluate(list)?.items()?.into_iter().map(|item| {
                    self.locals.push(item);
                    let answer = self.evaluate(body);
                    self.locals.pop();
                    answer
                });
                answers.collect::<Outcome<_>>().map(Value::List)
            }
        }
    }

    fn outer(&mut self, value: op::Value) -> Outcome<Value> {
        Ok(match value {
            op::Value::Absent => Value::Absent,
            op::Value::Bool(value) => Value::Flag(value),
            op::Value::Int(value) => Value::Int(value.into()),
            op::Value::Case(info, index) => Value::Word(info.cases[index].name.into(), Some(info)),
            op::Value::Word(word) => Value::word(word),
            op::Value::Text(text) => Value::word(&text),
            op::Value::Type(ty) => ports::layout(ty),
            op::Value::Range(first, last, 1) => Value::Range(first.into(), i128::from(last) + 1),
            op::Value::List(items) => {
                Value::List(items.iter().map(|item| self.outer(item.clone())).collect::<Outcome<_>>()?)
            }
            op::Value::Constant(ty, value) => {
                Value::Bits(self.writer.typed(Value::Int(value.into()), Type::Unsigned(ty.bits().max(1)))?)
            }
            op::Value::Regs(regs) if self.variant.op.fields[regs.field].is_result() => self.results[regs.field].clone(),
            op::Value::Regs(regs) if self.ports.widths[regs.field].is_empty() => {
                return Err(Failure::new(format!("PTX gives no `{}`", self.variant.op.fields[regs.field].name)));
            }
            op::Value::Regs(regs) => self.writer.read_operand(self.variant, self.ports, regs.field)?,
            other => return Err(Failure::new(format!("`does` cannot use {other}"))),
        })
    }

    /// Where lanes may differ, both branches run, each under its guard, and what they assign is merged.
    fn choose(&mut self, condition: &'static Term, then: &'static Term, otherwise: &'static Term) -> Outcome<Value> {
        let condition = self.evaluate(condition)?;
        if let Some(holds) = condition.truth() {
            return self.evaluate(if holds { then } else { otherwise });
        } else if let Value::List(_) = condition {
            let operands = vec![condition, self.evaluate(then)?, self.evaluate(otherwise)?];
            return self.writer.each_element(operands, &mut |writer, [condition, then, otherwise]| {
                let condition = writer.condition(condition)?;
                writer.select(&condition, then, otherwise)
            });
        }
        let condition = self.writer.condition(condition)?;
        let opposite = self.writer.builtin(Builtin::Not, vec![Value::Bits(condition.clone())])?.joined()?;
        let (mut locals, mut results) = (self.locals.clone(), self.results.clone());
        self.work += locals.iter().chain(&results).map(Value::size).sum::<usize>();
        let first = self.guarded(&condition, then)?;
        std::mem::swap(&mut self.locals, &mut locals);
        std::mem::swap(&mut self.results, &mut results);
        let second = self.guarded(&opposite, otherwise)?;
        for (value, then) in self.locals.iter_mut().chain(&mut self.results).zip(locals.into_iter().chain(results)) {
            *value = self.writer.select(&condition, then, std::mem::replace(value, Value::Nothing))?;
        }
        self.writer.select(&condition, first, second)
    }

    fn guarded(&mut self, condition: &Bits, branch: &'static Term) -> Outcome<Value> {
        let (outer, own) = (self.writer.guard, self.writer.slot(condition)?);
        self.writer.guard = Some(outer.map_or(own, |outer| self.writer.step(Operation::And, &[outer, own], 1)));
        let outcome = self.evaluate(branch);
        self.writer.guard = outer;
        outcome
    }

    /// `path` has the indices that follow `place`, the last first.
    fn assign(&mut self, place: &'static Term, mut path: Vec<i128>, value: Value) -> Outcome<()> {
        let outer = if let Term::Outer(index) = *place { self.outer[index] } else { Expr::Absent };
        let (mut target, mut layout) = match (*place, outer) {
            (Term::Builtin(Builtin::Index, [list, index]), _) => {
                path.push(self.evaluate(index)?.int()?);
                return self.assign(list, path, value);
            }
            (Term::Local(index), _) => (&mut self.locals[index], Value::Nothing),
            (_, Expr::Field(field)) if self.variant.op.fields[field].is_result() => {
                // A variant without the result has no use for its value.
                if self.variant.values[field].types().is_empty() {
                    return Ok(());
                }
                (&mut self.results[field], ports::field_layout(self.variant, field))
            }
            _ => return Err(Failure::new("only a variable, a result or an element of one can be assigned")),
        };
        while let Some(index) = path.pop() {
            if let Value::List(mut types) = layout {
                if *target == Value::Nothing {
                    *target = Value::List(vec![Value::Nothing; types.len()]);
                }
                layout = types.pop().unwrap_or(Value::Nothing);
            }
            let Value::List(items) = target else { return Err(target.unwanted("a list")) };
            let position = operators::position(index, items.len())?;
            target = &mut items[position];
        }
        *target = if layout == Value::Nothing { value } else { self.writer.fitted(value, layout)? };
        Ok(())
    }
}
