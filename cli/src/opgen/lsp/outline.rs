//! The names that a file declares, as a tree.

use lsp_types::SymbolKind;
use nvvm_opdefs::{
    Checked, Span,
    syntax::ast::{Expr, ExprKind, Item, Member, OpKind, Statement, Word},
};

pub struct Symbol {
    pub name: &'static str,
    pub kind: SymbolKind,
    pub name_span: Span,
    /// The whole declaration.
    pub span: Span,
    pub doc: &'static [&'static str],
    /// Those of an op or a class.
    pub members: &'static [Member],
    pub children: Vec<Symbol>,
}

impl Symbol {
    fn new(name: Word, kind: SymbolKind, doc: &'static [&'static str]) -> Self {
        Self { name: name.text, kind, name_span: name.span, span: name.span, doc, members: &[], children: Vec::new() }
    }

    /// This symbol and all that are inside it, outermost first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::all)).collect()
    }
}

/// The symbols of each file.
pub fn outline(checked: &Checked) -> Vec<Symbol> {
    let of_file = |(items, source): (&&'static [Item], &nvvm_opdefs::Source)| symbols(items, source.text);
    checked.items.iter().zip(&checked.definitions.sources).flat_map(of_file).collect()
}

fn symbols(items: &'static [Item], text: &'static str) -> Vec<Symbol> {
    let symbol = |item: &'static Item| match item {
        Item::Op(op) if op.kind != OpKind::Synonym => {
            let name = Word { text: &text[op.name.span.start..op.name.span.end], span: op.name.span };
            let children = op.members.iter().flat_map(declared_by).collect();
            Some(Symbol {
                span: op.span,
                members: &op.members,
                children,
                ..Symbol::new(name, SymbolKind::FUNCTION, &op.doc)
            })
        }
        Item::Class(class) => {
            let params = class.params.iter().map(|(name, _)| Symbol::new(*name, SymbolKind::TYPE_PARAMETER, &[]));
            let children = params.chain(class.members.iter().flat_map(declared_by)).collect();
            Some(Symbol {
                span: class.span,
                members: &class.members,
                children,
                ..Symbol::new(class.name, SymbolKind::CLASS, &[])
            })
        }
        Item::Enum(declared) => {
            let children =
                declared.cases.iter().map(|case| Symbol::new(case.name, SymbolKind::ENUM_MEMBER, &case.doc)).collect();
            Some(Symbol {
                span: declared.span,
                children,
                ..Symbol::new(declared.name, SymbolKind::ENUM, &declared.doc)
            })
        }
        Item::Function(function) => {
            let params = function.params.iter().map(|name| Symbol::new(*name, SymbolKind::VARIABLE, &[]));
            let children = params.chain(variables(&function.body)).collect();
            Some(Symbol {
                span: function.span,
                children,
                ..Symbol::new(function.name, SymbolKind::METHOD, &function.doc)
            })
        }
        Item::Foreach { variable, items, span, .. } => Some(Symbol {
            span: *span,
            children: symbols(items, text),
            ..Symbol::new(*variable, SymbolKind::ARRAY, &[])
        }),
        Item::Target { name, .. } => Some(Symbol::new(*name, SymbolKind::CONSTANT, &[])),
        _ => None,
    };
    items.iter().filter_map(symbol).collect()
}

fn declared_by(member: &'static Member) -> Vec<Symbol> {
    match member {
        Member::Field(field) => vec![Symbol::new(field.name, SymbolKind::FIELD, &field.doc)],
        Member::Let(name, _) => vec![Symbol::new(*name, SymbolKind::VARIABLE, &[])],
        Member::Does(body) => variables(body),
        Member::Table(table) => {
            table.columns.iter().map(|name| Symbol::new(*name, SymbolKind::VARIABLE, &[])).collect()
        }
        _ => Vec::new(),
    }
}

/// The variables that a `does` block or a function declares.
fn variables(body: &'static Expr) -> Vec<Symbol> {
    let (declared, inner): (Option<&Word>, Vec<&Expr>) = match &body.kind {
        ExprKind::Statement(statement) => match &**statement {
            Statement::Block(all) => (None, all.iter().collect()),
            Statement::Let(name, value) => (Some(name), vec![value]),
            Statement::For(name, _, body) => (Some(name), vec![body]),
            Statement::Assign(_, value) => (None, vec![value]),
        },
        ExprKind::If(_, then, otherwise) => (None, [&**then].into_iter().chain(otherwise.as_deref()).collect()),
        ExprKind::Call(_, all) | ExprKind::List(all) => (None, all.iter().collect()),
        _ => (None, Vec::new()),
    };
    let own = declared.map(|name| Symbol::new(*name, SymbolKind::VARIABLE, &[]));
    own.into_iter().chain(inner.into_iter().flat_map(variables)).collect()
}

/// Whether the cursor is in a span, or touches it.
pub fn touches(span: Span, cursor: Span) -> bool {
    span.file == cursor.file && (span.start..=span.end).contains(&cursor.start)
}

/// The ops, classes, enums and loops around the cursor, outermost first.
pub fn enclosing(outline: &[Symbol], cursor: Span) -> Vec<&Symbol> {
    let around = |symbol: &&Symbol| touches(symbol.span, cursor) && symbol.span != symbol.name_span;
    outline.iter().flat_map(Symbol::all).filter(around).collect()
}

/// The ops and classes whose members are in scope at the cursor: the one around it, and all that it uses.
pub fn in_scope(outline: &[Symbol], cursor: Span) -> Vec<&Symbol> {
    let mut found: Vec<&Symbol> =
        enclosing(outline, cursor).into_iter().filter(|symbol| symbol.kind != SymbolKind::ARRAY).collect();
    let mut next = 0;
    while let Some(symbol) = found.get(next) {
        for member in symbol.members {
            let Member::Use(name, _) = member else { continue };
            let is_it = |class: &&Symbol| class.kind == SymbolKind::CLASS && class.name == name.text;
            found.extend(outline.iter().find(is_it).filter(|_| !found.iter().any(is_it)));
        }
        next += 1;
    }
    found
}

/// The fields, lets, columns, parameters and loop variables that the cursor's place can name.
pub fn local_names(outline: &[Symbol], cursor: Span) -> Vec<&Symbol> {
    let loops = enclosing(outline, cursor).into_iter().filter(|symbol| symbol.kind == SymbolKind::ARRAY);
    let scopes = in_scope(outline, cursor).into_iter().enumerate();
    let names = scopes.flat_map(|(depth, scope)| {
        scope.children.iter().filter(move |name| depth == 0 || name.kind != SymbolKind::TYPE_PARAMETER)
    });
    names.chain(loops).collect()
}
