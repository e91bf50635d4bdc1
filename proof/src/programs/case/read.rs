//! Reads a program back from its file.

use super::{MARK, squeezed, word};
use crate::programs::ast::{
    Block, CELLS, Cell, FunctionKind, Helper, Leave, OpUse, Operand, Operator, PARAMETERS, Program, Relation, Spelling,
    Statement, Style, Taken, Test, VARIABLES, Value, operand_types,
};
use nvvm_model::{
    Error, ErrorKind, Result,
    op::{self, OpInfo, Role, Ty, Variant},
    plan::result_types,
};
use std::fmt::Debug;

impl Program {
    /// Reads what [`Self::case`] wrote.
    pub fn from_case(text: &str, ops: &[&'static OpInfo]) -> Result<Self> {
        let lists: String = text.lines().filter_map(|line| line.strip_prefix(MARK)).collect::<Vec<_>>().join(" ");
        let lists = lists.replace('(', " ( ").replace(')', " ) ");
        let mut reader = Reader { words: lists.split_whitespace().peekable(), last: "" };
        let refuse = |message: String| {
            Error::new(ErrorKind::Argument, message)
                .with_help(format!("mend its `{MARK}` lines; an op's definition may have changed"))
        };
        let program = reader
            .program(ops)
            .ok_or_else(|| refuse(format!("cannot read this case's program at `{}`", reader.last)))?;
        if !program.statements().into_iter().all(|statement| program.has_all_of(statement)) {
            return Err(refuse("this case uses a variant, a helper, an operand or a result that it lacks".into()));
        }
        Ok(program)
    }

    /// Whether every number in a statement names something. A number can be any, since a person may have written it.
    fn has_all_of(&self, statement: &Statement) -> bool {
        let results = |op: &OpUse| self.variants.get(op.variant).map_or(0, |variant| result_types(variant).len());
        let fits = |op: &OpUse, pending: usize| {
            self.variants.get(op.variant).is_some_and(|variant| operand_types(variant).len() == op.operands.len())
                && op.result.is_none_or(|taken| taken.result < results(op))
                && !op.operands.iter().any(|operand| matches!(operand, Operand::Pending(index) if *index >= pending))
        };
        match statement {
            Statement::Op(op) => fits(op, 0),
            Statement::Async { start, wait, .. } => fits(start, 0) && fits(wait, results(start)),
            Statement::Call { helper, .. } => *helper < self.helpers.len(),
            _ => true,
        }
    }
}

struct Reader<'t> {
    words: std::iter::Peekable<std::str::SplitWhitespace<'t>>,
    last: &'t str,
}

