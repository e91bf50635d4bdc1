//! Reads a whole PTX module into its variables and functions.

use super::{
    declaration::{Parsed, Syntax, Variable, count, split_bracketed, split_identifier},
    operand::split,
    statement::{Statement, statements},
};

#[derive(Debug, Default)]
pub struct Module<'t> {
    /// Such as `sm_90a`.
    pub target: &'t str,
    /// Each `.file`'s number, and what stands between its quotes.
    pub files: Vec<(u64, &'t str)>,
    pub variables: Vec<Variable<'t>>,
    pub functions: Vec<Function<'t>>,
    /// Each second name of a function, with its first.
    pub aliases: Vec<(&'t str, &'t str)>,
}

#[derive(Debug, Default)]
pub struct Function<'t> {
    pub name: &'t str,
    pub is_kernel: bool,
    pub results: Vec<Variable<'t>>,
    pub parameters: Vec<Variable<'t>>,
    /// Such as `reqntid`, each with its numbers.
    pub settings: Vec<(&'t str, Vec<u64>)>,
    /// With its outer braces. A declaration has none.
    pub body: Vec<Statement<'t>>,
}

/// A directive's name without its dot, and the rest.
pub fn split_directive(text: &str) -> (&str, &str) {
    split_identifier(text.trim_start().trim_start_matches('.'))
}

impl<'t> Module<'t> {
    /// `text` must be [without comments](super::statement::without_comments).
    pub fn parse(text: &'t str) -> Parsed<'t, Self> {
        let (mut module, mut all) = (Self::default(), statements(text));
        let mut has_version = false;
        while let Some(statement) = all.next() {
            match statement {
                Statement::Directive(text) if split_directive(text).0 == "version" => has_version = true,
                _ if statement.text().starts_with('\u{1b}') => {
                    return Err(Syntax::new(
                        statement.text(),
                        "this is a terminal's colour code; save the PTX without colours",
                    ));
                }
                _ if !has_version => return Err(Syntax::new(statement.text(), "PTX must start with `.version`")),
                Statement::Place(text) => module.place(text)?,
                Statement::Directive(text) => module.directive(text)?,
                Statement::Open(brace) => {
                    let function = module.functions.last_mut().filter(|function| function.body.is_empty());
                    let body = &mut function.ok_or_else(|| Syntax::new(brace, "this brace opens no function"))?.body;
                    let mut depth = 1;
                    body.push(statement);
                    while depth > 0 {
                        let inner = all.next().ok_or_else(|| Syntax::new(brace, "this brace is never closed"))?;
                        depth += i32::from(matches!(inner, Statement::Open(_)))
                            - i32::from(matches!(inner, Statement::Close(_)));
                        body.push(inner);
                    }
                }
                _ => return Err(Syntax::new(statement.text(), "this stands outside any function")),
            }
        }
        if module.target.is_empty() {
            return Err(Syntax::new(text, "PTX must start with `.version` and `.target`"));
        }
        Ok(module)
    }

    fn place(&mut self, text: &'t str) -> Parsed<'t, ()> {
        if let ("file", rest) = split_directive(text) {
            let (number, rest) = split_identifier(rest);
            self.files.push((count(number)?, rest.split('"').rev().nth(1).unwrap_or(rest)));
        }
        Ok(())
    }

    fn directive(&mut self, text: &'t str) -> Parsed<'t, ()> {
        let (mut word, mut rest) = split_directive(text);
        while ["visible", "extern", "weak", "common"].contains(&word) {
            (word, rest) = split_directive(rest);
        }
        match word {
            "target" => self.target = split(rest, ',').find(|name| name.contains('_')).unwrap_or(rest),
            "address_size" if count(rest)? != 64 => {
                return Err(Syntax::new(text, "only `.address_size 64` is supported"));
            }
            "address_size" | "section" | "pragma" => {}
            "alias" => self.aliases.extend(rest.split_once(',').map(|(new, old)| (new.trim(), old.trim()))),
            "entry" | "func" => self.functions.push(Function::header(rest, word == "entry")?),
            _ => self.variables.extend(Variable::parse(text)?),
        }
        Ok(())
    }

    /// Its definition, or else its declaration.
    pub fn function(&self, name: &str) -> Option<&Function<'t>> {
        let name = self.aliases.iter().find(|(new, _)| *new == name).map_or(name, |(_, old)| old);
        self.functions.iter().filter(|function| function.name == name).max_by_key(|function| function.body.len())
    }
}

impl<'t> Function<'t> {
    fn header(text: &'t str, is_kernel: bool) -> Parsed<'t, Self> {
        let list = |text: &'t str| match split_bracketed(text, '(', ')') {
            Some((inside, rest)) => {
                let all = split(inside, ',').map(Variable::parse).collect::<Parsed<Vec<_>>>()?;
                Ok((all.concat(), rest))
            }
            None => Ok((Vec::new(), text)),
        };
        let attributes = text.trim_start().strip_prefix(".attribute").and_then(|rest| split_bracketed(rest, '(', ')'));
        let (results, rest) = list(attributes.map_or(text, |(_, rest)| rest))?;
        let (name, rest) = split_identifier(rest);
        let (parameters, rest) = list(rest)?;
        let mut settings = rest.split('.');
        if let Some(extra) = settings.next().filter(|extra| name.is_empty() || !extra.trim().is_empty()) {
            return Err(Syntax::new(extra.trim_start(), "expected a function's name, and its parameters in brackets"));
        }
        let setting =
            |(word, numbers): (&'t str, &'t str)| Ok((word, split(numbers, ',').map(count).collect::<Parsed<_>>()?));
        let settings =
            settings.map(split_identifier).filter(|(word, _)| *word != "pragma").map(setting).collect::<Parsed<_>>()?;
        Ok(Self { name, is_kernel, results, parameters, settings, body: Vec::new() })
    }
}
