//! Writes the Rust that builds a variant, and the PTX that it gives.

use crate::{code, names, signature};
use nvvm_model::{
    EffectSet, Target,
    op::{Expr, Form, Role, Scalar, Ty, Value, Variant, readable, register_mark},
};

/// A call of a builder, up to the method that ends it.
pub struct Call {
    method: String,
    arguments: Vec<String>,
    /// Each with its dot and its argument.
    setters: Vec<String>,
    /// The call that builds the op, unless the method itself does.
    ending: Option<String>,
}

/// The Rust that names a type.
fn type_argument(ty: Ty) -> String {
    match ty {
        Ty::Scalar(Scalar::Ptr(_)) | Ty::Vector(..) => format!("ty::of::<{}>()", signature::kind_of(ty, "")),
        Ty::Scalar(_) => format!("ty::{}", ty.to_string().to_ascii_uppercase()),
        _ => format!("{:?}.parse::<ValueType>()?", ty.mlir()),
    }
}

impl Call {
    /// `operand` writes the values of the field at an index.
    pub fn new(variant: &Variant, mut operand: impl FnMut(usize) -> String) -> Self {
        let op = variant.op;
        let mut argument = |index: usize| match (&variant.values[index], op.fields[index].role) {
            (_, Role::Operand) => operand(index),
            (Value::Case(info, case), _) => {
                format!("{}::{}", info.name, names::case_name(info.name, info.cases[*case].name))
            }
            (Value::Range(first, last, _), _) => format!("{first}..{}", last.saturating_add(1)),
            (Value::Int(value), _) if i32::try_from(*value).is_err() => format!("{value}_i64"),
            (Value::Effects(EffectSet::UNKNOWN), _) => "EffectSet::UNKNOWN".into(),
            (Value::Effects(_), _) => "EffectSet::VOLATILE".into(),
            (Value::Type(ty), _) => type_argument(*ty),
            (_, Role::Types) => "&[ty::I32]".into(),
            (value, _) => value.to_string(),
        };
        let arguments = signature::arguments(op).into_iter().map(&mut argument).collect();
        let (mut setters, passed) = (Vec::new(), signature::passed_operand(op));
        let mut ending = String::from(if signature::is_started(op) { ".start()" } else { ".build()" });
        for (index, (field, value)) in variant.fields().enumerate() {
            let by_default = field.default != Expr::Absent && variant.eval(&field.default).same(value);
            if passed == Some(index) && *value != Value::Absent {
                ending = format!(".through({}.to_vec())", argument(index).trim_start_matches('&'));
            } else if signature::is_setter(field) && value.truth() == Some(true) && !by_default {
                setters.push(format!(".{}({})", names::rust_spelling(field.name), argument(index)));
            }
        }
        let ending = signature::Generics::of(op).is_none().then_some(ending);
        Self { method: format!("b.{}(", names::rust_spelling(op.rust_name)), arguments, setters, ending }
    }

    pub fn on_one_line(&self) -> String {
        format!("{}{}){}", self.method, self.arguments.join(", "), self.setters.concat())
    }

    /// The whole call, for a line at `depth`.
    pub fn built(&self, depth: usize) -> String {
        const LONGEST_LINE: usize = 96;
        let Some(ending) = &self.ending else { return code::list(&self.method, &self.arguments, ")", depth) };
        if code::indent(depth).len() + self.on_one_line().len() <= LONGEST_LINE {
            return self.on_one_line() + ending;
        }
        let calls = self.setters.iter().chain([ending]);
        let start = code::list(&self.method, &self.arguments, ")", depth);
        calls.fold(start, |text, call| format!("{text}\n{}{call}", code::indent(depth + 1)))
    }
}

/// One use of an op, as its documentation shows it.
pub struct Example {
    pub variant: Variant,
    pub target: Target,
    call: Call,
}

impl Example {
    /// `None` if no target runs the variant.
    pub fn new(variant: Variant) -> Option<Self> {
        let operand = |index: usize| {
            format!(
                "{}{}",
                if variant.op.fields[index].is_variadic() { "&" } else { "" },
                Self::variable(&variant, index)
            )
        };
        Some(Self { call: Call::new(&variant, operand), target: variant.usual_target().ok()?, variant })
    }

    /// The variable that holds a field. It has the field's name, unless that is the cursor's.
    pub fn variable(variant: &Variant, index: usize) -> String {
        match variant.op.fields[index].name {
            "b" => "b_in".into(),
            name => names::rust_spelling(name),
        }
    }

    /// The indices of the operands that the call names.
    pub fn operands(&self) -> impl Iterator<Item = usize> {
        let fields = self.variant.fields().enumerate();
        fields
            .filter(|(_, (field, value))| field.is_operand() && (field.is_required() || **value != Value::Absent))
            .map(|(index, _)| index)
    }

    /// The variable that gets what the call gives, if it gives something.
    pub fn output(&self) -> Option<String> {
        let mut results = self.variant.op.fields.iter().filter(|field| field.is_result());
        let first = results.next()?;
        if signature::passed_operand(self.variant.op).is_some_and(|passed| self.variant.values[passed] == Value::Absent)
        {
            return None;
        }
        Some(if results.next().is_some() || first.name == "b" {
            "results".into()
        } else {
            names::rust_spelling(first.name)
        })
    }

    /// The statement, for a line at `depth`.
    pub fn statement(&self, depth: usize) -> String {
        format!(
            "{}{}?;",
            self.output().map(|name| format!("let {name} = ")).unwrap_or_default(),
            self.call.built(depth)
        )
    }

    /// The statement, under comments that give the target and the operands' types.
    pub fn rust(&self) -> String {
        let mut text = format!("// `b` is a cursor for {}.\n", self.target);
        for index in self.operands() {
            text += &match &self.variant.values[index] {
                Value::Absent => format!("// {}: no values\n", Self::variable(&self.variant, index)),
                value => format!("// {}: {value}\n", Self::variable(&self.variant, index)),
            };
        }
        text + &self.statement(0)
    }
}

/// The assembly with the fields' names for registers. Where LLVM writes it, just the instruction's name.
pub fn ptx(variant: &Variant) -> Option<String> {
    let text = match variant.lowering().map(|lowering| lowering.form) {
        Some(Form::Asm { text, .. }) => with_names(variant, variant.text(&text)),
        _ => variant.ptx(),
    };
    let statements = text.split_inclusive([';', '\n']).map(str::trim).filter(|statement| !statement.is_empty());
    Some(statements.collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
}

/// Assembly with a field's name where its registers go, and `name.1` for its second value alone.
fn with_names(variant: &Variant, mut text: String) -> String {
    for (index, (field, value)) in variant.fields().enumerate() {
        for element in 0..value.types().len() {
            let mark = register_mark(index, Some(element));
            if text.contains(&mark) {
                text = text.replace(&mark, &format!("{}.{element}", field.name));
            }
        }
    }
    readable(&text, variant.op)
}

/// PTX in which a long statement goes on over several lines.
pub fn wrapped(ptx: &str) -> String {
    const WIDTH: usize = 104;
    let (mut text, mut used) = (String::new(), 0);
    for word in ptx.split_inclusive([' ', '\n']) {
        if used > 0 && used + word.len() > WIDTH {
            text += "\n    ";
            used = 4;
        }
        text += word;
        used = if word.ends_with('\n') { 0 } else { used + word.len() };
    }
    text
}
