//! Respells a name by the definitions' synonyms, which say what a default modifier or an equal type means.

use super::pattern::{MAX_PARTS, Pattern, parts};
use crate::op::OpInfo;

/// A name is respelt in at most this many ways.
const MAX_READINGS: usize = 512;

pub(super) struct Synonym {
    /// Holds the targets that take this spelling.
    info: &'static OpInfo,
    scope: Pattern<'static>,
    written: Pattern<'static>,
    meant: Vec<&'static str>,
}

/// A name, after some synonyms.
pub(super) struct Reading<'t> {
    pub parts: Vec<&'t str>,
    pub synonyms: Vec<&'static OpInfo>,
}

impl Synonym {
    pub fn new(info: &'static OpInfo) -> Option<Self> {
        let [scope, written, meant] = info.synonym()?;
        Some(Self { info, scope: Pattern::new(scope), written: Pattern::new(written), meant: parts(meant).collect() })
    }

    fn respell<'t>(&self, reading: &Reading<'t>) -> Option<Reading<'t>> {
        let given = &reading.parts;
        let mut opcodes = self.scope.opcodes().peekable();
        if opcodes.peek().is_some() && !opcodes.any(|opcode| given.first() == Some(&opcode)) {
            return None;
        }
        let written = self.scope.find(given).and_then(|_| self.written.find(given))?.parts;
        if written == 0 && self.meant.iter().all(|part| given.contains(part)) {
            return None;
        }
        let kept = given.iter().enumerate().filter(|(index, _)| written & 1 << index == 0);
        let mut parts: Vec<&str> = kept.map(|(_, part)| *part).collect();
        let place = parts.len().min(written.trailing_zeros() as usize);
        parts.splice(place..place, self.meant.iter().copied());
        (parts.len() <= MAX_PARTS).then(|| Reading { parts, synonyms: [&reading.synonyms[..], &[self.info]].concat() })
    }
}

/// The name as written, then as each choice among the synonyms respells it, the fewest first.
/// Synonyms apply in the order declared.
pub(super) fn readings<'t>(parts: Vec<&'t str>, synonyms: &[Synonym]) -> Vec<Reading<'t>> {
    let mut all = vec![Reading { parts, synonyms: Vec::new() }];
    for synonym in synonyms {
        let room = MAX_READINGS - all.len();
        let respelt: Vec<Reading> = all.iter().filter_map(|reading| synonym.respell(reading)).take(room).collect();
        all.extend(respelt);
    }
    all.sort_by_key(|reading| reading.synonyms.len());
    all
}
