//! Asks ptxas about many statements at once. It tells a name that it does not know from wrong operands.

use crate::console::Outcome;
use nvvm_model::{ErrorKind, PtxVersion, Target, support::parallel};
use nvvm_proof::{Assembler, batch};
use std::collections::BTreeSet;

const STATEMENTS_PER_RUN: usize = 5000;
/// Nearly every statement draws a complaint, so a crash before the first has its cause among the next few.
const AFTER_A_CRASH: usize = 4;
/// The registers that LLVM uses, so that its statements stand alone.
pub const REGISTERS: &str = ".reg .pred %p<999>; .reg .b16 %rs<999>; .reg .b32 %r<999>; .reg .b64 %rd<999>;";
/// An error that keeps ptxas from going on to make machine code.
const STOP: &str = "mov.b32 %undeclared, 0;";
/// The line of the file that holds the first statement.
const FIRST_LINE: usize = 5;

/// What ptxas makes of a statement, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It is right, though perhaps only for another target.
    Accepted,
    /// Each part of its name exists, but they do not go together or with these operands.
    Known,
    Unknown,
}

pub struct Oracle<'a> {
    pub assembler: &'a Assembler,
    pub target: Target,
    pub version: PtxVersion,
}

fn verdict(complaint: &str) -> Verdict {
    let says = |texts: &[&str]| texts.iter().any(|text| complaint.contains(text));
    if says(&["Unknown modifier", "Not a name of any known instruction", "Unknown symbol", "Parsing error"]) {
        Verdict::Unknown
    } else if says(&["not supported on .target", "requires .target", "cannot be compiled for architecture"]) {
        Verdict::Accepted
    } else {
        Verdict::Known
    }
}

impl Oracle<'_> {
    /// A verdict on each statement. They have no `;`.
    pub fn judge(&self, statements: &[String]) -> Outcome<Vec<Verdict>> {
        let worst = |said: &BTreeSet<String>| said.iter().map(|one| verdict(one)).max().unwrap_or(Verdict::Accepted);
        Ok(self.complaints(statements)?.iter().map(worst).collect())
    }

    /// What it has against each statement, other than the target.
    pub fn complaints(&self, statements: &[String]) -> Outcome<Vec<BTreeSet<String>>> {
        let runs: Vec<&[String]> = statements.chunks(STATEMENTS_PER_RUN).collect();
        let said: Result<Vec<_>, String> = parallel(&runs, |run| self.judge_run(run)).into_iter().collect();
        Ok(said?.into_iter().flatten().collect())
    }

    /// The full names of which it knows every part.
    pub fn known(&self, names: BTreeSet<String>) -> Outcome<BTreeSet<String>> {
        let names = Vec::from_iter(names);
        let verdicts = self.judge(&names)?;
        Ok(names
            .into_iter()
            .zip(verdicts)
            .filter(|(_, verdict)| *verdict != Verdict::Unknown)
            .map(|(name, _)| name)
            .collect())
    }

    /// The modifiers that it knows, on whichever instruction.
    pub fn known_modifiers<'w>(&self, words: impl IntoIterator<Item = &'w String>) -> Outcome<BTreeSet<String>> {
        const ANY_OPCODE: &str = "mov.";
        let known = self.known(words.into_iter().map(|word| format!("{ANY_OPCODE}{word}")).collect())?;
        Ok(known.iter().map(|name| name[ANY_OPCODE.len()..].to_string()).collect())
    }

    /// ptxas stops at a statement that it cannot parse, so each of those costs another run.
    fn judge_run(&self, statements: &[String]) -> Result<Vec<BTreeSet<String>>, String> {
        let mut verdicts = Vec::new();
        while verdicts.len() < statements.len() {
            let rest = &statements[verdicts.len()..];
            let said = self.offer(rest)?;
            let (mut found, mut reached) = (vec![BTreeSet::new(); rest.len() + 1], None);
            for (index, complaint) in said.lines().filter_map(complaint).filter(|(index, _)| *index <= rest.len()) {
                found[index].extend((verdict(complaint) != Verdict::Accepted).then(|| complaint.to_string()));
                reached = reached.max(Some(index));
            }
            match reached {
                Some(reached) => verdicts.extend(found.into_iter().take(rest.len().min(reached + 1))),
                None if !said.contains("crashed") => {
                    return Err(format!(
                        "{} did not judge the statements offered: {said}",
                        self.assembler.path.display()
                    ));
                }
                // It crashes on some instructions that lack their operands.
                None if rest.len() == 1 => verdicts.push(["ptxas crashed".into()].into()),
                None => verdicts.extend(self.judge_run(&rest[..rest.len().div_ceil(2).min(AFTER_A_CRASH)])?),
            }
        }
        Ok(verdicts)
    }

    /// What ptxas says against a kernel of these statements.
    fn offer(&self, statements: &[String]) -> Result<String, String> {
        let Self { assembler, target, version } = self;
        let head = format!(".version {version}\n.target {target}\n.address_size 64\n.entry k() {{ {REGISTERS}");
        let outcome = assembler.check(*target, &format!("{head}\n{};\n{STOP}\n}}", statements.join(";\n")));
        match outcome {
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error.to_string()),
            _ => Ok(outcome.err().map_or(String::new(), |error| error.message().into())),
        }
    }
}

/// The number of the statement that a line of ptxas's output refuses, and why.
fn complaint(said: &str) -> Option<(usize, &str)> {
    let (line, text) = said.split_once(", line ")?.1.split_once("; ")?;
    let index = line.parse::<usize>().ok()?.checked_sub(FIRST_LINE)?;
    (text.starts_with("error") || text.starts_with("fatal")).then_some((index, text))
}

/// The fast check, but for a kernel alone that it crashes on: ptxas 13.5 cannot skip one that holds `trace.mark`.
pub fn check(assembler: &Assembler, target: Target, ptx: &str) -> nvvm_model::Result<()> {
    assembler.check(target, ptx).or_else(|error| match ptx.matches(batch::ENTRY).count() {
        1 if error.kind() != ErrorKind::Interrupted && error.message().contains("crashed") => {
            assembler.assemble(target, ptx).map(drop)
        }
        _ => Err(error),
    })
}
