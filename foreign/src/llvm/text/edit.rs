//! Changes to single instructions and function headers.

use super::{outline::Text, tokens::Token};
use nvvm_runtime::toolbox::steps::TAG;
use std::{fmt::Write, ops::Range};

pub struct Edits<'t> {
    pub(super) text: &'t Text,
    pub(super) changes: Vec<(Range<usize>, String)>,
    /// What goes behind an instruction, and so after any attribute that it gains.
    endings: Vec<(Range<usize>, String)>,
    /// What the attribute groups that are to be added hold.
    pub(super) groups: Vec<String>,
    pub(super) first_free_group: u64,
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

    pub(super) fn insert(&mut self, at: usize, text: String) {
        self.changes.push((at..at, text));
    }

    fn append(&mut self, tag: usize, text: String) {
        let end = self.text.statements[tag].end;
        self.endings.push((end..end, text));
    }

    pub(super) fn statement(&self, tag: usize) -> Vec<Token<'t>> {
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

    pub fn drop_metadata(&mut self, tag: usize, name: &str) {
        let all = self.statement(tag);
        let Some(at) = all.iter().position(|token| token.text.strip_prefix('!') == Some(name)) else { return };
        let last = all[at..].iter().take_while(|token| token.depth > 0 || token.text != ",").last();
        self.changes.extend(last.map(|last| (all[at.saturating_sub(1)].start..last.end(), String::new())));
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

pub(super) fn applied(source: &str, part: Range<usize>, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut out, mut copied) = (String::with_capacity(part.len()), part.start);
    for (span, new) in changes {
        out += &source[copied..span.start.max(copied)];
        out += &new;
        copied = copied.max(span.end);
    }
    out + &source[copied..part.end]
}
