//! Turns parsed files into checked definitions, reporting every error on the way.

mod effects;
mod enums;
mod expr;
mod field;
mod functions;
mod lowering;
mod op;
mod platform;
mod sanity;
mod scope;

use crate::{
    definitions::{Definitions, EnumDef, Omission, OpDef},
    diagnostic::{Diagnostic, Diagnostics},
    limits::{MAX_ERRORS, MAX_ITERATIONS},
    load::Loaded,
    names,
    source::{Source, Span},
    syntax::ast::{self, Item, Word},
};
use nvvm_runtime::{
    internal::{Platform, comma_list},
    model::{Expr, Value},
};
use scope::{Binding, Env};
use std::collections::HashMap;

/// Type names that the generated code defines or imports for itself.
const RESERVED_TYPES: &str = "Builder Convergent Cursor EffectSet Effects Error ErrorKind Finding Fragment GpuModule Lower \
    Mergeable Op OpInfo OpKind Operand Option Pending PtxVersion Pure Query Registry Removable Resource Result Target Typed \
    Value Vec View Volatile";
/// The cursor's own methods, which would hide an op's.
const RESERVED_METHODS: [&str; 13] = [
    "address_of",
    "at",
    "descriptor",
    "block",
    "builder",
    "call",
    "cast_space",
    "clone",
    "constant",
    "cursor",
    "location",
    "pack",
    "unpack",
];

const OMISSION_KINDS: [&str; 6] = ["op", "operand", "attribute", "case", "intrinsic", "register"];
const OMISSION_CLASSES: [&str; 4] = ["internal", "unassembled", "duplicate", "deferred"];

struct Checker<'a> {
    sources: &'a [Source],
    diagnostics: Vec<Diagnostic>,
    platform: &'static Platform,
    classes: HashMap<&'static str, &'a ast::Class>,
    enums: Vec<EnumDef>,
    ops: Vec<OpDef>,
    omissions: Vec<Omission>,
    /// Each name taken so far, by namespace, and where.
    taken: HashMap<(&'static str, String), Span>,
    /// The waits that `async` effects name.
    waits: Vec<Word>,
    iterations: usize,
}

pub fn check(loaded: Loaded) -> Result<Definitions, Diagnostics> {
    let items = || loaded.items.iter().flatten();
    // A broken item may have declared anything, so a name's absence proves nothing.
    let all_parsed = loaded.diagnostics.is_empty();
    let mut checker = Checker {
        sources: &loaded.sources,
        diagnostics: loaded.diagnostics.clone(),
        platform: &scope::NO_PLATFORM,
        classes: HashMap::new(),
        enums: Vec::new(),
        ops: Vec::new(),
        omissions: Vec::new(),
        taken: HashMap::new(),
        waits: Vec::new(),
        iterations: 0,
    };
    checker.platform = checker.declare_platform(items());
    for item in items() {
        match item {
            Item::Enum(declared) => checker.declare_enum(declared),
            Item::Class(class) if checker.claim("class", class.name.text, class.name.span) => {
                checker.classes.insert(class.name.text, class);
            }
            _ => {}
        }
    }
    checker.check_class_cycles();
    items().for_each(|item| checker.item(item, &Env::default()));
    if all_parsed {
        checker.check_waits();
    }

    let Checker { mut diagnostics, platform, enums, mut ops, omissions, .. } = checker;
    let own = |span: Span| !loaded.sources[span.file].imported;
    if !diagnostics.is_empty() {
        diagnostics.sort();
        diagnostics.dedup_by(|later, earlier| (later.span, &later.message) == (earlier.span, &earlier.message));
        diagnostics.truncate(MAX_ERRORS);
        return Err(Diagnostics { sources: loaded.sources, list: diagnostics });
    }
    ops.retain(|op| own(op.span));
    let owns_platform = items().any(|item| matches!(item, Item::Target { name, .. } if own(name.span)));
    Ok(Definitions { sources: loaded.sources, platform, owns_platform, enums, ops, omissions })
}

