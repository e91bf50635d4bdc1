//! Judges many programs of either kind, and shrinks those that fail.

use super::{
    judge::{Fault, FaultKind, Way},
    mlir::Dress,
};
use nvvm_model::{Result, support::parallel};
use std::{collections::BTreeMap, ops::Range};

/// So many programs are held in memory at once. It is enough to fill most runs of the compiler.
const PROGRAMS_AT_ONCE: usize = 4000;
/// How many smaller programs share a run of the compiler.
const CANDIDATES_AT_ONCE: usize = 24;

/// A random program.
pub trait Sample: Clone + Send {
    /// Every program that is one step simpler, the most promising first.
    fn simpler(&self) -> Vec<Self>;

    /// A word for each of its parts. Two failures with one cause are likely to share them.
    fn outline(&self) -> Vec<String>;

    /// As a `.mlir` file that says what went wrong.
    fn file(&self, said: &str, dress: Dress) -> Result<String>;
}

pub struct Failure<'a, S> {
    /// The program's number among those of its seed.
    pub number: u64,
    pub way: Way<'a>,
    pub program: S,
    pub fault: Fault,
}

impl<S: Sample> Failure<'_, S> {
    pub fn case(&self) -> Result<String> {
        self.program.file(&format!("{}: {}", self.way.name, self.fault), self.way.dress)
    }
}

/// A judge of one kind of program.
pub trait Survey<S: Sample> {
    /// For each program, its fault on each way.
    fn verdicts(&mut self, programs: &[S], ways: &[Way]) -> Result<Vec<Vec<Option<Fault>>>>;

    /// Takes each program each way. `progress` hears how many programs are done, and of the new failures.
    fn survey<'w>(
        &mut self,
        make: impl Fn(u64) -> Result<S> + Sync,
        numbers: Range<u64>,
        ways: &[Way<'w>],
        progress: impl Fn(u64, &[Failure<S>]),
    ) -> Result<Vec<Failure<'w, S>>> {
        let mut failures = Vec::new();
        for first in numbers.clone().step_by(PROGRAMS_AT_ONCE) {
            let (some, known) = (Vec::from_iter((first..numbers.end).take(PROGRAMS_AT_ONCE)), failures.len());
            let programs = parallel(&some, |number| make(*number)).into_iter().collect::<Result<Vec<S>>>()?;
            for ((number, program), faults) in (first..).zip(&programs).zip(self.verdicts(&programs, ways)?) {
                let failure = |(&way, fault): (_, Option<Fault>)| {
                    Some(Failure { number, way, fault: fault?, program: program.clone() })
                };
                failures.extend(ways.iter().zip(faults).filter_map(failure));
            }
            progress(first - numbers.start + some.len() as u64, &failures[known..]);
        }
        Ok(failures)
    }

    /// Shrinks the smallest failures of each way and kind, at most `each` of them, and gives those that still differ.
    fn distinct<'w>(&mut self, failures: &[Failure<'w, S>], each: usize) -> Result<Vec<Failure<'w, S>>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        failures.iter().for_each(|one| groups.entry((one.way.name, one.fault.kind)).or_default().push(one));
        let mut shrunk = BTreeMap::new();
        for (key, mut group) in groups {
            group.sort_by_cached_key(|failure| failure.program.outline().len());
            for failure in group.into_iter().take(each) {
                let small = self.shrink(failure)?;
                shrunk.entry((key, small.program.outline())).or_insert(small);
            }
        }
        Ok(shrunk.into_values().collect())
    }

    /// Makes a program smaller, for as long as it fails in the same way.
    fn shrink<'w>(&mut self, failure: &Failure<'w, S>) -> Result<Failure<'w, S>> {
        let Failure { number, way, fault: Fault { kind, .. }, .. } = *failure;
        let (mut program, mut fault) = (failure.program.clone(), failure.fault.clone());
        // One such fault spoils a whole run of the tools, so there is no gain in sharing runs.
        let at_once = if matches!(kind, FaultKind::Refused | FaultKind::Unreadable) { 1 } else { CANDIDATES_AT_ONCE };
        'shrinking: loop {
            for some in program.simpler().chunks(at_once) {
                for (simpler, mut faults) in some.iter().zip(self.verdicts(some, &[way])?) {
                    if let Some(new) = faults.pop().flatten().filter(|new| new.kind == kind) {
                        (program, fault) = (simpler.clone(), new);
                        continue 'shrinking;
                    }
                }
            }
            return Ok(Failure { number, way, program, fault });
        }
    }
}