impl<'t> Reader<'t> {
    fn next(&mut self) -> Option<&'t str> {
        self.last = self.words.next()?;
        Some(self.last)
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        (self.next()? == word).then_some(())
    }

    fn number(&mut self) -> Option<usize> {
        self.next()?.parse().ok()
    }

    fn among<T: Debug + Copy>(&mut self, cases: &[T]) -> Option<T> {
        let name = self.next()?;
        cases.iter().copied().find(|case| word(case) == name)
    }

    /// Items up to a closing parenthesis.
    fn rest<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.words.next_if_eq(&")").is_none() {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.expect("(")?;
        self.rest(item)
    }

    fn program(&mut self, ops: &[&'static OpInfo]) -> Option<Program> {
        let target = match self.list(Self::next)?[..] {
            ["target", gpu, version] => gpu.parse::<nvvm_model::Target>().ok()?.with_ptx(version.parse().ok()?),
            _ => return None,
        };
        let (mut variants, mut helpers) = (Vec::new(), Vec::new());
        loop {
            self.expect("(")?;
            match self.next()? {
                "variant" => variants.push(self.variant(ops)?),
                "helper" => {
                    let (kind, may_inline) =
                        (self.among(&[FunctionKind::Llvm, FunctionKind::Func])?, self.among(&[true, false])?);
                    helpers.push(Helper { kind, may_inline, body: self.block()? });
                    self.expect(")")?;
                }
                "kernel" => return Some(Program { target, variants, helpers, kernel: self.block()? }),
                _ => return None,
            }
        }
    }

    fn variant(&mut self, ops: &[&'static OpInfo]) -> Option<Variant> {
        let name = self.next()?;
        let mut variant = Variant::empty(ops.iter().find(|op| op.name == name)?);
        let given = self.rest(|reader| reader.list(Self::next))?;
        self.last = name;
        for (index, field) in variant.op.fields.iter().enumerate() {
            if let Some([_, words @ ..]) =
                given.iter().find(|list| list.first() == Some(&field.name)).map(Vec::as_slice)
            {
                let ty = |word: &&str| Ty::from_mlir(&word.replace('~', " ").replace('{', "(").replace('}', ")"));
                variant.values[index] = match field.role {
                    Role::Operand => op::Value::regs(index, words.iter().map(ty)),
                    Role::Int => op::Value::Int(words.first()?.parse().ok()?),
                    _ => variant.given_options(index).into_iter().find(|value| *words == [squeezed(value)])?,
                };
            }
            variant.complete(index);
        }
        variant.resolve().ok().map(|()| variant)
    }

    fn block(&mut self) -> Option<Block> {
        self.list(|reader| reader.list(Self::statement)?.pop())
    }

    fn variable(&mut self) -> Option<usize> {
        if let Value::Variable(index) = self.value()? { Some(index) } else { None }
    }

    fn value(&mut self) -> Option<Value> {
        read_value(self.next()?)
    }

    fn cell(&mut self) -> Option<Cell> {
        let [space, index, access] = self.list(Self::next)?[..] else { return None };
        let index = index.parse().ok().filter(|index| *index < CELLS)?;
        Some(Cell { shared: space == "shared", index, volatile: access == "volatile" })
    }

    fn op(&mut self) -> Option<OpUse> {
        let (variant, spelling) =
            (self.number()?, self.among(&[Spelling::Built, Spelling::Replaced, Spelling::Unflagged])?);
        let operands = self.list(|reader| {
            let word = reader.next()?;
            let constant = word.strip_prefix('#').and_then(|digits| digits.parse().ok()).map(Operand::Constant);
            let numbered =
                numbered(word, "input").map(Operand::Input).or(numbered(word, "pending").map(Operand::Pending));
            constant.or(numbered).or(read_value(word).map(Operand::Value))
        })?;
        let mut result = self
            .list(|reader| Some(Taken { to: reader.variable()?, result: reader.number()?, part: reader.number()? }))?;
        Some(OpUse { variant, operands, result: result.pop(), spelling })
    }

    fn statement(&mut self) -> Option<Statement> {
        let styles = [Style::Plain, Style::Structured, Style::Polled];
        Some(match self.next()? {
            "set" => Statement::Compute {
                to: self.variable()?,
                operator: self.among(&[Operator::Add, Operator::Xor, Operator::Multiply])?,
                left: self.value()?,
                right: self.value()?,
            },
            "load" => Statement::Load { to: self.variable()?, cell: self.cell()? },
            "store" => Statement::Store { cell: self.cell()?, value: self.value()? },
            "op" => Statement::Op(self.op()?),
            "async" => Statement::Async { start: self.op()?, meanwhile: self.block()?, wait: self.op()? },
            "call" => Statement::Call { to: self.variable()?, helper: self.number()?, argument: self.value()? },
            "if" => Statement::If {
                style: self.among(&styles)?,
                test: Test {
                    relation: self.among(&[Relation::Below, Relation::Equal, Relation::Overlaps])?,
                    left: self.value()?,
                    right: self.value()?,
                },
                then: self.block()?,
                leave: match self.words.next_if_eq(&"else") {
                    Some(_) => None,
                    None => Some(self.among(&[Leave::Break, Leave::Return])?),
                },
                otherwise: self.block()?,
            },
            "loop" => Statement::Loop {
                style: self.among(&styles)?,
                times: self.value()?,
                head: self.block()?,
                body: self.block()?,
            },
            _ => return None,
        })
    }
}

fn numbered(word: &str, prefix: &str) -> Option<usize> {
    word.strip_prefix(prefix)?.parse().ok()
}

fn read_value(text: &str) -> Option<Value> {
    let named = [Value::Lane, Value::Counter].into_iter().find(|value| word(value) == text);
    named
        .or(numbered(text, "p").filter(|index| *index < PARAMETERS).map(Value::Parameter))
        .or(numbered(text, "v").filter(|index| *index < VARIABLES).map(Value::Variable))
        .or(text.parse().ok().map(Value::Constant))
}
