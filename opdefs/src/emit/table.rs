//! Prints an op's description as a static. Each function takes the depth of the line on which its text starts.

use super::{Emitter, spaced};
use crate::{
    code::{self, list, string},
    names::rust_spelling,
};
use nvvm_model::{
    OpInfo, PtxVersion, Target,
    op::{Constraint, Effect, Expr, Field, Form, Lowering, Means, Place, Requirement, Role, Row, Table, Written},
    target::{Gpu, Platform},
};
use rustc_hash::FxHashMap;

pub(super) const IMPORTS: &str = "use ::nvvm_ops::__private::table::*;\n";

/// A list no longer than this is written again, though an earlier op has the same.
const LONGEST_REPEATED: usize = 48;

pub(super) fn static_name(op: &OpInfo) -> String {
    op.rust_name.to_ascii_uppercase()
}

/// Items in a slice that `open` starts and `close` ends.
pub(super) fn slice<T>(
    open: &str,
    items: &[T],
    close: &str,
    depth: usize,
    item: impl Fn(&T, usize) -> String,
) -> String {
    list(open, &items.iter().map(|one| item(one, depth + 1)).collect::<Vec<_>>(), close, depth)
}

pub(super) fn exprs(items: &[Expr], depth: usize) -> String {
    slice("&[", items, "]", depth, expr)
}

fn expr(value: &Expr, depth: usize) -> String {
    match *value {
        Expr::Absent => "Absent".into(),
        Expr::Bool(value) => format!("Bool({value})"),
        Expr::Int(value) => format!("Int({value})"),
        Expr::Word(word) => format!("Word({word:?})"),
        Expr::Text(text) => format!("Text({})", string(text, depth)),
        Expr::Field(index) => format!("Field({index})"),
        Expr::Let(index) => format!("Let({index})"),
        Expr::Column(table, column) => format!("Column({table}, {column})"),
        Expr::List(items) => slice("List(&[", items, "])", depth, expr),
        Expr::Concat(parts) => slice("Concat(&[", parts, "])", depth, expr),
        Expr::If(parts) => slice("If(&[", parts, "])", depth, expr),
        Expr::Affix(before, inner, after) => list(
            "Affix(",
            &[string(before, depth + 1), format!("&{}", expr(inner, depth + 1)), string(after, depth + 1)],
            ")",
            depth,
        ),
        Expr::Call(func, args) => slice(&format!("Call(Func::{func:?}, &["), args, "])", depth, expr),
    }
}

/// A struct's literal.
pub(super) fn literal(name: &str, members: &[(&str, String)], depth: usize) -> String {
    slice(&format!("{name} {{"), members, "}", depth, |(name, value), _| format!("{name}: {value}"))
}

/// A pair of some text and an expression.
fn pair(first: String, second: &Expr, depth: usize) -> String {
    list("(", &[first, expr(second, depth + 1)], ")", depth)
}

fn option(value: Option<String>) -> String {
    value.map_or("None".into(), |value| format!("Some({value})"))
}

fn target(target: Target) -> String {
    format!("Target::from_parts({}, Suffix::{:?})", target.sm(), target.suffix())
}

fn version(version: PtxVersion) -> String {
    format!("PtxVersion::from_number({})", version.number())
}

fn effect((effect, when): &(Effect, Expr), depth: usize) -> String {
    let place = |Place(resource, operand): Place| {
        format!("Place({}, {operand:?})", option(resource.map(|resource| format!("Resource::{resource:?}"))))
    };
    let effect = match *effect {
        Effect::Reads(read) => format!("Reads({})", place(read)),
        Effect::Writes(written) => format!("Writes({})", place(written)),
        other => format!("{other:?}"),
    };
    pair(format!("Effect::{effect}"), when, depth)
}

fn form(form: &Form, depth: usize) -> String {
    let inner = depth + 1;
    match form {
        Form::Dialect { name, operands, attributes, segments, packing } => {
            let attributes =
                slice("&[", attributes, "]", inner, |(name, value), depth| pair(format!("{name:?}"), value, depth));
            let members = [
                ("name", string(name, inner)),
                ("operands", exprs(operands, inner)),
                ("attributes", attributes),
                ("segments", segments.to_string()),
                ("packing", format!("Packing::{packing:?}")),
            ];
            literal("Form::Dialect", &members, depth)
        }
        Form::Intrinsic { name, operands } => {
            literal("Form::Intrinsic", &[("name", expr(name, inner)), ("operands", exprs(operands, inner))], depth)
        }
        Form::Asm { text, assume } => {
            literal("Form::Asm", &[("text", expr(text, inner)), ("assume", expr(assume, inner))], depth)
        }
    }
}

fn lowering(lowering: &Lowering, depth: usize) -> String {
    let inner = depth + 1;
    let members = [
        ("when", expr(&lowering.when, inner)),
        ("built", lowering.built.to_string()),
        ("form", form(&lowering.form, inner)),
        (
            "lacks",
            slice("&[", lowering.lacks, "]", inner, |(lack, when), depth| pair(format!("Lack::{lack:?}"), when, depth)),
        ),
    ];
    literal("Lowering", &members, depth)
}

fn table(table: &Table, depth: usize) -> String {
    let row = |Row(patterns, values): &Row, depth: usize| {
        list("Row(", &[exprs(patterns, depth + 1), exprs(values, depth + 1)], ")", depth)
    };
    literal(
        "Table",
        &[("keys", format!("&{:?}", table.keys)), ("rows", slice("&[", table.rows, "]", depth + 1, row))],
        depth,
    )
}

