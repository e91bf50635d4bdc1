//! Turns what calls and functions lack into edits of the text.

use super::{
    calls::{Call, Callee},
    parameters,
    survey::Survey,
    text::{Edits, PROMISES},
};
use crate::{
    compile::{
        effects::{MARK, Statement},
        steps::UNMARKED,
    },
    ffi::llvm::Attribute,
};
use nvvm_model::plan::{Guard, Guards, quote};

/// Who is to read the text.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Any LLVM. Guards say what no attribute can.
    Stock,
    /// Our pipeline, which takes marks in place of guards.
    Ours,
    /// The [trial](super::trial), which needs the tags.
    Trial,
}

/// A repair that only a look at a whole function calls for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Repair {
    /// Of a function's parameter.
    DropNoalias {
        function: usize,
        parameter: usize,
    },
    DropMetadata {
        tag: usize,
        name: &'static str,
    },
    /// Keeps an instruction below the wait before it.
    Pin {
        tag: usize,
    },
}

pub fn edits<'m>(survey: &Survey<'m>, purpose: Purpose, repairs: impl Iterator<Item = Repair>) -> Edits<'m> {
    let (text, mut edits) = (survey.text, Edits::new(survey.text));
    if purpose == Purpose::Trial {
        edits.tag();
    }
    for repair in std::collections::BTreeSet::from_iter(repairs) {
        match repair {
            Repair::DropNoalias { function, parameter } => {
                edits.drop_from_parameter(&text.headers[function], parameter, "noalias")
            }
            Repair::DropMetadata { tag, name } => edits.drop_metadata(tag, name),
            Repair::Pin { tag } => edits.pin_operands(tag),
        }
    }
    for (site, call) in &survey.calls {
        let site = survey.sites[*site];
        let Some(tag) = site.tag else { continue };
        // Like any unknown op, unknown assembly may be convergent.
        let is_unknown = matches!(&*call.callee, Callee::Assembly(assembly) if assembly.unidentified() > 0);
        let is_suspect = purpose == Purpose::Ours && is_unknown && !site.instruction.has(Attribute::CONVERGENT);
        let added = (is_suspect || call.lacks.guards.has(Guard::Convergence)).then_some("convergent");
        if added.is_some() || call.lacks.true_attributes {
            edits.set_attributes(
                &text.statements[tag],
                if call.lacks.true_attributes { &PROMISES } else { &[] },
                added,
            );
        }
        mend(&mut edits, tag, call, purpose);
    }
    let functions = &survey.functions;
    for (number, header) in text.headers.iter().enumerate().take(survey.defined.len()) {
        let added = functions.unmarked[number].then(|| {
            if purpose == Purpose::Trial { format!("convergent {}", quote(UNMARKED)) } else { "convergent".into() }
        });
        edits.set_attributes(header, if functions.tainted[number] { &PROMISES } else { &[] }, added.as_deref());
    }
    for (function, parameter, promise) in parameters::false_promises(survey) {
        edits.drop_from_parameter(&text.headers[function], parameter, promise);
    }
    for site in &survey.sites {
        let is_tainted = functions.calls_tainted(site.instruction);
        let added = functions.hides_convergence(site.instruction).then_some("convergent");
        if let Some(tag) = site.tag.filter(|_| is_tainted || added.is_some()) {
            edits.set_attributes(&text.statements[tag], if is_tainted { &PROMISES } else { &[] }, added);
        }
    }
    edits
}

fn mend(edits: &mut Edits, tag: usize, Call { lacks, .. }: &Call, purpose: Purpose) {
    let empty = |text: &str, clobbers: &str| format!("call void asm sideeffect {}, \"{clobbers}\"()", quote(text));
    if lacks.side_effects || lacks.constraints.is_some() {
        edits.set_flags(tag, lacks.side_effects, lacks.constraints.as_deref());
    }
    if let Some(assembly) = &lacks.replacement {
        edits.set_callee(tag, assembly.clone());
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
