//! A file as written.

use crate::{diagnostic::Diagnostic, source::Span};

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub text: &'static str,
    pub span: Span,
}

/// The lines of a doc comment, without their slashes.
pub type Doc = Vec<&'static str>;

#[derive(Debug)]
pub enum Item {
    Include(Expr),
    Foreach {
        variable: Word,
        values: Expr,
        items: Vec<Item>,
        span: Span,
    },
    Op(Op),
    Class(Class),
    Enum(Enum),
    Function(Function),
    Target {
        name: Word,
        settings: Vec<(Word, Expr)>,
    },
    Versions(Expr),
    Omit {
        kind: Word,
        pattern: Expr,
        class: Option<Word>,
        reason: Expr,
        when: Option<Expr>,
    },
    /// A class, an enum or a function with a syntax error.
    Broken {
        name: &'static str,
        error: Diagnostic,
    },
}

#[derive(Debug)]
pub struct Op {
    pub kind: OpKind,
    pub doc: Doc,
    pub name: Expr,
    pub rust_name: Option<Expr>,
    /// Parents come first, as `Member::Use`.
    pub members: Vec<Member>,
    pub span: Span,
}

/// The items that are written like an op, and checked into a table like one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OpKind {
    Op,
    Instruction,
    /// Its three strings are its first member, as a `spelt` note.
    Synonym,
}

#[derive(Debug)]
pub struct Class {
    pub name: Word,
    pub is_trait: bool,
    pub params: Vec<(Word, Option<Expr>)>,
    pub members: Vec<Member>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Enum {
    pub doc: Doc,
    pub name: Word,
    pub format: Option<Expr>,
    pub cases: Vec<Case>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Function {
    pub doc: Doc,
    pub name: Word,
    pub params: Vec<Word>,
    pub body: Expr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Case {
    pub doc: Doc,
    pub name: Word,
    pub spellings: Vec<(Word, Expr)>,
}

#[derive(Debug)]
pub enum Member {
    Use(Word, Vec<Expr>),
    Field(Box<Field>),
    Let(Word, Expr),
    Table(Table),
    Check {
        holds: Expr,
        message: Expr,
        unenforced: bool,
    },
    Effects(Vec<Effect>),
    Requires {
        demands: Vec<(Word, Demand)>,
        when: Option<Expr>,
    },
    Lower(Box<Lower>),
    Does(Expr),
    Lacks {
        kinds: Vec<Word>,
        when: Option<Expr>,
        reason: Option<Expr>,
    },
    Means(Box<Means>),
    /// `ptx`, `spelt`, `differs`, `alias`, `fragments` or `unknown`, and its arguments.
    Note(Word, Vec<Expr>),
}

#[derive(Debug)]
pub struct Field {
    pub doc: Doc,
    pub keyword: Word,
    pub name: Word,
    pub optional: bool,
    pub count: Option<Expr>,
    /// The type, with its domain if it has one: `int in 0..=7`. For a tied result, the operand.
    pub ty: Expr,
    pub tied: bool,
    pub default: Option<Expr>,
    pub when: Option<Expr>,
    pub unenforced: bool,
}

#[derive(Debug)]
pub struct Means {
    pub fields: Vec<Word>,
    pub meaning: Word,
    pub argument: Option<Expr>,
    pub when: Option<Expr>,
}

#[derive(Debug)]
pub struct Table {
    pub keys: Vec<Word>,
    pub columns: Vec<Word>,
    pub rows: Vec<(Vec<Expr>, Vec<Expr>, Span)>,
}

#[derive(Debug)]
pub struct Effect {
    pub name: Word,
    pub places: Vec<(Word, Option<Word>)>,
    pub when: Option<Expr>,
}

#[derive(Debug)]
pub enum Demand {
    AtLeast(Expr),
    AtMost(Expr),
    Among(Vec<Word>),
}

#[derive(Debug)]
pub struct Lower {
    pub keyword: Word,
    pub form: Word,
    pub text: Option<Expr>,
    pub operands: Option<Vec<Expr>>,
    pub attributes: Vec<(Word, Expr)>,
    pub options: Vec<(Word, Vec<Expr>)>,
    pub when: Option<Expr>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    /// A number as written: an integer, or a PTX version.
    Number(&'static str),
    Word(&'static str),
    Text(&'static str),
    /// Pieces of text, and holes.
    Template(Vec<Expr>),
    Hole(&'static str, Box<Expr>),
    List(Vec<Expr>),
    /// A function, a type with arguments, or an operator.
    Call(Word, Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Match(Box<Expr>, Vec<(Expr, Expr)>),
    /// Only `does` and functions have this.
    Statement(Box<Statement>),
}

#[derive(Debug)]
pub enum Statement {
    Block(Vec<Expr>),
    Let(Word, Expr),
    Assign(Expr, Expr),
    /// A loop, or a list that one makes: its variable, its values and its body.
    For(Word, Expr, Expr),
}

impl Expr {
    pub fn word(&self) -> Option<Word> {
        match self.kind {
            ExprKind::Word(text) => Some(Word { text, span: self.span }),
            _ => None,
        }
    }
}
