//! Shares independent blocks between the cores.
//!
//! The grid runs in *waves* of clusters, each with a schedule of its own, so no result depends on the number of cores.
//! Other cores run the later waves ahead of time, each on a copy of memory. Their work counts only if it was indeed
//! independent and brings no new finding. Otherwise the first core runs those waves itself.

use super::schedule::run_clusters;
use crate::{
    decode::Code,
    launch::Options,
    state::{Flow, Footprint, Halt, Machine, Reported},
};
use nvvm_model::does::{Action, Reading, Step, Window};
use std::{
    ops::Range,
    panic::resume_unwind,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

const MOST_WAVES: u32 = 64;
/// Of all the copies of memory together.
const MOST_COPIED_BYTES: usize = 2 << 30;
/// A shorter run is not worth a thread.
const LEAST_TIME: Duration = Duration::from_millis(1);
/// Nor is one that takes less than this for each byte that must be copied.
const LEAST_SECONDS_PER_BYTE: f64 = 3e-9;

/// What some waves have done to their copy of memory.
struct Share {
    globals: Vec<(Vec<u8>, Footprint)>,
    reported: Reported,
    steps: u64,
}

/// Whether a block can wait for another cluster, or tell when it runs.
fn blocks_may_meet(code: &Code) -> bool {
    let is_global = |window: Window| matches!(window, Window::Global | Window::Generic);
    code.steps.iter().any(|step| match step {
        Step::Compute { .. } => false,
        Step::Act { action, .. } => match **action {
            Action::Load { from: at, order, .. } | Action::Store { to: at, order, .. } => {
                order.is_strong() && is_global(at.window)
            }
            Action::BeginAtomic { at, .. } => is_global(at.window),
            Action::Reading { of } => of == Reading::Time,
            Action::CancelCluster { .. } => true,
            _ => false,
        },
    })
}

fn run_waves<'c>(
    machine: &mut Machine<'c>,
    clusters: Range<u32>,
    wave: u32,
    each: &mut dyn FnMut(&Machine<'c>) -> Flow,
) -> Flow {
    clusters.clone().step_by(wave as usize).try_for_each(|first| {
        machine.random.seed(machine.options.seed ^ u64::from(first) << 32);
        run_clusters(machine, first..clusters.end.min(first + wave), each)
    })
}

/// Runs the whole grid.
pub(super) fn run(machine: &mut Machine) -> Flow {
    let clusters = machine.shape.clusters();
    let is_whole = clusters < 4 || blocks_may_meet(machine.code);
    let wave = if is_whole { clusters } else { clusters.div_ceil(MOST_WAVES).max(2) };
    let (waves, bytes) =
        (clusters.div_ceil(wave), machine.globals.iter().map(|one| one.region.bytes.len()).sum::<usize>());
    let shares = match is_whole || machine.options.trace || machine.surroundings.is_some() {
        true => 1,
        false => thread::available_parallelism().map_or(1, usize::from).min(1 + MOST_COPIED_BYTES / bytes.max(1)),
    };
    let shares = waves.min(shares as u32);
    let cut = |share: u32| clusters.min((waves * share).div_ceil(shares) * wave);
    if shares == 1 {
        return run_waves(machine, 0..clusters, wave, &mut |_| Ok(()));
    }
    machine.globals.iter_mut().for_each(|global| global.region.track());
    let (start, is_cancelled) = (Instant::now(), &AtomicBool::new(false));
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        let own = run_waves(machine, 0..cut(1), wave, &mut |machine| {
            let whole_time = |spent: Duration| spent.as_secs_f64() * f64::from(clusters / machine.next_cluster.max(1));
            let is_worth = |spent| spent > LEAST_TIME && whole_time(spent) > bytes as f64 * LEAST_SECONDS_PER_BYTE;
            if helpers.is_empty() && is_worth(start.elapsed()) {
                helpers.extend((1..shares).map(|share| {
                    let work = share_of(machine, cut(share)..cut(share + 1), wave, is_cancelled);
                    thread::Builder::new().spawn_scoped(scope, work)
                }));
            }
            Ok(())
        });
        is_cancelled.store(own.is_err() || machine.heap.is_some(), Ordering::Relaxed);
        own?;
        let done = helpers.into_iter().map(|helper| helper.ok()?.join().unwrap_or_else(|panic| resume_unwind(panic)));
        match Vec::from_iter(done).into_iter().collect::<Option<Vec<Share>>>() {
            Some(done) if !done.is_empty() && adopt(machine, &done) => Ok(()),
            _ => run_waves(machine, cut(1)..clusters, wave, &mut |_| Ok(())),
        }
    })
}

/// Copies the machine's memory, and gives the work of running these clusters on it.
fn share_of<'a, 'c: 'a>(
    machine: &Machine<'c>,
    clusters: Range<u32>,
    wave: u32,
    is_cancelled: &'a AtomicBool,
) -> impl FnOnce() -> Option<Share> + Send + use<'a, 'c> {
    let (code, shape, options) = (machine.code, machine.shape, Options { progress: None, ..machine.options });
    let copies = machine.globals.iter().map(|global| (global.start, global.region.contents()));
    let (copies, parameters) = (Vec::from_iter(copies), machine.parameters.bytes.clone());
    move || {
        let mut twin = Machine::empty(code, shape, options);
        twin.parameters.bytes = parameters;
        for (start, contents) in copies {
            let index = twin.add_global(String::new(), Vec::new(), true);
            twin.globals[index].start = start;
            twin.globals[index].region.fill(contents);
            twin.globals[index].region.track();
        }
        // What is printed or allocated depends on all that came before.
        let mut go_on = |twin: &Machine| {
            let stops = is_cancelled.load(Ordering::Relaxed) || twin.heap.is_some() || !twin.report.printed.is_empty();
            if stops { Err(Halt) } else { Ok(()) }
        };
        run_waves(&mut twin, clusters, wave, &mut go_on).ok()?;
        let globals = twin.globals.into_iter().map(|global| Some((global.region.bytes, global.region.footprint?)));
        Some(Share { globals: globals.collect::<Option<_>>()?, reported: twin.reported, steps: twin.report.steps })
    }
}

/// Takes over the shares, if running them here would have given just the same.
fn adopt(machine: &mut Machine, shares: &[Share]) -> bool {
    let mut is_independent = |share: &Share| {
        machine
            .globals
            .iter_mut()
            .zip(&share.globals)
            .all(|(own, (_, other))| own.region.footprint.as_mut().is_some_and(|footprint| footprint.join(other)))
    };
    if !shares.iter().all(|share| share.reported.is_subset(&machine.reported) && is_independent(share)) {
        return false;
    }
    for share in shares {
        machine.report.steps += share.steps;
        for (own, (bytes, footprint)) in machine.globals.iter_mut().zip(&share.globals) {
            footprint.copy_written(bytes, &mut own.region.bytes);
        }
    }
    true
}
