//! Builds a random program through the typed API: its functions, branches and loops.

use super::built_ops::{Inputs, Int, volatile_load, volatile_store};
use crate::support::ops;
use nvvm_ops::{
    Carried, Fits, Given, IntTest, Supply,
    kernel::*,
    melior::ir::{BlockLike, RegionLike, operation::OperationLike},
};
use nvvm_proof::programs::{
    Program,
    ast::{self, Block, Cell, Leave, Operator, PARAMETERS, Relation, Statement, Test, VARIABLES},
    layout::{CELL_BYTES, SCRATCH_BYTES},
};

/// The inputs, scratch memory and global cells; the shared cells; the kernel's integers.
type Launch = ([Ptr<Global>; 3], Ptr<Shared>, [I32; PARAMETERS]);
/// An argument, the lane's number, and the lane's part of the launch.
type Arguments = (I32, I32, Launch);

/// What a function's statements are built with.
pub struct Function<'p, 'c: 'a, 'a> {
    pub program: &'p Program,
    pub inputs: Inputs<'c, 'a>,
    pub launch: <Launch as nvvm_ops::Parameters>::Values<'c, 'a>,
    helpers: &'p [Helper<Arguments, I32>],
    lane: Int<'c, 'a>,
    is_kernel: bool,
}

/// What changes from one statement to the next.
#[derive(Clone, Copy)]
pub struct State<'c, 'a> {
    pub variables: [Int<'c, 'a>; VARIABLES],
    counter: Option<Int<'c, 'a>>,
    /// Whether the innermost loop carries its counter itself.
    carries_counter: bool,
}

/// The text of the program's functions. The judge declares what guards call.
pub fn text(context: &Context, program: &Program, name: &str) -> Result<String> {
    let (module, mut helpers) = (GpuModule::new(context, &nvvm_ops::registry(), program.target)?, Vec::new());
    for (index, helper) in program.helpers.iter().enumerate() {
        let declared = module.function(&format!("{name}_{index}"));
        let declared = if helper.may_inline { declared } else { declared.never_inline() };
        helpers.push(declared.signature::<Arguments, I32>().body(|b, (argument, lane, launch)| {
            let inputs = Inputs::load(b, program, &helper.body, launch.0[0])?;
            let function = Function { program, inputs, launch, helpers: &helpers, lane, is_kernel: false };
            Ok(function.block(b, &helper.body, State::new([argument, lane, launch.2[1]]))?.variables[0])
        })?);
    }
    let kernel = module.kernel(name).max_threads([128, 1, 1]).min_blocks(1).params::<Launch>();
    kernel.body(|b, ([inputs, scratch, global], shared, integers)| {
        let lane = b.laneid().build()?;
        let (far, near) = (b.mul(lane, SCRATCH_BYTES as i32)?, b.mul(lane, CELL_BYTES as i32)?);
        let launch = ([inputs, b.offset(scratch, far)?, b.offset(global, near)?], b.offset(shared, near)?, integers);
        let inputs = Inputs::load(b, program, &program.kernel, inputs)?;
        let function = Function { program, inputs, launch, helpers: &helpers, lane, is_kernel: true };
        function.block(b, &program.kernel, State::new([lane, integers[0], integers[1]])).map(drop)
    })?;
    let members = ops(module.module().body().first_operation().unwrap().region(0)?.first_block().unwrap());
    let defined = members.iter().filter(|op| op.region(0).is_ok_and(|body| body.first_block().is_some()));
    Ok(defined.map(|function| format!("{function}\n")).collect())
}

impl<'c, 'a> State<'c, 'a> {
    fn new(variables: [Int<'c, 'a>; VARIABLES]) -> Self {
        Self { variables, counter: None, carries_counter: false }
    }
}

impl<'c, 'a> Carried<'c, 'a> for State<'c, 'a> {
    type Values = Self;

    fn give(&self, to: &mut Given<'c, 'a>) {
        (self.variables, self.counter.filter(|_| self.carries_counter)).give(to);
    }

    fn take(&self, from: &mut Supply<'c, 'a>) -> Self {
        let (variables, counter) = (self.variables, self.counter.filter(|_| self.carries_counter)).take(from);
        Self { variables, counter: counter.or(self.counter), ..*self }
    }
}

impl<'c, 'a> Fits<'c, 'a, Self> for State<'c, 'a> {}

impl<'c: 'a, 'a> Function<'_, 'c, 'a> {
    fn op(
        &self,
        b: &Cursor<'c, 'a>,
        op: &ast::OpUse,
        pending: &[Value<'c, 'a>],
        state: &mut State<'c, 'a>,
    ) -> Result<Vec<Value<'c, 'a>>> {
        let (before, used, scratch) = (*state, (op, &self.program.variants[op.variant]), self.launch.0[1].value());
        self.inputs.op(b, used, pending, scratch, |value| self.value(b, value, before), &mut state.variables)
    }

    fn block(&self, b: &Cursor<'c, 'a>, block: &Block, state: State<'c, 'a>) -> Result<State<'c, 'a>> {
        block.iter().try_fold(state, |state, statement| self.statement(b, statement, state))
    }

