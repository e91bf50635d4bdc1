//! Checks what an op does.

use super::{op::Draft, scope::Env};
use crate::{
    diagnostic::Diagnostic,
    syntax::ast::{self, Word},
};
use nvvm_model::{
    Resource,
    op::{Effect, Place, Role},
};

const NO_PLACE: Place = Place(None, None);
pub(super) const EFFECTS: [(&str, Effect); 12] = [
    ("pure", Effect::Pure),
    ("volatile", Effect::Volatile),
    ("invariant", Effect::Invariant),
    ("convergent", Effect::Convergent),
    ("exits", Effect::Exits),
    ("partial", Effect::Partial),
    ("resizes_registers", Effect::ResizesRegisters),
    ("uniform", Effect::Uniform),
    ("async", Effect::Async("")),
    ("reads", Effect::Reads(NO_PLACE)),
    ("writes", Effect::Writes(NO_PLACE)),
    ("declared", Effect::Declared(0)),
];

pub(super) fn effect_name(effect: Effect) -> &'static str {
    let same_kind = |known: &Effect| std::mem::discriminant(known) == std::mem::discriminant(&effect);
    EFFECTS.iter().find(|(_, known)| same_kind(known)).map_or("", |(name, _)| name)
}

impl<'a> Draft<'_, 'a> {
    pub(super) fn effect(&mut self, declared: &'a ast::Effect, env: &Env<'a>) {
        let name = declared.name;
        let when = self.condition(declared.when.as_ref(), env);
        let Some(effect) = self.checker.one_of("effect", name, &EFFECTS) else { return };
        let effects: Vec<Effect> = match (effect, &declared.places[..]) {
            (Effect::Reads(_), places @ [_, ..]) => {
                places.iter().map(|place| Effect::Reads(self.place(*place, env))).collect()
            }
            (Effect::Writes(_), places @ [_, ..]) => {
                places.iter().map(|place| Effect::Writes(self.place(*place, env))).collect()
            }
            (Effect::Async(_), [(wait, None)]) => {
                self.checker.waits.push(*wait);
                vec![Effect::Async(wait.text)]
            }
            (Effect::Declared(_), [(field, None)]) => {
                let index = self.field_index(*field, env);
                if index.is_some_and(|index| self.fields[index].role != Role::Effects) {
                    self.error(Diagnostic::new("`declared` takes an attribute of type `effects`", field.span));
                }
                index.map(Effect::Declared).into_iter().collect()
            }
            (
                Effect::Pure
                | Effect::Volatile
                | Effect::Invariant
                | Effect::Convergent
                | Effect::Exits
                | Effect::Partial
                | Effect::ResizesRegisters
                | Effect::Uniform,
                [],
            ) => {
                vec![effect]
            }
            _ => {
                let help = "write `reads(shared)`, `writes(tensor: addr)`, `reads(addr)`, `async(the.wait)`, or the others bare";
                return self
                    .error(Diagnostic::new(format!("wrong arguments for `{}`", name.text), name.span).help(help));
            }
        };
        self.effects.extend(effects.into_iter().map(|effect| (effect, when, name.span)));
    }

    fn place(&mut self, (first, second): (Word, Option<Word>), env: &Env<'a>) -> Place {
        let names_field = env.get(first.text).is_some()
            || self.fields.iter().any(|field| field.is_operand() && field.name == first.text);
        if second.is_none() && names_field {
            return Place(None, self.operand_index(first, env));
        }
        let operands = self
            .fields
            .iter()
            .filter(|field| field.is_operand() && second.is_none())
            .map(|field| (field.name, Resource::Memory));
        let known: Vec<(&'static str, Resource)> = Resource::NAMED.into_iter().chain(operands).collect();
        Place(
            self.checker.one_of("resource", first, &known),
            second.and_then(|operand| self.operand_index(operand, env)),
        )
    }

    fn operand_index(&mut self, word: Word, env: &Env<'a>) -> Option<usize> {
        let index = self.field_index(word, env)?;
        if !self.fields[index].is_operand() {
            self.error(
                Diagnostic::new(format!("`{}` is not an operand", word.text), word.span)
                    .help("memory is reached through a pointer operand"),
            );
        }
        Some(index)
    }
}
