//! Holds a user's own ops against the built-in definitions.
//!
//! An op that claims less than its instruction does would be merged, moved or deleted wrongly.

mod known;
mod shortfall;

use crate::{
    check::Checked,
    definitions::OpDef,
    diagnostic::Diagnostic,
    limits::{MAX_ERRORS, MAX_SEARCH_TERMS},
    source::{Source, Span},
};
use known::{BuiltIn, Deed};
use nvvm_model::op::{Expr, Form, MAX_SEARCH_STEPS, Role, Search, Step, Variant};
use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

/// Past so many of an op's variants, only those are judged that give some field a new value.
const JUDGED_IN_FULL: usize = 256;

/// Adds an error for each own op that claims too little. The built-in definitions are loaded only if there is an own op.
pub fn hold_against_built_in(checked: &mut Checked) {
    let Checked { definitions, errors, .. } = checked;
    let mut folders = HashMap::new();
    let is_own: Vec<bool> = definitions.sources.iter().map(|source| !is_built_in(source, &mut folders)).collect();
    let mut budget = MAX_SEARCH_TERMS;
    for op in definitions.ops.iter().filter(|op| is_own[op.span.file] && !op.insists) {
        // The caller of such an op gives the text, and the builder judges it then.
        let takes_text = op.info.fields.iter().any(|field| field.role == Role::Text);
        if takes_text || errors.len() >= MAX_ERRORS || does_nothing_known(op, &mut budget) {
            continue;
        }
        if let Some((variant, deed)) = first_shortfall(op, &mut budget) {
            errors.push(refusal(op, &variant, &deed, &mut definitions.sources));
        } else if budget < op.terms {
            let message = format!("`{}` has too many combinations to hold against its instructions", op.info.name);
            let help = "split it into several ops, or vouch for its effects with `differs \"why\";`";
            return errors.push(Diagnostic::new(message, op.name_span).help(help));
        }
    }
}

/// Whether a file is embedded, or lies in a copy of the built-in folder, as a checkout's files do.
fn is_built_in<'a>(source: &'a Source, folders: &mut HashMap<&'a Path, bool>) -> bool {
    let Some(folder) = source.path.as_deref().and_then(Path::parent) else { return source.name.starts_with("nvvm/") };
    *folders.entry(folder).or_insert_with(|| ["core.ops", "targets.ops"].iter().all(|name| folder.join(name).is_file()))
}

/// The expressions that decide which instructions an op becomes.
fn spelling(op: &OpDef) -> impl Iterator<Item = Expr> {
    let lowerings = op.info.lowerings.iter().flat_map(|lowering| match lowering.form {
        Form::Asm { text, .. } | Form::Intrinsic { name: text, .. } => [lowering.when, text],
        Form::Dialect { .. } => [lowering.when, Expr::Absent],
    });
    lowerings.chain(op.info.spellings().copied())
}

/// Whether the op has few spellings, and no definition knows any. Its effects then need no search, however they vary.
fn does_nothing_known(op: &OpDef, budget: &mut usize) -> bool {
    let mut search = Search::new(op.info).deciding(spelling(op));
    let steps = (*budget / op.terms).min(JUDGED_IN_FULL);
    search.steps_left = steps;
    let mut is_known = false;
    search.walk(&mut |variant, whole| {
        if !whole {
            return Step::Descend;
        }
        is_known = !BuiltIn::get().deeds(variant).is_empty();
        if is_known { Step::Stop } else { Step::Skip }
    });
    *budget -= (steps - search.steps_left) * op.terms;
    !is_known && search.steps_left > 0
}

/// The first variant that does something which it does not declare.
fn first_shortfall(op: &OpDef, budget: &mut usize) -> Option<(Variant, Deed)> {
    let mut search = Search::new(op.info).deciding(op.info.behaviour().chain(spelling(op)));
    let steps = (*budget / op.terms).min(MAX_SEARCH_STEPS);
    search.steps_left = steps;
    let (mut found, mut judged, mut values_seen) = (None, 0, HashSet::new());
    search.walk(&mut |variant, whole| {
        if !whole {
            return Step::Descend;
        }
        let (claimed, lowering) = (variant.effects(), variant.lowering_index());
        let values = variant.values.iter().map(ToString::to_string).enumerate();
        let new_values = values.filter(|value| values_seen.insert((claimed, lowering, value.clone()))).count();
        if judged < JUDGED_IN_FULL || new_values > 0 {
            judged += 1;
            let mut deeds = BuiltIn::get().deeds(variant).into_iter();
            found = deeds.find(|deed| !deed.missing_from(claimed).is_empty()).map(|deed| (variant.clone(), deed));
        }
        if found.is_some() { Step::Stop } else { Step::Skip }
    });
    *budget = if search.steps_left == 0 { 0 } else { *budget - (steps - search.steps_left) * op.terms };
    found
}

/// The error, which quotes the built-in definition. Its file joins `sources` if it is not among them.
fn refusal(op: &OpDef, variant: &Variant, deed: &Deed, sources: &mut Vec<Source>) -> Diagnostic {
    let (claimed, known) = (variant.effects(), deed.nearest_to(variant.effects()));
    let has_attributes = variant.fields().any(|(field, value)| field.is_attribute() && value.truth() == Some(true));
    let subject = if has_attributes { variant.to_string() } else { op.info.name.into() };
    let message = format!("`{subject}` claims less than `{}` does", deed.name);
    let help = format!(
        "declare `{}`; or, if you know better, say why with `differs \"why\";`",
        deed.missing_from(claimed).join(", ")
    );
    let diagnostic = Diagnostic::new(message, op.name_span).label(format!("it claims `{claimed}`")).help(help);
    let Some((source, definition)) = BuiltIn::get().definition(known.op) else { return diagnostic };
    let file =
        sources.iter().position(|known| known.path.is_none() && known.name == source.name).unwrap_or_else(|| {
            sources.push(Source { imported: true, ..source.clone() });
            sources.len() - 1
        });
    diagnostic.related(Span { file, ..definition.span }, format!("the built-in definition says `{}`", known.effects()))
}
