//! Changes to the attributes of calls, functions and parameters.

use super::{
    edit::{Edits, applied},
    tokens::Token,
};
use std::ops::Range;

/// The attributes that promise less access to memory, or fewer effects, than a call may have.
pub const PROMISES: [&str; 8] =
    ["memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "speculatable", "nosync"];

impl Edits<'_> {
    /// Takes the attributes named in `dropped` from a call or a function's header, and gives it `added`.
    pub fn set_attributes(&mut self, part: &Range<usize>, dropped: &[&str], added: Option<&str>) {
        let all = self.text.tokens(part);
        let is_callee = |token: &Token| token.depth == 0 && (token.text.starts_with('@') || token.text == "asm");
        // A named result type can stand before a bracket too, and comes first.
        let is_pointer = |pair: &[Token]| pair[0].depth == 0 && pair[0].text.starts_with('%') && pair[1].text == "(";
        let callee =
            all.iter().position(is_callee).or_else(|| all.windows(2).rposition(is_pointer)).unwrap_or(all.len());
        let Some(close) = (callee..all.len()).find(|at| all[*at].depth == 0 && all[*at].text == ")") else { return };
        let rest = &all[close + 1..];
        self.changes.extend(named(rest, dropped).map(|span| (span, String::new())));
        let mut added = added;
        for token in rest.iter().filter(|token| token.depth == 0) {
            let number = token.text.strip_prefix('#').and_then(|number| number.parse().ok());
            let Some(old) = number.and_then(|number| self.text.groups.get(&number)) else { continue };
            let gone: Vec<_> = named(&self.text.tokens(old), dropped).map(|span| (span, String::new())).collect();
            if !gone.is_empty() || added.is_some() {
                let kept = applied(&self.text.source, old.clone(), gone);
                let new = self.group([added.take().unwrap_or_default(), kept.trim()].join(" ").trim());
                self.changes.push((token.span(), new));
            }
        }
        if let Some(added) = added {
            let is_earlier = |token: &&Token| {
                token.depth > 0 || token.text.ends_with("unnamed_addr") || ["addrspace", "(", ")"].contains(&token.text)
            };
            let (last, group) = (rest.iter().take_while(is_earlier).last().unwrap_or(&all[close]), self.group(added));
            self.insert(last.end(), format!(" {group}"));
        }
    }

    /// The name of a new group. LLVM refuses an empty one.
    fn group(&mut self, attributes: &str) -> String {
        if attributes.is_empty() {
            return String::new();
        }
        let index = self.groups.iter().position(|known| known == attributes).unwrap_or(self.groups.len());
        self.groups.extend((index == self.groups.len()).then(|| attributes.into()));
        format!("#{}", self.first_free_group.saturating_add(index as u64))
    }

    pub fn drop_from_parameter(&mut self, header: &Range<usize>, index: usize, attribute: &str) {
        let all = self.text.tokens(header);
        let list =
            all.iter().skip_while(|token| !token.text.starts_with('@')).skip(2).take_while(|token| token.depth > 0);
        let list: Vec<&Token> = list.filter(|token| token.depth == 1).collect();
        let parameter = list.split(|token| token.text == ",").nth(index).unwrap_or_default();
        let found = parameter.windows(2).find(|pair| pair[1].text == attribute);
        self.changes.extend(found.map(|pair| (pair[0].end()..pair[1].end(), String::new())));
    }
}

/// Where these attributes stand, each with its arguments and the space before it.
fn named(list: &[Token], names: &[&str]) -> impl Iterator<Item = Range<usize>> {
    let found = list.iter().enumerate().filter(|(_, token)| token.depth == 0 && names.contains(&token.text));
    found.map(|(index, token)| {
        let rest = &list[index + 1..];
        let close = rest
            .first()
            .filter(|open| open.text == "(")
            .and_then(|_| rest.iter().find(|close| close.depth == 0 && close.text == ")"));
        index.checked_sub(1).map_or(token.start, |before| list[before].end())..close.unwrap_or(token).end()
    })
}
