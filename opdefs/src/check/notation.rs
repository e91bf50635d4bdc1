//! Checks what serves only to read assembly: `spelt` lines, instructions and synonyms.

use super::{
    op::{Draft, SYNONYM},
    scope::{Env, Kind},
};
use crate::{
    definitions::OpDef,
    diagnostic::Diagnostic,
    syntax::ast::{self, Member, OpKind},
};
use nvvm_model::op::{Expr, Form, Lack, Lowering, OpInfo, Written, instruction_name};

/// Matching may try each subset of a pattern's groups.
const MAX_GROUPS: usize = 12;

/// What is wrong with the name pattern at the start of `text`.
fn pattern_fault(text: &str) -> Option<String> {
    let (mut closer, mut groups) = (None, 0);
    for c in instruction_name(text).chars() {
        match (c, closer) {
            ('(' | '[', None) => (closer, groups) = (Some(if c == '(' { ')' } else { ']' }), groups + 1),
            ('(' | '[', Some(_)) => return Some("has a group inside a group".into()),
            _ if Some(c) == closer => closer = None,
            (')' | ']', _) => return Some(format!("has a `{c}` that closes nothing")),
            _ => {}
        }
    }
    let too_many = (groups > MAX_GROUPS).then(|| format!("has more than {MAX_GROUPS} groups"));
    closer.map(|closer| format!("lacks a `{closer}`")).or(too_many)
}

/// A template's text, with `x` for each hole.
fn outline(template: &Expr) -> String {
    match template {
        Expr::Text(text) => (*text).into(),
        Expr::Concat(parts) => parts.iter().map(outline).collect(),
        Expr::If([_, then, _]) if matches!(then, Expr::Concat(_) | Expr::Text(_)) => outline(then),
        _ => "x".into(),
    }
}

pub(super) fn number_synonyms(notation: &mut [OpDef]) {
    for (number, item) in notation.iter_mut().enumerate().filter(|(_, item)| item.info.rust_name == SYNONYM) {
        item.info = Box::leak(Box::new(OpInfo { rust_name: format!("{SYNONYM}_{number}").leak(), ..*item.info }));
    }
}

impl<'a> Draft<'_, 'a> {
    pub(super) fn spelling(&mut self, text: &'a ast::Expr, env: &Env<'a>) {
        let template = match self.kind {
            OpKind::Synonym => Expr::Text(self.checker.constant_text(text, env).leak()),
            _ => self.expr(text, env, Kind::Text),
        };
        if let Some(fault) = pattern_fault(&outline(&template)) {
            let help = "write `[.a]` for a modifier that may be left out, and `(.a|.b)` for a choice";
            self.error(Diagnostic::new(format!("this pattern {fault}"), text.span).help(help));
        }
        self.spellings.push(template);
    }

    pub(super) fn written(&self) -> Written {
        let is_mlirs = |lowering: &Lowering| {
            matches!(lowering.form, Form::Dialect { name, .. } if !name.starts_with("nvvm."))
                && lowering.lacks.iter().all(|(lack, _)| *lack == Lack::Cse)
        };
        match (self.ptx, &self.spellings[..]) {
            (_, &[Expr::Text(scope), Expr::Text(written), Expr::Text(meant)]) if self.kind == OpKind::Synonym => {
                Written::Synonym { scope, written, meant }
            }
            (Some(Expr::Text("*")), []) if self.lowerings.iter().all(is_mlirs) => Written::Ordinary,
            (lowered, spelt) => Written::As { lowered: lowered.unwrap_or(Expr::Absent), spelt: spelt.to_vec().leak() },
        }
    }

    pub(super) fn check_notation_members(&mut self, members: &[(&Member, Env)]) {
        let any = |wanted: fn(&Member) -> bool| members.iter().any(|(member, _)| wanted(member));
        if self.kind == OpKind::Synonym {
            if members.iter().skip(1).any(|(member, _)| !matches!(member, Member::Requires { .. })) {
                self.fail("holds more than `requires`", "declare an `instruction` for a form with effects of its own");
            }
        } else if !any(|member| matches!(member, Member::Effects(_))) {
            self.fail("declares no effects", "say what the instruction does, such as `effects pure;`");
        } else if any(|member| matches!(member, Member::Lower(_))) || self.ptx.is_some() {
            self.fail("is an instruction, so it has no lowering and no `ptx`", "make it an `op`, or use `spelt`");
        } else if self.spellings.is_empty() {
            self.fail("does not say how it is written", "add `spelt \"opcode.modifiers\";`");
        }
    }
}
