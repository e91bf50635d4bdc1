//! Turns what calls lack, and the repairs that the rules call for, into edits of the text.

use super::{
    calls::replacement,
    nodes::{INVARIANT, SCOPES},
    survey::Survey,
    text::{Edits, PROMISES},
};
use nvvm_analysis::{
    Repair,
    description::{Form, Site, Use},
};
use nvvm_model::plan::{Guard, Guards, quote};
use nvvm_runtime::toolbox::{
    effects::{MARK, Statement},
    llvm::Instruction,
};
use std::collections::{BTreeMap, BTreeSet};

/// Who is to read the text.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Any LLVM. Guards say what no attribute can.
    Stock,
    /// Our pipeline, which takes marks in place of guards.
    Ours,
}

/// What happens to the attributes of one call or function. They can be edited only once.
#[derive(Default)]
struct Attributes {
    loses_promises: bool,
    becomes_convergent: bool,
}

pub fn edits<'m>(survey: &Survey<'m>, purpose: Purpose) -> Edits<'m> {
    let (input, text) = (survey.input, survey.input.text);
    let (mut edits, mut attributes) = (Edits::new(text), BTreeMap::<Site, Attributes>::new());
    let tag = |site: Site| input.tag(input.instruction(site)?);
    let mut pinned = BTreeSet::new();
    for repair in survey.analysis.repairs() {
        match repair {
            Repair::MarkConvergent(site) => attributes.entry(site).or_default().becomes_convergent = true,
            Repair::DropPromises(site) => attributes.entry(site).or_default().loses_promises = true,
            Repair::DropFromParameter { function, parameter, name } => {
                edits.drop_from_parameter(&text.headers[function], parameter, name)
            }
            Repair::DropInvariant(site) => tag(site).into_iter().for_each(|tag| edits.drop_metadata(tag, INVARIANT)),
            Repair::DropScopes(site) => tag(site).into_iter().for_each(|tag| edits.drop_metadata(tag, SCOPES)),
            Repair::KeepInBlock(site) => {
                let load = tag(site).filter(|_| purpose == Purpose::Stock);
                load.into_iter().for_each(|tag| edits.add_after(tag, &empty("", "")));
            }
            Repair::Pin { user, .. } => pinned.extend(tag(user)),
            // It would change the type of a phi, which is more than an edit of the text can do.
            Repair::CarryLanes(_) => {}
        }
    }
    pinned.into_iter().for_each(|tag| edits.pin_operands(tag));
    for (number, function) in survey.analysis.module().functions.iter().enumerate() {
        for (site, used) in function.uses().map(|(node, used)| (Site::at(number, node), used)) {
            let Some((call, tag)) = input.instruction(site).zip(tag(site)) else { continue };
            // Like any unknown op, unknown assembly may be convergent.
            let is_unknown = used.known.assembly().is_some_and(|assembly| assembly.unidentified() > 0);
            let is_suspect = purpose == Purpose::Ours && is_unknown && !used.declared.convergent;
            let loses_promises =
                used.lacks.true_attributes || (used.known.is_unsound && !used.known.effects.is_speculatable());
            let becomes_convergent = is_suspect || used.lacks.guards.has(Guard::Convergence);
            attributes.extend(
                (loses_promises || becomes_convergent)
                    .then_some((site, Attributes { loses_promises, becomes_convergent })),
            );
            mend(&mut edits, tag, call, used, purpose);
        }
    }
    for (site, Attributes { loses_promises, becomes_convergent }) in attributes {
        let part = if site.node.is_some() {
            tag(site).map(|tag| &text.statements[tag])
        } else {
            text.headers.get(site.function)
        };
        if let Some(part) = part {
            edits.set_attributes(
                part,
                if loses_promises { &PROMISES } else { &[] },
                becomes_convergent.then_some("convergent"),
            );
        }
    }
    edits
}

fn mend(edits: &mut Edits, tag: usize, call: Instruction, Use { known, lacks, .. }: &Use, purpose: Purpose) {
    if lacks.side_effects || lacks.constraints.is_some() {
        edits.set_flags(tag, lacks.side_effects, lacks.constraints.as_deref());
    }
    if let (Form::Intrinsic(intrinsic), true) = (&known.form, known.is_unsound) {
        replacement(call, intrinsic).into_iter().for_each(|assembly| edits.set_callee(tag, assembly));
    }
    if lacks.guards.has(Guard::Padding) && purpose == Purpose::Stock {
        edits.add_before(tag, &(empty("", "") + " convergent"));
    }
    if lacks.guards.has(Guard::Memory) && purpose == Purpose::Ours {
        let statement = Statement { lacks: Guards::NONE.with(Guard::Memory, true), only_reads: None };
        edits.add_before(tag, &empty(&statement.mark(), ""));
        edits.add_after(tag, &empty(MARK, ""));
    } else if lacks.guards.has(Guard::Memory) {
        edits.add_before(tag, &empty("", "~{memory}"));
        edits.add_after(tag, &empty("", "~{memory}"));
    }
}

fn empty(text: &str, clobbers: &str) -> String {
    format!("call void asm sideeffect {}, \"{clobbers}\"()", quote(text))
}
