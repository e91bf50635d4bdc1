//! The full names, such as `ld.global.nc.f32`, that the definitions know.

use super::isa::{Isa, modifier_name};
use nvvm_model::{
    op::{Search, instruction_name},
    recognise::names_of,
    support::parallel,
};
use nvvm_opdefs::{Definitions, OpDef};
use std::collections::{BTreeSet, HashSet};

pub struct Spelt {
    /// Those of ops, which have builders.
    pub declared: BTreeSet<String>,
    /// Those of `instruction` items, which LLVM writes for its own ops.
    pub plain: BTreeSet<String>,
}

impl Spelt {
    /// Of the names that a synonym gives, it holds enough to show each modifier of each instruction of `isa`.
    pub fn by(definitions: &Definitions, isa: &Isa) -> Self {
        let (synonyms, plain): (Vec<&OpDef>, _) =
            definitions.notation.iter().partition(|item| item.info.synonym().is_some());
        let with_synonyms = |items: &[&OpDef]| {
            let mut names: BTreeSet<String> = parallel(items, |item| names(item)).into_iter().flatten().collect();
            // Synonyms lead from what is written to what is declared, so here they run backwards.
            for synonym in synonyms.iter().rev().filter_map(|item| item.info.synonym()) {
                names.extend(respelt(&names, synonym, isa));
            }
            names
        };
        Self { declared: with_synonyms(&Vec::from_iter(&definitions.ops)), plain: with_synonyms(&plain) }
    }
}

fn names(item: &OpDef) -> BTreeSet<String> {
    let mut patterns = BTreeSet::new();
    for spelling in item.info.spellings() {
        let variants = Search::new(item.info).deciding([*spelling]).all();
        patterns.extend(variants.iter().map(|variant| instruction_name(&variant.text(spelling)).to_string()));
    }
    patterns.iter().flat_map(|pattern| names_of(pattern)).collect()
}

fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split('.').filter(|part| !part.is_empty())
}

fn respelt(names: &BTreeSet<String>, [scope, written, meant]: [&str; 3], isa: &Isa) -> Vec<String> {
    let (scopes, spellings, meant) = (names_of(scope), names_of(written), Vec::from_iter(parts(meant)));
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for name in names.iter().filter(|name| meant.iter().all(|part| parts(name).any(|own| own == *part))) {
        for spelling in &spellings {
            let mut new: Vec<&str> = parts(name).collect();
            let place = new.iter().position(|part| meant.contains(part)).unwrap_or(new.len());
            new.retain(|part| !meant.contains(part));
            new.splice(place..place, parts(spelling));
            let is_in = |scope: &String| {
                parts(scope).next().is_none_or(|opcode| new.first() == Some(&opcode))
                    && parts(scope).all(|part| new.contains(&part))
            };
            let Some(new) = scopes.iter().any(is_in).then(|| new.join(".")) else { continue };
            let Some((instruction, modifiers)) = isa.split(&new) else { continue };
            let before = seen.len();
            seen.extend(modifiers.chain([""]).map(|modifier| modifier_name(instruction, modifier)));
            if seen.len() > before {
                found.push(new);
            }
        }
    }
    found
}
