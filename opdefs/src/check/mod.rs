//! Turns parsed files into checked definitions, reporting every error on the way.

mod budget;
mod classes;
mod condition;
mod does;
mod effects;
mod enums;
mod expr;
mod field;
mod files;
mod functions;
mod lowering;
mod meaning;
mod mismatch;
mod namespaces;
mod notation;
mod numbers;
mod op;
mod platform;
mod requirement;
mod sanity;
mod scope;
mod table;
mod types;
pub mod vocabulary;
mod word;

use crate::{
    definitions::{Definitions, EnumDef, Omission, OpDef},
    diagnostic::Diagnostic,
    limits::MAX_ITERATIONS,
    load::Loaded,
    source::{Source, Span},
    syntax::ast::{self, Item, Word},
};
use namespaces::{Names, Owner};
use nvvm_model::{
    op::{Expr, Value},
    support::comma_list,
    target::Platform,
};
use rustc_hash::FxHashMap;
use scope::{Binding, Env, Kind};
use std::borrow::Cow;

const OMISSION_KINDS: [&str; 9] =
    ["op", "operand", "attribute", "case", "intrinsic", "register", "instruction", "modifier", "semantics"];
const OMISSION_CLASSES: [&str; 6] = ["internal", "unassembled", "duplicate", "deferred", "plain", "deprecated"];

struct Checker<'a> {
    sources: &'a [Source],
    /// The major version that `llvm` stands for.
    llvm: u16,
    is_trusted: bool,
    diagnostics: Vec<Diagnostic>,
    platform: &'static Platform,
    classes: Cow<'a, FxHashMap<(Owner, &'static str), &'a ast::Class>>,
    enums: Cow<'a, [EnumDef]>,
    functions: Cow<'a, does::Functions<'a>>,
    ops: Vec<OpDef>,
    notation: Vec<OpDef>,
    omissions: Vec<Omission>,
    taken: Names,
    /// In the trial of one file, the names of the targets, enums and classes.
    taken_before: Option<&'a Names>,
    /// The waits that `async` effects name.
    waits: Vec<Word>,
    /// Kept only for an editor.
    links: Option<Vec<(Span, Span)>>,
    spent: budget::Spent,
    /// The classes and enums that were lost to an error, each with that error.
    broken: Cow<'a, FxHashMap<&'static str, Diagnostic>>,
}

/// What a run gives, with or without errors.
pub struct Checked {
    /// The items that have no error.
    pub definitions: Definitions,
    /// The syntax of each source.
    pub items: Vec<&'static [Item]>,
    pub errors: Vec<Diagnostic>,
    /// Each use of a name, with its declaration, if those were asked for. A class's member may have several.
    pub links: Vec<(Span, Span)>,
}

pub fn check(loaded: Loaded, llvm: u16) -> Checked {
    let items = || loaded.items.iter().copied().flatten();
    // A broken item may have declared anything, so a name's absence proves nothing.
    let all_parsed = loaded.diagnostics.is_empty();
    let mut checker = Checker::new(&loaded.sources, llvm, loaded.wants_links);
    checker.is_trusted = loaded.is_trusted;
    checker.diagnostics.clone_from(&loaded.diagnostics);
    checker.platform = checker.declare_platform(items());
    for item in items() {
        match item {
            Item::Enum(declared) => checker.declare_enum(declared),
            Item::Class(class) => checker.declare_class(class),
            Item::Function(function) => checker.declare_function(function),
            Item::Broken { name, error } => drop(checker.broken.to_mut().insert(name, error.clone())),
            _ => {}
        }
    }
    checker.check_class_cycles();
    checker.check_functions();
    checker.check_files(&loaded.items);
    if all_parsed && !checker.has_given_up() {
        checker.check_waits();
    }
    checker.claim_family_traits();

    let mut enums = std::mem::take(&mut checker.enums).into_owned();
    enums.retain(|declared| !checker.is_hidden("Rust type", declared.info.name, declared.span));
    let functions = checker.functions.definitions();
    let Checker { diagnostics, links, platform, ops, mut notation, omissions, .. } = checker;
    notation::number_synonyms(&mut notation);
    let own = |span: Span| !loaded.sources[span.file].imported;
    let (ops, imported_ops) = ops.into_iter().partition(|op| own(op.span));
    notation.retain(|item| own(item.span));
    let owns_platform = items().any(|item| matches!(item, Item::Target { name, .. } if own(name.span)));
    let definitions = Definitions {
        sources: loaded.sources,
        platform,
        owns_platform,
        enums,
        ops,
        imported_ops,
        notation,
        omissions,
        functions,
    };
    Checked { definitions, items: loaded.items, errors: diagnostics, links: links.unwrap_or_default() }
}

/// Appends what a loop's variable takes, up to just past the limit. `None` if it cannot hold a value.
fn list_loop_values(value: &Value, out: &mut Vec<Expr>) -> Option<()> {
    match value {
        Value::List(items) => items.iter().try_for_each(|item| list_loop_values(item, out))?,
        Value::Range(first, last, step) => {
            let room = (MAX_ITERATIONS + 1).saturating_sub(out.len());
            out.extend((*first..=*last).step_by(*step.max(&1) as usize).take(room).map(Expr::Int));
        }
        Value::Int(value) => out.push(Expr::Int(*value)),
        Value::Bool(value) => out.push(Expr::Bool(*value)),
        Value::Text(text) => out.push(Expr::Text(text.to_string().leak())),
        other => out.push(Expr::Word(other.word()?)),
    }
    Some(())
}

