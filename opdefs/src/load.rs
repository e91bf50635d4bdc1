//! Parses files and follows their includes.

use crate::{
    diagnostic::Diagnostic,
    limits::{MAX_ERRORS, MAX_FILE_BYTES, MAX_NESTING},
    source::{FileId, Source, Span},
    syntax::{
        self,
        ast::{Expr, ExprKind, Item},
    },
};
use nvvm_model::support::parallel;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

/// The embedded file that supplies the targets when no file declares any.
const TARGETS: &str = "nvvm/targets.ops";

/// What an editor keeps between runs.
#[derive(Default)]
pub struct Session {
    /// The text of each open file, by its [`identity`]. It stands in for what is on disk.
    pub unsaved: HashMap<PathBuf, String>,
    /// Spans hold their file's number, so that is part of the key.
    parsed: HashMap<(FileId, &'static str), Parsed>,
}

type Parsed = (&'static [Item], Vec<Diagnostic>);

#[derive(Default)]
pub struct Loaded {
    pub wants_links: bool,
    /// The project's own tests have searched these definitions' variants, so no check need do it again.
    pub is_trusted: bool,
    session: Session,
    pub sources: Vec<Source>,
    /// The items of each source.
    pub items: Vec<&'static [Item]>,
    pub diagnostics: Vec<Diagnostic>,
    known: HashMap<PathBuf, FileId>,
    parsed: Vec<bool>,
    /// Files that are parsed, but whose includes have not been followed.
    ready: HashMap<FileId, Parsed>,
    syntax_errors: HashMap<FileId, Vec<Diagnostic>>,
    open: Vec<FileId>,
}

pub fn load(roots: Vec<Source>) -> Loaded {
    load_into(Loaded::default(), roots)
}

/// Loads for an editor. A file that has not changed since the last run is not parsed again.
pub fn load_in(session: &mut Session, roots: Vec<Source>) -> Loaded {
    let mut loaded =
        load_into(Loaded { wants_links: true, session: std::mem::take(session), ..Loaded::default() }, roots);
    *session = std::mem::take(&mut loaded.session);
    for (file, source) in loaded.sources.iter().enumerate() {
        let errors = loaded.syntax_errors.remove(&file).unwrap_or_default();
        session.parsed.insert((file, source.text), (loaded.items[file], errors));
    }
    loaded
}

fn load_into(mut loaded: Loaded, roots: Vec<Source>) -> Loaded {
    let roots: Vec<FileId> = roots.into_iter().map(|source| loaded.add(source)).collect();
    // Parsing is most of a run, so the files that are known from the start share the cores.
    let parsed = parallel(&roots, |file| loaded.syntax(*file));
    loaded.ready = roots.iter().copied().zip(parsed).collect();
    roots.into_iter().for_each(|file| loaded.parse(file));
    if !loaded.items.iter().copied().flatten().any(|item| matches!(item, Item::Target { .. }))
        && let Some(file) = loaded.import(TARGETS)
    {
        loaded.parse(file);
    }
    loaded
}

fn parse_text(file: FileId, text: &'static str) -> (Vec<Item>, Vec<Diagnostic>) {
    // A file on disk was measured as it was read, but not a macro's own text.
    if text.len() as u64 > MAX_FILE_BYTES {
        let message = format!("this is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return (Vec::new(), vec![Diagnostic::new(message, Span { file, start: 0, end: 0 }).help("split it")]);
    }
    syntax::parse(file, text)
}

/// What tells a file from all others, however its path is written.
pub fn identity(name: &str, path: Option<&Path>) -> PathBuf {
    path.map_or_else(|| name.into(), |path| path.canonicalize().unwrap_or_else(|_| path.into()))
}

impl Loaded {
    fn syntax(&self, file: FileId) -> Parsed {
        let text = self.sources[file].text;
        self.session.parsed.get(&(file, text)).cloned().unwrap_or_else(|| {
            let (items, errors) = parse_text(file, text);
            // Freeing the syntax would take a tenth of the checker's time, and its text stays anyway.
            (items.leak(), errors)
        })
    }

    fn add(&mut self, mut source: Source) -> FileId {
        let identity = identity(&source.name, source.path.as_deref());
        if let Some(text) = self.session.unsaved.get(&identity) {
            source.text = Source::new("", text).text;
        }
        *self.known.entry(identity).or_insert_with(|| {
            self.sources.push(source);
            self.items.push(&[]);
            self.parsed.push(false);
            self.sources.len() - 1
        })
    }

    fn import(&mut self, name: &str) -> Option<FileId> {
        let source = Source::embedded().into_iter().find(|source| source.name == name)?;
        Some(self.add(Source { imported: true, ..source }))
    }

    fn parse(&mut self, file: FileId) {
        if std::mem::replace(&mut self.parsed[file], true) {
            return;
        }
        let (items, diagnostics) = self.ready.remove(&file).unwrap_or_else(|| self.syntax(file));
        self.diagnostics.extend(diagnostics.iter().cloned());
        self.syntax_errors.insert(file, diagnostics);
        self.open.push(file);
        for item in items {
            if let Item::Include(path) = item
                && self.diagnostics.len() < MAX_ERRORS
            {
                match self.include(file, path) {
                    Ok(included) => self.parse(included),
                    Err(diagnostic) => self.diagnostics.push(*diagnostic),
                }
            }
        }
        self.open.pop();
        self.items[file] = items;
    }

    fn include(&mut self, from: FileId, path: &Expr) -> Result<FileId, Box<Diagnostic>> {
        let span = path.span;
        let name = match &path.kind {
            ExprKind::Template(parts) if parts.len() == 1 => {
                if let ExprKind::Text(name) = parts[0].kind {
                    name
                } else {
                    ""
                }
            }
            _ => "",
        };
        if name.is_empty() {
            return Err(Diagnostic::new("an include takes a plain path", span)
                .help("write it with `/`, and without braces")
                .into());
        }
        let file = self.find(from, name, span)?;
        if let Some(start) = self.open.iter().position(|open| *open == file) {
            let chain: Vec<&str> =
                self.open[start..].iter().chain([&file]).map(|file| self.sources[*file].name.as_str()).collect();
            return Err(Diagnostic::new(format!("the includes form a cycle: {}", chain.join(" -> ")), span)
                .help("move what both need to a third file")
                .into());
        }
        if self.open.len() >= MAX_NESTING {
            return Err(Diagnostic::new(format!("includes nest more than {MAX_NESTING} deep"), span)
                .help("include the files side by side")
                .into());
        }
        Ok(file)
    }

    /// Looks beside the including file, then among the embedded files.
    fn find(&mut self, from: FileId, name: &str, span: Span) -> Result<FileId, Box<Diagnostic>> {
        let including = &self.sources[from];
        let beside = including.path.as_ref().map(|path| path.parent().unwrap_or(Path::new("")).join(name));
        if let Some(path) = beside.filter(|path| path.exists()) {
            if let Some(file) = self.known.get(&identity(name, Some(&path))) {
                return Ok(*file);
            }
            // Reading a pipe or a terminal could wait for ever.
            if !path.is_file() {
                return Err(Diagnostic::new(format!("`{name}` is not a file"), span).help("name an .ops file").into());
            }
            let mut source = Source::read(&path).map_err(|message| Diagnostic::new(message, span))?;
            source.name = Path::new(&including.name).with_file_name(name).display().to_string();
            return Ok(self.add(source));
        }
        let embedded = if including.path.is_none() && including.name.starts_with("nvvm/") {
            format!("nvvm/{name}")
        } else {
            name.into()
        };
        self.import(&embedded).ok_or_else(|| {
            let embedded = Source::embedded();
            Diagnostic::new(format!("cannot find `{name}`"), span)
                .suggest(
                    &format!("nvvm/{}", name.trim_start_matches("nvvm/")),
                    embedded.iter().map(|source| source.name.as_str()),
                )
                .help("a path is relative to the including file, or starts with `nvvm/` for a built-in file")
                .into()
        })
    }
}
