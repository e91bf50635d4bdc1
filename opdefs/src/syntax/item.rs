//! Builds items and members from parse nodes.

use super::{
    Node, Reader, Rule,
    ast::*,
    expr::{parts, tight},
};
use std::iter::Peekable;

/// A node's children, taken in order.
struct Children<'a, I: Iterator<Item = Node>> {
    reader: &'a Reader,
    nodes: Peekable<I>,
}

impl<I: Iterator<Item = Node>> Children<'_, I> {
    fn take(&mut self, rule: Rule) -> Option<Node> {
        self.nodes.next_if(|node| node.as_rule() == rule)
    }

    fn all(&mut self, rule: Rule) -> Vec<Node> {
        std::iter::from_fn(|| self.take(rule)).collect()
    }

    fn word(&mut self) -> Option<Word> {
        self.take(Rule::word).map(|node| self.reader.word(&node))
    }

    /// The keyword, or the name, that a node starts with.
    fn first_word(&mut self) -> Option<Word> {
        self.nodes.next().map(|node| self.reader.word(&node))
    }

    fn words(&mut self) -> Vec<Word> {
        std::iter::from_fn(|| self.word()).collect()
    }

    fn expr(&mut self, rule: Rule) -> Option<Expr> {
        self.take(rule).and_then(|node| self.reader.expr(node))
    }

    fn exprs(&mut self, rule: Rule) -> Option<Vec<Expr>> {
        self.take(rule).and_then(|node| self.reader.exprs(node))
    }

    fn any_expr(&mut self) -> Option<Expr> {
        self.nodes.next().and_then(|node| self.reader.expr(node))
    }

    /// Pairs of a word and a value, to the end.
    fn settings(&mut self) -> Vec<(Word, Expr)> {
        std::iter::from_fn(|| self.word().zip(self.any_expr())).collect()
    }

    fn doc(&mut self) -> Doc {
        let line = |node: &Node| node.as_str()[3..].strip_prefix(' ').unwrap_or(&node.as_str()[3..]).trim_end();
        self.all(Rule::doc).iter().map(line).collect()
    }

    /// The parents, then the body.
    fn members(&mut self) -> Option<Vec<Member>> {
        let groups = [self.take(Rule::parents), self.take(Rule::body)];
        tight(groups.into_iter().flatten().flat_map(parts).map(|node| self.reader.member(node)))
    }
}

