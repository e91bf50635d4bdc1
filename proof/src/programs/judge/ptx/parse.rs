//! Parses the PTX that LLVM writes, with the inline assembly in it.

use super::{
    code::{Action, Atom, Function, Instruction},
    integer::Type,
};
use std::collections::HashMap;

/// Of one function. Each has its place in every lane, and a declaration can ask for any number.
const MAX_REGISTERS: usize = 1 << 20;

/// Each function, or why it cannot be read.
pub struct Module(HashMap<String, Result<Function, String>>);

impl Module {
    pub fn parse(ptx: &str) -> Self {
        let tokens = tokens(ptx);
        let mut functions = HashMap::new();
        let mut rest = &tokens[..];
        while let Some(start) = rest.iter().position(|token| [".entry", ".func"].contains(token)) {
            rest = &rest[start + 1..];
            let (header, after) = rest.split_at(rest.iter().position(|token| ["{", ";"].contains(token)).unwrap_or(0));
            let mut depth = 0;
            let closes = |token: &&str| {
                depth += i32::from(*token == "{") - i32::from(*token == "}");
                depth == 0
            };
            let body = &after[..after.iter().position(closes).unwrap_or(0)];
            let returns = header.first() == Some(&"(");
            let name_at =
                if returns { header.iter().position(|token| *token == ")").map_or(0, |at| at + 1) } else { 0 };
            if let (Some(name), false) = (header.get(name_at), body.is_empty()) {
                functions.insert(name.to_string(), Parser::default().function(header, returns, &body[1..]));
            }
            rest = &after[body.len()..];
        }
        Self(functions)
    }

    pub fn function(&self, name: &str) -> Result<&Function, String> {
        self.0.get(name).ok_or_else(|| format!("the PTX has no function `{name}`"))?.as_ref().map_err(String::clone)
    }
}

fn tokens(text: &str) -> Vec<&str> {
    let (bytes, mut tokens, mut at) = (text.as_bytes(), Vec::new(), 0);
    while at < bytes.len() {
        let (start, rest) = (at, &text[at..]);
        if let Some((_, end)) = [("//", "\n"), ("/*", "*/")].iter().find(|(open, _)| rest.starts_with(open)) {
            at += rest.find(end).map_or(rest.len(), |length| length + end.len());
            continue;
        }
        loop {
            match bytes[at..] {
                [b':', b':', ..] => at += 2,
                [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'%' | b'.' | 128.., ..] => at += 1,
                _ => break,
            }
        }
        at = at.max(start + 1);
        if !bytes[start].is_ascii_whitespace() {
            tokens.push(&text[start..at]);
        }
    }
    tokens
}

fn number(token: &str) -> Option<u128> {
    let digits = token.strip_suffix('U').unwrap_or(token);
    match digits.get(..2) {
        Some("0x" | "0X" | "0f" | "0F" | "0d" | "0D") => u128::from_str_radix(&digits[2..], 16).ok(),
        _ => digits.parse().ok(),
    }
}

/// The names that one pair of braces declares.
#[derive(Default)]
struct Scope<'t> {
    registers: HashMap<&'t str, usize>,
    /// For `%r<9>`, the first register and the count.
    families: HashMap<&'t str, (usize, usize)>,
    labels: HashMap<&'t str, usize>,
    /// Branches that have not found their labels yet.
    jumps: Vec<(usize, &'t str)>,
}

#[derive(Default)]
struct Parser<'t> {
    function: Function,
    scope: Scope<'t>,
    outer: Vec<Scope<'t>>,
}

impl<'t> Parser<'t> {
    fn function(mut self, header: &[&'t str], returns: bool, mut body: &[&'t str]) -> Result<Function, String> {
        for declaration in header.split(|token| ["(", ")", ","].contains(token)) {
            if declaration.first() == Some(&".param") {
                self.function.parameters.push(self.function.widths.len());
                self.declare(declaration)?;
            }
        }
        if returns && !self.function.parameters.is_empty() {
            self.function.result = Some(self.function.parameters.remove(0));
        }
        while !body.is_empty() {
            let length = match body {
                ["{", ..] => {
                    self.outer.push(std::mem::take(&mut self.scope));
                    1
                }
                ["}", ..] => {
                    let open = self.link_jumps();
                    self.scope = self.outer.pop().unwrap_or_default();
                    self.scope.jumps.extend(open);
                    1
                }
                [label, ":", ..] => {
                    self.scope.labels.insert(label, self.function.code.len());
                    2
                }
                _ => {
                    let length = body.iter().position(|token| *token == ";").ok_or("a statement has no end")?;
                    self.statement(&body[..length])?;
                    length + 1
                }
            };
            body = &body[length..];
        }
        match self.link_jumps().first() {
            Some((_, label)) => Err(format!("there is no label `{label}`")),
            None => Ok(self.function),
        }
    }

