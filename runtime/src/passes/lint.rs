//! Reports what the optimiser could break.

use super::{
    assembly,
    finding::{Finding, FindingKind},
    functions,
    harden::must_replace,
    loads, pending,
};
use crate::{
    build::dialects,
    ffi::mlir,
    read::{Guarded, Reader},
};
use melior::ir::Module;
use nvvm_model::{Registry, plan::Guard};

/// What [`lint`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lint {
    /// The hazards, in the order of the source.
    pub findings: Vec<Finding>,
    /// How many instructions of hand-written assembly match no definition, and so were not judged.
    pub unidentified: usize,
}

/// Looks for ops and assembly whose meaning the optimiser could change.
pub fn lint(module: &Module, registry: &Registry) -> Lint {
    let (root, reader) = (module.as_operation(), Reader::new(registry));
    let mut lint = Lint::default();
    for guarded in mlir::all_blocks(root).into_iter().flat_map(|block| reader.guarded(block)) {
        let op = guarded.op;
        if let Some(assembly) = reader.foreign_assembly(op) {
            lint.unidentified += assembly.unidentified();
            lint.findings.extend(assembly::findings(op, &assembly));
            lint.findings.extend(
                missing_guards(&guarded, &assembly.subject()).filter(|_| assembly.effects.needs_side_effects()),
            );
        } else if let Some(found) = reader.matched(op) {
            if must_replace(op, &found) && found.respelled().is_none() {
                let message = format!(
                    "`{}` is unsound in this form, for an op that is `{}`",
                    mlir::name(op),
                    found.variant.effects()
                );
                let danger = "MLIR or LLVM may merge it, move it, or write another instruction than it names";
                let fix = format!("use the `{}` builder, or run `--harden`", found.variant.op.rust_name);
                lint.findings.push(Finding::new(FindingKind::UnsoundOp, op, message, danger, fix));
            } else {
                lint.findings.extend(missing_guards(&guarded, found.variant.op.name));
            }
        } else if dialects::is_function(op) {
            lint.findings.extend(loads::findings(op, &reader));
        }
    }
    for functions::Unmarked { function, .. } in functions::unmarked(root, &reader) {
        let message = format!(
            "`{}` runs a convergent op, but is not convergent",
            mlir::text_of(function, "sym_name").unwrap_or_default()
        );
        let danger = "LLVM may copy a call to it into both arms of a lane test";
        lint.findings.push(Finding::new(
            FindingKind::NonConvergentFunction,
            function,
            message,
            danger,
            "mark it `convergent`, or run `--harden`".into(),
        ));
    }
    lint.findings.extend(pending::findings(root, &reader, registry));
    lint.findings.sort_by_key(|finding| finding.location.as_ref().map(|place| (place.line, place.column)));
    lint
}

fn missing_guards(guarded: &Guarded, subject: &str) -> Option<Finding> {
    let missing: Vec<Guard> =
        Guard::ALL.into_iter().filter(|guard| (0..2).any(|side| guarded.missing(side).has(*guard))).collect();
    let names: Vec<&str> = missing.iter().map(|guard| guard.name()).collect();
    let dangers: Vec<&str> = missing.iter().map(|guard| guard.danger()).collect();
    let message = format!("`{subject}` lacks its {} guard", names.join(" and "));
    let fix = "build it through nvvm-ops, or run `--harden`".into();
    (!missing.is_empty())
        .then(|| Finding::new(FindingKind::MissingGuard, guarded.op, message, &dangers.join("; "), fix))
}
