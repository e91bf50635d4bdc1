//! Turns a plan into MLIR ops. All that can fail happens before the first op is created.

use super::dialects;
use crate::ffi::mlir::{self, Ctx, Op};
use melior::ir::{
    Attribute, Block, BlockLike, BlockRef, Identifier, Location, Operation, Region, Type, Value,
    operation::{OperationBuilder, OperationLike, OperationMutLike},
};
use nvvm_model::{
    Error, ErrorKind, Result,
    plan::{BLOCK_TAG, CONVERGENCE_MARKER, Plan},
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::{cell::Cell, ops::Range};

pub type Values<'c, 'a> = SmallVec<[Value<'c, 'a>; 8]>;

/// Before an op, or with none, at the end of the block.
pub type Position<'c, 'a> = (BlockRef<'c, 'a>, Option<Op<'c, 'a>>);

struct Step<'c> {
    name: &'static str,
    operands: Vec<usize>,
    /// The same as a range, if they follow each other.
    adjacent: Option<Range<usize>>,
    attributes: Vec<(Identifier<'c>, Attribute<'c>)>,
    results: Vec<Type<'c>>,
    template: Option<Template<'c>>,
    /// Whether it carries its block's number.
    tagged: bool,
}

/// An op to clone, which skips the costly sorting of attributes into properties.
struct Template<'c> {
    op: Operation<'c>,
    /// Its argument stands for every operand, so that a clone has room for them. It must outlive `op`.
    _stand_in: Block<'c>,
}

impl<'c> Template<'c> {
    fn new(context: Ctx<'c>, step: &Step<'c>, location: Location<'c>) -> Option<Self> {
        let block = Block::new(&[(context.ty("none")?, location)]);
        let operands = vec![block.argument(0).ok()?.into(); step.operands.len()];
        let op = mlir::create(location, step.name, &operands, &step.attributes, &step.results);
        Some(Self { op, _stand_in: block })
    }

    #[inline]
    fn copy(&self, location: Location<'c>, operands: &[Value<'c, '_>]) -> Operation<'c> {
        let mut op = self.op.clone();
        op.set_operands(operands);
        op.set_location(location);
        op
    }
}

/// A plan with its types and attributes parsed.
pub struct Prepared<'c> {
    steps: Vec<Step<'c>>,
    /// The number that the tagged templates carry now.
    tag: Cell<Option<i64>>,
    /// The call that goes first and carries the tag, where the op cannot.
    holder: Option<Box<Self>>,
}

pub fn invalid(what: &str, text: &str) -> Error {
    Error::new(ErrorKind::Ir, format!("MLIR cannot read the {what} `{text}`"))
        .with_help("load the dialect that it belongs to, or correct the definition")
}

pub fn parse_attribute<'c>(context: Ctx<'c>, text: &str) -> Result<Attribute<'c>> {
    context.attribute(text).ok_or_else(|| invalid("attribute", text))
}

pub fn parse_attributes<'c>(
    context: Ctx<'c>,
    named: &[(&str, String)],
) -> Result<Vec<(Identifier<'c>, Attribute<'c>)>> {
    named.iter().map(|(name, text)| Ok((context.identifier(name), parse_attribute(context, text)?))).collect()
}

fn adjacent(ids: &[usize]) -> Option<Range<usize>> {
    let first = ids.first().copied().unwrap_or_default();
    Some(first..first + ids.len()).filter(|range| range.clone().eq(ids.iter().copied()))
}

impl<'c> Prepared<'c> {
    pub fn new(context: Ctx<'c>, plan: &Plan) -> Result<Self> {
        let step = |step: &nvvm_model::plan::Step| {
            if !context.can_create(step.name) {
                return Err(invalid("op", step.name));
            }
            let types = plan.types[step.results.clone()]
                .iter()
                .map(|text| context.ty(text).ok_or_else(|| invalid("type", text)));
            Ok(Step {
                name: step.name,
                operands: step.operands.clone(),
                adjacent: adjacent(&step.operands),
                attributes: parse_attributes(context, &step.attributes)?,
                results: types.collect::<Result<_>>()?,
                template: None,
                tagged: false,
            })
        };
        plan.steps.iter().map(step).collect::<Result<_>>().map(|steps| Self {
            steps,
            tag: Cell::default(),
            holder: None,
        })
    }

    /// Lets the step at `main`, and its convergence guards, carry their block's number.
    pub fn tagging(mut self, context: Ctx<'c>, main: Option<usize>) -> Result<Self> {
        let Some(main) = main else { return Ok(self) };
        self.steps.iter_mut().for_each(|step| step.tagged = step.name == dialects::CALL);
        if Plan::needs_tag_holder(self.steps[main].name, self.steps[main].results.len()) {
            self.holder = Some(Box::new(Self::new(context, &Plan::tag_holder())?.tagging(context, Some(0))?));
        } else {
            self.steps[main].tagged = true;
        }
        Ok(self)
    }

