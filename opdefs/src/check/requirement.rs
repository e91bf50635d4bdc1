//! Checks where an op runs.

use super::{
    condition::NEVER,
    expr::call,
    op::Draft,
    scope::{Env, Kind},
};
use crate::{
    diagnostic::Diagnostic,
    syntax::ast::{self, Demand, Word},
};
use nvvm_model::op::{Expr, Func, Requirement};

impl<'a> Draft<'_, 'a> {
    pub(super) fn requirement(&mut self, demands: &'a [(Word, Demand)], when: Option<&'a ast::Expr>, env: &Env<'a>) {
        let when = self.simplified_condition(when, env);
        // The upper bounds go into a rule of their own, as ranges from 0.
        let [mut lower, mut upper] =
            [when; 2].map(|when| Requirement { when, ptx: Expr::Absent, sm: Expr::Absent, among: &[] });
        let up_to = |last: Expr| call(Func::Range, vec![Expr::Int(0), last]);
        for (subject, demand) in demands {
            match (subject.text, demand) {
                ("ptx", Demand::AtLeast(first)) if lower.ptx == Expr::Absent => {
                    lower.ptx = self.expr(first, env, Kind::Version)
                }
                ("ptx", Demand::AtMost(last)) if upper.ptx == Expr::Absent => {
                    upper.ptx = up_to(self.expr(last, env, Kind::Version))
                }
                ("sm", Demand::AtLeast(first)) if lower.sm == Expr::Absent => {
                    lower.sm = self.expr(first, env, Kind::Ordered)
                }
                ("sm", Demand::AtMost(last)) if upper.sm == Expr::Absent => {
                    upper.sm = up_to(self.expr(last, env, Kind::Ordered))
                }
                ("sm", Demand::Among(names)) if lower.among.is_empty() => {
                    lower.among = names.iter().filter_map(|name| self.known_target(*name)).collect::<Vec<_>>().leak();
                }
                ("llvm", _) => {
                    self.error(Diagnostic::new("an op cannot require an LLVM version", subject.span).help(
                        "give it a lowering for each, such as `lower dialect if llvm >= 23;` and then `lower asm`",
                    ))
                }
                _ => self.error(Diagnostic::new("unknown or repeated requirement", subject.span).help(
                    "write `ptx >= 8.0`, `ptx <= 6.3`, `sm >= 90`, `sm <= 62` or `sm in [90a, 100f]`, each once",
                )),
            }
        }
        let applies = |rule: &Requirement| {
            rule.when != NEVER && (rule.ptx != Expr::Absent || rule.sm != Expr::Absent || !rule.among.is_empty())
        };
        self.requirements.extend([lower, upper].into_iter().filter(applies));
    }

    fn known_target(&mut self, name: Word) -> Option<nvvm_model::Target> {
        let target = self.checker.target_name(name)?;
        self.checker.link(name.span, |checker| checker.declaration("target", &target.to_string(), name.span));
        let gpus = self.checker.platform.gpus;
        if !gpus.iter().any(|gpu| gpu.target == target) {
            let known: Vec<String> = gpus.iter().map(|gpu| gpu.target.to_string().replace("sm_", "")).collect();
            let diagnostic = Diagnostic::new(format!("{target} is not a declared target"), name.span);
            self.error(
                diagnostic.suggest(name.text, known.iter().map(String::as_str)).help("declare it with `target`"),
            );
        }
        Some(target)
    }
}
