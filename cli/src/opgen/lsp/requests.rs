//! Answers the editor's requests.

use super::{
    analysis::{Analysis, Workspace},
    completion::complete,
    cursor::Cursor,
    hover,
    outline::{Symbol, outline},
    rename,
};
use crate::format::formatted;
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{
    request::{self, Request as _},
    *,
};
use nvvm_opdefs::Span;
use std::collections::BTreeSet;

pub fn respond(workspace: &mut Workspace, asked: Request) -> Response {
    match asked.method.as_str() {
        request::HoverRequest::METHOD => run::<request::HoverRequest>(asked, |params| {
            let cursor = Cursor::new(workspace, params.text_document_position_params)?;
            let symbols: Vec<&Symbol> = cursor.outline.iter().flat_map(Symbol::all).collect();
            let declared = cursor
                .declarations()
                .into_iter()
                .find_map(|span| symbols.iter().find(|symbol| symbol.name_span == span))?;
            let value = hover::describe(&cursor.analysis.checked.definitions, declared);
            Some(Hover {
                contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
                range: None,
            })
        }),
        request::GotoDefinition::METHOD => run::<request::GotoDefinition>(asked, |params| {
            let cursor = Cursor::new(workspace, params.text_document_position_params)?;
            Some(cursor.locations(cursor.declarations().into_iter().chain(cursor.included_file())).into())
        }),
        request::References::METHOD => run::<request::References>(asked, |params| {
            let cursor = Cursor::new(workspace, params.text_document_position)?;
            let declared = cursor.declarations();
            let links = cursor.analysis.checked.links.iter().filter(|(_, to)| declared.contains(to));
            let mut found: BTreeSet<Span> = links.map(|(used, _)| *used).collect();
            found.extend(declared.iter().filter(|_| params.context.include_declaration));
            Some(cursor.locations(found))
        }),
        request::Completion::METHOD => run::<request::Completion>(asked, |params| {
            let Cursor { analysis, outline, at } = Cursor::new(workspace, params.text_document_position)?;
            Some(complete(&outline, analysis.lines(at.file).text(), at).into())
        }),
        request::PrepareRenameRequest::METHOD => try_run::<request::PrepareRenameRequest>(asked, |place| {
            Ok(rename::prepare(workspace, place)?.map(PrepareRenameResponse::Range))
        }),
        request::Rename::METHOD => {
            try_run::<request::Rename>(asked, |params| rename::rename(workspace, params).map(Some))
        }
        request::DocumentSymbolRequest::METHOD => run::<request::DocumentSymbolRequest>(asked, |params| {
            let (analysis, file) = workspace.understood(&params.text_document.uri)?;
            let own = outline(&analysis.checked).into_iter().filter(|symbol| symbol.span.file == file);
            Some(DocumentSymbolResponse::Nested(own.map(|symbol| document_symbol(&analysis, &symbol)).collect()))
        }),
        request::WorkspaceSymbolRequest::METHOD => run::<request::WorkspaceSymbolRequest>(asked, |params| {
            Some(WorkspaceSymbolResponse::Nested(search(workspace, &params.query)))
        }),
        request::Formatting::METHOD => run::<request::Formatting>(asked, |params| {
            let (analysis, file) = workspace.as_written(&params.text_document.uri)?;
            let source = &analysis.checked.definitions.sources[file];
            let text = formatted(source).ok()?;
            let whole = analysis.lines(file).range(0, source.text.len());
            Some(Vec::from_iter((text != source.text).then(|| TextEdit::new(whole, text))))
        }),
        other => {
            let message = format!("this server does not answer `{other}`");
            Response::new_err(asked.id, ErrorCode::MethodNotFound as i32, message)
        }
    }
}

fn run<R: request::Request>(asked: Request, answer: impl FnOnce(R::Params) -> R::Result) -> Response {
    try_run::<R>(asked, |params| Ok(answer(params)))
}

fn try_run<R: request::Request>(
    asked: Request,
    answer: impl FnOnce(R::Params) -> Result<R::Result, String>,
) -> Response {
    match serde_json::from_value(asked.params).map(answer) {
        Ok(Ok(result)) => Response::new_ok(asked.id, result),
        Ok(Err(refusal)) => Response::new_err(asked.id, ErrorCode::RequestFailed as i32, refusal),
        Err(error) => Response::new_err(asked.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

// The protocol's crate has no way to make one without naming its deprecated field.
#[allow(deprecated)]
fn document_symbol(analysis: &Analysis, symbol: &Symbol) -> DocumentSymbol {
    DocumentSymbol {
        name: symbol.name.into(),
        detail: None,
        kind: symbol.kind,
        tags: None,
        deprecated: None,
        range: analysis.range(symbol.span),
        selection_range: analysis.range(symbol.name_span),
        children: Some(symbol.children.iter().map(|child| document_symbol(analysis, child)).collect()),
    }
}

/// The ops, classes and enums with `query` in their name, among all that the open files can see.
fn search(workspace: &mut Workspace, query: &str) -> Vec<WorkspaceSymbol> {
    let (query, mut found) = (query.to_lowercase(), Vec::new());
    for open in workspace.documents.clone() {
        let Some((analysis, _)) = workspace.understood(&open.uri) else { continue };
        for symbol in outline(&analysis.checked).iter().flat_map(Symbol::all) {
            let is_item = matches!(symbol.kind, SymbolKind::FUNCTION | SymbolKind::CLASS | SymbolKind::ENUM);
            let place =
                (is_item && symbol.name.to_lowercase().contains(&query)).then(|| analysis.location(symbol.name_span));
            let new = place.flatten().map(|place| WorkspaceSymbol {
                name: symbol.name.into(),
                kind: symbol.kind,
                tags: None,
                container_name: None,
                location: OneOf::Left(place),
                data: None,
            });
            found.extend(new.filter(|new| !found.contains(new)));
        }
    }
    found
}
