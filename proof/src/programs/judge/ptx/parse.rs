//! Turns the functions of a PTX module into the form that the judge runs.

use super::code::{Action, Atom, Function, Instruction};
use nvvm_model::assembly::{
    self, Literal, Tree, Variable, split_directive, split_identifier,
    statement::{Statement, split_name, without_comments},
};
use std::collections::HashMap;

/// Of one function. Each has its place in every lane, and a declaration can ask for any number.
const MAX_REGISTERS: usize = 1 << 20;

/// Each function, or why it cannot be read.
pub struct Module(Result<HashMap<String, Result<Function, String>>, String>);

impl Module {
    pub fn parse(ptx: &str) -> Self {
        let clean = without_comments(ptx);
        let functions = assembly::Module::parse(&clean).map_err(|fault| fault.message).map(|module| {
            let defined = module.functions.iter().filter(|function| !function.body.is_empty());
            defined.map(|function| (function.name.into(), Reader::default().function(function))).collect()
        });
        Self(functions)
    }

    pub fn function(&self, name: &str) -> Result<&Function, String> {
        let found = self.0.as_ref()?.get(name).ok_or_else(|| format!("the PTX has no function `{name}`"))?;
        found.as_ref().map_err(String::clone)
    }
}

/// The names that one pair of braces declares.
#[derive(Default)]
struct Scope<'t> {
    registers: HashMap<&'t str, usize>,
    /// For `%r<9>`, the first register and the count.
    families: HashMap<&'t str, (usize, usize)>,
    labels: HashMap<&'t str, usize>,
    /// Branches that have not found their labels yet.
    jumps: Vec<(usize, &'t str)>,
}

#[derive(Default)]
struct Reader<'t> {
    function: Function,
    scope: Scope<'t>,
    outer: Vec<Scope<'t>>,
}

impl<'t> Reader<'t> {
    fn function(mut self, function: &assembly::Function<'t>) -> Result<Function, String> {
        self.function.result = function.results.first().map(|result| self.declare(result)).transpose()?;
        self.function.parameters = function.parameters.iter().map(|one| self.declare(one)).collect::<Result<_, _>>()?;
        let mut guard = None;
        for statement in &function.body {
            match *statement {
                Statement::Open(_) => self.outer.push(std::mem::take(&mut self.scope)),
                Statement::Close(_) => {
                    let open = self.link_jumps();
                    self.scope = self.outer.pop().unwrap_or_default();
                    self.scope.jumps.extend(open);
                }
                Statement::Label(label) => drop(self.scope.labels.insert(label, self.function.code.len())),
                Statement::Guard(name, is_negated) => {
                    let register = self.register(name).ok_or_else(|| format!("there is no register `{name}`"))?;
                    guard = Some(if is_negated { Atom::Negated(register) } else { Atom::Register(register, 0) });
                }
                Statement::Directive(text) if !["pragma", "local"].contains(&split_directive(text).0) => {
                    Variable::parse(text)
                        .map_err(|fault| fault.message)?
                        .iter()
                        .try_for_each(|one| self.declare(one).map(drop))?;
                }
                Statement::Instruction(text) => self.instruction(text, guard.take())?,
                Statement::Directive(_) | Statement::Place(_) => {}
            }
        }
        match self.scope.jumps.first() {
            Some((_, label)) => Err(format!("there is no label `{label}`")),
            None => Ok(self.function),
        }
    }

    /// Gives back the branches whose labels are not in this scope.
    fn link_jumps(&mut self) -> Vec<(usize, &'t str)> {
        let mut jumps = std::mem::take(&mut self.scope.jumps);
        jumps.retain(|(at, label)| {
            self.scope.labels.get(label).map(|to| self.function.code[*at].action = Action::Jump(*to)).is_none()
        });
        jumps
    }

    /// Gives its first register.
    fn declare(&mut self, variable: &Variable<'t>) -> Result<usize, String> {
        let (first, count) = (self.function.widths.len(), variable.numbered.unwrap_or(1) as usize);
        if count > MAX_REGISTERS.saturating_sub(first) || !variable.dimensions.is_empty() {
            return Err(format!("cannot read the declaration of `{}`", variable.name));
        } else if variable.numbered.is_some() {
            self.scope.families.insert(variable.name, (first, count));
        } else {
            self.scope.registers.insert(variable.name, first);
        }
        self.function.widths.resize(first + count, variable.bits);
        Ok(first)
    }

    fn register(&self, name: &str) -> Option<usize> {
        let (family, index) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        std::iter::once(&self.scope).chain(self.outer.iter().rev()).find_map(|scope| {
            let numbered = || {
                let (first, count) = scope.families.get(family)?;
                index.parse().ok().filter(|index: &usize| index < count).map(|index| first + index)
            };
            scope.registers.get(name).copied().or_else(numbered)
        })
    }

    fn instruction(&mut self, text: &'t str, guard: Option<Atom>) -> Result<(), String> {
        let (name, rest) = split_name(text);
        let atoms = |operand: &Tree<&str>| {
            let leaves = operand.leaves().into_iter().flat_map(|leaf| leaf.split(['(', ',', ')']));
            leaves
                .map(str::trim)
                .filter(|leaf| !leaf.is_empty())
                .map(|leaf| self.atoms(leaf))
                .collect::<Result<Vec<_>, _>>()
        };
        let operands =
            Tree::operands(rest).iter().map(|operand| Ok(atoms(operand)?.concat())).collect::<Result<_, String>>()?;
        let instruction = Instruction::new(name, guard, operands);
        if let Action::Jump(_) = instruction.action {
            self.scope.jumps.push((self.function.code.len(), rest.trim()));
        }
        self.function.code.push(instruction);
        Ok(())
    }

    /// A register's sign and its selector, as in `-%r1.b0`, become atoms of their own.
    fn atoms(&self, text: &str) -> Result<Vec<Atom>, String> {
        let (name, rest) = split_identifier(text.trim_start_matches(['!', '-']));
        let own = match (Literal::parse(text), self.register(name)) {
            (Some(Literal::Integer(value)), _) if text.starts_with('-') => {
                return Ok(vec![Atom::Number(i128::from(value) as u128)]);
            }
            (Some(Literal::Integer(value)), _) => return Ok(vec![Atom::Number((value as u64).into())]),
            (Some(Literal::Single(bits)), _) => return Ok(vec![Atom::Number(bits.into())]),
            (Some(Literal::Double(bits)), _) => return Ok(vec![Atom::Number(bits.into())]),
            (None, Some(register)) if text.starts_with('!') => vec![Atom::Negated(register)],
            (None, Some(register)) => match (rest.strip_prefix('.'), Literal::parse(rest).and_then(Literal::integer)) {
                (Some(selector), _) => vec![Atom::Register(register, 0), Atom::Name(selector.into())],
                (_, offset) if offset.is_some() || rest.is_empty() => {
                    vec![Atom::Register(register, offset.unwrap_or(0))]
                }
                _ => return Err(format!("cannot read the operand `{text}`")),
            },
            (None, None) if rest.is_empty() || rest.starts_with('.') => {
                vec![Atom::Name(text.trim_start_matches('-').into())]
            }
            (None, None) => return Err(format!("cannot read the operand `{text}`")),
        };
        Ok(text.starts_with('-').then(|| Atom::Name("-".into())).into_iter().chain(own).collect())
    }
}
