//! LLVM copies assembly when it unrolls or inlines, and ptxas refuses a label or a register that is declared twice.

use super::INSISTS;
use crate::assembly::{Listing, statement_count};
use std::collections::HashSet;

/// What keeps the names of a piece of assembly from being declared twice.
#[derive(Clone, Debug, PartialEq)]
pub enum Scoping {
    /// This text, in which braces give each copy its own names.
    Enclosed(String),
    /// Other assembly uses its names, or it declares memory, so it must not be copied.
    OneCopy,
}

/// A statement to put after a text, which takes the labels that end it.
const LAST: &str = "\nlast;";

/// Whether the last statement lacks its semicolon, and so would run into whatever follows.
pub(super) fn is_unterminated(text: &str) -> bool {
    statement_count(&format!("{text}{LAST}")) == statement_count(text)
}

/// What each of a module's pieces of assembly needs, if anything.
pub fn scopings(texts: &[&str]) -> Vec<Option<Scoping>> {
    if !texts.iter().any(|text| may_declare(text)) {
        return vec![None; texts.len()];
    }
    let listings = Vec::from_iter(texts.iter().map(|text| Listing::new(&format!("{text}{LAST}"))));
    let borrowed: HashSet<&str> = listings.iter().flat_map(borrowed_names).collect();
    let scoping = |(text, listing): (&&str, &Listing)| {
        let has_registers = statement_count(text) + 1 > listing.instructions.len() + listing.directives;
        let has_memory = listing.directives > 0 && !text.contains(".pragma");
        let own = labels(listing);
        if !may_declare(text) || !(has_registers || has_memory || !own.is_empty()) {
            None
        } else if has_memory || borrowed.iter().any(|name| own.contains(name) || listing.declares(name)) {
            Some(Scoping::OneCopy)
        } else {
            let (start, rest) = text.split_at(if text.starts_with(INSISTS) { INSISTS.len() } else { 0 });
            Some(Scoping::Enclosed(format!("{start}{{ {rest}\n}}")))
        }
    };
    texts.iter().zip(&listings).map(scoping).collect()
}

/// Whether something outside its braces may be a declaration. Braces that it leaves open are for other assembly to close.
fn may_declare(text: &str) -> bool {
    let (mut depth, mut outside) = (0, String::new());
    for sign in text.chars() {
        depth += i32::from(sign == '{') - i32::from(sign == '}');
        outside.extend((depth == 0).then_some(sign));
    }
    let has_directive =
        outside.split([';', '\n', '}']).any(|line| line.trim_start_matches(INSISTS).trim_start().starts_with('.'));
    depth == 0 && (has_directive || outside.contains(".reg") || outside.replace("::", "").contains(':'))
}

fn labels(listing: &Listing) -> HashSet<&str> {
    listing.instructions.iter().flat_map(|instruction| &instruction.labels).map(String::as_str).collect()
}

/// The names that it uses, and does not declare.
fn borrowed_names(listing: &Listing) -> impl Iterator<Item = &str> {
    let own = labels(listing);
    let operands = listing.instructions.iter().flat_map(|found| found.operands.iter().chain(&found.predicate));
    let words =
        operands.flat_map(|operand| operand.split(|sign: char| sign.is_whitespace() || "[]{}(),|!+-".contains(sign)));
    let is_name = |word: &&str| {
        word.trim_start_matches(['%', '$']).starts_with(|sign: char| sign.is_ascii_alphabetic() || sign == '_')
    };
    words.filter(is_name).filter(move |word| !own.contains(word) && !listing.declares(word))
}
