//! Parses a dump again and again, each time disguising what MLIR refused, until the rest goes through.

use super::{
    GENERIC_HELP,
    draft::Draft,
    scan::{self, Kind},
};
use nvvm_model::{Error, ErrorKind, Result};
use nvvm_runtime::melior::{Context, ir::Module};
use nvvm_runtime::{
    Isolation,
    toolbox::{
        diagnostics::parsed_for_any_target,
        dialects::{self, undisguised},
        mlir::{self, Ctx, Op},
        parse::{is_unnamed, survives_parsing},
    },
};
use rustc_hash::{FxHashMap, FxHashSet};

/// After this many refusals of one name, or this many bytes parsed in all, every piece of a name goes at once.
const PATIENCE: (usize, usize) = (24, 64 << 20);
/// The most parses of one dump.
const MAX_ROUNDS: usize = 1_000;

pub struct Reading<'c, 't> {
    pub context: &'c Context,
    pub draft: Draft<'t>,
    pub file: &'t str,
    isolation: Isolation,
    /// What MLIR said of each thing that was then disguised.
    pub refusals: Vec<Error>,
    times_refused: FxHashMap<&'t str, usize>,
}

impl<'c, 't> Reading<'c, 't> {
    pub fn new(context: &'c Context, text: &'t str, file: &'t str, isolation: Isolation) -> Self {
        let mut draft = Draft::new(text);
        // MLIR looks for no symbol beyond the region of an op whose dialect it lacks, so it would refuse a call there.
        let hides_symbols = |op: &usize| {
            let dialect = draft.name(*op).split('.').next().unwrap_or_default();
            !Ctx::new(context).has_dialect(dialect) && text[draft.extent(*op)].contains("({")
        };
        draft.disguised = draft.all(Kind::Op).filter(hides_symbols).collect();
        Self { context, draft, file, isolation, refusals: Vec::new(), times_refused: FxHashMap::default() }
    }

