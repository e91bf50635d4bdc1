//! Writes a program's file.

use super::{MARK, squeezed, word};
use crate::programs::{
    ast::{Block, Cell, Helper, OpUse, Operand, Program, Statement, Taken, Test, Value},
    mlir::{Dress, module_body},
};
use nvvm_model::{
    Result,
    op::{Role, Variant},
};

impl Program {
    /// The file for a program, with a note at its top.
    pub fn case(&self, note: &str, dress: Dress) -> Result<String> {
        let version = self.target.ptx().map_or(String::new(), |version| format!(" {version}"));
        let mut lists = format!("(target {}{version})", self.target);
        self.variants.iter().for_each(|variant| lists += &write_variant(variant));
        for Helper { kind, may_inline, body } in &self.helpers {
            lists += &format!("\n(helper {} {may_inline} {})", word(kind), write_block(body));
        }
        lists += &format!("\n(kernel {})", write_block(&self.kernel));
        let commented = |mark: &str, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
        Ok(commented("// ", note) + &commented(MARK, &lists) + &module_body(self.mlir("k", dress)?))
    }
}

fn write_variant(variant: &Variant) -> String {
    let given = variant.fields().filter(|(field, value)| !field.is_result() && value.truth() == Some(true));
    let fields = given.map(|(field, value)| {
        let words: Vec<String> = match field.role {
            Role::Operand => value.types().iter().map(|ty| squeezed(ty.mlir())).collect(),
            _ => vec![squeezed(value)],
        };
        format!(" ({} {})", field.name, words.join(" "))
    });
    format!("\n(variant {}{})", variant.op.name, fields.collect::<String>())
}

fn write_block(block: &Block) -> String {
    let lines: String = block.iter().map(|statement| format!("\n({})", write_statement(statement))).collect();
    format!("({})", lines.replace('\n', "\n  "))
}

fn write_value(value: Value) -> String {
    match value {
        Value::Constant(constant) => constant.to_string(),
        Value::Parameter(index) => format!("p{index}"),
        Value::Variable(index) => format!("v{index}"),
        Value::Lane | Value::Counter => word(value),
    }
}

fn write_op(op: &OpUse) -> String {
    let operands = op.operands.iter().map(|operand| match operand {
        Operand::Input(number) => format!("input{number}"),
        Operand::Value(value) => write_value(*value),
        Operand::Constant(constant) => format!("#{constant}"),
        Operand::Pending(index) => format!("pending{index}"),
    });
    let result = op.result.map_or(String::new(), |Taken { to, result, part }| format!("v{to} {result} {part}"));
    format!("{} {} ({}) ({result})", op.variant, word(op.spelling), operands.collect::<Vec<_>>().join(" "))
}

fn write_statement(statement: &Statement) -> String {
    let cell = |cell: &Cell| {
        let (space, access) =
            (["global", "shared"][usize::from(cell.shared)], ["plain", "volatile"][usize::from(cell.volatile)]);
        format!("({space} {} {access})", cell.index)
    };
    match statement {
        Statement::Compute { to, operator, left, right } => {
            format!("set v{to} {} {} {}", word(operator), write_value(*left), write_value(*right))
        }
        Statement::Load { to, cell: from } => format!("load v{to} {}", cell(from)),
        Statement::Store { cell: to, value } => format!("store {} {}", cell(to), write_value(*value)),
        Statement::Op(op) => format!("op {}", write_op(op)),
        Statement::Async { start, meanwhile, wait } => {
            format!("async {} {} {}", write_op(start), write_block(meanwhile), write_op(wait))
        }
        Statement::Call { to, helper, argument } => format!("call v{to} {helper} {}", write_value(*argument)),
        Statement::If { style, test: Test { relation, left, right }, then, leave, otherwise } => {
            let test = format!("{} {} {}", word(relation), write_value(*left), write_value(*right));
            let leave = leave.map_or("else".into(), word);
            format!("if {} {test} {} {leave} {}", word(style), write_block(then), write_block(otherwise))
        }
        Statement::Loop { style, times, head, body } => {
            format!("loop {} {} {} {}", word(style), write_value(*times), write_block(head), write_block(body))
        }
    }
}