    fn statement(&self, b: &Cursor<'c, 'a>, statement: &Statement, mut state: State<'c, 'a>) -> Result<State<'c, 'a>> {
        let before = state;
        let value = |value: &ast::Value| self.value(b, *value, before);
        match statement {
            Statement::Compute { to, operator, left, right } => {
                state.variables[*to] = match operator {
                    Operator::Add => b.add(value(left)?, value(right)?),
                    Operator::Xor => b.xor(value(left)?, value(right)?),
                    Operator::Multiply => b.mul(value(left)?, value(right)?),
                }?;
            }
            Statement::Load { to, cell } if cell.volatile => {
                state.variables[*to] = volatile_load(b, self.address(b, *cell)?, I32::TYPE)?.try_into()?;
            }
            Statement::Load { to, cell } => state.variables[*to] = b.load(self.address(b, *cell)?, ty::I32)?,
            Statement::Store { cell, value: stored } if cell.volatile => {
                volatile_store(b, self.address(b, *cell)?, value(stored)?.into())?;
            }
            Statement::Store { cell, value: stored } => b.store(self.address(b, *cell)?, value(stored)?)?,
            Statement::Op(op) => drop(self.op(b, op, &[], &mut state)?),
            Statement::Async { start, meanwhile, wait } => {
                let pending = self.op(b, start, &[], &mut state)?;
                state = self.block(b, meanwhile, state)?;
                self.op(b, wait, &pending, &mut state)?;
            }
            Statement::Call { to, helper, argument } => {
                state.variables[*to] = b.invoke(&self.helpers[*helper], (value(argument)?, self.lane, self.launch))?;
            }
            Statement::If { test, then, leave, otherwise, .. } => {
                let first = |b: &Cursor<'c, 'a>| {
                    let state = self.block(b, then, state)?;
                    match leave {
                        Some(Leave::Return) if self.is_kernel => b.return_(())?,
                        Some(Leave::Return) => b.return_(state.variables[0])?,
                        Some(Leave::Break) if state.counter.is_some() => b.break_(state)?,
                        _ => {}
                    }
                    Ok(state.variables)
                };
                let second = |b: &Cursor<'c, 'a>| Ok(self.block(b, otherwise, state)?.variables);
                state.variables = b.if_else(self.test(b, *test, state)?, first, second)?;
            }
            Statement::Loop { times, head, body, .. } => {
                let times = if times.is_uniform() { value(times)? } else { b.and(value(times)?, 3)? };
                state.variables = self.repeat(b, times, [head, body], state.variables)?.variables;
            }
        }
        Ok(state)
    }

    fn repeat(
        &self,
        b: &Cursor<'c, 'a>,
        times: Int<'c, 'a>,
        [head, body]: [&Block; 2],
        variables: [Int<'c, 'a>; VARIABLES],
    ) -> Result<State<'c, 'a>> {
        if head.is_empty() {
            let round =
                |b: &Cursor<'c, 'a>, counter, state| self.block(b, body, State { counter: Some(counter), ..state });
            return b.for_(0, times, 1).fold(State::new(variables), round);
        }
        let first = State { variables, counter: Some(b.constant(0)?), carries_counter: true };
        let goes_on = |b: &Cursor<'c, 'a>, state: State<'c, 'a>| b.icmp(state.counter.unwrap(), times, IntTest::Ult);
        let round = |b: &Cursor<'c, 'a>, state: State<'c, 'a>| {
            Ok(State { counter: Some(b.add(state.counter.unwrap(), 1)?), ..self.block(b, body, state)? })
        };
        // A condition hands on no new values, so a head that makes some goes in the body, before a `break_`.
        if head.iter().all(|statement| statement.assigned().is_empty()) {
            return b.while_(first, |b, state| goes_on(b, self.block(b, head, state)?), round);
        }
        let whole = |b: &Cursor<'c, 'a>, state| {
            let state = self.block(b, head, state)?;
            b.if_(b.not(goes_on(b, state)?)?, |b| b.break_(state))?;
            round(b, state)
        };
        b.while_(first, |_, _| Ok(true), whole)
    }

    pub fn value(&self, b: &Cursor<'c, 'a>, value: ast::Value, state: State<'c, 'a>) -> Result<Int<'c, 'a>> {
        match value {
            ast::Value::Constant(constant) => b.constant(constant),
            ast::Value::Lane => Ok(self.lane),
            ast::Value::Parameter(index) => Ok(self.launch.2[index]),
            ast::Value::Counter => state.counter.map_or_else(|| b.constant(0), Ok),
            ast::Value::Variable(index) => Ok(state.variables[index]),
        }
    }

    fn test(&self, b: &Cursor<'c, 'a>, test: Test, state: State<'c, 'a>) -> Result<Typed<'c, 'a, I1>> {
        let (left, right) = (self.value(b, test.left, state)?, self.value(b, test.right, state)?);
        match test.relation {
            Relation::Below => b.icmp(left, right, IntTest::Ult),
            Relation::Equal => b.icmp(left, right, IntTest::Eq),
            Relation::Overlaps => b.icmp(b.and(left, right)?, 0, IntTest::Ne),
        }
    }

    fn address(&self, b: &Cursor<'c, 'a>, cell: Cell) -> Result<Value<'c, 'a>> {
        let base = if cell.shared { self.launch.1.value() } else { self.launch.0[2].value() };
        b.element(base, cell.index as i32, ty::I32)
    }
}
