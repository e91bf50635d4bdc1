//! Finds what the built-in definitions know of an own op's lowering.

use super::shortfall::{Rigour, missing};
use crate::{
    check,
    definitions::{Definitions, OpDef},
    load,
    source::Source,
};
use nvvm_model::{
    EffectSet, OpInfo, Registry, Resource,
    op::{Expr, Form, Lowering, Search, Step, UNKNOWN_MARK, Variant},
    pipeline::LLVM_MAJOR,
    plan::Plan,
    recognise::Recognised,
};
use std::sync::OnceLock;

pub(super) struct BuiltIn {
    definitions: Definitions,
    registry: Registry,
}

/// One thing that an op does: an instruction, the read of a special register, an intrinsic or a dialect op.
pub(super) struct Deed {
    pub name: String,
    /// The built-in variants that it may be. There is at least one.
    candidates: Vec<Variant>,
    rigour: Rigour,
}

impl Deed {
    fn new(name: &str, candidates: Vec<Variant>, rigour: Rigour) -> Option<Self> {
        (!candidates.is_empty()).then(|| Self { name: name.into(), candidates, rigour })
    }

    /// Where nothing tells the candidates apart, the op gets the benefit of the doubt.
    pub fn nearest_to(&self, claimed: EffectSet) -> &Variant {
        let nearest = self.candidates.iter().min_by_key(|known| missing(claimed, known, self.rigour).len());
        nearest.unwrap_or(&self.candidates[0])
    }

    /// The effects that `claimed` lacks, as a definition writes them.
    pub fn missing_from(&self, claimed: EffectSet) -> Vec<String> {
        missing(claimed, self.nearest_to(claimed), self.rigour)
    }
}