    /// The module, in which each op's location is its place in the text that the draft now writes.
    pub fn module(&mut self) -> Result<Module<'c>> {
        for _ in 0..MAX_ROUNDS {
            let text = self.draft.written(false);
            match survives_parsing(text.as_bytes(), self.file, self.isolation) {
                Err(crash) if crash.kind() == ErrorKind::Ir => self.evade_crash(crash)?,
                survived => match survived.map(|()| parsed_for_any_target(self.context, &text))? {
                    Ok(module) => return Ok(module),
                    Err(error) => self.evade(&error)?,
                },
            }
        }
        let error = Error::new(ErrorKind::Ir, format!("MLIR 22 refuses more than {MAX_ROUNDS} kinds of op here"));
        Err(error
            .with_help("dump it with a compiler that is nearer to MLIR 22")
            .at(Some(self.draft.place(0, self.file))))
    }

    /// The same module with the dump's own locations, unless MLIR cannot read those.
    pub fn with_locations(&self) -> Result<Option<Module<'c>>> {
        let Some(text) = self.draft.all(Kind::Location).next().map(|_| self.draft.written(true)) else {
            return Ok(None);
        };
        let survived = Error::answer(survives_parsing(text.as_bytes(), self.file, self.isolation))?;
        Ok(survived.and_then(|()| parsed_for_any_target(self.context, &text).ok()))
    }

    /// The offset in the dump of an op of [`module`](Self::module).
    pub fn offset_of(&self, op: Op) -> usize {
        mlir::line_and_column(op).map_or(0, |(line, column)| self.draft.offset(line, column))
    }

    /// Disguises what an error is about, or gives the error back with its place in the dump.
    fn evade(&mut self, error: &Error) -> Result<()> {
        let place = error.location().filter(|place| is_unnamed(place));
        let offset = place.map_or(0, |place| self.draft.offset(place.line, place.column));
        let error =
            Error::new(ErrorKind::Ir, undisguised(error.message())).at(Some(self.draft.place(offset, self.file)));
        match self.culprit(offset, error.message()) {
            Some(piece) => {
                self.disguise(piece, error);
                Ok(())
            }
            // What was disguised may have been a plain mistake, whose first message says the most.
            None => {
                Err(self.refusals.iter().find(|first| first.location() == error.location()).cloned().unwrap_or(error))
                    .map_err(|error| self.explained(error, offset))
            }
        }
    }

    /// The smallest piece, not yet disguised, that an error at this offset may be about.
    fn culprit(&self, offset: usize, message: &str) -> Option<usize> {
        let draft = &self.draft;
        let is = |piece: usize, kind: Kind| draft.pieces[piece].kind == kind && !draft.disguised.contains(&piece);
        let earlier =
            (0..draft.pieces_before(offset + 2)).rev().take_while(|piece| draft.pieces[*piece].kind != Kind::Op);
        let holds_error = |piece: &usize| is(*piece, Kind::Dialect) && offset <= draft.extent(*piece).end;
        // An attribute in custom syntax cannot be kept, since the op's own parser asks for its kind.
        let is_generic = draft.all(Kind::Op).next().is_some() && !message.starts_with("custom op");
        let Some(op) = draft.op_at(offset) else { return earlier.filter(|_| is_generic).find(holds_error) };

        let is_named = |key: &usize| {
            let name = draft.name(*key);
            is(*key, Kind::Key) && ["`", "'"].iter().any(|quote| message.contains(&format!("{quote}{name}{quote}")))
        };
        // A dialect's attribute stands after the op's regions. Any other may change what an NVVM op means.
        let of_dialect = (op..draft.pieces.len()).find(|key| draft.name(*key).contains('.') && is_named(key));
        let own = (op..draft.pieces_before(draft.extent(op).end)).find(is_named);
        of_dialect.or(own.filter(|_| !dialects::is_nvvm(draft.name(op)))).or(Some(op).filter(|op| is(*op, Kind::Op)))
    }

    /// Disguises a piece, and those that MLIR would refuse for the same reason.
    pub fn disguise(&mut self, piece: usize, refusal: Error) {
        let (name, is_op) = (self.draft.name(piece), self.draft.pieces[piece].kind == Kind::Op);
        let times = *self.times_refused.entry(name).and_modify(|times| *times += 1).or_insert(1);
        let is_tired = times > PATIENCE.0 || self.refusals.len() * self.draft.text.len() > PATIENCE.1;
        let more: Vec<usize> = if is_op && !self.context.is_registered_operation(name) || is_tired {
            self.draft.namesakes(piece).collect()
        } else if is_op && !dialects::is_nvvm(name) && times <= 2 {
            // It may be wrong only where it stands, as a `func.return` in another dialect's function is.
            vec![piece]
        } else {
            self.draft.alike(piece)
        };
        let keys: Vec<usize> = more.iter().filter_map(|piece| self.plain_key_of(*piece)).collect();
        self.draft.disguised.extend(more.into_iter().chain(keys));
        self.refusals.push(refusal);
    }

    /// The key of an attribute that stands outside its op's properties. If that names a property too, MLIR would
    /// drop the disguised value without a word. An NVVM op must not lose its key, and is disguised whole.
    fn plain_key_of(&self, piece: usize) -> Option<usize> {
        let Draft { text, pieces, .. } = &self.draft;
        let key =
            piece.checked_sub(1).filter(|key| pieces[*key].kind == Kind::Key && pieces[piece].kind == Kind::Dialect)?;
        let owner = (0..key).rev().find(|op| pieces[*op].kind == Kind::Op)?;
        let is_its_value = text[pieces[key].span.end..pieces[piece].span.start].trim_matches([' ', '=']) == "#";
        let is_plain = !scan::is_property(text, pieces[key].span.start);
        (is_its_value && is_plain && !dialects::is_nvvm(self.draft.name(owner))).then_some(key)
    }

    /// Finds by bisection the first kind of NVVM op on which MLIR's verifier crashes, and disguises it.
    fn evade_crash(&mut self, crash: Error) -> Result<()> {
        let (kept, mut seen) = (self.draft.disguised.clone(), FxHashSet::default());
        let is_suspect = |op: &usize| !kept.contains(op) && dialects::is_nvvm(self.draft.name(*op));
        let suspects: Vec<usize> = self.draft.all(Kind::Op).filter(is_suspect).collect();
        let firsts: Vec<usize> = suspects.iter().copied().filter(|op| seen.insert(self.draft.shape(*op))).collect();
        let mut answered = Ok(());
        let mut survives_up_to = |end: usize| {
            self.draft.disguised = kept.iter().chain(suspects.iter().filter(|op| **op >= end)).copied().collect();
            let answer =
                Error::answer(survives_parsing(self.draft.written(false).as_bytes(), self.file, self.isolation));
            answer.map_err(|error| answered = Err(error)).is_ok_and(|survived| survived.is_some())
        };
        let harmless = if survives_up_to(0) { firsts.partition_point(|op| survives_up_to(op + 1)) } else { usize::MAX };
        answered?;
        self.draft.disguised = kept;
        let &op = firsts.get(harmless).ok_or(crash)?;
        let error = Error::new(ErrorKind::Ir, format!("MLIR's verifier crashes on this `{}`", self.draft.name(op)));
        self.disguise(op, error.at(Some(self.draft.place_of(op, self.file))));
        Ok(())
    }

    /// Says what to do about custom syntax, which only the dialect's own code can parse.
    fn explained(&self, error: Error, offset: usize) -> Error {
        let message = error.message();
        let word = self.draft.text.get(offset..).unwrap_or_default();
        let written = word.split(|sign: char| !sign.is_ascii_alphanumeric() && !"_.$".contains(sign)).next();
        let quoted = message.split_once("custom op '").and_then(|(_, rest)| rest.split('\'').next());
        let named = quoted.or(written.filter(|name| dialects::is_nvvm(name)));
        let Some((op, (dialect, _))) = named.and_then(|op| Some((op, op.split_once('.')?))) else {
            return self.misread().into_iter().fold(error, Error::with_help);
        };
        let reworded = |message: String| Error::new(ErrorKind::Ir, message).at(error.location().cloned());
        if !Ctx::new(self.context).has_dialect(dialect) {
            reworded(format!("`{op}` is in the custom syntax of the dialect `{dialect}`, which MLIR 22 does not have"))
                .with_help(GENERIC_HELP)
        } else if !self.context.is_registered_operation(op) {
            reworded(format!("`{op}` is in custom syntax, and MLIR 22's dialect `{dialect}` has no such op"))
                .with_help(format!("if the name is right, {GENERIC_HELP}"))
        } else {
            error
                .clone()
                .with_help(format!("if it is right in another version of the dialect `{dialect}`, {GENERIC_HELP}"))
        }
    }

    /// What the text seems to be, if that is not one module of MLIR.
    fn misread(&self) -> Option<&'static str> {
        let count = |start: &str| self.draft.text.lines().filter(|line| line.starts_with(start)).count();
        if count("define ") + count("target ") > 0 {
            return Some("this looks like LLVM IR; end its name in `.ll`, or give `nvvm-opt` `--input-format llvm`");
        }
        if self.draft.text.contains("\u{1b}[") {
            return Some("this holds a terminal's colour codes; save the IR without colours");
        }
        (count("// -----// IR Dump") > 1)
            .then_some("this holds several dumps; `--mlir-print-ir-tree-dir` writes each to its own file")
    }

    /// The properties of a generic op, if `op` is one.
    pub fn properties(&self, op: Op) -> Option<(usize, Vec<(&'t str, &'t str)>)> {
        let piece = self.draft.op_at(self.offset_of(op))?;
        Some((piece, scan::properties(self.draft.text, self.draft.pieces[piece].span.end)))
    }
}
