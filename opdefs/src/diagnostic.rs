//! Errors in definitions, and how they are shown.

use crate::source::{Source, Span};
use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use nvvm_model::support::nearest;
use std::fmt;

/// How many names are tried for a suggestion.
const MAX_COMPARED: usize = 4096;
/// Of longer source, an error gives only the place.
const MAX_QUOTED_BYTES: usize = 16 << 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    /// What is written under the span.
    pub label: Option<Box<str>>,
    pub help: Option<String>,
    /// Another place that bears on it.
    pub related: Option<(Span, String)>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>, span: Span) -> Self {
        Self { span, message: message.into(), label: None, help: None, related: None }
    }

    pub fn label(mut self, label: impl Into<Box<str>>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Adds help, unless there is some already.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = self.help.or(Some(help.into()));
        self
    }

    pub fn suggest<'a>(self, given: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(given, candidates.into_iter().take(MAX_COMPARED)) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related = Some((span, label.into()));
        self
    }
}

/// Every error of one run, with the files that they point into.
#[derive(Debug)]
pub struct Diagnostics {
    pub sources: Vec<Source>,
    pub list: Vec<Diagnostic>,
}

impl Diagnostics {
    fn snippet<'a>(&'a self, kind: AnnotationKind, span: Span, label: Option<&'a str>) -> Element<'a> {
        let source = &self.sources[span.file];
        let boundary =
            |at: usize| (0..=at.min(source.text.len())).rfind(|at| source.text.is_char_boundary(*at)).unwrap_or(0);
        let (text, start, end) = (source.text, boundary(span.start), boundary(span.end));
        // The renderer measures every line that it is given, for every error.
        let from = text[..start.min(text.trim_end().len())].rfind('\n').map_or(0, |newline| newline + 1);
        let to = text[end..].find('\n').map_or(text.len(), |newline| end + newline + 1);
        let line = text[..from].matches('\n').count() + 1;
        if to - from > MAX_QUOTED_BYTES {
            return Origin::path(&source.name).line(line).char_column(text[from..start].chars().count() + 1).into();
        }
        Snippet::source(&text[from..to])
            .line_start(line)
            .fold(kind == AnnotationKind::Primary)
            .path(&source.name)
            .annotation(kind.span(start - from..end - from).label(label))
            .into()
    }

    /// One error, with its source underlined.
    pub fn render_one(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        let mut group = Level::ERROR.primary_title(&diagnostic.message).element(self.snippet(
            AnnotationKind::Primary,
            diagnostic.span,
            diagnostic.label.as_deref(),
        ));
        if let Some((span, label)) = &diagnostic.related {
            group = group.element(self.snippet(AnnotationKind::Context, *span, Some(label)));
        }
        if let Some(help) = &diagnostic.help {
            group = group.element(Level::HELP.message(help));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// A note that quotes one place.
    pub fn render_note(&self, span: Span, note: &str) -> String {
        Renderer::plain().render(&[Level::NOTE.primary_title(note).element(self.snippet(
            AnnotationKind::Context,
            span,
            None,
        ))])
    }

    pub fn render(&self, colour: bool) -> String {
        self.list.iter().map(|diagnostic| self.render_one(diagnostic, colour)).collect::<Vec<_>>().join("\n\n")
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostics {}
