//! What an op demands of a value beyond its type, by its `means` lines and its effects.
//!
//! The checks look at where the value came from, so they run for each call. What a helper demands of a parameter or
//! of the launch is kept, and checked wherever the helper is called.

mod fault;
mod range;
pub mod stored;
mod value;

pub use fault::refusal;

use super::{
    dialects, scope,
    sources::{parameter, sources},
};
use crate::ffi::mlir::{self, Op};
use melior::ir::{BlockRef, Value};
use nvvm_model::{
    Error, Result,
    op::{Effect, Meaning, Place, Ty, Value as FieldValue, Variant},
};
use range::Promise;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use value::Wanted;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// Of the value with this number: in a call, or among a helper's parameters.
    Value(usize, Wanted),
    Stored {
        value: usize,
        address: usize,
    },
    Range(Promise),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Demand {
    op: &'static str,
    field: &'static str,
    rule: Rule,
}

/// What each helper demands of its callers, by its name.
#[derive(Default)]
pub struct Deferred(RefCell<FxHashMap<String, Vec<Demand>>>);

impl Deferred {
    pub fn forget(&self, function: &str) {
        self.0.borrow_mut().remove(function);
    }

    fn add(&self, helper: Op, demand: Demand) {
        let mut all = self.0.borrow_mut();
        let own = all.entry(mlir::text_of(helper, "sym_name").unwrap_or_default().into()).or_default();
        own.extend((!own.contains(&demand)).then_some(demand));
    }
}

impl Demand {
    /// Those of one call. `places` has, for each field, where its values are among the call's, whose types are `types`.
    pub fn all(variant: &Variant, places: &[Vec<usize>], types: &[Ty]) -> Vec<Self> {
        let mut all = Vec::new();
        let address = variant.op.written_address().and_then(|field| places[field].first().copied());
        for (index, (field, given)) in variant.fields().enumerate() {
            let mut add = |rule: Rule| all.push(Self { op: variant.op.name, field: field.name, rule });
            if variant.effect_rules().any(|effect| matches!(effect, Effect::Writes(Place(_, at)) if at == Some(index)))
            {
                places[index].iter().for_each(|&value| add(Rule::Value(value, Wanted::Writable)));
            }
            for (meaning, argument) in variant.meanings(index) {
                if let FieldValue::Range(first, last, _) = *given {
                    add(Rule::Range(Promise { meaning, argument: argument.int(), first, last }));
                }
                for &value in &places[index] {
                    let stored =
                        address.filter(|_| meaning == Meaning::Stored).map(|address| Rule::Stored { value, address });
                    let wanted = Wanted::of(meaning, &argument, types[value]).map(|wanted| Rule::Value(value, wanted));
                    stored.or(wanted).into_iter().for_each(&mut add);
                }
            }
        }
        all
    }
}

impl Deferred {
    /// Checks the demand of an op in `block` on one of `values`, which are `None` where a Rust number was given.
    pub fn meet<'c: 'a, 'a>(
        &self,
        block: BlockRef<'c, 'a>,
        demand: Demand,
        values: impl Fn(usize) -> Option<Value<'c, 'a>>,
    ) -> Result<()> {
        let fault = match demand.rule {
            Rule::Stored { value, address } => values(value).zip(values(address)).and_then(stored::fault),
            Rule::Range(promise) => {
                let function = scope::function_of(block);
                function.filter(|op| !dialects::is_kernel(*op)).inspect(|helper| self.add(*helper, demand));
                promise.fault(function)
            }
            // A zero that only some paths bring may be one that the program tests for.
            Rule::Value(value, Wanted::Nonzero) => values(value).and_then(|value| Wanted::Nonzero.fault(value)),
            Rule::Value(value, wanted) => {
                let mut ends = values(value).into_iter().flat_map(|value| sources(value, |op| wanted.follows(op)));
                ends.find_map(|end| {
                    if let Some((helper, index)) = parameter(end).filter(|(op, _)| !dialects::is_kernel(*op)) {
                        self.add(helper, Demand { rule: Rule::Value(index, wanted), ..demand });
                    }
                    wanted.fault(end)
                })
            }
        };
        fault.map_or(Ok(()), |fault| Err(refusal(demand.op, demand.field, fault)))
    }

    /// Checks what a helper demands of a call of it in `block`.
    pub fn meet_callee<'c: 'a, 'a>(
        &self,
        block: BlockRef<'c, 'a>,
        name: &str,
        arguments: impl Fn(usize) -> Option<Value<'c, 'a>>,
    ) -> Result<()> {
        let demands = self.0.borrow().get(name).cloned().unwrap_or_default();
        demands.into_iter().try_for_each(|demand| self.meet(block, demand, &arguments)).map_err(|error| {
            let outer = Error::new(error.kind(), format!("in `{name}`, {}", error.message()));
            outer.with_help(error.help().unwrap_or_default())
        })
    }
}
