//! Checks enums.

use super::{
    Checker,
    scope::{Binding, Env, Kind},
};
use crate::{
    definitions::EnumDef,
    diagnostic::Diagnostic,
    limits::{MAX_CASES, MAX_NAME_BYTES},
    names,
    syntax::ast,
};
use nvvm_model::op::{Case, EnumInfo, Expr};
use std::collections::HashSet;

impl<'a> Checker<'a> {
    /// The enum that a name means where it is written.
    pub(super) fn enumeration(&self, name: ast::Word) -> Option<&'static EnumInfo> {
        self.visible(name.span, |owner| {
            let mut named = self.enums.iter().filter(|declared| declared.info.name == name.text);
            Some(named.find(|declared| self.owner(declared.span) == owner)?.info)
        })
    }

    pub(super) fn declare_enum(&mut self, declared: &'a ast::Enum) {
        let name = declared.name;
        if !name.text.starts_with(|c: char| c.is_ascii_uppercase()) || name.text.contains('_') || name.text == "Self" {
            self.error(
                Diagnostic::new("an enum's name must be in CamelCase", name.span).help("write it like `ShflKind`"),
            );
        }
        if declared.cases.is_empty() {
            self.error(
                Diagnostic::new(format!("`{}` has no case", name.text), name.span)
                    .help("list its cases between the braces"),
            );
        }
        if let Some(extra) = declared.cases.get(MAX_CASES) {
            let error = Diagnostic::new(format!("an enum may have at most {MAX_CASES} cases"), extra.name.span)
                .help("use an `int` attribute");
            self.broken.to_mut().insert(name.text, error.clone());
            return self.error(error);
        }
        let mut rust_names = HashSet::new();
        let mut cases = Vec::new();
        for case in &declared.cases {
            let rust_name = names::case_name(name.text, case.name.text);
            if !rust_names.insert(rust_name.clone()) {
                self.error(
                    Diagnostic::new(format!("two cases of `{}` are `{rust_name}` in Rust", name.text), case.name.span)
                        .help("rename one of them"),
                );
            }
            let (mut ptx, mut mlir) = (case.name.text, case.name.text);
            for (key, spelling) in &case.spellings {
                let text = self.constant_text(spelling, &Env::default()).leak();
                match self.one_of("spelling", *key, &[("ptx", true), ("mlir", false)]) {
                    Some(true) => ptx = text,
                    _ => mlir = text,
                }
            }
            if let Some(format) = &declared.format {
                mlir = self
                    .constant_text(
                        format,
                        &Env::default().with(
                            ast::Word { text: "case", span: case.name.span },
                            Binding::Value(Expr::Text(mlir), Kind::Text),
                        ),
                    )
                    .leak();
            }
            if ptx.len().max(mlir.len()) > MAX_NAME_BYTES {
                let message = format!("this case has a spelling longer than {MAX_NAME_BYTES} characters");
                self.error(Diagnostic::new(message, case.name.span).help("shorten it"));
            }
            cases.push(Case { name: case.name.text, ptx, mlir });
        }
        if self.claim("Rust type", name.text, name.span) {
            let mut text = |doc: &ast::Doc, span| self.doc_text(doc, &Env::default(), span);
            let doc = text(&declared.doc, name.span);
            let case_docs = declared.cases.iter().map(|case| text(&case.doc, case.name.span)).collect();
            self.enums.to_mut().push(EnumDef {
                info: Box::leak(Box::new(EnumInfo { name: name.text, cases: cases.leak() })),
                doc,
                case_docs,
                case_spans: declared.cases.iter().map(|case| case.name.span).collect(),
                file: name.span.file,
                span: name.span,
            });
        }
    }
}
