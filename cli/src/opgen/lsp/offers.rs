//! The groups of words that completion chooses among.

use super::outline::{Symbol, in_scope, local_names};
use lsp_types::{CompletionItem, CompletionItemKind as Kind, Documentation, SymbolKind};
use nvvm_opdefs::{
    Span,
    syntax::ast::{ExprKind, Field, Member},
    vocabulary,
};

pub type Items = Vec<CompletionItem>;

pub fn plain<'a>(words: impl IntoIterator<Item = &'a str>, kind: Kind) -> Items {
    words
        .into_iter()
        .map(|word| CompletionItem { label: word.into(), kind: Some(kind), ..Default::default() })
        .collect()
}

pub fn keywords(words: &[&str]) -> Items {
    plain(words.iter().copied(), Kind::KEYWORD)
}

pub fn named<'a>(symbols: impl IntoIterator<Item = &'a Symbol>, kind: Kind) -> Items {
    let item = |symbol: &Symbol| CompletionItem {
        label: symbol.name.into(),
        kind: Some(kind),
        documentation: (!symbol.doc.is_empty()).then(|| Documentation::String(symbol.doc.join("\n"))),
        ..Default::default()
    };
    symbols.into_iter().map(item).collect()
}

/// The names that can be seen from the cursor.
pub struct Scope<'o> {
    pub outline: &'o [Symbol],
    pub cursor: Span,
}

impl Scope<'_> {
    pub fn declared(&self, kind: SymbolKind) -> impl Iterator<Item = &Symbol> {
        self.outline.iter().filter(move |symbol| symbol.kind == kind)
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        let members = in_scope(self.outline, self.cursor).into_iter().flat_map(|scope| scope.members);
        members.filter_map(|member| if let Member::Field(field) = member { Some(&**field) } else { None })
    }

    /// The fields that are declared with this keyword.
    pub fn fields_of(&self, keyword: &str) -> Items {
        plain(self.fields().filter(|field| field.keyword.text == keyword).map(|field| field.name.text), Kind::FIELD)
    }

    pub fn names(&self) -> Items {
        named(local_names(self.outline, self.cursor), Kind::FIELD)
    }

    /// The names that are known before the kernel runs, which operands and results are not.
    pub fn static_names(&self) -> Items {
        let values = [self.fields_of("operand"), self.fields_of("result")].concat();
        self.names().into_iter().filter(|name| values.iter().all(|value| value.label != name.label)).collect()
    }

    /// The values of an attribute's type, if they are words.
    pub fn cases_of_type(&self, name: &str) -> Option<Items> {
        let declared = self.declared(SymbolKind::ENUM).find(|symbol| symbol.name == name);
        let cases = declared.map(|declared| named(&declared.children, Kind::ENUM_MEMBER));
        cases.or_else(|| (name == "flag").then(|| keywords(&["true", "false"])))
    }

    pub fn cases_of_field(&self, name: &str) -> Option<Items> {
        let field = self.fields().find(|field| field.name.text == name && field.keyword.text == "attr")?;
        // With a domain, the type is the left side of `in`.
        let ty = if let ExprKind::Call(_, sides) = &field.ty.kind { sides.first()? } else { &field.ty };
        self.cases_of_type(ty.word()?.text)
    }

    pub fn types(&self) -> Items {
        [plain(vocabulary::types(), Kind::STRUCT), plain(["type", "element"], Kind::FUNCTION), self.static_names()]
            .concat()
    }

    /// What a statement or a term of a `does` block can start with.
    pub fn terms(&self) -> Items {
        let words = keywords(&["let", "if", "else", "for", "match", "true", "false", "absent"]);
        let functions = [
            plain(vocabulary::does_functions(), Kind::FUNCTION),
            named(self.declared(SymbolKind::METHOD), Kind::FUNCTION),
        ];
        [self.names(), functions.concat(), plain(vocabulary::does_words(), Kind::CONSTANT), words].concat()
    }

    /// What any expression can start with. A bare case cannot, since nothing tells its enum.
    pub fn values(&self) -> Items {
        let words = keywords(&["absent", "true", "false", "llvm", "match"]);
        [self.names(), plain(vocabulary::functions(), Kind::FUNCTION), words].concat()
    }
}