fn constraint(constraint: &Constraint, depth: usize) -> String {
    let members = [
        ("holds", expr(&constraint.holds, depth + 1)),
        ("message", expr(&constraint.message, depth + 1)),
        ("blames", constraint.blames.to_string()),
        ("unenforced", constraint.unenforced.to_string()),
    ];
    literal("Constraint", &members, depth)
}

fn requirement(rule: &Requirement, depth: usize) -> String {
    let inner = depth + 1;
    let among = slice("&[", rule.among, "]", inner, |gpu, _| target(*gpu));
    let members = [
        ("when", expr(&rule.when, inner)),
        ("ptx", expr(&rule.ptx, inner)),
        ("sm", expr(&rule.sm, inner)),
        ("among", among),
    ];
    literal("Requirement", &members, depth)
}

fn means(means: &Means, depth: usize) -> String {
    let members = [
        ("meaning", format!("Meaning::{:?}", means.meaning)),
        ("argument", expr(&means.argument, depth + 1)),
        ("when", expr(&means.when, depth + 1)),
    ];
    literal("Means", &members, depth)
}

fn written(written: &Written, depth: usize) -> String {
    let inner = depth + 1;
    match *written {
        Written::As { lowered, spelt } => {
            literal("Written::As", &[("lowered", expr(&lowered, inner)), ("spelt", exprs(spelt, inner))], depth)
        }
        Written::Ordinary => "Written::Ordinary".into(),
        Written::Synonym { scope, written, meant } => {
            let members = [("scope", scope), ("written", written), ("meant", meant)];
            literal("Written::Synonym", &members.map(|(name, text)| (name, string(text, inner))), depth)
        }
    }
}

impl Emitter<'_> {
    fn field(&self, field: &Field, depth: usize) -> String {
        let role = match field.role {
            Role::Enum(info) => {
                format!(
                    "Enum(<{}::{} as Enum>::INFO)",
                    if self.is_own(info) { "super" } else { "::nvvm_ops" },
                    rust_spelling(info.name)
                )
            }
            other => format!("{other:?}"),
        };
        let plain = Field::PLAIN;
        let settings = [
            ("when", field.when, plain.when),
            ("default", field.default, plain.default),
            ("domain", field.domain, plain.domain),
            ("ty", field.ty, plain.ty),
            ("count", field.count, plain.count),
        ];
        let flags = [("optional", field.optional), ("unenforced", field.unenforced)];
        let mut members = vec![format!("name: {:?}", field.name), format!("role: Role::{role}")];
        let changed = settings.iter().filter(|(_, own, plain)| own != plain);
        members.extend(changed.map(|(name, own, _)| format!("{name}: {}", expr(own, depth + 1))));
        members.extend(flags.iter().filter(|(_, set)| *set).map(|(name, _)| format!("{name}: true")));
        members.extend((!field.means.is_empty()).then(|| slice("means: &[", field.means, "]", depth + 1, means)));
        members.push("..Field::PLAIN".into());
        // No comma may follow the base of a struct.
        let text = list("Field {", &members, "}", depth);
        text.rsplit_once("PLAIN,\n")
            .filter(|(_, end)| end.trim() == "}")
            .map_or(text.clone(), |(start, end)| format!("{start}PLAIN\n{end}"))
    }

    /// The statics of one family. Ops of one class share much, and each shared list is compiled once.
    pub(super) fn op_tables(&self, ops: impl Iterator<Item = &'static OpInfo>) -> String {
        let mut first_with: FxHashMap<String, String> = FxHashMap::default();
        let statics = ops.map(|op| {
            let constant = static_name(op);
            let lists = [
                ("fields", slice("&[", op.fields, "]", 1, |field, depth| self.field(field, depth))),
                ("lets", exprs(op.lets, 1)),
                ("tables", slice("&[", op.tables, "]", 1, table)),
                ("constraints", slice("&[", op.constraints, "]", 1, constraint)),
                ("effect_rules", slice("&[", op.effect_rules, "]", 1, effect)),
                ("requirements", slice("&[", op.requirements, "]", 1, requirement)),
                ("lowerings", slice("&[", op.lowerings, "]", 1, lowering)),
                ("does", option(op.does.map(|does| self.does(does, 1)))),
            ];
            let mut members = vec![format!("name: {:?}", op.name), format!("rust_name: {:?}", op.rust_name)];
            for (name, text) in lists {
                members.push(match first_with.get(&text) {
                    Some(earlier) => format!("{name}: {earlier}"),
                    None => format!("{name}: {text}"),
                });
                if text.len() > LONGEST_REPEATED {
                    first_with.entry(text).or_insert_with(|| format!("{constant}.{name}"));
                }
            }
            members.extend([format!("written: {}", written(&op.written, 1)), "platform: &super::TARGETS".into()]);
            code::lines(&format!("pub static {constant}: OpInfo = OpInfo {{"), &members, "};\n", 0)
        });
        spaced([IMPORTS.into()].into_iter().chain(statics))
    }
}

pub(super) fn platform(platform: &Platform) -> String {
    let gpu = |gpu: &Gpu, depth: usize| {
        let members = [
            ("target", target(gpu.target)),
            ("since", version(gpu.since)),
            ("until", option(gpu.until.map(version))),
            ("family", gpu.family.to_string()),
            ("unsupported", option(gpu.unsupported.map(|reason| string(reason, depth + 1)))),
        ];
        literal("Gpu", &members, depth)
    };
    let versions = slice("&[", platform.versions, "]", 1, |known, _| version(*known));
    let value = literal("Platform", &[("gpus", slice("&[", platform.gpus, "]", 1, gpu)), ("versions", versions)], 0);
    format!(
        "{IMPORTS}\n/// The targets and PTX versions that the definitions declare.\npub static TARGETS: Platform = {value};\n"
    )
}
