//! What each warp did when. Time is the count of instructions that all warps have run.

use rustc_hash::FxHashMap;

/// Later spans are dropped.
const MAX_SPANS: usize = 1 << 20;

/// A stretch of time in which a warp runs or waits, or some of its asynchronous work is in flight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// The block's index in the grid.
    pub block: [u32; 3],
    /// The warp's place in its block.
    pub warp: u32,
    /// Such as "runs" or "waits for barrier 0".
    pub name: String,
    /// The line of the PTX at which it starts, or waits.
    pub line: u32,
    /// Whether it is asynchronous work. Only such spans overlap others of their warp.
    pub is_async: bool,
    /// When it starts.
    pub start: u64,
    /// When it ends.
    pub end: u64,
}

#[derive(Default)]
pub(crate) struct Timeline {
    pub spans: Vec<Span>,
    /// The latest span of each warp itself.
    latest: FxHashMap<([u32; 3], u32), usize>,
}

impl Timeline {
    /// A warp's own span goes on until its next begins, and joins the one before it if that is alike.
    pub fn add(&mut self, span: Span) {
        let key = (span.block, span.warp);
        if let Some(latest) = self.latest.get(&key).filter(|_| !span.is_async).map(|index| &mut self.spans[*index]) {
            let is_alike = latest.name == span.name && (latest.line == span.line || latest.name == RUNS);
            latest.end = if is_alike { span.end } else { span.start };
            if is_alike {
                return;
            }
        }
        if self.spans.len() >= MAX_SPANS {
            return self.latest.clear();
        } else if !span.is_async {
            self.latest.insert(key, self.spans.len());
        }
        self.spans.push(span);
    }
}

pub(crate) const RUNS: &str = "runs";
