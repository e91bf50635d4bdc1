//! Judges many programs, and shrinks those that fail.

use super::{
    ast::Program,
    judge::{Fault, FaultKind, Judge, Way},
    make::Catalogue,
};
use nvvm_model::{Error, ErrorKind, Result, support::parallel};
use std::{collections::BTreeMap, ops::Range};

/// So many programs are held in memory at once. It is enough to fill most runs of the compiler.
const PROGRAMS_AT_ONCE: usize = 2500;

pub struct Failure<'a> {
    /// The program's number in its catalogue.
    pub number: u64,
    pub way: Way<'a>,
    pub program: Program,
    pub fault: Fault,
}

impl Judge<'_> {
    /// Takes each program each way. `progress` hears how many programs are done.
    pub fn survey<'w>(
        &mut self,
        catalogue: &Catalogue,
        numbers: Range<u64>,
        ways: &[Way<'w>],
        progress: &dyn Fn(u64),
    ) -> Result<Vec<Failure<'w>>> {
        let mut failures = Vec::new();
        for first in numbers.clone().step_by(PROGRAMS_AT_ONCE) {
            let some: Vec<u64> = (first..numbers.end).take(PROGRAMS_AT_ONCE).collect();
            let programs: Option<Vec<Program>> =
                parallel(&some, |number| catalogue.program(*number)).into_iter().collect();
            let programs = programs.ok_or_else(|| {
                Error::new(ErrorKind::Argument, "there is nothing to make programs from")
                    .with_help("the definitions need at least one op and one target")
            })?;
            for &way in ways {
                for ((&number, program), fault) in some.iter().zip(&programs).zip(self.faults(&programs, way)) {
                    failures.extend(fault.map(|fault| Failure { number, way, program: program.clone(), fault }));
                }
            }
            progress(first - numbers.start + some.len() as u64);
        }
        Ok(failures)
    }

    /// Shrinks the smallest failures of each way and kind, at most `each` of them, and gives those
    /// that still differ afterwards.
    pub fn distinct<'w>(&mut self, failures: &[Failure<'w>], each: usize) -> Vec<Failure<'w>> {
        let mut groups: BTreeMap<(&str, FaultKind), Vec<&Failure>> = BTreeMap::new();
        for failure in failures {
            groups.entry((failure.way.name, failure.fault.kind)).or_default().push(failure);
        }
        let mut shrunk: Vec<Failure> = Vec::new();
        for mut group in groups.into_values() {
            group.sort_by_key(|failure| failure.program.statements().len());
            for &Failure { number, way, ref program, ref fault } in group.into_iter().take(each) {
                let (program, fault) = self.shrink(program.clone(), fault.clone(), way);
                let new = Failure { number, way, program, fault };
                if !shrunk.iter().any(|old| old.outline() == new.outline()) {
                    shrunk.push(new);
                }
            }
        }
        shrunk
    }
}

impl Failure<'_> {
    /// What two failures with one cause are likely to share.
    fn outline(&self) -> impl PartialEq {
        let ops: Vec<&str> = self.program.variants.iter().map(|variant| variant.op.name).collect();
        let shape: Vec<_> = self.program.statements().into_iter().map(std::mem::discriminant).collect();
        (self.way.name, self.fault.kind, ops, shape)
    }

    /// The program as a `.mlir` file that says what went wrong.
    pub fn case(&self) -> Result<String> {
        self.program.case(&format!("{}: {}", self.way.name, self.fault), self.way.dress)
    }
}
