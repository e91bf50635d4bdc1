//! Writes what was discovered as a draft.

use super::{
    Discovery,
    statement::{Operand, Statement},
};
use crate::sync::names::{Taken, identifier};
use nvvm_model::support::comma_list;
use nvvm_opdefs::{Definitions, names::camel_case};

pub struct Drafter(Taken);

/// A name, with its cell in every row.
type Column = (String, Vec<String>);

/// One op's parts, in the order in which they are printed.
#[derive(Default)]
struct Draft {
    enums: String,
    attributes: Vec<String>,
    keys: Vec<Column>,
    columns: Vec<Column>,
    members: Vec<String>,
    unknown: Vec<String>,
}

fn distinct(cells: &[String]) -> Vec<&String> {
    let mut seen = std::collections::HashSet::new();
    cells.iter().filter(|cell| seen.insert(*cell)).collect()
}

impl Draft {
    /// An expression for something that may differ from row to row.
    fn varying(&mut self, name: String, cells: Vec<String>) -> String {
        if let [only] = distinct(&cells)[..] {
            return only.clone();
        }
        self.columns.push((name.clone(), cells));
        name
    }

    /// Declares one operand, and gives its place in the assembly.
    fn operand(&mut self, place: usize, is_result: bool, rows: &[&Statement]) -> String {
        let (role, name) =
            if is_result { ("result", format!("out{place}")) } else { ("operand", format!("in{place}")) };
        let of_rows = |part: fn(u32, usize) -> String| {
            Vec::from_iter(rows.iter().map(|row| match row.operands[place] {
                Operand::Vector(bits, count) => part(bits, count),
                Operand::Register(bits) => part(bits, 1),
                _ => String::new(),
            }))
        };
        let ty = self.varying(format!("{name}_type"), of_rows(|bits, _| format!("i{bits}")));
        let (declared, written) = match rows[0].operands[place] {
            Operand::Register(_) => (format!("{role} {name}: {ty};"), format!("{{{name}}}")),
            Operand::Vector(..) => {
                let count = self.varying(format!("{name}_count"), of_rows(|_, count| count.to_string()));
                (format!("{role} {name}[{count}]: {ty};"), format!("{{{name}}}"))
            }
            Operand::Immediate(value) => {
                self.unknown.push(format!("the values that `{name}` may take"));
                (format!("attr {name}: int in [{value}];"), format!("{{{name}}}"))
            }
            Operand::Address => {
                self.unknown.push(format!("the address space of `{name}`"));
                (format!("operand {name}: ptr<generic>;"), format!("[{{{name}}}]"))
            }
            Operand::Handle => {
                self.members.push(format!("operand {name}: i32;"));
                (format!("operand {name}_offset: i64;"), format!("[{{{name}}}, {{{name}_offset}}]"))
            }
        };
        self.members.push(declared);
        written
    }

    fn table(&self, rows: usize) -> Option<String> {
        let whole: usize = self.keys.iter().map(|(_, cells)| distinct(cells).len()).product();
        let line = |cell: &dyn Fn(&Column) -> String| {
            let [keys, columns] = [&self.keys, &self.columns].map(|side| comma_list(side.iter().map(cell)));
            if columns.is_empty() { keys } else { format!("{keys} -> {columns}") }
        };
        let body: String =
            (0..rows).map(|row| format!("        {};\n", line(&|(_, cells)| cells[row].clone()))).collect();
        ((1..whole).contains(&rows) || !self.columns.is_empty())
            .then(|| format!("table {} {{\n{body}    }}", line(&|(name, _)| name.clone())))
    }
}

impl Drafter {
    pub fn new(definitions: &Definitions) -> Self {
        Self(Taken::by(definitions))
    }

    /// Declares an attribute for a place in the name, unless one word fills it. Gives what stands there.
    fn word(&mut self, draft: &mut Draft, op: &str, name: String, words: Vec<String>) -> String {
        let choices = distinct(&words);
        if let [only] = choices[..] {
            return only.clone();
        }
        let cases = choices.iter().map(|word| match identifier(word) {
            own if own == **word => own,
            own => format!("{own} ptx \"{word}\""),
        });
        let ty = self.0.type_name(&camel_case(&format!("{op}_{name}")));
        draft.enums += &format!("\nenum {ty} {{ {} }}\n", comma_list(cases));
        draft.attributes.push(format!("attr {name}: {ty};"));
        draft.keys.push((name.clone(), words.iter().map(|word| identifier(word)).collect()));
        format!("{{{name}}}")
    }

    pub fn op(&mut self, opcode: &str, discovery: Option<&Discovery>) -> String {
        let (head, rust_name) = self.0.op_name(opcode);
        let (mut draft, mut assembly) = (Draft::default(), opcode.to_string());
        let rows = discovery.into_iter().flat_map(|found| found.rows.iter().zip(&found.rules));
        let (rows, rules): (Vec<&Statement>, Vec<String>) =
            rows.filter_map(|(row, rule)| Some((row, rule.clone()?))).unzip();
        if let (Some(found), Some(first)) = (discovery, rows.first()) {
            for slot in 0..first.words().count() {
                let name =
                    slot.checked_sub(first.modifiers.len()).map_or(format!("mode{slot}"), |at| format!("type{at}"));
                let words = rows.iter().filter_map(|row| row.words().nth(slot).cloned()).collect();
                assembly += &format!(".{}", self.word(&mut draft, &rust_name, name, words));
            }
            let operands =
                (0..).zip(&found.is_result).map(|(place, is_result)| draft.operand(place, *is_result, &rows));
            assembly = format!("{assembly} {}", comma_list(operands)).trim_end().into();
            let different = distinct(&rules);
            let numbers = rules.iter().flat_map(|rule| different.iter().position(|own| *own == rule));
            draft.varying("rule".into(), numbers.map(|number| number.to_string()).collect());
            for (number, rule) in different.iter().enumerate() {
                let condition = if different.len() > 1 { format!(" if rule == {number}") } else { String::new() };
                draft.members.push(format!("requires {rule}{condition};"));
            }
            if !found.optional.is_empty() {
                draft
                    .unknown
                    .push(format!("which of these to offer, since ptxas takes each: {}", found.optional.join(" ")));
            }
        } else {
            draft.unknown.push("its modifiers, operands and `requires`: ptxas accepted no guess".into());
        }
        draft
            .unknown
            .extend(["its `effects` and `does` by the PTX ISA".into(), "its doc comment and its names".into()]);
        let table = draft.table(rows.len());
        let unknown = draft.unknown.iter().map(|what| format!("unknown \"{what}\";"));
        let members = draft.attributes.into_iter().chain(table).chain(draft.members).chain(unknown);
        let body: String =
            members.chain([format!("lower asm \"{assembly};\";")]).map(|one| format!("    {one}\n")).collect();
        format!("{}\nop {head} {{\n{body}}}\n", draft.enums)
    }
}
