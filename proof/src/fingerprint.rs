//! Sums up, as one number, all the definitions that the proof of an op rests on.

use crate::{Test, module_text};
use nvvm_model::{
    op::{Effect, Form, OpInfo, Role, UNKNOWN_MARK, Variant, test_classes},
    recognise::starts,
    support::{digest, parallel},
};

/// Of all that a definition says, its classes, enums and targets included, but not its documentation.
fn own_digest(op: &OpInfo) -> u64 {
    // Naming each member makes a new one a compile error here.
    let OpInfo {
        name,
        rust_name: _,
        fields,
        lets,
        tables,
        constraints,
        effect_rules,
        requirements,
        lowerings,
        written,
        does,
        platform,
    } = op;
    digest(format!(
        "{:?}",
        (name, fields, lets, tables, constraints, effect_rules, requirements, lowerings, written, does, platform)
    ))
}

/// What our pipeline knows an op by, when it reads IR back.
struct Traces {
    /// The MLIR ops that it lowers to.
    dialect: Vec<&'static str>,
    /// How its assembly and its intrinsics' names can start.
    starts: Vec<String>,
}

impl Traces {
    fn of(op: &'static OpInfo) -> Self {
        let (mut dialect, mut found) = (Vec::new(), Vec::new());
        for lowering in op.lowerings {
            match &lowering.form {
                Form::Dialect { name, .. } => dialect.push(*name),
                // Nothing is read back as an op whose caller gives the text.
                _ if takes_text(op) => {}
                Form::Asm { text, .. } | Form::Intrinsic { name: text, .. } => found.extend(starts(op, text)),
            }
        }
        found.iter_mut().for_each(|start| start.truncate(start.find(UNKNOWN_MARK).unwrap_or(start.len())));
        Self { dialect, starts: found }
    }

    fn overlap(&self, other: &Self) -> bool {
        let alike = |one: &String| other.starts.iter().any(|two| one.starts_with(two) || two.starts_with(one));
        self.starts.iter().any(alike) || self.dialect.iter().any(|name| other.dialect.contains(name))
    }
}

fn takes_text(op: &OpInfo) -> bool {
    op.fields.iter().any(|field| field.role == Role::Text)
}

/// A number for each of `ops` that changes whenever an edit could change the outcome of its proof.
///
/// `known` has the ops and instructions that the compiler under test reads IR by; a stock one knows none. It may
/// take one op for another that looks the same, so a proof rests on those too.
pub fn fingerprints(ops: &[&'static OpInfo], known: &[&'static OpInfo]) -> Vec<u64> {
    let known = parallel(known, |&op| {
        let traces = Traces::of(op);
        // The reader passes over an ordinary op, and notes only whether it is pure.
        let is_pure = op.is_ordinary().then(|| digest((&traces.dialect, Variant::unknown(op).effects().is_pure())));
        (op, traces, is_pure.unwrap_or_else(|| own_digest(op)))
    });
    parallel(ops, |&op| {
        let traces = Traces::of(op);
        let tests = test_classes(op).into_iter().filter_map(|variant| Test::new(&variant).ok());
        let kernels: String = tests.map(|test| module_text(&test.kernels())).collect();
        let matters = |other: &OpInfo, its: &Traces| {
            // Instructions and synonyms, which have no lowering, bear on all assembly.
            other.lowerings.is_empty()
                || takes_text(op)
                || traces.overlap(its)
                || its.dialect.iter().any(|name| kernels.contains(name))
                || op.effect_rules.iter().any(|(effect, _)| *effect == Effect::Async(other.name))
        };
        let others = known.iter().filter(|(other, its, _)| matters(other, its)).map(|(.., digest)| *digest);
        digest((own_digest(op), others.collect::<Vec<u64>>()))
    })
}
