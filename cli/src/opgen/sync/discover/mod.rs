//! Drafts an op for an instruction that no definition has, from nothing but ptxas's complaints.

mod modifiers;
mod operands;
mod statement;
mod text;

pub use statement::is_type;

use super::oracle::Oracle;
use crate::{
    console::{self, Outcome},
    upstream::isa::Isa,
};
use nvvm_model::support::counted;
use nvvm_opdefs::Definitions;
use nvvm_proof::Availability;
use statement::Statement;
use std::collections::BTreeSet;

/// Each takes a second or two.
const MOST_INSTRUCTIONS: usize = 32;
/// Of the modifiers that an instruction must have.
const MOST_COMBINATIONS: usize = 2000;

/// Past so many lists of types, ptxas has not yet looked at them closely.
const MOST_TYPINGS: usize = 64;

/// What ptxas has told of one opcode.
struct Discovery {
    /// Each accepted combination of the modifiers that it must have.
    rows: Vec<Statement>,
    /// What follows `requires`, for each row.
    rules: Vec<Option<String>>,
    /// Whether each operand is a result.
    is_result: Vec<bool>,
    /// The modifiers that it accepts besides.
    optional: Vec<String>,
}

/// The text of the drafts. `words` are all the modifiers that ptxas knows.
pub fn drafts(
    definitions: &Definitions,
    oracle: &Oracle,
    isa: &Isa,
    words: &BTreeSet<String>,
    instructions: &[&str],
) -> Outcome<String> {
    if let Some(left @ 1..) = instructions.len().checked_sub(MOST_INSTRUCTIONS) {
        console::note(format_args!("note: the next run drafts more; {} remain", counted(left, "instruction")));
    }
    let mut found = Vec::new();
    for &name in instructions.iter().take(MOST_INSTRUCTIONS) {
        // The inventory's own list is shorter, and leaves out what ptxas only fails to refuse.
        let words = Vec::from_iter(isa.0.get(name).filter(|own| !own.is_empty()).unwrap_or(words).iter().cloned());
        for opcode in opcodes(oracle, name, &words)? {
            let discovery = discover(oracle, &opcode, &words)?;
            found.push((opcode, discovery));
        }
    }
    let rows = found.iter().flat_map(|(_, discovery)| discovery).flat_map(|discovery| &discovery.rows);
    let (bodies, platform) = (Vec::from_iter(rows.map(Statement::kernel)), definitions.platform);
    let assemblers = std::slice::from_ref(oracle.assembler);
    let mut available = Availability::of(&bodies, assemblers, platform, &super::oracle::check)?.into_iter();
    let mut drafter = text::Drafter::new(definitions);
    let draft = |(opcode, mut discovery): (String, Option<Discovery>)| {
        if let Some(Discovery { rows, rules, .. }) = &mut discovery {
            rules.extend(available.by_ref().take(rows.len()).map(|one| one.rule(platform)));
        }
        drafter.op(&opcode, discovery.as_ref())
    };
    Ok(found.into_iter().map(draft).collect())
}

/// To ptxas, some modifiers are part of the opcode, as `hi` is in `mad24.hi`.
fn opcodes(oracle: &Oracle, name: &str, words: &[String]) -> Outcome<BTreeSet<String>> {
    let own = oracle.known([name.to_string()].into())?;
    if own.is_empty() { oracle.known(words.iter().map(|word| format!("{name}.{word}")).collect()) } else { Ok(own) }
}

fn discover(oracle: &Oracle, opcode: &str, words: &[String]) -> Outcome<Option<Discovery>> {
    let (types, words): (Vec<String>, Vec<String>) = words.iter().cloned().partition(|word| is_type(word));
    let typed = modifiers::typed(oracle, opcode, &types)?;
    let mut first = None;
    // Some types need modifiers that are hard to find, or operands of another kind.
    for start in typed.iter().take(3) {
        for shaped in operands::shapes(oracle, start)? {
            if first.is_none() {
                first = modifiers::complete(oracle, shaped, &words)?;
            }
        }
        if first.is_some() {
            break;
        }
    }
    let Some(first) = first else { return Ok(None) };
    let mut rows = Vec::from_iter(typed.into_iter().map(|typed| Statement { types: typed.types, ..first.clone() }));
    if rows.len() > MOST_TYPINGS {
        rows = operands::fitted(oracle, &rows)?;
    }
    for (slot, choices) in modifiers::alternatives(oracle, &first, &words)?.iter().enumerate() {
        let varied = rows.iter().flat_map(|row| choices.iter().map(move |word| row.with_modifier(slot, word)));
        rows = varied.take(MOST_COMBINATIONS).collect();
    }
    let rows = operands::fitted(oracle, &rows)?;
    let Some(first) = rows.first() else { return Ok(None) };
    let (is_result, optional) = (operands::results(oracle, first)?, modifiers::optional(oracle, first, &words)?);
    Ok(Some(Discovery { rows, rules: Vec::new(), is_result, optional }))
}
