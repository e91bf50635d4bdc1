//! Prints statements: branches and loops in both styles, with the variables as SSA values.

use super::{Function, GLOBAL};
use crate::programs::ast::{Block, FunctionKind, Leave, Operator, Relation, Statement, Style, Test, Value};
use nvvm_model::{Result, support::comma_list};

fn integers(count: usize) -> String {
    comma_list(vec!["i32"; count])
}

/// Values with their types, as a terminator lists them.
fn typed(values: &[String]) -> String {
    if values.is_empty() { String::new() } else { format!("{} : {}", comma_list(values), integers(values.len())) }
}

fn successor(label: &str, values: &[String]) -> String {
    if values.is_empty() { label.into() } else { format!("{label}({})", typed(values)) }
}

fn heading(label: &str, names: &[String]) -> String {
    match names {
        [] => format!("{label}:"),
        _ => format!("{label}({}):", comma_list(names.iter().map(|name| format!("{name}: i32")))),
    }
}

/// What stands before an op that has these results.
fn naming(results: &[String]) -> String {
    if results.is_empty() { String::new() } else { format!("{} = ", comma_list(results)) }
}

fn starting_as(names: &[String], values: &[String]) -> String {
    comma_list(names.iter().zip(values).map(|(name, value)| format!("{name} = {value}")))
}

