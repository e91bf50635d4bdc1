//! A place in an open file, and what the name there stands for.

use super::{
    analysis::{Analysis, Workspace},
    outline::{Symbol, local_names, outline, touches},
    surroundings::is_in_word,
};
use lsp_types::{Location, TextDocumentPositionParams};
use nvvm_opdefs::{Span, syntax::ast::Item};
use std::{collections::BTreeSet, rc::Rc};

/// A place in an open file, and all that is known around it.
pub struct Cursor {
    pub analysis: Rc<Analysis>,
    pub outline: Vec<Symbol>,
    pub at: Span,
}

impl Cursor {
    pub fn new(workspace: &mut Workspace, place: TextDocumentPositionParams) -> Option<Self> {
        let (analysis, file) = workspace.understood(&place.text_document.uri)?;
        let offset = analysis.lines(file).offset(place.position);
        Some(Self { outline: outline(&analysis.checked), analysis, at: Span { file, start: offset, end: offset } })
    }

    /// Where the name at the cursor is declared. In a class, that can differ for each op that uses the class.
    pub fn declarations(&self) -> BTreeSet<Span> {
        let links = self.analysis.checked.links.iter().filter(|(used, _)| touches(*used, self.at));
        let linked: BTreeSet<Span> = links.map(|(_, declared)| *declared).collect();
        if !linked.is_empty() {
            return linked;
        }
        let symbols = || self.outline.iter().flat_map(Symbol::all);
        // The checker has not seen a class that no op uses, or a statement that does not parse.
        let by_name = || {
            local_names(&self.outline, self.at)
                .into_iter()
                .chain(&self.outline)
                .find(|symbol| symbol.name == self.word())
        };
        symbols()
            .find(|symbol| touches(symbol.name_span, self.at))
            .or_else(by_name)
            .map(|symbol| symbol.name_span)
            .into_iter()
            .collect()
    }

    pub fn word(&self) -> &str {
        let text = self.analysis.lines(self.at.file).text();
        let rest = &text[text[..self.at.start].trim_end_matches(is_in_word).len()..];
        &rest[..rest.len() - rest.trim_start_matches(is_in_word).len()]
    }

    /// The start of the file that the `include` at the cursor names.
    pub fn included_file(&self) -> Option<Span> {
        let checked = &self.analysis.checked;
        let path = checked.items[self.at.file].iter().find_map(|item| match item {
            Item::Include(path) if touches(path.span, self.at) => Some(path.span),
            _ => None,
        })?;
        let sources = &checked.definitions.sources;
        let name = sources[path.file].text[path.start..path.end].trim_matches('"');
        let beside =
            sources[path.file].path.as_ref().and_then(|own| own.with_file_name("").join(name).canonicalize().ok());
        let is_it = |source: &nvvm_opdefs::Source| match &source.path {
            Some(path) => beside.is_some() && path.canonicalize().ok() == beside,
            None => source.name == name,
        };
        Some(Span { file: sources.iter().position(is_it)?, start: 0, end: 0 })
    }

    pub fn locations(&self, spans: impl IntoIterator<Item = Span>) -> Vec<Location> {
        spans.into_iter().filter_map(|span| self.analysis.location(span)).collect()
    }
}