    /// Sets the number that the next ops carry. It goes on the templates, so a copy costs no more.
    #[inline]
    pub fn set_tag(&self, context: Ctx<'c>, tag: Option<i64>) {
        if self.tag.replace(tag) == tag {
            return;
        }
        self.holder.iter().for_each(|holder| holder.set_tag(context, tag));
        for template in self.steps.iter().filter(|step| step.tagged).filter_map(|step| step.template.as_ref()) {
            match tag {
                Some(number) => mlir::set_attribute(mlir::op_ref(&template.op), BLOCK_TAG, context.number(number)),
                None => mlir::remove_attribute(mlir::op_ref(&template.op), BLOCK_TAG),
            }
        }
    }

    /// Makes `emit` faster, for a plan that will be used again.
    pub fn reusable(mut self, context: Ctx<'c>, location: Location<'c>) -> Self {
        for step in self.steps.iter_mut().filter(|step| step.tagged || !step.attributes.is_empty()) {
            step.template = Template::new(context, step, location);
        }
        self.holder = self.holder.map(|holder| Box::new(holder.reusable(context, location)));
        self
    }

    /// Creates the first op, of a plan with no inputs, outside any block.
    pub fn create_first(&self, location: Location<'c>) -> Operation<'c> {
        let step = &self.steps[0];
        mlir::create(location, step.name, &[], &step.attributes, &step.results)
    }

    /// Creates the ops. `values` holds the plan's inputs, and gains each result.
    #[inline]
    pub fn emit<'a>(&self, position: Position<'c, 'a>, location: Location<'c>, values: &mut Values<'c, 'a>) {
        let holder = self.holder.as_ref().filter(|_| self.tag.get().is_some()).map_or(&[][..], |holder| &holder.steps);
        for step in holder.iter().chain(&self.steps) {
            let gathered: Values;
            let operands = match step.adjacent.clone() {
                Some(range) => &values[range],
                None => {
                    gathered = step.operands.iter().map(|id| values[*id]).collect();
                    &gathered
                }
            };
            let op = match &step.template {
                Some(template) => template.copy(location, operands),
                None => mlir::create(location, step.name, operands, &step.attributes, &step.results),
            };
            mlir::each_result(mlir::insert(position, op)).for_each(|result| values.push(result));
        }
    }
}

/// Prepares and emits a plan that is used once, and gives all its values.
pub fn emit_once<'c: 'a, 'a>(
    context: Ctx<'c>,
    plan: &Plan,
    position: Position<'c, 'a>,
    location: Location<'c>,
    inputs: &[Value<'c, 'a>],
) -> Result<Values<'c, 'a>> {
    let mut values = Values::from_slice(inputs);
    Prepared::new(context, plan)?.emit(position, location, &mut values);
    Ok(values)
}

/// The module that a block is in, if it has been put in one yet.
pub fn enclosing_module<'c: 'a, 'a>(block: BlockRef<'c, 'a>) -> Option<Op<'c, 'a>> {
    std::iter::successors(block.parent_operation(), |op| mlir::parent(*op)).find(|op| dialects::is_module(*op))
}

pub fn find_symbol<'c: 'a, 'a>(module: Op<'c, 'a>, name: &str) -> Option<Op<'c, 'a>> {
    mlir::ops(*mlir::own_blocks(module).first()?)
        .find(|op| mlir::text_of(*op, "sym_name").is_some_and(|own| own == name))
}

/// Puts an op that has one empty region at the start of a module, or at its end.
pub fn declare<'c: 'a, 'a>(
    module: Op<'c, 'a>,
    first: bool,
    name: &str,
    location: Location<'c>,
    attributes: &[(&str, String)],
) -> Result<Op<'c, 'a>> {
    let attributes = parse_attributes(Ctx::of(module), attributes)?;
    let op = OperationBuilder::new(name, location).add_attributes(&attributes).add_regions([Region::new()]).build()?;
    let body = mlir::own_blocks(module)
        .into_iter()
        .next()
        .ok_or_else(|| Error::new(ErrorKind::Ir, "the module has no body"))?;
    Ok(if first { body.insert_operation(0, op) } else { body.append_operation(op) })
}

/// Declares the function that convergence guards call, unless the module has it. True if it did.
pub fn declare_marker(module: Op) -> Result<bool> {
    if find_symbol(module, CONVERGENCE_MARKER).is_some() {
        return Ok(false);
    }
    let attributes =
        [("sym_name", format!("\"{CONVERGENCE_MARKER}\"")), ("function_type", "!llvm.func<void ()>".into())];
    declare(module, true, "llvm.func", module.location(), &attributes).map(|_| true)
}

pub fn is_marker(op: Op) -> bool {
    mlir::name(op) == dialects::CALL && mlir::text_of(op, "callee").is_some_and(|callee| callee == CONVERGENCE_MARKER)
}

/// Declares the function that convergence guards call in each module that uses it.
pub fn declare_markers(root: Op) -> Result<usize> {
    let mut seen = FxHashSet::default();
    let modules = mlir::walk(root).filter(|op| is_marker(*op)).filter_map(|op| enclosing_module(mlir::block_of(op)?));
    let modules: Vec<Op> = modules.filter(|module| seen.insert(mlir::id(*module))).collect();
    modules.into_iter().map(|module| declare_marker(module).map(usize::from)).sum()
}
