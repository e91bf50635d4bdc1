//! What a survey needs of a program of effects, above all the steps by which one becomes smaller.
//!
//! No step puts an op under a branch that it was not under, so a well-defined program stays so.

use super::{
    ast::{Block, Leave, Program, Spelling, Statement},
    judge::{Fault, Judge, Way},
    mlir::Dress,
    survey::{Sample, Survey},
};
use nvvm_model::Result;
use std::mem::discriminant;

impl Sample for Program {
    fn simpler(&self) -> Vec<Self> {
        smaller_programs(self)
    }

    fn outline(&self) -> Vec<String> {
        let shape = self.statements().into_iter().map(|statement| format!("{:?}", discriminant(statement)));
        self.variants.iter().map(|variant| variant.op.name.into()).chain(shape).collect()
    }

    fn file(&self, said: &str, dress: Dress) -> Result<String> {
        self.case(said, dress)
    }
}

impl Survey<Program> for Judge<'_> {
    fn verdicts(&mut self, programs: &[Program], ways: &[Way]) -> Result<Vec<Vec<Option<Fault>>>> {
        let mut all = vec![Vec::new(); programs.len()];
        for &way in ways {
            all.iter_mut().zip(self.faults(programs, way)).for_each(|(own, fault)| own.push(fault));
        }
        Ok(all)
    }
}

/// Every program that is one step simpler, the smallest first.
fn smaller_programs(program: &Program) -> Vec<Program> {
    let valid = |block: &Block| smaller_blocks(block).into_iter().filter(|smaller| !breaks_out(smaller));
    let mut all: Vec<Program> = valid(&program.kernel).map(|kernel| Program { kernel, ..program.clone() }).collect();
    for (index, helper) in program.helpers.iter().enumerate() {
        for body in valid(&helper.body) {
            let mut smaller = program.clone();
            smaller.helpers[index].body = body;
            all.push(smaller);
        }
    }
    all.iter_mut().for_each(Program::tidy);
    all.sort_by_cached_key(|smaller| smaller.statements().len());
    all
}

/// Whether it holds a `break` with no loop of its own.
fn breaks_out(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Loop { .. } => false,
        Statement::If { leave: Some(Leave::Break), .. } => true,
        _ => statement.blocks().into_iter().any(breaks_out),
    })
}

fn smaller_blocks(block: &Block) -> Vec<Block> {
    let mut all = Vec::new();
    for (index, statement) in block.iter().enumerate() {
        let (before, after) = (&block[..index], &block[index + 1..]);
        all.extend(replacements(statement).into_iter().map(|new| [before, &new, after].concat()));
        if before.len() > 1 {
            all.push(block[index..].to_vec());
        }
        if after.len() > 1 {
            all.push(block[..=index].to_vec());
        }
    }
    all
}

/// What could stand in a statement's place.
fn replacements(statement: &Statement) -> Vec<Block> {
    let mut all = vec![Vec::new()];
    for (index, inner) in statement.blocks().into_iter().enumerate().filter(|(_, inner)| !inner.is_empty()) {
        all.push(inner.clone());
        for smaller in smaller_blocks(inner) {
            let mut changed = statement.clone();
            *changed.blocks_mut()[index] = smaller;
            all.push(vec![changed]);
        }
    }
    let mut simpler = statement.clone();
    match &mut simpler {
        Statement::If { leave, .. } => *leave = None,
        Statement::Op(op) | Statement::Async { wait: op, .. } => op.result = None,
        _ => {}
    }
    let mut as_built = statement.clone();
    as_built.ops_mut().into_iter().for_each(|op| op.spelling = Spelling::Built);
    all.extend([simpler, as_built].into_iter().filter(|new| new != statement).map(|new| vec![new]));
    all
}
