//! Changes to single instructions and function headers.

use super::{outline::Text, tokens::Token};
use crate::compile::steps::TAG;
use std::{fmt::Write, ops::Range};

/// The attributes that promise less access to memory, or fewer effects, than a call may have.
pub const PROMISES: [&str; 8] =
    ["memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly", "speculatable", "nosync"];

/// The constraint of each type that fits one register, spelt without spaces.
const REGISTERS: [(&str, char); 8] = [
    ("float", 'f'),
    ("double", 'd'),
    ("half", 'h'),
    ("i16", 'h'),
    ("i32", 'r'),
    ("i64", 'l'),
    ("<2xhalf>", 'r'),
    ("<2xbfloat>", 'r'),
];

pub struct Edits<'t> {
    text: &'t Text,
    changes: Vec<(Range<usize>, String)>,
    /// What goes behind an instruction, and so after any attribute that it gains.
    endings: Vec<(Range<usize>, String)>,
    /// What the attribute groups that are to be added hold.
    groups: Vec<String>,
    first_free_group: u64,
}

impl<'t> Edits<'t> {
    pub fn new(text: &'t Text) -> Self {
        let first_free_group = text.groups.keys().max().map_or(0, |last| last.saturating_add(1));
        Self { text, changes: Vec::new(), endings: Vec::new(), groups: Vec::new(), first_free_group }
    }

    /// How many changes there are so far.
    pub fn count(&self) -> usize {
        self.changes.len() + self.endings.len()
    }

    fn insert(&mut self, at: usize, text: String) {
        self.changes.push((at..at, text));
    }

    fn append(&mut self, tag: usize, text: String) {
        let end = self.text.statements[tag].end;
        self.endings.push((end..end, text));
    }

    fn statement(&self, tag: usize) -> Vec<Token<'t>> {
        self.text.tokens(&self.text.statements[tag])
    }

    /// Gives every instruction its [`TAG`]. Call it before adding any instruction.
    pub fn tag(&mut self) {
        (0..self.text.statements.len()).for_each(|tag| self.append(tag, format!(", !{TAG} !{{i32 {tag}}}")));
    }

    pub fn add_before(&mut self, tag: usize, instruction: &str) {
        self.insert(self.text.statements[tag].start, format!("{instruction}\n  "));
    }

    pub fn add_after(&mut self, tag: usize, instruction: &str) {
        self.append(tag, format!("\n  {instruction}"));
    }

    /// Gives a call's assembly side effects, or other constraints.
    pub fn set_flags(&mut self, tag: usize, side_effects: bool, constraints: Option<&str>) {
        let mut rest = self.statement(tag).into_iter().skip_while(|token| token.text != "asm");
        if let Some(keyword) = rest.next().filter(|_| side_effects) {
            self.insert(keyword.end(), " sideeffect".into());
        }
        let old = rest.filter(|token| token.text.starts_with('"')).nth(1);
        self.changes.extend(old.zip(constraints).map(|(old, new)| (old.span(), nvvm_model::plan::quote(new))));
    }

    pub fn set_callee(&mut self, tag: usize, callee: String) {
        let old = self.statement(tag).into_iter().find(|token| token.depth == 0 && token.text.starts_with('@'));
        self.changes.extend(old.map(|old| (old.span(), callee)));
    }

    /// Takes the attributes named in `dropped` from a call or a function's header, and gives it `added`.
    pub fn set_attributes(&mut self, part: &Range<usize>, dropped: &[&str], added: Option<&str>) {
        let all = self.text.tokens(part);
        let is_callee = |token: &Token| token.depth == 0 && token.text.starts_with(['@', '"']);
        let callee = all.iter().position(is_callee).unwrap_or(all.len());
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

    pub fn drop_metadata(&mut self, tag: usize, name: &str) {
        let all = self.statement(tag);
        let Some(at) = all.iter().position(|token| token.text.strip_prefix('!') == Some(name)) else { return };
        let last = all[at..].iter().take_while(|token| token.depth > 0 || token.text != ",").last();
        self.changes.extend(last.map(|last| (all[at.saturating_sub(1)].start..last.end(), String::new())));
    }

    /// Passes an instruction's operands through empty assembly, which stays where it is.
    pub fn pin_operands(&mut self, tag: usize) {
        let (all, source) = (self.statement(tag), &self.text.source);
        let (mut start, mut ty) = (0, "");
        for (index, token) in all.iter().enumerate().skip(2) {
            start = if token.text == "<" { token.start } else { start };
            if token.text.starts_with('%') {
                let before = all[index - 1];
                let spelt = || {
                    all[..index].iter().rev().take(4).find(|word| REGISTERS.iter().any(|(name, _)| *name == word.text))
                };
                ty = match before.text {
                    "," => ty,
                    ">" => &source[start..before.end()],
                    "noundef" => spelt().map_or("", |word| word.text),
                    other => other,
                };
                let Some((_, register)) = REGISTERS.iter().find(|(name, _)| *name == ty.replace(' ', "")) else {
                    continue;
                };
                let name = format!("%nvvm_ops.tied.{}", token.start);
                self.add_before(
                    tag,
                    &format!(r#"{name} = call {ty} asm sideeffect "", "={register},0"({ty} {})"#, token.text),
                );
                self.changes.push((token.span(), name));
            }
        }
    }

    pub fn finish(mut self) -> String {
        self.changes.append(&mut self.endings);
        let mut out = applied(&self.text.source, 0..self.text.source.len(), self.changes);
        if !self.groups.is_empty() {
            out += if out.ends_with('\n') { "\n" } else { "\n\n" };
        }
        for (number, attributes) in (self.first_free_group..=u64::MAX).zip(self.groups) {
            let _ = writeln!(out, "attributes #{number} = {{ {attributes} }}");
        }
        out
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

fn applied(source: &str, part: Range<usize>, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut out, mut copied) = (String::with_capacity(part.len()), part.start);
    for (span, new) in changes {
        out += &source[copied..span.start.max(copied)];
        out += &new;
        copied = copied.max(span.end);
    }
    out + &source[copied..part.end]
}
