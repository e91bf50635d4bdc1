//! Checks the targets and PTX versions.

use super::{
    Checker,
    scope::{Env, Kind},
    types::Want,
};
use crate::{
    diagnostic::Diagnostic,
    syntax::ast::{self, Item, Word},
};
use nvvm_model::{
    PtxVersion, Target,
    op::Value,
    target::{Gpu, Platform},
};

impl<'a> Checker<'a> {
    pub(super) fn declare_platform(&mut self, items: impl Iterator<Item = &'a Item>) -> &'static Platform {
        let (mut gpus, mut versions, mut first) = (Vec::new(), Vec::new(), None);
        for item in items {
            match item {
                Item::Target { name, settings } => {
                    first = first.or(Some(name.span));
                    gpus.extend(self.gpu(*name, settings).map(|gpu| (gpu, name.span)));
                }
                Item::Versions(list) => {
                    let numbers = self.constant(list, &Env::default(), Want::set(Kind::Version)).0.samples();
                    versions.extend(
                        numbers
                            .iter()
                            .filter_map(|number| self.small_number(number, list))
                            .map(PtxVersion::from_number),
                    );
                }
                _ => {}
            }
        }
        if let Some(span) = first.filter(|_| versions.is_empty()) {
            self.error(
                Diagnostic::new("there are targets, but no PTX versions", span).help("add `ptx_versions [8.0, 8.1];`"),
            );
        }
        gpus.retain(|(gpu, span)| !self.is_hidden("target", &gpu.target.to_string(), *span));
        let gpus: Vec<Gpu> = gpus.into_iter().map(|(gpu, _)| gpu).collect();
        versions.sort();
        versions.dedup();
        Box::leak(Box::new(Platform { gpus: gpus.leak(), versions: versions.leak() }))
    }

    fn small_number(&mut self, value: &Value, expr: &ast::Expr) -> Option<u16> {
        let number = value.int().and_then(|number| number.try_into().ok());
        if number.is_none() {
            self.error(Diagnostic::new(format!("expected a PTX version or a GPU's number, found {value}"), expr.span));
        }
        number
    }

    fn gpu(&mut self, name: Word, settings: &'a [(Word, ast::Expr)]) -> Option<Gpu> {
        let target = self.target_name(name)?;
        let mut gpu =
            Gpu { target, since: PtxVersion::from_number(0), until: None, family: target.sm(), unsupported: None };
        for (key, expr) in settings {
            let key = self.one_of("setting", *key, &["ptx", "until", "family", "unsupported"].map(|key| (key, key)))?;
            if key == "unsupported" {
                gpu.unsupported = Some(self.constant_text(expr, &Env::default()).leak());
                continue;
            }
            let errors = self.diagnostics.len();
            let (value, _) =
                self.constant(expr, &Env::default(), if key == "family" { Kind::Ordered } else { Kind::Version });
            if self.diagnostics.len() > errors {
                return None;
            }
            let number = self.small_number(&value, expr)?;
            match key {
                "ptx" => gpu.since = PtxVersion::from_number(number),
                "until" => gpu.until = Some(PtxVersion::from_number(number)),
                _ => gpu.family = number,
            }
        }
        if gpu.since.number() == 0 {
            self.error(
                Diagnostic::new(format!("{target} has no PTX version"), name.span)
                    .help("add the first that has it, like `ptx 7.8`"),
            );
        }
        self.claim("target", &target.to_string(), name.span).then_some(gpu)
    }

    pub(super) fn target_name(&mut self, name: Word) -> Option<Target> {
        let parsed = name.text.parse::<Target>();
        parsed
            .map_err(|error| {
                self.error(Diagnostic::new(error.message(), name.span).help(error.help().unwrap_or_default()))
            })
            .ok()
    }
}