impl<'a> Checker<'a> {
    fn new(sources: &'a [Source], llvm: u16, wants_links: bool) -> Self {
        Self {
            sources,
            llvm,
            is_trusted: false,
            diagnostics: Vec::new(),
            platform: &scope::NO_PLATFORM,
            classes: Cow::default(),
            enums: Cow::default(),
            functions: Cow::default(),
            ops: Vec::new(),
            notation: Vec::new(),
            omissions: Vec::new(),
            taken: Names::default(),
            taken_before: None,
            waits: Vec::new(),
            links: wants_links.then(Vec::new),
            spent: budget::Spent::default(),
            broken: Cow::default(),
        }
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Notes where the name at `used` is declared, if anyone has asked.
    fn link(&mut self, used: Span, declaration: impl FnOnce(&Self) -> Option<Span>) {
        if let Some(declared) = self.links.as_ref().and_then(|_| declaration(self)) {
            self.links.get_or_insert_default().push((used, declared));
        }
    }

    /// Reports that a class or an enum is missing, unless another error is the cause.
    fn missing(&mut self, name: Word, diagnostic: Diagnostic) {
        self.error(self.broken.get(name.text).cloned().unwrap_or(diagnostic));
    }

    /// Finds `word` among `known`, or reports it.
    fn one_of<T: Copy>(&mut self, what: &str, word: Word, known: &[(&'static str, T)]) -> Option<T> {
        let found = known.iter().find(|(name, _)| *name == word.text).map(|(_, value)| *value);
        if found.is_none() {
            let names = || known.iter().map(|(name, _)| *name);
            let diagnostic = Diagnostic::new(format!("unknown {what} `{}`", word.text), word.span);
            self.error(diagnostic.suggest(word.text, names()).help(format!("write one of: {}", comma_list(names()))));
        }
        found
    }

    fn item(&mut self, item: &'a Item, env: &Env<'a>) {
        let misplaced = |span: Span| {
            Diagnostic::new("only ops and `omit` may be in a `foreach`", span).help("move this out of the loop")
        };
        match item {
            _ if self.has_given_up() => {}
            Item::Op(op) => self.op(op, env),
            Item::Foreach { variable, values, items, .. } => self.foreach(*variable, values, items, env),
            Item::Omit { kind, pattern, class, reason, when } => {
                let span = kind.span;
                let kind = self.one_of("kind of omission", *kind, &OMISSION_KINDS.map(|kind| (kind, kind)));
                let class =
                    class.and_then(|class| self.one_of("reason", class, &OMISSION_CLASSES.map(|class| (class, class))));
                let (pattern, reason) = (self.constant_text(pattern, env), self.constant_text(reason, env));
                let applies = when.as_ref().is_none_or(|when| self.constant_condition(when, env));
                self.omissions.extend(kind.filter(|_| applies).map(|kind| Omission {
                    kind,
                    pattern,
                    class,
                    reason,
                    span,
                }));
            }
            Item::Broken { .. } => {}
            _ if env.is_empty() => {}
            Item::Class(ast::Class { name, .. })
            | Item::Enum(ast::Enum { name, .. })
            | Item::Target { name, .. }
            | Item::Function(ast::Function { name, .. }) => self.error(misplaced(name.span)),
            Item::Include(expr) | Item::Versions(expr) => self.error(misplaced(expr.span)),
        }
    }

    fn foreach(&mut self, variable: Word, values: &'a ast::Expr, items: &'a [Item], env: &Env<'a>) {
        let errors = self.diagnostics.len();
        let ((given, ty), mut bound) = (self.constant(values, env, Kind::Word), Vec::new());
        if !matches!(given, Value::List(_) | Value::Range(..)) || list_loop_values(&given, &mut bound).is_none() {
            if self.diagnostics.len() == errors {
                self.error(
                    Diagnostic::new("`foreach` takes a range, or a list of words, numbers and strings", values.span)
                        .help("write it like `[x, y, z]` or `0..32`"),
                );
            }
            return;
        }
        let was_within = self.spent.iterations <= MAX_ITERATIONS;
        self.spent.iterations += bound.len();
        if self.spent.iterations > MAX_ITERATIONS {
            if was_within {
                let message = format!("the `foreach` loops run more than {MAX_ITERATIONS} times in all");
                self.error(Diagnostic::new(message, values.span).help("give one op an attribute in place of many ops"));
            }
            return;
        }
        for value in bound {
            self.spend(items.len(), values.span);
            if self.has_given_up() {
                return;
            }
            let env = env.with(variable, Binding::Value(value, ty.kind()));
            items.iter().for_each(|item| self.item(item, &env));
        }
    }

    fn check_waits(&mut self) {
        for wait in std::mem::take(&mut self.waits) {
            let declaration = self.declaration("op", wait.text, wait.span);
            self.link(wait.span, |_| declaration);
            if !self.has_given_up() && declaration.is_none() {
                let declared = self.taken.keys().filter(|(_, namespace, _)| *namespace == "op");
                let diagnostic = Diagnostic::new(format!("no op is named `{}`", wait.text), wait.span);
                self.error(
                    diagnostic
                        .suggest(wait.text, declared.map(|(.., name)| name.as_str()))
                        .help("declare the wait, or include the file that does"),
                );
            }
        }
    }
}
