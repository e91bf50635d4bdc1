//! Finds the instructions and modifiers that a ptxas has and the definitions lack.

use super::{
    candidates, discover,
    oracle::{Oracle, Verdict},
    report::Form,
};
use crate::{
    console::Outcome,
    upstream::{
        isa::{Isa, modifier_name},
        spelt::Spelt,
    },
};
use nvvm_model::assembly::{self, Instruction};
use nvvm_opdefs::Definitions;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

/// A strange modifier is tried on at most this many statements of each instruction.
const HOSTS_PER_INSTRUCTION: usize = 4;

/// Where to look for forms, besides the assembler's own strings.
pub struct Sources<'a> {
    pub isa: &'a Isa,
    pub headers: &'a [PathBuf],
    pub wants_drafts: bool,
}

/// An instruction, and perhaps one modifier of it.
type Key = (String, Option<String>);
/// Each form under its source, which is the first that named it.
type Found = BTreeMap<Key, &'static str>;

/// `kernels` is PTX that the definitions compile to. Gives the forms, and the drafts of the instructions among them.
pub fn undeclared(
    definitions: &Definitions,
    sources: &Sources,
    kernels: &[&str],
    new: &Oracle,
    old: Option<&Oracle>,
) -> Outcome<(Vec<Form>, String)> {
    let (isa, spelt) = (sources.isa, Spelt::by(definitions, sources.isa));
    let names: BTreeSet<&String> = spelt.declared.iter().chain(&spelt.plain).collect();
    let defined = isa.used_by(names.iter().copied());
    let strings = candidates::in_program(&new.assembler.path)?;
    let in_headers = new.known(candidates::in_headers(sources.headers)?)?;

    let mut found = Found::new();
    let mut add = |source, keys: Vec<Key>| keys.into_iter().for_each(|key| _ = found.entry(key).or_insert(source));
    add("inventory", known(new, isa, keys(isa))?);
    add("headers", keys(&isa.used_by(&in_headers)));
    add("headers", unlisted(new, isa, &names, &in_headers)?);
    add("ptxas", unlisted(new, isa, &names, &strings.names)?);
    let mut strange = new.known_modifiers(&strings.modifiers)?;
    let mut words = strange.clone();
    strange.retain(|word| !isa.0.values().chain(defined.0.values()).any(|modifiers| modifiers.contains(word)));
    add("ptxas", hosted(new, isa, kernels, &strange)?);

    let omits =
        |kind: &str, name: &str| definitions.omissions.iter().any(|omit| omit.kind == kind && omit.matches(name));
    found.retain(|(instruction, modifier), _| match modifier.as_deref() {
        None => !defined.has(instruction, None) && !omits("instruction", instruction),
        // An instruction that is itself missing stands for its modifiers.
        Some(modifier) => {
            defined.has(instruction, None)
                && !defined.has(instruction, Some(modifier))
                && !omits("modifier", &modifier_name(instruction, modifier))
        }
    });
    let before = old.map(|old| known(old, isa, found.keys().cloned().collect())).transpose()?;
    let forms = found.iter().map(|(key @ (instruction, modifier), source)| Form {
        name: modifier.as_ref().map_or(instruction.clone(), |modifier| modifier_name(instruction, modifier)),
        kind: if modifier.is_some() { "modifier" } else { "instruction" },
        source,
        new: before.as_ref().map(|before| !before.contains(key)),
    });
    let instructions = found.keys().filter(|(_, modifier)| sources.wants_drafts && modifier.is_none());
    let instructions = Vec::from_iter(instructions.map(|(name, _)| name.as_str()));
    if instructions.is_empty() {
        return Ok((forms.collect(), String::new()));
    }
    let in_headers = in_headers.iter().flat_map(|name| name.split('.').skip(1)).map(String::from);
    words.extend(new.known_modifiers(&Vec::from_iter(isa.0.values().flatten().cloned().chain(in_headers)))?);
    Ok((forms.collect(), discover::drafts(definitions, new, isa, &words, &instructions)?))
}

fn keys(isa: &Isa) -> Vec<Key> {
    let of = |(name, modifiers): (&String, &BTreeSet<String>)| -> Vec<Key> {
        modifiers.iter().cloned().map(Some).chain([None]).map(|modifier| (name.clone(), modifier)).collect()
    };
    isa.0.iter().flat_map(of).collect()
}