    /// Gives back the branches whose labels are not in this scope.
    fn link_jumps(&mut self) -> Vec<(usize, &'t str)> {
        let mut jumps = std::mem::take(&mut self.scope.jumps);
        jumps.retain(|(at, label)| {
            self.scope.labels.get(label).map(|to| self.function.code[*at].action = Action::Jump(*to)).is_none()
        });
        jumps
    }

    fn declare(&mut self, tokens: &[&'t str]) -> Result<(), String> {
        let unreadable = || format!("cannot read the declaration `{}`", tokens.join(" "));
        let types = tokens.iter().flat_map(|token| token.strip_prefix('.')).flat_map(|words| words.split('.'));
        let bits = types.filter_map(Type::parse).next().ok_or_else(unreadable)?.bits;
        let names = tokens.iter().position(|token| !token.starts_with('.') && number(token).is_none());
        for declared in tokens[names.ok_or_else(unreadable)?..].split(|token| *token == ",") {
            let first = self.function.widths.len();
            let count = match *declared {
                [name] => {
                    self.scope.registers.insert(name, first);
                    1
                }
                [family, "<", count, ">"] => {
                    let room = MAX_REGISTERS.saturating_sub(first);
                    let count = count.parse().ok().filter(|count| *count <= room).ok_or_else(unreadable)?;
                    self.scope.families.insert(family, (first, count));
                    count
                }
                _ => return Err(unreadable()),
            };
            self.function.widths.resize(first + count, bits);
        }
        Ok(())
    }

    fn register(&self, name: &str) -> Option<usize> {
        let (family, index) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        std::iter::once(&self.scope).chain(self.outer.iter().rev()).find_map(|scope| {
            let numbered = || {
                let (first, count) = scope.families.get(family)?;
                index.parse().ok().filter(|index: &usize| index < count).map(|index| first + index)
            };
            scope.registers.get(name).copied().or_else(numbered)
        })
    }

    fn statement(&mut self, tokens: &[&'t str]) -> Result<(), String> {
        let (guard, name, rest) = match tokens {
            [] | [".pragma" | ".local", ..] => return Ok(()),
            [first, ..] if first.starts_with(".reg") || first.starts_with(".param") => return self.declare(tokens),
            ["@", "!", guard, name, rest @ ..] => (Some(self.atom(&["!", guard])?), name, rest),
            ["@", guard, name, rest @ ..] => (Some(self.atom(&[guard])?), name, rest),
            [name, rest @ ..] => (None, name, rest),
        };
        let mut depth = 0;
        let ends_operand = |token: &&str| {
            depth += i32::from(["{", "[", "("].contains(token)) - i32::from(["}", "]", ")"].contains(token));
            depth == 0 && *token == ","
        };
        let mut operands = Vec::new();
        for operand in rest.split(ends_operand).filter(|operand| !operand.is_empty()) {
            let mut atoms = Vec::new();
            for tokens in operand.split(|token| ["{", "}", "[", "]", "(", ")", ",", "|"].contains(token)) {
                self.push_atoms(tokens, &mut atoms)?;
            }
            operands.push(atoms);
        }
        let instruction = Instruction::new(name.to_string(), guard, operands);
        if let Action::Jump(_) = instruction.action {
            self.scope.jumps.push((self.function.code.len(), rest.first().unwrap_or(&"")));
        }
        self.function.code.push(instruction);
        Ok(())
    }

    /// A register's sign and its selector, as in `-%r1.b0`, become atoms of their own.
    fn push_atoms(&self, tokens: &[&str], atoms: &mut Vec<Atom>) -> Result<(), String> {
        let selected = tokens.first().and_then(|word| word.split_once('.'));
        match (tokens, selected.and_then(|(name, selector)| Some((self.register(name)?, selector)))) {
            ([], _) => {}
            (["-", name], _) if number(name).is_none() => {
                atoms.push(Atom::Name("-".into()));
                self.push_atoms(&[name], atoms)?;
            }
            ([_], Some((register, selector))) => {
                atoms.extend([Atom::Register(register, 0), Atom::Name(selector.into())])
            }
            _ => atoms.push(self.atom(tokens)?),
        }
        Ok(())
    }

    fn atom(&self, tokens: &[&str]) -> Result<Atom, String> {
        let signed = |tokens: &[&str]| match tokens {
            [digits] => number(digits),
            ["-", digits] => number(digits).map(u128::wrapping_neg),
            _ => None,
        };
        let read = || match tokens {
            _ if signed(tokens).is_some() => signed(tokens).map(Atom::Number),
            [name] => {
                Some(self.register(name).map_or_else(|| Atom::Name(name.to_string()), |at| Atom::Register(at, 0)))
            }
            ["!", name] => self.register(name).map(Atom::Negated),
            [name, "+", offset @ ..] => Some(Atom::Register(self.register(name)?, signed(offset)? as i64)),
            // A modifier that follows an operand.
            [modifier, ..] if modifier.starts_with('.') => Some(Atom::Name(tokens.concat())),
            _ => None,
        };
        read().ok_or_else(|| format!("cannot read the operand `{}`", tokens.concat()))
    }
}
