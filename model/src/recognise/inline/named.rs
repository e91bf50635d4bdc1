//! Assembly that a caller gives to an op, in which `{$r0}`, `{$w0}` and `{$rw0}` name the values.

use super::{INSISTS, InlineAssembly};
use crate::{
    effects::{EffectSet, Resource},
    error::{Error, ErrorKind, Result},
    op::{Form, Lowering, Role, Value, Variant},
    recognise::{Recognised, Recogniser},
    support::comma_list,
};
use std::collections::HashMap;

/// The values of such an op, numbered as MLIR does: those updated, those written, those read.
pub struct NamedValues {
    /// The name of each register's value.
    names: Vec<String>,
    constraints: Vec<String>,
    /// How many values are updated, written and read.
    pub counts: [usize; 3],
}

impl NamedValues {
    pub fn new(variant: &Variant) -> Self {
        let fields = variant.op.fields;
        let group = |index: usize| match fields[index].role {
            Role::Tied(_) => Some(0),
            Role::Result => Some(1),
            Role::Operand if fields.iter().any(|field| field.role == Role::Tied(index)) => None,
            _ => fields[index].is_variadic().then_some(2),
        };
        let mut all = Self { names: Vec::new(), constraints: Vec::new(), counts: [0; 3] };
        for (number, (prefix, sign)) in [("rw", "+"), ("w", "="), ("r", "")].into_iter().enumerate() {
            let members = (0..fields.len()).filter(|index| group(*index) == Some(number));
            for ty in members.flat_map(|index| variant.values[index].types()) {
                for code in ty.constraints() {
                    all.names.push(format!("{{${prefix}{}}}", all.counts[number]));
                    all.constraints.push(format!("{sign}{code}"));
                }
                all.counts[number] += 1;
            }
        }
        all
    }

    /// The first value that `text` never names.
    pub fn unnamed(&self, text: &str) -> Option<&str> {
        self.names.iter().map(String::as_str).find(|name| !text.contains(name))
    }

    /// `text` with LLVM's numbers in place of the names.
    fn numbered(&self, text: &str) -> String {
        let mut numbers: HashMap<&str, Vec<String>> = HashMap::new();
        for (number, name) in self.names.iter().enumerate() {
            numbers.entry(&name["{$".len()..name.len() - 1]).or_default().push(format!("${{{number}}}"));
        }
        let mut pieces = text.split("{$");
        let first = pieces.next().unwrap_or_default().to_string();
        pieces.fold(first, |out, piece| {
            match piece.split_once('}').and_then(|(name, rest)| Some((numbers.get(name)?, rest))) {
                Some((registers, rest)) if registers.len() == 1 => out + &registers[0] + rest,
                Some((registers, rest)) => out + "{" + &comma_list(registers) + "}" + rest,
                None => out + "{$" + piece,
            }
        })
    }
}

/// Whether assembly that declares these effects gets every flag and guard that `actual` needs.
fn covers(declared: EffectSet, actual: EffectSet) -> bool {
    let needs: [fn(EffectSet) -> bool; 5] = [
        EffectSet::needs_side_effects,
        EffectSet::touches_memory,
        EffectSet::is_convergent,
        |effects| effects.writes(Resource::Memory),
        |effects| !effects.is_mergeable(),
    ];
    needs.iter().all(|needs| needs(declared) || !needs(actual))
}

/// The Rust expression for a set of effects.
fn rust_expression(effects: EffectSet) -> String {
    let flags = EffectSet::NAMED.iter().filter(|(_, flag)| effects.contains(*flag));
    let mut terms: Vec<String> = flags.map(|(name, _)| format!("EffectSet::{}", name.to_uppercase())).collect();
    for (verb, on) in [("reading", EffectSet::reading as fn(Resource) -> EffectSet), ("writing", EffectSet::writing)] {
        let mut named = EffectSet::PURE;
        for (_, resource) in Resource::NAMED {
            if effects.contains(on(resource)) && !named.contains(on(resource)) {
                named = named.and(on(resource));
                terms.push(format!("EffectSet::{verb}(Resource::{resource:?})"));
            }
        }
    }
    terms.into_iter().reduce(|all, term| format!("{all}.and({term})")).unwrap_or_default()
}

impl InlineAssembly {
    /// Reads the text that a variant was given, if it has any.
    pub(crate) fn of_variant(recogniser: &Recogniser, variant: &Variant) -> Option<Self> {
        let values = NamedValues::new(variant);
        let text = values.numbered(variant.given_text()?);
        let mut assembly = Self::new(recogniser, &text, &values.constraints.join(","));
        assembly.faults.iter_mut().for_each(|fault| fault.name = values.names.get(fault.operand).cloned());
        Some(assembly)
    }

    /// Refuses the call that it came from, if that uses a value wrongly or declares too few effects.
    pub fn check_call(&self, variant: &Variant) -> Result<()> {
        if let Some(fault) = self.faults.first() {
            return Err(fault.error());
        }
        let declared = variant.effects();
        let insists = matches!(variant.lowering(), Some(Lowering { form: Form::Asm { text, .. }, .. })
            if variant.text(text).starts_with(INSISTS));
        let culprit = self.culprit(|actual| !covers(declared, actual)).filter(|_| !insists);
        culprit.map_or(Ok(()), |culprit| Err(self.understated(variant, culprit)))
    }

    fn understated(&self, variant: &Variant, culprit: &Recognised) -> Error {
        let (name, declared, actual) = (variant.op.name, variant.effects(), culprit.effects());
        let message = format!("`{name}` declares `{declared}`, but `{}` is `{actual}`", culprit.subject());
        let built_in = culprit
            .variants
            .iter()
            .find(|known| culprit.exact && !known.op.lowerings.is_empty() && !covers(declared, known.effects()));
        let builder =
            built_in.map(|known| format!("use the `{}` builder, or ", known.op.rust_name)).unwrap_or_default();
        let effects = rust_expression(self.effects);
        let help = format!("{builder}declare `{effects}`; to insist on less, call `.differs(true)`");
        let field = variant.op.fields.iter().find(|field| field.role == Role::Effects).map_or("", |field| field.name);
        Error::new(ErrorKind::Argument, message).with_help(help).with_field(field)
    }
}

impl Variant {
    /// The assembly that its caller wrote, if it takes any.
    pub fn given_text(&self) -> Option<&str> {
        self.values.iter().find_map(|value| if let Value::Text(text) = value { Some(&**text) } else { None })
    }
}