impl<'a> Checker<'a> {
    fn error(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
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

    /// Takes a name in a namespace, or reports who has it.
    fn claim(&mut self, namespace: &'static str, name: &str, span: Span) -> bool {
        let reserved = match namespace {
            "Rust type" => RESERVED_TYPES.split_whitespace().any(|reserved| reserved == name),
            "Rust name" => RESERVED_METHODS.contains(&name),
            _ => false,
        };
        if reserved {
            self.error(
                Diagnostic::new(format!("the {namespace} `{name}` is taken by nvvm-ops itself"), span)
                    .help("choose another"),
            );
            return false;
        }
        let Some(first) = self.taken.get(&(namespace, name.to_string())).copied() else {
            self.taken.insert((namespace, name.to_string()), span);
            return true;
        };
        let diagnostic = Diagnostic::new(format!("the {namespace} `{name}` is declared twice"), span);
        self.error(if first == span {
            diagnostic.help("put the loop's variable in the name")
        } else {
            diagnostic.related(first, "first declared here").help("rename one of them")
        });
        false
    }

    fn claim_op_names(&mut self, name: &str, rust_name: &str, span: Span) {
        if self.claim("op", name, span) && !self.sources[span.file].imported && self.claim("Rust name", rust_name, span)
        {
            let marker = names::camel_case(rust_name);
            let suffixes = ["", "Builder", "Results", "Fragments"];
            let _ = suffixes.iter().all(|suffix| self.claim("Rust type", &format!("{marker}{suffix}"), span));
        }
    }

    fn item(&mut self, item: &'a Item, env: &Env<'a>) {
        let misplaced = |span: Span| {
            Diagnostic::new("only ops and `omit` may be in a `foreach`", span).help("move this out of the loop")
        };
        match item {
            _ if self.diagnostics.len() > 10 * MAX_ERRORS => {}
            Item::Op(op) => self.op(op, env),
            Item::Foreach { variable, values, items } => self.foreach(*variable, values, items, env),
            Item::Omit { kind, pattern, class, reason } => {
                let span = kind.span;
                let kind = self.one_of("kind of omission", *kind, &OMISSION_KINDS.map(|kind| (kind, kind)));
                let class =
                    class.and_then(|class| self.one_of("reason", class, &OMISSION_CLASSES.map(|class| (class, class))));
                let (pattern, reason) = (self.constant_text(pattern, env), self.constant_text(reason, env));
                self.omissions.extend(kind.map(|kind| Omission { kind, pattern, class, reason, span }));
            }
            _ if env.is_empty() => {}
            Item::Class(ast::Class { name, .. }) | Item::Enum(ast::Enum { name, .. }) | Item::Target { name, .. } => {
                self.error(misplaced(name.span))
            }
            Item::Include(expr) | Item::Versions(expr) => self.error(misplaced(expr.span)),
        }
    }

    fn foreach(&mut self, variable: Word, values: &'a ast::Expr, items: &'a [Item], env: &Env<'a>) {
        let literal = |value: &Value| match value {
            Value::Int(value) => Expr::Int(*value),
            Value::Text(text) => Expr::Text(text.to_string().leak()),
            other => other.word().map_or(Expr::Absent, Expr::Word),
        };
        let errors = self.diagnostics.len();
        let bound: Vec<Expr> = match self.constant(values, env) {
            Value::Range(first, last, step) => {
                (first..=last).step_by(step.max(1) as usize).take(MAX_ITERATIONS + 1).map(Expr::Int).collect()
            }
            Value::List(items) => items.iter().map(literal).collect(),
            _ if self.diagnostics.len() > errors => return,
            _ => {
                return self.error(
                    Diagnostic::new("`foreach` takes a list or a range", values.span)
                        .help("write it like `[x, y, z]` or `0..32`"),
                );
            }
        };
        let was_within = self.iterations <= MAX_ITERATIONS;
        self.iterations += bound.len();
        if self.iterations > MAX_ITERATIONS {
            if was_within {
                let message = format!("the `foreach` loops run more than {MAX_ITERATIONS} times in all");
                self.error(Diagnostic::new(message, values.span).help("give one op an attribute in place of many ops"));
            }
            return;
        }
        for value in bound {
            let env = env.with(variable.text, Binding::Value(value));
            items.iter().for_each(|item| self.item(item, &env));
        }
    }

    fn check_waits(&mut self) {
        let declared: Vec<String> =
            self.taken.keys().filter(|(namespace, _)| *namespace == "op").map(|(_, name)| name.clone()).collect();
        for wait in std::mem::take(&mut self.waits) {
            if !declared.iter().any(|name| name == wait.text) {
                let diagnostic = Diagnostic::new(format!("no op is named `{}`", wait.text), wait.span);
                self.error(
                    diagnostic
                        .suggest(wait.text, declared.iter().map(String::as_str))
                        .help("declare the wait, or include the file that does"),
                );
            }
        }
    }
}
