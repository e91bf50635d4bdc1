//! A run's timeline in the Trace Event Format, which Perfetto opens. One instruction shows as a microsecond.

use nvvm_sim::Report;
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs::File, io::Read, path::Path};

const START: &[u8] = br#"{"traceEvents""#;

/// Each block is a process, and each warp a thread. `block` is the size of a block.
pub fn text(report: &Report, [width, height, _]: [u32; 3]) -> String {
    let warps = BTreeSet::from_iter(report.timeline.iter().map(|span| (span.block, span.warp)));
    let blocks = Vec::from_iter(BTreeSet::from_iter(warps.iter().map(|(block, _)| *block)));
    let process = |block: [u32; 3]| blocks.partition_point(|known| *known < block) + 1;
    // Perfetto wants a thread's number to be its own in the whole trace.
    let thread = |block: [u32; 3], warp: u32| process(block) * 64 + warp as usize;
    let mut events: Vec<Value> = Vec::new();
    for &(block @ [x, y, z], warp) in &warps {
        let (pid, tid) = (process(block), thread(block, warp));
        events.push(
            json!({"ph": "M", "name": "process_name", "pid": pid, "args": {"name": format!("block ({x}, {y}, {z})")}}),
        );
        events.push(
            json!({"ph": "M", "name": "thread_name", "pid": pid, "tid": tid, "args": {"name": format!("warp {warp}")}}),
        );
    }
    for (id, span) in report.timeline.iter().enumerate() {
        let (pid, tid, args) = (process(span.block), thread(span.block, span.warp), json!({"line": span.line}));
        if span.is_async {
            let name = format!("{} of warp {}", span.name, span.warp);
            let edge = |(phase, time): (&str, u64)| json!({"ph": phase, "cat": "async", "id": id, "name": name, "pid": pid, "tid": tid, "ts": time, "args": args});
            events.extend([("b", span.start), ("e", span.end)].map(edge));
        } else {
            events.push(json!({"ph": "X", "name": span.name, "pid": pid, "tid": tid, "ts": span.start, "dur": span.end - span.start, "args": args}));
        }
    }
    for finding in &report.findings {
        for place in finding.places.iter().take(1) {
            let [x, y, z] = place.thread;
            let (pid, tid) = (process(place.block), thread(place.block, (x + width * (y + height * z)) / 32));
            let args = json!({"message": finding.message, "line": place.line});
            events.push(json!({"ph": "i", "s": "p", "name": finding.kind.name(), "pid": pid, "tid": tid, "ts": finding.time, "args": args}));
        }
    }
    json!({"traceEvents": events}).to_string()
}

/// A forgotten name must not cost the user the file that stands next on the command line.
pub fn may_replace(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut start)).is_ok();
    !is_read || START.starts_with(&start)
}