impl Reader {
    fn children(&self, node: Node) -> Children<'_, impl Iterator<Item = Node>> {
        Children { reader: self, nodes: parts(node).peekable() }
    }

    pub(super) fn item(&self, node: Node) -> Option<Item> {
        self.start_statement();
        let span = self.span(&node);
        let (doc, node) = if node.as_rule() == Rule::documented {
            let mut children = self.children(node);
            (children.doc(), children.nodes.next()?)
        } else {
            (Vec::new(), node)
        };
        let rule = node.as_rule();
        let mut c = self.children(node);
        let keyword = c.first_word()?;
        Some(match rule {
            Rule::include => Item::Include(c.any_expr()?),
            Rule::versions => Item::Versions(c.any_expr()?),
            Rule::target => Item::Target { name: c.word()?, settings: c.settings() },
            Rule::omit => Item::Omit {
                kind: c.word()?,
                pattern: c.any_expr()?,
                class: c.word(),
                reason: c.any_expr()?,
                when: c.any_expr(),
            },
            Rule::foreach => Item::Foreach {
                variable: c.word()?,
                values: c.any_expr()?,
                items: c.nodes.map(|node| self.item(node)).collect::<Option<_>>()?,
                span,
            },
            Rule::synonym => {
                let strings = vec![c.any_expr()?, c.any_expr()?, c.any_expr()?];
                let mut members = vec![Member::Note(Word { text: "spelt", span: keyword.span }, strings)];
                members.extend(c.members()?);
                let name = Expr { kind: ExprKind::Text(keyword.text), span: keyword.span };
                Item::Op(Op { kind: OpKind::Synonym, doc, name, rust_name: None, members, span })
            }
            Rule::op | Rule::instruction => Item::Op(Op {
                kind: if rule == Rule::op { OpKind::Op } else { OpKind::Instruction },
                doc,
                name: c.any_expr()?,
                rust_name: c.expr(Rule::rust_name),
                members: c.members()?,
                span,
            }),
            Rule::function => {
                let name = c.word()?;
                let params = c.take(Rule::words).map(|node| self.children(node).words()).unwrap_or_default();
                Item::Function(Function { doc, name, params, body: c.any_expr()?, span })
            }
            Rule::class => {
                let name = c.word()?;
                let param = |node: Node| {
                    let mut c = self.children(node);
                    Some((c.word()?, c.any_expr()))
                };
                let params = c.take(Rule::params).into_iter().flat_map(parts).map(param).collect::<Option<_>>()?;
                Item::Class(Class { name, is_trait: keyword.text == "trait", params, members: c.members()?, span })
            }
            _ => {
                let case = |node: Node| {
                    let mut c = self.children(node);
                    Some(Case { doc: c.doc(), name: c.word()?, spellings: c.settings() })
                };
                Item::Enum(Enum {
                    doc,
                    name: c.word()?,
                    format: c.expr(Rule::string),
                    cases: c.nodes.map(case).collect::<Option<_>>()?,
                    span,
                })
            }
        })
    }

    fn member(&self, node: Node) -> Option<Member> {
        self.start_statement();
        let rule = node.as_rule();
        let mut c = self.children(node);
        let doc = c.doc();
        let keyword = c.first_word()?;
        Some(match rule {
            Rule::parent => Member::Use(keyword, c.exprs(Rule::type_arguments).unwrap_or_default()),
            Rule::use_class => self.member(c.nodes.next()?)?,
            Rule::does => Member::Does(c.any_expr()?),
            Rule::binding => Member::Let(c.word()?, c.any_expr()?),
            Rule::check => Member::Check {
                holds: c.any_expr()?,
                message: c.any_expr()?,
                unenforced: c.take(Rule::unenforced).is_some(),
            },
            Rule::lacks => Member::Lacks { kinds: c.words(), when: c.expr(Rule::condition), reason: c.any_expr() },
            Rule::means => Member::Means(Box::new(Means {
                fields: self.children(c.take(Rule::words)?).words(),
                meaning: c.word()?,
                argument: c.take(Rule::expr).and_then(|node| self.expr(node)),
                when: c.expr(Rule::condition),
            })),
            Rule::note => Member::Note(keyword, tight(c.nodes.map(|node| self.expr(node)))?),
            Rule::effects => Member::Effects(tight(c.nodes.map(|node| self.effect(node)))?),
            Rule::requires => Member::Requires {
                demands: tight(c.all(Rule::demand).into_iter().map(|node| self.demand(node)))?,
                when: c.any_expr(),
            },
            Rule::table => {
                let mut words = || c.take(Rule::words).map(|node| self.children(node).words()).unwrap_or_default();
                let (keys, columns) = (words(), words());
                let row = |node: Node| {
                    self.start_statement();
                    let (span, mut c) = (self.span(&node), self.children(node));
                    Some((c.exprs(Rule::cells)?, c.exprs(Rule::cells).unwrap_or_default(), span))
                };
                Member::Table(Table { keys, columns, rows: c.nodes.map(row).collect::<Option<_>>()? })
            }
            Rule::lower => Member::Lower(Box::new(self.lower(keyword, c)?)),
            _ => Member::Field(Box::new(self.field(doc, keyword, c)?)),
        })
    }

    fn field(&self, doc: Doc, keyword: Word, mut c: Children<impl Iterator<Item = Node>>) -> Option<Field> {
        let (name, optional, count) = (c.word()?, c.take(Rule::optional).is_some(), c.expr(Rule::count));
        let tied = c.nodes.peek()?.as_rule() == Rule::tied;
        let ty = c.any_expr()?;
        let mut field =
            Field { doc, keyword, name, optional, count, ty, tied, default: None, when: None, unenforced: false };
        for clause in c.nodes {
            match clause.as_rule() {
                Rule::default => field.default = self.expr(clause),
                Rule::condition => field.when = self.expr(clause),
                _ => field.unenforced = true,
            }
        }
        Some(field)
    }

    fn effect(&self, node: Node) -> Option<Effect> {
        let mut c = self.children(node);
        let place = |node: Node| {
            let mut c = self.children(node);
            Some((c.first_word()?, c.word()))
        };
        Some(Effect { name: c.word()?, places: tight(c.all(Rule::place).into_iter().map(place))?, when: c.any_expr() })
    }

    fn demand(&self, node: Node) -> Option<(Word, Demand)> {
        let mut c = self.children(node);
        let subject = c.word()?;
        match c.take(Rule::among) {
            Some(among) => Some((subject, Demand::Among(self.children(among).words()))),
            None if c.take(Rule::at_most).is_some() => Some((subject, Demand::AtMost(c.any_expr()?))),
            None => Some((subject, Demand::AtLeast(c.any_expr()?))),
        }
    }

    fn lower(&self, keyword: Word, mut c: Children<impl Iterator<Item = Node>>) -> Option<Lower> {
        let attribute = |node: Node| {
            let mut c = self.children(node);
            let name = c.word()?;
            Some((name, c.any_expr().unwrap_or(Expr { kind: ExprKind::Word(name.text), span: name.span })))
        };
        let option = |node: Node| {
            let mut c = self.children(node);
            Some((c.word()?, c.exprs(Rule::operands).unwrap_or_default()))
        };
        Some(Lower {
            keyword,
            form: c.word()?,
            text: c.expr(Rule::string),
            operands: c.exprs(Rule::operands),
            attributes: tight(c.take(Rule::attributes).into_iter().flat_map(parts).map(attribute))?,
            options: c.all(Rule::option).into_iter().map(option).collect::<Option<_>>()?,
            when: c.any_expr(),
        })
    }
}