impl Function<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Result<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Compute { to, operator, left, right } => {
                let name = match operator {
                    Operator::Add => "add",
                    Operator::Xor => "xor",
                    Operator::Multiply => "mul",
                };
                self.variables[*to] = self.binary(name, *left, *right);
            }
            Statement::Load { to, cell } => {
                let (volatile, address, ty) = self.cell(*cell);
                self.variables[*to] = self.define(&format!("llvm.load {volatile}{address} : {ty} -> i32"));
            }
            Statement::Store { cell, value } => {
                let ((volatile, address, ty), value) = (self.cell(*cell), self.value(*value));
                self.line(&format!("llvm.store {volatile}{value}, {address} : i32, {ty}"));
            }
            Statement::Op(op) => drop(self.op(op, &[])?),
            Statement::Async { start, meanwhile, wait } => {
                let pending = self.op(start, &[])?;
                self.block(meanwhile)?;
                self.op(wait, &pending)?;
            }
            Statement::Call { to, helper, argument } => self.variables[*to] = self.call(*helper, *argument),
            Statement::If { style, test, then, leave, otherwise } => {
                let (condition, changed) = (self.test(*test), statement.assigned());
                match style {
                    Style::Plain | Style::Polled => {
                        self.plain_if(&condition, &changed, [(then, *leave), (otherwise, None)])?
                    }
                    Style::Structured => self.structured_if(&condition, &changed, [then, otherwise])?,
                }
            }
            Statement::Loop { style, times, head, body } => {
                let times = match times.is_uniform() {
                    true => self.value(*times),
                    false => self.binary("and", *times, Value::Constant(3)),
                };
                let (changed, outer) = (statement.assigned(), (self.counter.clone(), self.loop_end.clone()));
                match style {
                    Style::Plain => self.plain_loop(&times, &changed, [head, body], None)?,
                    Style::Polled => {
                        let slot = self.counter_slot();
                        self.plain_loop(&times, &changed, [head, body], Some(&slot))?;
                    }
                    Style::Structured if head.is_empty() => self.counted_loop(&times, &changed, body)?,
                    Style::Structured => self.while_loop(&times, &changed, head, body)?,
                }
                (self.counter, self.loop_end) = outer;
            }
        }
        Ok(())
    }

    fn binary(&mut self, name: &str, left: Value, right: Value) -> String {
        let (left, right) = (self.value(left), self.value(right));
        self.define(&format!("llvm.{name} {left}, {right} : i32"))
    }

    fn test(&mut self, Test { relation, left, right }: Test) -> String {
        let (predicate, left, right) = match relation {
            Relation::Below => ("ult", self.value(left), self.value(right)),
            Relation::Equal => ("eq", self.value(left), self.value(right)),
            Relation::Overlaps => ("ne", self.binary("and", left, right), self.value(Value::Constant(0))),
        };
        self.define(&format!("llvm.icmp \"{predicate}\" {left}, {right} : i32"))
    }

    fn current(&self, variables: &[usize]) -> Vec<String> {
        variables.iter().map(|variable| self.variables[*variable].clone()).collect()
    }

    fn fresh_values(&mut self, count: usize) -> Vec<String> {
        (0..count).map(|_| self.fresh("%v")).collect()
    }

    fn set(&mut self, variables: &[usize], values: &[String]) {
        variables.iter().zip(values).for_each(|(variable, value)| self.variables[*variable].clone_from(value));
    }

    /// Gives the variables new names, for the arguments of a block to define.
    fn renamed(&mut self, variables: &[usize]) -> Vec<String> {
        let names = self.fresh_values(variables.len());
        self.set(variables, &names);
        names
    }

    fn branch(&mut self, op: &str, operands: &str) {
        let dialect = if self.kind == FunctionKind::Func { "cf" } else { "llvm" };
        self.line(&format!("{dialect}.{op} {operands}"));
    }

    fn plain_if(&mut self, condition: &str, changed: &[usize], arms: [(&Block, Option<Leave>); 2]) -> Result<()> {
        let [then, otherwise, join] = ["^then", "^else", "^join"].map(|label| self.fresh(label));
        self.branch("cond_br", &format!("{condition}, {then}, {otherwise}"));
        let before = self.variables.clone();
        for (label, (block, leave)) in [then, otherwise].iter().zip(arms) {
            self.line(&heading(label, &[]));
            self.block(block)?;
            match (leave, &self.loop_end) {
                (Some(Leave::Return), _) => self.leave_function(),
                (Some(Leave::Break), Some((end, carried))) => {
                    self.branch("br", &successor(end, &self.current(carried)))
                }
                _ => self.branch("br", &successor(&join, &self.current(changed))),
            }
            self.variables.clone_from(&before);
        }
        let names = self.renamed(changed);
        self.line(&heading(&join, &names));
        Ok(())
    }

    fn structured_if(&mut self, condition: &str, changed: &[usize], arms: [&Block; 2]) -> Result<()> {
        let (results, before) = (self.fresh_values(changed.len()), self.variables.clone());
        self.line(&format!("{}scf.if {condition} -> ({}) {{", naming(&results), integers(changed.len())));
        for (block, end) in arms.into_iter().zip(["} else {", "}"]) {
            self.block(block)?;
            self.line(&format!("scf.yield {}", typed(&self.current(changed))));
            self.line(end);
            self.variables.clone_from(&before);
        }
        self.set(changed, &results);
        Ok(())
    }

    /// The values that a loop starts with, and new names for them inside it. The counter is last.
    fn enter_loop(&mut self, changed: &[usize]) -> (Vec<String>, Vec<String>) {
        let initial = [self.current(changed), vec![self.value(Value::Constant(0))]].concat();
        let names = [self.renamed(changed), self.fresh_values(1)].concat();
        self.counter = names.last().cloned();
        (initial, names)
    }

    /// Whether the loop goes on, and its counter's next value.
    fn count(&mut self, times: &str) -> (String, String) {
        let counter = self.value(Value::Counter);
        let goes_on = self.define(&format!("llvm.icmp \"ult\" {counter}, {times} : i32"));
        (goes_on, self.binary("add", Value::Counter, Value::Constant(1)))
    }

    /// With a `slot`, the counter passes through that address, and the block argument is dead.
    fn plain_loop(
        &mut self,
        times: &str,
        changed: &[usize],
        [head, body]: [&Block; 2],
        slot: Option<&str>,
    ) -> Result<()> {
        let save = |function: &mut Self, count: &str| {
            slot.inspect(|slot| function.line(&format!("llvm.store volatile {count}, {slot} : i32, {GLOBAL}")));
        };
        let [top, middle, end] = ["^head", "^body", "^end"].map(|label| self.fresh(label));
        let (initial, names) = self.enter_loop(changed);
        self.loop_end = Some((end.clone(), changed.to_vec()));
        save(self, &initial[changed.len()]);
        self.branch("br", &successor(&top, &initial));
        self.line(&heading(&top, &names));
        if let Some(slot) = slot {
            self.counter = Some(self.define(&format!("llvm.load volatile {slot} : {GLOBAL} -> i32")));
        }
        self.block(head)?;
        let (goes_on, next) = self.count(times);
        save(self, &next);
        self.branch("cond_br", &format!("{goes_on}, {middle}, {}", successor(&end, &self.current(changed))));
        self.line(&heading(&middle, &[]));
        self.block(body)?;
        self.branch("br", &successor(&top, &[self.current(changed), vec![next]].concat()));
        let names = self.renamed(changed);
        self.line(&heading(&end, &names));
        Ok(())
    }

    fn counted_loop(&mut self, times: &str, changed: &[usize], body: &Block) -> Result<()> {
        let (results, (initial, names)) = (self.fresh_values(changed.len()), self.enter_loop(changed));
        let [counter, zero, one] = [Value::Counter, Value::Constant(0), Value::Constant(1)].map(|of| self.value(of));
        let carried = match changed.len() {
            0 => String::new(),
            count => format!(" iter_args({}) -> ({})", starting_as(&names[..count], &initial), integers(count)),
        };
        self.line(&format!("{}scf.for {counter} = {zero} to {times} step {one}{carried} : i32 {{", naming(&results)));
        self.block(body)?;
        self.line(&format!("scf.yield {}", typed(&self.current(changed))));
        self.line("}");
        self.set(changed, &results);
        Ok(())
    }

    fn while_loop(&mut self, times: &str, changed: &[usize], head: &Block, body: &Block) -> Result<()> {
        let (results, (initial, names)) = (self.fresh_values(changed.len() + 2), self.enter_loop(changed));
        let types = format!("({}) -> ({})", integers(names.len()), integers(results.len()));
        self.line(&format!("{}scf.while ({}) : {types} {{", naming(&results), starting_as(&names, &initial)));
        self.block(head)?;
        let (goes_on, next) = self.count(times);
        let passed = [self.current(changed), vec![self.value(Value::Counter), next]].concat();
        self.line(&format!("scf.condition({goes_on}) {}", typed(&passed)));
        self.line("} do {");
        let (counter, next) = (self.fresh("%v"), self.fresh("%v"));
        let names = [self.renamed(changed), vec![counter.clone(), next.clone()]].concat();
        self.counter = Some(counter);
        self.line(&heading("^body", &names));
        self.block(body)?;
        self.line(&format!("scf.yield {}", typed(&[self.current(changed), vec![next]].concat())));
        self.line("}");
        self.set(changed, &results);
        Ok(())
    }
}
