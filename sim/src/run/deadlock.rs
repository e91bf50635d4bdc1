//! Says who waits for what, when no thread can go on.

use crate::{
    finding::Kind,
    lanes,
    state::{Cluster, Halt, Machine, Spot, Wait, Warp, World},
};

const MOST_PLACES: usize = 12;

/// What lanes wait for, and what usually causes that.
fn explain(world: &mut World, warp: &Warp, wait: Wait, spot: Spot) -> (String, &'static str) {
    let block = &world.cluster.blocks[warp.rank as usize];
    match wait {
        Wait::Lanes(missing) => (
            format!("waits for the lanes {missing:#010x} of its warp"),
            "every lane that a collective op names must run it; move it out of the branch, or narrow its mask",
        ),
        Wait::Barrier(_) => {
            let round = warp.round.borrow();
            let name = wait.name();
            let (arrived, expected) = (32 * round.arrived, 32 * round.expected.unwrap_or(block.live_warps));
            (
                format!("waits for {name}, where {arrived} of {expected} threads have arrived"),
                "give a barrier the number of threads that reach it",
            )
        }
        Wait::ClusterBarrier => {
            let (arrived, live) = (
                world.cluster.barrier.borrow().arrived,
                world.cluster.blocks.iter().map(|block| block.live_warps).sum::<u32>(),
            );
            (
                format!("waits for the cluster's barrier, where {arrived} of {live} warps have arrived"),
                "every thread of the cluster must arrive, and then wait",
            )
        }
        Wait::Mbarrier(at, parity) => {
            let place = world.describe(at);
            let state = world.mbarrier(at, spot).map(|barrier| {
                format!(
                    "its phase {} lacks {} of {} arrivals and {} bytes",
                    barrier.phase, barrier.pending, barrier.count, barrier.bytes
                )
            });
            (
                format!("waits for parity {parity} of the mbarrier at {place}; {}", state.unwrap_or_default()),
                "an mbarrier's count must be its arrivals in one phase, `expect_tx` the bytes that are copied, and the parity must flip each phase",
            )
        }
        Wait::Memory(at) => {
            (format!("waits for {} to change", world.describe(at)), "some thread that can run must write what it polls")
        }
        Wait::Registers(more) => (
            format!(
                "waits for {more} more registers for each thread, and the block has {} to spare",
                block.spare_registers
            ),
            "`setmaxnreg` can take only as many registers as other warps have released",
        ),
        Wait::Other(what) => (format!("waits for {what}"), "make sure that another thread ends the wait"),
    }
}

pub(super) fn report(machine: &mut Machine, running: &mut [(Cluster, Vec<Warp>)]) -> Halt {
    running.sort_by_key(|(cluster, _)| cluster.blocks[0].number);
    // One thread stands for all that wait for the same at one instruction.
    let mut waiting: Vec<(Wait, Spot, u32, String, &str)> = Vec::new();
    for (cluster, warps) in running {
        for (warp, path) in warps.iter().flat_map(|warp| warp.paths.iter().map(move |path| (warp, path))) {
            let (wait, site) = path.wait.unwrap_or((Wait::Other("its loop to end"), path.site));
            let spot = Spot {
                site,
                block: cluster.blocks[warp.rank as usize].number,
                thread: warp.index * 32 + lanes::first(path.lanes) as u32,
            };
            if let Some((_, _, threads, ..)) =
                waiting.iter_mut().find(|(known, first, ..)| *known == wait && first.site == site)
            {
                *threads += path.lanes.count_ones();
            } else if waiting.len() < MOST_PLACES {
                let (label, help) = explain(&mut World { machine, cluster }, warp, wait, spot);
                waiting.push((wait, spot, path.lanes.count_ones(), label, help));
            }
        }
    }
    // Threads at a barrier are most often waiting for those that are stuck elsewhere.
    waiting.sort_by_key(|(wait, ..)| {
        (matches!(wait, Wait::Barrier(_) | Wait::ClusterBarrier), !matches!(wait, Wait::Registers(_) | Wait::Lanes(_)))
    });
    let labels =
        Vec::from_iter(waiting.iter().map(|(_, _, threads, label, _)| format!("{label} ({threads} threads wait so)")));
    let spots = Vec::from_iter(waiting.iter().zip(&labels).map(|((_, spot, ..), label)| (*spot, &label[..])));
    machine.stop(Kind::Deadlock, "no thread can go on", waiting.first().map_or("", |first| first.4), &spots)
}