/// The forms that ptxas knows. To it, some modifiers are part of the opcode, as `hi` is in `mad24.hi`.
fn known(oracle: &Oracle, isa: &Isa, mut forms: Vec<Key>) -> Outcome<Vec<Key>> {
    let full = |(name, modifier): &Key| modifier.iter().fold(name.clone(), |name, modifier| name + "." + modifier);
    let names = oracle.known(keys(isa).iter().chain(&forms).map(full).collect())?;
    let (instructions, modifiers) =
        (isa.used_by(&names), oracle.known_modifiers(forms.iter().flat_map(|(_, modifier)| modifier))?);
    forms.retain(|form @ (instruction, modifier)| {
        names.contains(&full(form))
            || (instructions.has(instruction, None) && modifier.as_ref().is_none_or(|word| modifiers.contains(word)))
    });
    Ok(forms)
}

/// The instructions among `names` that neither the inventory nor a definition has, each as short as ptxas knows it.
fn unlisted(oracle: &Oracle, isa: &Isa, defined: &BTreeSet<&String>, names: &BTreeSet<String>) -> Outcome<Vec<Key>> {
    let starts = |name: &String| -> Vec<String> {
        name.match_indices('.').map(|(end, _)| name[..end].to_string()).chain([name.clone()]).collect()
    };
    let known = oracle.known(names.iter().filter(|name| isa.split(name).is_none()).flat_map(starts).collect())?;
    // To ptxas, `tcgen05.wait::ld` is the instruction `tcgen05.wait`.
    let stems = defined.iter().copied().chain(isa.0.keys()).filter_map(|name| name.split("::").next());
    let listed: BTreeSet<String> = stems.flat_map(|stem| starts(&stem.to_string())).collect();
    let is_shortest = |name: &&String| starts(name).iter().filter(|start| known.contains(*start)).count() == 1;
    Ok(known
        .iter()
        .filter(is_shortest)
        .filter(|name| !listed.contains(*name))
        .map(|name| (name.clone(), None))
        .collect())
}

/// Tries each word on right statements, as one more modifier and in place of each, and keeps what ptxas accepts.
fn hosted(oracle: &Oracle, isa: &Isa, kernels: &[&str], words: &BTreeSet<String>) -> Outcome<Vec<Key>> {
    let (mut keys, mut statements) = (Vec::new(), Vec::new());
    for host in hosts(oracle, isa, kernels)? {
        let Some((instruction, modifiers)) = isa.split(&host.name) else { continue };
        let modifiers: Vec<&str> = modifiers.collect();
        for (word, place) in words.iter().flat_map(|word| (0..=modifiers.len()).map(move |place| (word, place))) {
            // ptxas overlooks a narrow type among the modifiers of some instructions.
            if discover::is_type(word) && !modifiers.get(place).is_some_and(|old| discover::is_type(old)) {
                continue;
            }
            let mut changed = modifiers.clone();
            changed.splice(place..modifiers.len().min(place + 1), [word.as_str()]);
            statements.push(format!("{instruction}.{} {}", changed.join("."), host.operands.join(", ")));
            keys.push((instruction.to_string(), Some(word.clone())));
        }
    }
    let judged = keys.into_iter().zip(oracle.judge(&statements)?);
    Ok(judged.filter(|(_, verdict)| *verdict == Verdict::Accepted).map(|(key, _)| key).collect())
}

/// A few right statements of each instruction, each with a modifier that those before it lack.
fn hosts(oracle: &Oracle, isa: &Isa, kernels: &[&str]) -> Outcome<Vec<Instruction>> {
    let instructions = kernels.iter().flat_map(|kernel| kernel.lines()).flat_map(assembly::instructions);
    let by_name: BTreeMap<String, Instruction> = instructions.map(|found| (found.name.clone(), found)).collect();
    let mut all: Vec<Instruction> = by_name.into_values().filter(|found| isa.split(&found.name).is_some()).collect();
    all.sort_by_key(|found| found.name.len());
    let texts: Vec<String> = all.iter().map(|found| format!("{} {}", found.name, found.operands.join(", "))).collect();
    let mut verdicts = oracle.judge(&texts)?.into_iter();
    let mut seen: BTreeMap<String, (usize, BTreeSet<String>)> = BTreeMap::new();
    all.retain(|found| {
        let is_right = verdicts.next() == Some(Verdict::Accepted);
        let Some((instruction, modifiers)) = isa.split(&found.name).filter(|_| is_right) else { return false };
        let (count, had) = seen.entry(instruction.into()).or_default();
        let before = had.len();
        had.extend(modifiers.map(String::from));
        let is_kept = *count == 0 || (had.len() > before && *count < HOSTS_PER_INSTRUCTION);
        *count += usize::from(is_kept);
        is_kept
    });
    Ok(all)
}