impl BuiltIn {
    pub fn get() -> &'static Self {
        static LOADED: OnceLock<BuiltIn> = OnceLock::new();
        LOADED.get_or_init(|| {
            let mut loaded = load::load(Source::embedded());
            loaded.is_trusted = true;
            let definitions = check::check(loaded, LLVM_MAJOR).definitions;
            Self { registry: definitions.registry(), definitions }
        })
    }

    pub fn definition(&self, info: &OpInfo) -> Option<(&Source, &OpDef)> {
        let Definitions { sources, ops, notation, .. } = &self.definitions;
        ops.iter().chain(notation).find(|op| std::ptr::eq(op.info, info)).map(|op| (&sources[op.span.file], op))
    }

    /// All that an own variant is known to do.
    pub fn deeds(&self, own: &Variant) -> Vec<Deed> {
        let lowered = match own.lowering().map(|lowering| lowering.form) {
            Some(Form::Asm { .. }) => return self.assembly(&bound_assembly(own)),
            Some(Form::Intrinsic { name, .. }) => self.intrinsic(&own.text(&name)),
            Some(Form::Dialect { name, .. }) => Deed::new(name, self.lowered_to(name), Rigour::EXACT),
            None => None,
        };
        // The `ptx` line names the instruction, even where no definition has the intrinsic.
        let printed = match own.ptx() {
            register if register.starts_with('%') => format!("mov.u32 $0, {register};"),
            name => format!("{};", name.trim_end_matches(".*")),
        };
        lowered.into_iter().chain(self.assembly(&printed)).collect()
    }

    fn assembly(&self, text: &str) -> Vec<Deed> {
        let instructions = self.registry.recognise(text);
        let carries = |one: &Recognised| (one.effects().reads(Resource::Carry), one.effects().writes(Resource::Carry));
        // A carry that is set and then used within the text is seen by no other op.
        let mut chain = instructions.iter().map(carries).filter(|(reads, writes)| *reads || *writes).peekable();
        let keeps_carry = chain.peek().is_some_and(|(reads, _)| !reads) && chain.last().is_some_and(|(reads, _)| reads);
        let mut deeds = Vec::new();
        for found in &instructions {
            let (registers, variants): (Vec<&Variant>, Vec<&Variant>) =
                found.variants.iter().partition(|variant| variant.ptx().starts_with('%'));
            let rigour = Rigour { is_exact: found.exact, is_alone: instructions.len() == 1, keeps_carry };
            let name = &found.instruction.name;
            let candidates = match variants.first() {
                _ if found.exact => variants.into_iter().cloned().collect(),
                Some(&nearest) => Search::from(nearest.clone()).first().into_iter().collect(),
                None => self.named_like(name).into_iter().collect(),
            };
            deeds.extend(
                registers.into_iter().filter_map(|register| Deed::new(&register.ptx(), vec![register.clone()], rigour)),
            );
            deeds.extend(Deed::new(name, candidates, rigour));
        }
        deeds
    }

    /// For a name that no definition spells: the plainest variant of the op whose own name has most of its parts.
    fn named_like(&self, name: &str) -> Option<Variant> {
        let has_part = |part: &str| name.split('.').any(|given| given == part);
        let is_like =
            |op: &&&OpInfo| op.name.split('.').next() == name.split('.').next() && op.name.split('.').all(has_part);
        Search::new(self.registry.ops().iter().filter(is_like).max_by_key(|op| op.name.len())?).first()
    }

    /// MLIR names its ops after the intrinsics that they become, so the name is a clue where no op calls it.
    fn intrinsic(&self, name: &str) -> Option<Deed> {
        Deed::new(name, self.lowered_to(name), Rigour::EXACT).or_else(|| {
            let like = self.named_like(name.strip_prefix("llvm.nvvm.")?)?;
            Deed::new(name, vec![like], Rigour { is_exact: false, ..Rigour::EXACT })
        })
    }

    /// The variants that become this intrinsic or dialect op: one for each op and set of effects.
    fn lowered_to(&self, name: &str) -> Vec<Variant> {
        let mut found: Vec<Variant> = Vec::new();
        // An own op may give MLIR's op more attributes, and with them fewer effects.
        for op in self.registry.ops().iter().filter(|op| !op.is_ordinary()) {
            let unknown = Variant::unknown(op);
            for lowering in op.lowerings.iter().filter(|lowering| may_become(&unknown, lowering, name)) {
                let named = if let Form::Intrinsic { name, .. } = lowering.form { name } else { Expr::Absent };
                let mut search = Search::new(op).only(op.behaviour().chain([named]));
                search.steps_left = MAX_STEPS;
                search.walk(&mut |variant, whole| {
                    if !may_become(variant, lowering, name) {
                        return Step::Skip;
                    }
                    if whole && !found.iter().any(|known| known.op == *op && known.effects() == variant.effects()) {
                        found.extend(Search::from(variant.clone()).first());
                    }
                    Step::Descend
                });
            }
        }
        found
    }
}

/// A search of one built-in op gives up after this many values.
const MAX_STEPS: usize = 20_000;

/// Whether some completion of `variant` can use `lowering`, and so become `wanted`.
fn may_become(variant: &Variant, lowering: &Lowering, wanted: &str) -> bool {
    let is_named = match lowering.form {
        Form::Dialect { name, .. } => name == wanted,
        Form::Intrinsic { name, .. } => {
            let text = variant.text(&name);
            text.split_once(UNKNOWN_MARK).map_or(text == wanted, |(start, _)| wanted.starts_with(start))
        }
        Form::Asm { .. } => false,
    };
    is_named && variant.holds(&lowering.when) != Some(false)
}

/// A variant's assembly as LLVM gets it, with its operands numbered.
fn bound_assembly(variant: &Variant) -> String {
    let Ok(plan) = Plan::new(variant) else { return String::new() };
    // The plan holds it as an MLIR string, which writes an awkward byte as `\` and two hex digits.
    let mut pieces = plan.steps[plan.main].attributes[0].1.trim_matches('"').split('\\');
    let first = pieces.next().unwrap_or_default().to_string();
    pieces.fold(first, |text, piece| {
        let (digits, rest) = piece.split_at_checked(2).unwrap_or_default();
        format!("{text}{}{rest}", u8::from_str_radix(digits, 16).map_or(' ', char::from))
    })
}
