//! Checks lowerings, and the record of what they lack.

use super::{
    condition::NEVER,
    op::Draft,
    scope::{Env, Kind},
    types::Want,
};
use crate::{
    diagnostic::Diagnostic,
    syntax::ast::{self, Word},
};
use nvvm_model::op::{Expr, Form, Lack, Lowering, Packing};

impl<'a> Draft<'_, 'a> {
    pub(super) fn lowering(&mut self, lower: &'a ast::Lower, env: &Env<'a>) {
        let when = self.simplified_condition(lower.when.as_ref(), env);
        let forms: [(&str, &[&str]); 3] =
            [("dialect", &["segments", "packed", "unpacked"]), ("intrinsic", &[]), ("asm", &["assume"])];
        let Some(allowed) = self.checker.one_of("lowering", lower.form, &forms) else { return };
        for (option, _) in lower.options.iter().filter(|(option, _)| !allowed.contains(&option.text)) {
            let diagnostic =
                Diagnostic::new(format!("`{}` has no option `{}`", lower.form.text, option.text), option.span);
            self.error(
                diagnostic
                    .suggest(option.text, allowed.iter().copied())
                    .help("side effects, clobbers and constraints follow from the op's `effects` and fields"),
            );
        }
        let option = |name: &str| lower.options.iter().find(|(option, _)| option.text == name).map(|(_, args)| args);
        let form = match (lower.form.text, &lower.text) {
            ("dialect", name) => {
                let name = name
                    .as_ref()
                    .map_or_else(|| format!("nvvm.{}", self.name), |name| self.checker.constant_text(name, env));
                if !name.contains('.') || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) {
                    let span = lower.text.as_ref().map_or(lower.form.span, |text| text.span);
                    self.error(Diagnostic::new("this cannot name an MLIR op", span).help("write it like `dialect.op`"));
                }
                let attributes: Vec<_> = lower
                    .attributes
                    .iter()
                    .map(|(name, value)| (name.text, self.expr(value, env, Kind::Attribute)))
                    .collect();
                let packings = [("packed", Packing::Packed), ("unpacked", Packing::Unpacked)];
                Form::Dialect {
                    name: name.leak(),
                    operands: self.operands(lower, env),
                    attributes: attributes.leak(),
                    segments: option("segments").is_some(),
                    packing: packings
                        .iter()
                        .find(|(name, _)| option(name).is_some())
                        .map_or(Packing::Auto, |(_, packing)| *packing),
                }
            }
            ("intrinsic", Some(name)) if lower.attributes.is_empty() => {
                Form::Intrinsic { name: self.expr(name, env, Kind::Text), operands: self.operands(lower, env) }
            }
            ("asm", Some(text)) if lower.attributes.is_empty() && lower.operands.is_none() => {
                let assume = option("assume")
                    .and_then(|args| args.first())
                    .map_or(Expr::Absent, |range| self.expr(range, env, Want::RANGE));
                Form::Asm { text: self.expr(text, env, Kind::Text), assume }
            }
            (form, _) => {
                let shape = if form == "asm" {
                    "asm \"text with {fields}\""
                } else {
                    "intrinsic \"llvm.nvvm.name\" (operands)"
                };
                return self.error(
                    Diagnostic::new(format!("this is not how `{form}` is written"), lower.form.span)
                        .help(format!("write `lower {shape};`")),
                );
            }
        };
        self.lowerings.push(Lowering { when, built: lower.keyword.text == "lower", form, lacks: &[] });
    }

    /// The operands listed, or with no list, the op's own in order.
    fn operands(&mut self, lower: &'a ast::Lower, env: &Env<'a>) -> &'static [Expr] {
        let operands: Vec<Expr> = match &lower.operands {
            Some(listed) => listed.iter().map(|operand| self.operand(operand, env)).collect(),
            None => (0..self.fields.len()).filter(|index| self.fields[*index].is_operand()).map(Expr::Field).collect(),
        };
        operands.leak()
    }

    fn operand(&mut self, operand: &'a ast::Expr, env: &Env<'a>) -> Expr {
        let resolved = self.expr(operand, env, Kind::Argument);
        if let Expr::Field(index) = resolved
            && self.fields[index].is_result()
        {
            let message = format!("`{}` is a result, so it cannot be passed in", self.fields[index].name);
            self.error(Diagnostic::new(message, operand.span).help("list only the operands"));
        }
        resolved
    }

    pub(super) fn lacks(
        &mut self,
        kinds: &[Word],
        when: Option<&'a ast::Expr>,
        reason: Option<&'a ast::Expr>,
        env: &Env<'a>,
    ) {
        let when = self.simplified_condition(when, env);
        let reason = reason.map(|reason| self.checker.constant_text(reason, env));
        for kind in kinds {
            let Some(lack) = self.checker.one_of("thing to lack", *kind, &Lack::NAMED) else { continue };
            match self.lowerings.last_mut().filter(|lowering| !matches!(lowering.form, Form::Asm { .. })) {
                Some(lowering) if when == NEVER || lowering.when == NEVER => continue,
                Some(lowering) => lowering.lacks = [lowering.lacks, &[(lack, when)]].concat().leak(),
                None => self.error(
                    Diagnostic::new("`lacks` follows a dialect or intrinsic lowering", kind.span)
                        .help("assembly gets its flags and guards from the effects"),
                ),
            }
            self.def.lack_reasons.extend(reason.clone().map(|reason| (lack, reason)));
        }
    }
}
