//! Offers the words that can stand at the cursor. The editor narrows them by what is typed.

use super::outline::{Symbol, enclosing, in_scope, local_names};
use lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation, SymbolKind};
use nvvm_opdefs::{
    Source, Span,
    syntax::{
        ITEM_KEYWORDS, MEMBER_KEYWORDS,
        ast::{ExprKind, Member},
    },
    vocabulary,
};

fn words<'a>(words: impl IntoIterator<Item = &'a str>, kind: Kind) -> Vec<CompletionItem> {
    words
        .into_iter()
        .map(|word| CompletionItem { label: word.into(), kind: Some(kind), ..Default::default() })
        .collect()
}

fn named<'a>(symbols: impl IntoIterator<Item = &'a Symbol>, kind: Kind) -> Vec<CompletionItem> {
    let item = |symbol: &Symbol| CompletionItem {
        label: symbol.name.into(),
        kind: Some(kind),
        documentation: (!symbol.doc.is_empty()).then(|| Documentation::String(symbol.doc.join("\n"))),
        ..Default::default()
    };
    symbols.into_iter().map(item).collect()
}

/// The statement so far on the cursor's line, without the word that is being typed.
fn statement(before: &str) -> &str {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let starts =
        ["; ", "{ "].map(|mark| line.rfind(mark).filter(|at| line[..*at].matches('"').count().is_multiple_of(2)));
    let statement = &line[starts.into_iter().flatten().max().map_or(0, |at| at + 1)..];
    statement.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_').trim()
}

pub fn complete(outline: &[Symbol], text: &str, cursor: Span) -> Vec<CompletionItem> {
    let statement = statement(&text[..cursor.start]);
    let declared = |kind: SymbolKind| outline.iter().filter(move |symbol| symbol.kind == kind);
    let innermost = enclosing(outline, cursor).pop().map(|symbol| symbol.kind);
    let is_in_body = matches!(innermost, Some(SymbolKind::FUNCTION | SymbolKind::CLASS));
    let is_open = |open: char, close: char| statement.matches(open).count() > statement.matches(close).count();
    let clause = statement.rsplit(',').next().unwrap_or_default();
    let has_condition = clause.split_whitespace().any(|word| word == "if");
    let mut items = match statement.split_whitespace().next() {
        Some(comment) if comment.starts_with("//") => Vec::new(),
        None if is_in_body => [words(MEMBER_KEYWORDS.iter().copied(), Kind::KEYWORD), values(outline, cursor)].concat(),
        None => words(ITEM_KEYWORDS.iter().copied(), Kind::KEYWORD),
        Some("include") => words(Source::embedded().iter().map(|source| source.name.as_str()), Kind::FILE),
        Some("op" | "instruction" | "class" | "trait") if !statement.contains(':') => Vec::new(),
        Some("op" | "instruction" | "class" | "trait" | "use") if !is_open('<', '>') => {
            named(declared(SymbolKind::CLASS), Kind::CLASS)
        }
        Some("attr") if statement.ends_with(':') && statement.matches(':').count() == 1 => {
            [words(vocabulary::attribute_types(), Kind::KEYWORD), named(declared(SymbolKind::ENUM), Kind::ENUM)]
                .concat()
        }
        Some("effects") if statement.rsplit_once("async(").is_some_and(|(_, wait)| !wait.contains(')')) => {
            named(declared(SymbolKind::FUNCTION), Kind::FUNCTION)
        }
        Some("effects") if !has_condition && is_open('(', ')') => {
            [words(vocabulary::resources(), Kind::CONSTANT), named(local_names(outline, cursor), Kind::FIELD)].concat()
        }
        Some("effects") if !has_condition => words(vocabulary::effects(), Kind::KEYWORD),
        Some("lacks") if !has_condition => words(vocabulary::lacks(), Kind::KEYWORD),
        Some(first @ ("lower" | "replaces")) if statement == first => {
            words(["dialect", "intrinsic", "asm"], Kind::KEYWORD)
        }
        Some("requires") if is_open('[', ']') && !statement.contains(" if ") => {
            words(declared(SymbolKind::CONSTANT).map(|target| target.name.trim_start_matches("sm_")), Kind::CONSTANT)
        }
        Some("requires") if statement == "requires" || statement.ends_with(',') => words(["ptx", "sm"], Kind::KEYWORD),
        _ => values(outline, cursor),
    };
    items.sort_by(|left, right| left.label.cmp(&right.label));
    items.dedup_by(|later, earlier| later.label == earlier.label);
    items
}

/// What an expression can name. The cases are those of the enums that the fields in scope have.
fn values(outline: &[Symbol], cursor: Span) -> Vec<CompletionItem> {
    let enum_of = |member: &Member| {
        let Member::Field(field) = member else { return None };
        // With a domain, the type is the left side of `in`.
        let ty = if let ExprKind::Call(_, sides) = &field.ty.kind { sides.first()? } else { &field.ty };
        outline
            .iter()
            .find(|symbol| symbol.kind == SymbolKind::ENUM && ty.word().is_some_and(|word| word.text == symbol.name))
    };
    let enums = in_scope(outline, cursor).into_iter().flat_map(|scope| scope.members).filter_map(enum_of);
    [
        named(local_names(outline, cursor), Kind::FIELD),
        named(enums.flat_map(|declared| &declared.children), Kind::ENUM_MEMBER),
        words(vocabulary::types(), Kind::STRUCT),
        words(vocabulary::functions(), Kind::FUNCTION),
        words(["absent", "true", "false", "llvm", "match"], Kind::KEYWORD),
    ]
    .concat()
}
