//! Finds the modifiers that an instruction must have, by adding those that make complaints go away.

use super::statement::{Complaints, Statement, ask, is_about_size};
use crate::{console::Outcome, sync::oracle::Oracle, upstream::isa::is_word};
use std::collections::BTreeSet;

const MOST_TYPES: usize = 2;
const MOST_MODIFIERS: usize = 12;
/// Of the words that do no harm, so many are tried in pairs.
const MOST_PAIRED: usize = 100;

/// The complaints that no change of a vector's size would mend.
fn serious(oracle: &Oracle, statements: &[Statement]) -> Outcome<Vec<Complaints>> {
    let mut all = ask(oracle, statements)?;
    all.iter_mut().for_each(|said| said.retain(|complaint| !is_about_size(complaint)));
    Ok(all)
}

/// The opcode with each of the shortest lists of types that it takes.
pub fn typed(oracle: &Oracle, opcode: &str, types: &[String]) -> Outcome<Vec<Statement>> {
    let mut all = vec![Statement { opcode: opcode.into(), ..Statement::default() }];
    for _ in 0..=MOST_TYPES {
        let passes = |said: &Complaints| !said.iter().any(|complaint| complaint.contains("instruction types"));
        let passing = all.iter().zip(ask(oracle, &all)?).filter(|(_, said)| passes(said));
        let passing = Vec::from_iter(passing.map(|(one, _)| one.clone()));
        if !passing.is_empty() {
            return Ok(passing);
        }
        let longer = |one: &Statement, ty: &String| Statement {
            types: [&one.types[..], std::slice::from_ref(ty)].concat(),
            ..one.clone()
        };
        all = all.iter().flat_map(|one| types.iter().map(move |ty| longer(one, ty))).collect();
    }
    Ok(Vec::new())
}

/// The modifiers that complaints ask for by name, and then the known ones.
fn candidates(said: &Complaints, words: &[String]) -> Vec<String> {
    let named =
        said.iter().flat_map(|complaint| complaint.split([' ', '\'', ','])).filter_map(|word| word.strip_prefix('.'));
    named.filter(|word| is_word(word)).map(String::from).chain(words.iter().cloned()).collect()
}

/// Of those that lack some of the `old` complaints and have no new one but for something missing, the best.
fn best(tries: &[Statement], said: &[Complaints], old: &Complaints) -> Option<(Statement, Complaints)> {
    let is_progress = |new: &Complaints| !old.is_subset(new) && new.difference(old).all(|one| one.contains("require"));
    let (at, _) = said
        .iter()
        .enumerate()
        .filter(|(_, new)| is_progress(new))
        .min_by_key(|(_, new)| (new.intersection(old).count(), new.len()))?;
    Some((tries[at].clone(), said[at].clone()))
}

/// Adds modifiers until only the sizes of vectors are left to mend.
pub fn complete(oracle: &Oracle, mut statement: Statement, words: &[String]) -> Outcome<Option<Statement>> {
    let mut old = serious(oracle, std::slice::from_ref(&statement))?.pop().unwrap_or_default();
    while !old.is_empty() && statement.modifiers.len() < MOST_MODIFIERS {
        let words = candidates(&old, words);
        let tries = Vec::from_iter(words.iter().map(|word| statement.adding(word)));
        let said = serious(oracle, &tries)?;
        let mut found = best(&tries, &said, &old);
        if found.is_none() {
            // A copy has two address spaces, and one alone mends nothing.
            let harmless = words.iter().zip(&said).filter(|(_, new)| new.is_subset(&old)).map(|(word, _)| word);
            let harmless = Vec::from_iter(harmless.take(MOST_PAIRED));
            let pairs =
                harmless.iter().flat_map(|first| harmless.iter().map(|second| statement.adding(first).adding(second)));
            let pairs = Vec::from_iter(pairs);
            found = best(&pairs, &serious(oracle, &pairs)?, &old);
        }
        let Some(better) = found else { break };
        (statement, old) = better;
    }
    Ok(old.is_empty().then_some(statement))
}

/// A word with each power of two in place of its numbers: `sp::1:4` for `sp::2:4`.
fn renumbered(word: &str) -> Vec<String> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let Some(start) = word.find(is_digit) else { return vec![word.into()] };
    let rests = renumbered(word[start..].trim_start_matches(is_digit));
    (0..8).flat_map(|power| rests.iter().map(move |rest| format!("{}{}{rest}", &word[..start], 1 << power))).collect()
}

/// Whether ptxas got as far as looking for what is missing.
fn is_read(said: &Complaints) -> bool {
    let stops = ["Unknown modifier", "Not a name", "Parsing error", "Arguments mismatch", "instruction types"];
    !said.iter().any(|complaint| stops.iter().any(|stop| complaint.contains(stop)))
}

/// For each of its modifiers, the words that answer the same complaints.
pub fn alternatives(oracle: &Oracle, statement: &Statement, words: &[String]) -> Outcome<Vec<Vec<String>>> {
    let of_slot = |(slot, own): (usize, &String)| -> Outcome<Vec<String>> {
        let mut without = statement.clone();
        without.modifiers.remove(slot);
        let missing = serious(oracle, &[without])?.pop().unwrap_or_default();
        let mut seen = BTreeSet::new();
        let mut all =
            Vec::from_iter(oracle.known_modifiers(&renumbered(own))?.into_iter().chain(words.iter().cloned()));
        all.retain(|word| seen.insert(word.clone()) && word != own);
        let said = serious(oracle, &Vec::from_iter(all.iter().map(|word| statement.with_modifier(slot, word))))?;
        let answering = all
            .into_iter()
            .zip(said)
            .filter(|(_, said)| !missing.is_empty() && said.is_disjoint(&missing) && is_read(said));
        let mut choices = Vec::from_iter(answering.map(|(word, _)| word).chain([own.clone()]));
        choices.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        Ok(choices)
    };
    statement.modifiers.iter().enumerate().map(of_slot).collect()
}

/// The words that can each be added to an accepted statement.
pub fn optional(oracle: &Oracle, statement: &Statement, words: &[String]) -> Outcome<Vec<String>> {
    let words = Vec::from_iter(words.iter().filter(|word| !statement.modifiers.contains(word)));
    let added_to = |host: &Statement| ask(oracle, &Vec::from_iter(words.iter().map(|word| host.adding(word))));
    // ptxas overlooks some words on any instruction.
    let said =
        added_to(statement)?.into_iter().zip(added_to(&Statement { opcode: "exit".into(), ..Statement::default() })?);
    let taken = words.iter().zip(said).filter(|(_, (own, elsewhere))| own.is_empty() && !elsewhere.is_empty());
    Ok(taken.map(|(word, _)| word.to_string()).collect())
}
