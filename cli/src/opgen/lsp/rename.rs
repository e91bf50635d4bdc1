//! Renames a declaration and its uses, but only if every op then still becomes the same IR.

use super::{
    analysis::{Analysis, Workspace},
    cursor::Cursor,
    outline::{Symbol, local_names, touches},
    surroundings::{Surroundings, Within, is_in_word},
};
use lsp_types::{Range, RenameParams, SymbolKind, TextDocumentPositionParams, TextEdit, WorkspaceEdit};
use nvvm_model::{OpInfo, op::Search, plan::Plan};
use nvvm_opdefs::{Span, syntax::ast::Item};
use std::collections::{BTreeMap, BTreeSet};

/// Of an op with more variants, about so many are compared.
const COMPARED_VARIANTS: usize = 2_000;

/// What the editor shows in place of renaming.
type Refusal = String;

fn text(analysis: &Analysis, span: Span) -> &'static str {
    &analysis.checked.definitions.sources[span.file].text[span.start..span.end]
}

/// The name that would be renamed.
pub fn prepare(workspace: &mut Workspace, place: TextDocumentPositionParams) -> Result<Option<Range>, Refusal> {
    let (cursor, spans) = occurrences(workspace, place)?;
    Ok(spans.into_iter().find(|span| touches(*span, cursor.at)).map(|span| cursor.analysis.range(span)))
}

// The protocol's crate keys its edits by a URI, which caches its parts in a cell.
#[allow(clippy::mutable_key_type)]
pub fn rename(workspace: &mut Workspace, params: RenameParams) -> Result<WorkspaceEdit, Refusal> {
    let (uri, new) = (params.text_document_position.text_document.uri.clone(), params.new_name);
    if new.is_empty() || !new.chars().all(|letter| is_in_word(letter) || letter == '.') {
        return Err(format!("`{new}` is not a name; use letters, digits and `_`"));
    }
    let (Cursor { analysis, .. }, spans) = occurrences(workspace, params.text_document_position)?;
    let (mut texts, mut changes) = (BTreeMap::new(), std::collections::HashMap::<_, Vec<TextEdit>>::new());
    for span in spans.into_iter().rev() {
        let written = format!("{new}{}", kept_spellings(&analysis, span));
        let whole = texts.entry(span.file).or_insert_with(|| analysis.lines(span.file).text().to_string());
        whole.replace_range(span.start..span.end, &written);
        let place = analysis.location(span).ok_or("one of its files has no URI")?;
        changes.entry(place.uri).or_default().insert(0, TextEdit::new(place.range, written));
    }
    let renamed = workspace.with_texts(&uri, &analysis, texts);
    if let Some(error) = renamed.checked.errors.first() {
        return Err(format!("that would cause an error: {}", error.message));
    }
    let [before, after] = [&analysis, &renamed].map(|analysis| analysis.checked.definitions.infos());
    if before.len() != after.len() {
        return Err(format!("another file of this folder declares `{new}`"));
    }
    match before.into_iter().zip(after).find(|(before, after)| !becomes_the_same(before, after)) {
        Some((op, _)) => {
            Err(format!("that would change what `{}` compiles to; spell the old name out there first", op.name))
        }
        None => Ok(WorkspaceEdit::new(changes)),
    }
}

