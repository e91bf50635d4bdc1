//! Checks an open file together with the files that belong with it, and remembers the result until an edit.

use super::{
    job::Document,
    places::{Lines, path_of, uri_of},
    repair::repaired,
    siblings,
};
use lsp_types::{Location, Range, Uri};
use nvvm_opdefs::{Checked, Session, Source, Span, identity, source::FileId};
use std::{
    cell::OnceCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

/// A worker is spent once it has checked so much text. What it has leaked grows with that.
const MAX_WORK_BYTES: usize = 8 << 20;
/// A check counts as at least so much text.
const MIN_WORK_BYTES: usize = 32 << 10;

/// One run of the checker.
pub struct Analysis {
    pub checked: Checked,
    files: Vec<File>,
    /// The files that the run began with, which are the first of `files`.
    roots: usize,
    built_in: PathBuf,
}

struct File {
    identity: PathBuf,
    /// As the editor spells it, if the file is open.
    uri: Option<Uri>,
    lines: OnceCell<Lines>,
}

#[derive(Default)]
pub struct Workspace {
    pub documents: Vec<Document>,
    revision: u64,
    session: Session,
    as_written: Vec<Rc<Analysis>>,
    repaired: Vec<(Uri, Rc<Analysis>)>,
    built_in: PathBuf,
    work: usize,
}

fn identity_of(uri: &Uri) -> PathBuf {
    identity(uri.as_str(), path_of(uri).as_deref())
}

impl Analysis {
    pub fn lines(&self, file: FileId) -> &Lines {
        self.files[file].lines.get_or_init(|| Lines::new(self.checked.definitions.sources[file].text))
    }

    pub fn range(&self, span: Span) -> Range {
        self.lines(span.file).range(span.start, span.end)
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        let path =
            || self.checked.definitions.sources[span.file].path.clone().or_else(|| self.built_in_file(span.file));
        Some(Location::new(self.files[span.file].uri.clone().or_else(|| uri_of(&path()?))?, self.range(span)))
    }

    /// An editor can show only what is on disk. All the files are written, since they include each other.
    fn built_in_file(&self, file: FileId) -> Option<PathBuf> {
        let path = self.built_in.join(&self.checked.definitions.sources[file].name);
        if !path.exists() {
            std::fs::create_dir_all(path.parent()?).ok()?;
            Source::embedded()
                .iter()
                .try_for_each(|one| std::fs::write(self.built_in.join(&one.name), one.text))
                .ok()?;
        }
        Some(path)
    }

    fn root(&self, identity: &Path) -> Option<FileId> {
        self.files[..self.roots].iter().position(|file| file.identity == identity)
    }

    /// Whether two files declare one name, which shows that they are not meant to be loaded together.
    fn has_clash(&self) -> bool {
        self.checked.errors.iter().any(|error| {
            error.message.ends_with("is declared twice")
                && error.related.as_ref().is_some_and(|(other, _)| other.file != error.span.file)
        })
    }
}

impl Workspace {
    pub fn new(built_in: PathBuf) -> Self {
        Self { built_in, ..Self::default() }
    }

    pub fn update(&mut self, revision: u64, documents: Vec<Document>) {
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.session.unsaved = documents.iter().map(|open| (identity_of(&open.uri), open.text.clone())).collect();
            (self.documents, self.as_written, self.repaired) = (documents, Vec::new(), Vec::new());
        }
    }

    pub fn is_spent(&self) -> bool {
        self.work > MAX_WORK_BYTES
    }

    /// The check of an open file, and the file's number in it.
    pub fn as_written(&mut self, uri: &Uri) -> Option<(Rc<Analysis>, FileId)> {
        let identity = Some(identity_of(uri)).filter(|identity| self.session.unsaved.contains_key(identity))?;
        let analysis =
            self.as_written.iter().find(|known| known.root(&identity).is_some()).cloned().unwrap_or_else(|| {
                let analysis = self.analyse(uri);
                self.as_written.push(analysis.clone());
                analysis
            });
        analysis.root(&identity).map(|file| (analysis, file))
    }

    /// Like `as_written`, but with the file's syntax errors mended. Its positions are still those of the real text.
    pub fn understood(&mut self, uri: &Uri) -> Option<(Rc<Analysis>, FileId)> {
        let ((written, file), identity) = (self.as_written(uri)?, identity_of(uri));
        if written.checked.errors.iter().all(|error| error.span.file != file) {
            return Some((written, file));
        }
        if self.repaired.iter().all(|(known, _)| known != uri) {
            let text = written.lines(file).text();
            let mended = repaired(text, &mut self.work);
            let real = self.session.unsaved.insert(identity.clone(), mended.into())?;
            let analysis = if mended == text { written } else { self.analyse(uri) };
            self.session.unsaved.insert(identity.clone(), real);
            analysis.files[analysis.root(&identity)?].lines.get_or_init(|| Lines::new(text));
            self.repaired.push((uri.clone(), analysis));
        }
        let (_, analysis) = self.repaired.iter().find(|(known, _)| known == uri)?;
        Some((analysis.clone(), analysis.root(&identity)?))
    }

    /// The check of an open file if some files of `known` had these texts.
    pub fn with_texts(&mut self, uri: &Uri, known: &Analysis, texts: BTreeMap<FileId, String>) -> Rc<Analysis> {
        let real = self.session.unsaved.clone();
        self.session.unsaved.extend(texts.into_iter().map(|(file, text)| (known.files[file].identity.clone(), text)));
        let analysis = self.analyse(uri);
        self.session.unsaved = real;
        analysis
    }

    /// Checks a file with the others in its folder, as `check FOLDER` does; or alone, if those clash.
    /// A folder that declares its own targets is one whole, so a clash in it is an error to show.
    fn analyse(&mut self, uri: &Uri) -> Rc<Analysis> {
        let (path, own) = (path_of(uri), identity_of(uri));
        let name = path.as_ref().map_or(uri.as_str().into(), |path| path.display().to_string());
        // The session has its text.
        let alone = Source { path: path.clone(), ..Source::new(&name, "") };
        let found = path.as_deref().and_then(Path::parent).map(siblings::read).unwrap_or_default();
        let mut folder = Vec::from_iter(found.iter().map(|(source, _)| source.clone()));
        if folder.iter().all(|source| source.path != path) {
            folder.push(alone.clone());
        }
        let mut together = self.check(folder);
        for (source, why) in found {
            // What is on disk does not matter while the file is open.
            if let Some(why) = why.filter(|_| !self.session.unsaved.contains_key(&identity("", source.path.as_deref())))
            {
                siblings::blame(&mut together.checked, source.path.as_deref(), why);
            }
        }
        Rc::new(
            if together.has_clash() && !together.checked.definitions.owns_platform || together.root(&own).is_none() {
                self.check(vec![alone])
            } else {
                together
            },
        )
    }

    fn check(&mut self, roots: Vec<Source>) -> Analysis {
        let count = roots.len();
        let checked = nvvm_opdefs::analyse(roots, &mut self.session);
        let sources = &checked.definitions.sources;
        self.work += sources.iter().map(|source| source.text.len()).sum::<usize>().max(MIN_WORK_BYTES);
        let open: Vec<(PathBuf, &Uri)> =
            self.documents.iter().map(|open| (identity_of(&open.uri), &open.uri)).collect();
        let file = |source: &Source| {
            let identity = identity(&source.name, source.path.as_deref());
            let uri = open.iter().find(|(known, _)| *known == identity).map(|(_, uri)| (*uri).clone());
            File { identity, uri, lines: OnceCell::new() }
        };
        let files: Vec<File> = sources.iter().map(file).collect();
        Analysis { roots: count.min(files.len()), files, checked, built_in: self.built_in.clone() }
    }
}
