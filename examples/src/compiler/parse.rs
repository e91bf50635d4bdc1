//! Reads a program.

use super::ir::{Id, Inst, Statement};
use nvvm_ops::{ShflKind, ValueType};
use std::collections::HashMap;

#[derive(Default)]
struct Parser<'s> {
    program: Vec<Statement>,
    names: HashMap<&'s str, Id>,
    line: u32,
}

/// The statements of a program, or an error that starts with its line's number.
pub fn parse(source: &str) -> Result<Vec<Statement>, String> {
    let mut parser = Parser::default();
    for (line, text) in (1..).zip(source.trim_start_matches('\u{feff}').lines()) {
        parser.line = line;
        let words: Vec<&str> = text.split('#').next().unwrap_or_default().split_whitespace().collect();
        parser.statement(&words).map_err(|message| format!("{line}: {message}"))?;
    }
    Ok(parser.program)
}

impl<'s> Parser<'s> {
    fn push(&mut self, inst: Inst) -> Id {
        self.program.push(Statement { inst, line: self.line });
        self.program.len() - 1
    }

    fn named(&self, name: &str, wants_time: bool) -> Result<Id, String> {
        let id = *self.names.get(name).ok_or_else(|| format!("`{name}` has no value yet"))?;
        match (self.program[id].inst == Inst::Now, wants_time) {
            (true, false) => Err(format!("`{name}` is a time, which only `time` takes")),
            (false, true) => Err(format!("`{name}` is not a time; read one with `clock`")),
            _ => Ok(id),
        }
    }

    fn own_element(&mut self, parameter: usize, of: ValueType) -> Id {
        let (base, index) = (self.push(Inst::Parameter(parameter)), self.push(Inst::Thread));
        self.push(Inst::Element { base, index, of })
    }

    fn statement(&mut self, words: &[&'s str]) -> Result<(), String> {
        let (value, addr) = match *words {
            [] => return Ok(()),
            [name, "=", ref rest @ ..] => {
                let inst = self.expression(rest)?;
                let id = self.push(inst);
                self.names.insert(name, id);
                return Ok(());
            }
            ["store", name] => (self.named(name, false)?, self.own_element(1, ValueType::F32)),
            ["time", from, to] => {
                let elapsed = self.push(Inst::Sub { a: self.named(to, true)?, b: self.named(from, true)? });
                (elapsed, self.own_element(2, ValueType::I64))
            }
            _ => return Err("expected `name = ..`, `store name` or `time from to`".into()),
        };
        self.push(Inst::Store { value, addr });
        Ok(())
    }

    fn expression(&mut self, words: &[&str]) -> Result<Inst, String> {
        Ok(match *words {
            ["load"] => Inst::Load { addr: self.own_element(0, ValueType::F32) },
            ["clock"] => Inst::Now,
            ["add", a, b] => Inst::Add { a: self.named(a, false)?, b: self.named(b, false)? },
            ["mul", a, b] => Inst::Mul { a: self.named(a, false)?, b: self.named(b, false)? },
            ["shuffle", value, distance] => {
                let distance = distance
                    .parse()
                    .ok()
                    .filter(|distance| (0..32).contains(distance))
                    .ok_or("a shuffle's distance is 0 to 31")?;
                let [mask, offset, clamp] = [-1, distance, 31].map(|number| self.push(Inst::Int(number)));
                Inst::Shuffle { kind: ShflKind::Bfly, mask, value: self.named(value, false)?, offset, clamp }
            }
            [number] => {
                Inst::Float(number.parse().map_err(|_| format!("`{number}` is not a number, `load` or `clock`"))?)
            }
            _ => return Err("expected a number, `load`, `clock`, `add a b`, `mul a b` or `shuffle x n`".into()),
        })
    }
}