/// The declaration of the name at the cursor, and all its uses.
fn occurrences(
    workspace: &mut Workspace,
    place: TextDocumentPositionParams,
) -> Result<(Cursor, BTreeSet<Span>), Refusal> {
    let (written, _) = workspace.as_written(&place.text_document.uri).ok_or("this file is not open")?;
    if let Some(error) = written.checked.errors.first() {
        return Err(format!("an error may hide some uses, so mend it first: {}", error.message));
    }
    let cursor = Cursor::new(workspace, place).ok_or("this file is not open")?;
    let analysis = &*cursor.analysis;
    let is_here = |span: &Span| text(analysis, *span).split('.').any(|part| part == cursor.word());
    let mut spans: BTreeSet<Span> = cursor.declarations().into_iter().filter(is_here).collect();
    let old = text(analysis, *spans.first().ok_or("there is no declared name here")?);
    // A class may use a name that each of its ops declares, which ties those declarations together.
    let spells_it = |(used, declared): &&(Span, Span)| text(analysis, *used) == old && text(analysis, *declared) == old;
    let mut links = Vec::from_iter(analysis.checked.links.iter().filter(spells_it).copied());
    links.extend(in_unused_classes(&cursor, old));
    while let tied @ [_, ..] =
        &*Vec::from_iter(links.extract_if(.., |(used, to)| spans.contains(used) || spans.contains(to)))
    {
        spans.extend(tied.iter().flat_map(|(used, declared)| [*used, *declared]));
    }
    let is_target = |symbol: &Symbol| symbol.kind == SymbolKind::CONSTANT && spans.contains(&symbol.name_span);
    if old.contains('{') || cursor.outline.iter().any(is_target) {
        return Err(format!("`{old}` is not a name that can be chosen freely"));
    }
    if spans.iter().any(|span| analysis.checked.definitions.sources[span.file].imported) {
        return Err(format!("`{old}` is declared or used in a built-in file"));
    }
    Ok((cursor, spans))
}

/// The checker never enters a class that no op uses, so there a word is matched to its declaration by name.
fn in_unused_classes(Cursor { analysis, outline, .. }: &Cursor, name: &str) -> Vec<(Span, Span)> {
    let classes = || outline.iter().filter(|symbol| symbol.kind == SymbolKind::CLASS);
    let class_names: BTreeSet<Span> = classes().map(|class| class.name_span).collect();
    let entered = analysis.checked.links.iter().filter(|(_, declared)| !class_names.contains(declared));
    let entered: BTreeSet<Span> = entered.map(|(used, _)| *used).collect();
    let is_own = |class: &&Symbol| !analysis.checked.definitions.sources[class.span.file].imported;
    let is_unused = |class: &&Symbol| entered.range(class.span..).next().is_none_or(|used| !touches(class.span, *used));
    let mut links = Vec::new();
    for class in classes().filter(is_own).filter(is_unused) {
        let whole = text(analysis, class.span);
        for (at, _) in whole.match_indices(name) {
            let (before, after) = (&whole[..at], &whole[at + name.len()..]);
            let is_word = !before.ends_with(is_in_word) && !after.starts_with(is_in_word);
            if is_word && matches!(Surroundings::after(before).within, Within::Code | Within::Hole) {
                let used = Span { start: class.span.start + at, end: class.span.start + at + name.len(), ..class.span };
                let cases =
                    outline.iter().filter(|symbol| symbol.kind == SymbolKind::ENUM).flat_map(|own| &own.children);
                let mut known = local_names(outline, used).into_iter().chain(outline).chain(cases);
                links.extend(known.find(|symbol| symbol.name == name).map(|symbol| (used, symbol.name_span)));
            }
        }
    }
    links
}

/// A case is spelt by its name unless it says otherwise, so its declaration has to keep the old one.
fn kept_spellings(analysis: &Analysis, span: Span) -> String {
    let kept = analysis.checked.items[span.file].iter().find_map(|item| {
        let Item::Enum(declared) = item else { return None };
        let case = declared.cases.iter().find(|case| case.name.span == span)?;
        let keys = ["ptx"].into_iter().chain(declared.format.as_ref().map(|_| "mlir"));
        let missing = keys.filter(|key| case.spellings.iter().all(|(given, _)| given.text != *key));
        Some(missing.map(|key| format!(" {key} \"{}\"", case.name.text)).collect())
    });
    kept.unwrap_or_default()
}

/// A flag in a string, an attribute's short form and `lower dialect;` all write a name into the IR.
fn becomes_the_same(before: &'static OpInfo, after: &'static OpInfo) -> bool {
    let table = |op: &OpInfo| format!("{:?}", (op.fields, op.lets, op.tables, op.constraints, op.lowerings));
    let plans = |op: &'static OpInfo| {
        let all = Search::new(op).all();
        let compared = all.iter().step_by(all.len() / COMPARED_VARIANTS + 1);
        (all.len(), Vec::from_iter(compared.map(|variant| format!("{:?}", Plan::new(variant).ok()))))
    };
    table(before) == table(after) || plans(before) == plans(after)
}
