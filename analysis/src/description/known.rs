//! What the definitions know of one form of an op, an intrinsic or a piece of assembly.

use crate::intrinsic::{Claim, Intrinsic, claim_of};
use nvvm_model::{
    EffectSet,
    op::{Effect, Variant},
    plan::{Guard, Guards},
    recognise::InlineAssembly,
};
use std::{borrow::Cow, rc::Rc};

pub enum Form {
    /// Assembly that somebody wrote by hand. The variant is that of MLIR's own op for assembly, if it is in that.
    Assembly(Rc<InlineAssembly>, Option<Variant>),
    /// A call of an intrinsic by its name.
    Intrinsic(Rc<Intrinsic>),
    /// One of a definition's own lowerings, by its index.
    Lowering(Variant, usize),
}

/// A reader makes one for all the uses of a form.
pub struct Known {
    /// What messages call it.
    pub name: String,
    pub form: Form,
    pub effects: EffectSet,
    /// The guards that would tell LLVM what it does not know.
    pub needs: Guards,
    /// No guard can make it right, so another form must take its place.
    pub is_unsound: bool,
    /// The constraints of its assembly, if it is any.
    pub constraints: String,
    pub(super) claim: Claim,
    pub(super) varies: bool,
}

/// Assembly with 1 in place of each other offset of an address. The offset changes nothing that is known of it, and an
/// unrolled loop has one text for each.
pub fn without_offsets(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split('+');
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.into(), |mut all: Cow<str>, piece| {
        let rest = piece.trim_start().trim_start_matches(|digit: char| digit.is_ascii_digit());
        let is_offset =
            piece.trim_start().starts_with(|digit| matches!(digit, '1'..='9')) && rest.trim_start().starts_with(']');
        all.to_mut().extend(if is_offset { ["+1", rest] } else { ["+", piece] });
        all
    })
}

/// Whether the lanes of a warp may get different results from the same operands.
fn varies(variant: &Variant) -> bool {
    let takes_operand = variant.op.fields.iter().any(|field| field.is_operand());
    let is_register = !takes_operand && !variant.op.lowerings.is_empty();
    (is_register || !variant.effects().is_pure()) && variant.effect_rules().all(|effect| effect != Effect::Uniform)
}

impl Known {
    pub fn new(name: String, form: Form, effects: EffectSet, needs: Guards) -> Self {
        let claim = match &form {
            Form::Intrinsic(intrinsic) => intrinsic.claim,
            Form::Lowering(variant, _) if needs.has(Guard::Memory) => claim_of(variant),
            _ => Claim::Any,
        };
        let mut known =
            Self { name, form, effects, needs, claim, is_unsound: false, constraints: String::new(), varies: false };
        known.varies = known.variants().any(varies) || known.assembly().is_some_and(|text| text.unidentified() > 0);
        known
    }

    /// `wrapper` is the variant of MLIR's own op for assembly, which has no place for a clobber or for constraints.
    pub fn of_assembly(assembly: Rc<InlineAssembly>, constraints: String, wrapper: Option<Variant>) -> Self {
        let (name, effects) = (assembly.subject(), assembly.effects);
        let needs = Self::guards_of_assembly(&assembly, wrapper.is_some());
        Self { constraints, ..Self::new(name, Form::Assembly(assembly, wrapper), effects, needs) }
    }

    pub fn guards_of_assembly(assembly: &InlineAssembly, is_wrapped: bool) -> Guards {
        let clobber = is_wrapped && assembly.effects.touches_memory();
        Guards::for_assembly(assembly.all_effects).with(Guard::Memory, clobber).without_needless_padding()
    }

    pub fn of_intrinsic(name: String, intrinsic: Rc<Intrinsic>, is_unsound: bool) -> Self {
        let (effects, lacks) = (intrinsic.effects, intrinsic.lacks);
        // An anchor is assembly, and so stands for padding too. A call that is marked convergent needs no anchor.
        let needs = lacks.with(Guard::Padding, lacks.has(Guard::Padding) || lacks.has(Guard::Anchor));
        let needs = needs.with(Guard::Padding, needs.has(Guard::Padding) && !needs.has(Guard::Memory));
        Self { is_unsound, ..Self::new(name, Form::Intrinsic(intrinsic), effects, needs) }
    }

    /// Its assembly, if that was written by hand.
    pub fn assembly(&self) -> Option<&InlineAssembly> {
        if let Form::Assembly(assembly, _) = &self.form { Some(assembly) } else { None }
    }

    /// The variants that it may be, or those of its instructions in turn.
    pub fn variants(&self) -> impl Iterator<Item = &Variant> {
        let (instructions, own) = match &self.form {
            Form::Assembly(assembly, _) => (&assembly.instructions[..], &[][..]),
            Form::Intrinsic(intrinsic) => (&[][..], &intrinsic.variants[..]),
            Form::Lowering(variant, _) => (&[][..], std::slice::from_ref(variant)),
        };
        instructions.iter().flat_map(|found| &found.variants).chain(own)
    }

    /// How many outputs its assembly has.
    pub(crate) fn outputs(&self) -> usize {
        self.constraints.split(',').filter(|constraint| constraint.starts_with('=')).count()
    }

    /// For each operand of its assembly: the output that shares its register.
    pub(crate) fn ties(&self) -> impl Iterator<Item = Option<usize>> {
        self.constraints.split(',').filter(|entry| !entry.starts_with(['=', '~'])).map(|entry| entry.parse().ok())
    }
}
