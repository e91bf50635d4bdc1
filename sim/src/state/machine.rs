//! What all the blocks of a launch share.

use super::{memory::Region, registers::File, shape::Shape, spot::Spot, tensor::Scratch};
use crate::{
    decode::Code,
    finding::{Finding, Kind, Place, Severity},
    launch::{Options, Report},
    surroundings::Surroundings,
    timeline::{Span, Timeline},
};
use nvvm_model::{Error, ErrorKind, SourceLocation};
use rustc_hash::FxHashSet;

/// Of each severity.
const MAX_FINDINGS: usize = 100;

/// The run stops. The machine has the reason, as a finding or an error.
pub struct Halt;

pub type Flow<T = ()> = Result<T, Halt>;

/// The kind, the severity and the two sites of each finding so far.
pub type Reported = FxHashSet<(Kind, Severity, [u32; 2])>;

pub struct Global {
    pub name: String,
    pub start: u64,
    pub region: Region,
}

pub struct Machine<'c> {
    pub code: &'c Code,
    pub shape: Shape,
    pub options: Options,
    pub random: fastrand::Rng,
    pub globals: Vec<Global>,
    pub constants: Region,
    pub parameters: Region,
    /// The global that `malloc` takes from, once it has been called.
    pub heap: Option<usize>,
    /// Those of the instruction at hand.
    pub temporaries: File,
    pub scratch: Scratch,
    /// The first cluster that has neither started nor been cancelled.
    pub next_cluster: u32,
    /// Counts the changes that could end another thread's wait.
    pub changes: u64,
    pub report: Report,
    pub timeline: Timeline,
    pub error: Option<Error>,
    pub reported: Reported,
    pub surroundings: Option<&'c mut dyn Surroundings>,
}

impl Machine<'_> {
    /// Whether no finding of this kind has been made for these two sites.
    pub fn is_new(&mut self, kind: Kind, severity: Severity, [a, b]: [u32; 2]) -> bool {
        let has_room =
            |all: &[Finding]| all.iter().filter(|finding| finding.severity == severity).count() < MAX_FINDINGS;
        self.reported.insert((kind, severity, [a.min(b), a.max(b)])) && has_room(&self.report.findings)
    }

    pub fn find(&mut self, kind: Kind, severity: Severity, message: String, help: &str, spots: &[(Spot, &str)]) {
        let places = spots.iter().map(|(spot, label)| self.place(*spot, label)).collect();
        self.report.findings.push(Finding {
            kind,
            severity,
            message,
            help: help.into(),
            places,
            time: self.report.steps,
            seed: self.options.seed,
        });
    }

    /// Reports an error that the run can go on after, once for its sites.
    pub fn find_once(&mut self, kind: Kind, message: impl Into<String>, help: &str, spots: &[(Spot, &str)]) {
        let sites = [spots.first(), spots.last()].map(|spot| spot.map_or(0, |(spot, _)| spot.site));
        if self.is_new(kind, Severity::Error, sites) {
            self.find(kind, Severity::Error, message.into(), help, spots);
        }
    }

    /// Reports what would stop the kernel on a GPU.
    pub fn stop(&mut self, kind: Kind, message: impl Into<String>, help: &str, spots: &[(Spot, &str)]) -> Halt {
        self.find(kind, Severity::Error, message.into(), help, spots);
        Halt
    }

    /// Stops at something that the simulator cannot do.
    pub fn give_up(&mut self, site: u32, message: impl Into<String>, help: &str) -> Halt {
        let site = self.code.sites[site as usize];
        let location = SourceLocation::new(&self.code.file, site.line as usize, site.column as usize);
        self.error = Some(Error::new(ErrorKind::Ir, message).with_help(help).at(Some(location)));
        Halt
    }

    /// Puts a span of a thread's warp on the timeline, from `start` until now.
    pub fn trace(&mut self, spot: Spot, start: u64, is_async: bool, name: impl FnOnce() -> String) {
        if self.options.trace {
            let (block, line) = (self.shape.block_index(spot.block), self.code.sites[spot.site as usize].line);
            self.timeline.add(Span {
                block,
                warp: spot.thread / 32,
                name: name(),
                line,
                is_async,
                start,
                end: self.report.steps,
            });
        }
    }

    fn place(&self, Spot { site, block, thread }: Spot, label: &str) -> Place {
        let site = self.code.sites[site as usize];
        let source = site.source.and_then(|[file, line, column]| {
            let (_, name) = self.code.files.iter().find(|(number, _)| *number == file)?;
            Some(SourceLocation::new(name, line as usize, (column as usize).max(1)))
        });
        let (block, thread) = (self.shape.block_index(block), self.shape.thread_index(thread));
        Place { label: label.into(), line: site.line as usize, column: site.column as usize, block, thread, source }
    }
}
