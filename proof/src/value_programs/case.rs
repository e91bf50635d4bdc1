//! A program as text, which is also how a failure is kept.
//!
//! It is MLIR that `nvvm-opt` reads as it is. Comments hold all else that the judge needs.

use super::THREADS;
use nvvm_model::{
    Error, ErrorKind, Result, Target,
    does::{Format, little_endian},
};

pub const TARGET: &str = "// TARGET: ";
/// Starts a line that only the twin has.
pub const TWIN: &str = "//~ ";
/// Ends a line that the twin lacks.
pub const NOT_TWIN: &str = " //~";
/// Starts the line that says where a result lies: its name, its offset, its bytes for each thread, and for an
/// approximate one its format.
pub const SHOWS: &str = "// SHOWS: ";
/// Every symbol starts with it, and the kernel has just this name.
const STEM: &str = "@program";

/// By how many units in the last place libdevice and the host's library may differ.
const TOLERANCE: u64 = 8;

#[derive(Clone, Debug)]
pub struct Case {
    pub target: Target,
    pub text: String,
    shown: Vec<Shown>,
}

#[derive(Clone, Debug)]
struct Shown {
    name: String,
    offset: usize,
    bytes: usize,
    approximates: Option<Format>,
}

impl Shown {
    fn read(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        let (name, offset, bytes) = (words.next()?.into(), words.next()?.parse().ok()?, words.next()?.parse().ok()?);
        Some(Self { name, offset, bytes, approximates: words.next().and_then(Format::named) })
    }

    fn agree(&self, found: &[u8], wanted: &[u8]) -> bool {
        let is_near = |format: Format| {
            let [found, wanted] = [found, wanted].map(little_endian).map(|bits| {
                let magnitude = (bits & !format.sign()) as i64;
                if bits & format.sign() == 0 { magnitude } else { -magnitude }
            });
            found.abs_diff(wanted) <= if format.bits() > 16 { TOLERANCE } else { 1 }
        };
        found == wanted || self.approximates.is_some_and(is_near)
    }
}

impl Case {
    pub fn read(text: String) -> Result<Self> {
        let fail = |what: &str| Error::new(ErrorKind::Argument, format!("the program has {what}"));
        let target = text.lines().find_map(|line| line.strip_prefix(TARGET)).ok_or_else(|| fail("no `TARGET` line"))?;
        let shown = text.lines().filter_map(|line| line.trim_start().strip_prefix(SHOWS));
        let shown = shown.map(Shown::read).collect::<Option<_>>().ok_or_else(|| fail("a broken `SHOWS` line"))?;
        Ok(Self { target: target.parse()?, shown, text })
    }

    /// Its text with the kernel under this name.
    pub(super) fn named(&self, name: &str) -> String {
        self.text.replace(STEM, &format!("@{name}"))
    }

    pub(super) fn twin(&self, name: &str) -> String {
        let text = self.named(name);
        let lines = text.lines().filter(|line| !line.ends_with(NOT_TWIN)).map(str::trim_start);
        lines.flat_map(|line| [line.strip_prefix(TWIN).unwrap_or(line), "\n"]).collect()
    }

    /// Of all its results.
    pub(super) fn bytes(&self) -> usize {
        self.shown.iter().map(|shown| shown.offset + shown.bytes * THREADS as usize).max().unwrap_or(0)
    }

    /// The first result that differs from the host's.
    pub(super) fn difference(&self, found: &[u8], wanted: &[u8]) -> Option<String> {
        let results = self.shown.iter().flat_map(|shown| (0..THREADS as usize).map(move |thread| (shown, thread)));
        results.into_iter().find_map(|(shown, thread)| {
            let [found, wanted] = [found, wanted].map(|all| &all[shown.offset + thread * shown.bytes..][..shown.bytes]);
            (!shown.agree(found, wanted)).then(|| {
                let first = found.iter().zip(wanted).position(|(found, wanted)| found != wanted).unwrap_or(0) / 8 * 8;
                let [found, wanted] = [found, wanted].map(|all| little_endian(&all[first..all.len().min(first + 8)]));
                format!(
                    "in thread {thread}, {} has {found:#x} from byte {first} on, and {wanted:#x} on the host",
                    shown.name
                )
            })
        })
    }
}
