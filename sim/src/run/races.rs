//! Words the races that the shadow memory finds.

use crate::{
    check::{Access, Conflict, Problem, Via},
    finding::{Kind, Severity},
    lanes::{self, LaneSet},
    state::{Address, Area, Spot, World},
};
use nvvm_model::does::Queue;

fn deed(access: &Access) -> &'static str {
    match (access.is_async(), access.is_write, access.scope.is_some()) {
        (true, true, _) => "starts asynchronous work that writes it",
        (true, false, _) => "starts asynchronous work that reads it",
        (false, true, true) => "writes it atomically",
        (false, true, false) => "writes it",
        (false, false, true) => "reads it atomically",
        (false, false, false) => "reads it",
    }
}

/// What would have put the first access before the second.
fn remedy(earlier: &Access, [first, second]: [Spot; 2], is_in_one_cluster: bool) -> String {
    let wait = match earlier.via {
        Via::Thread => None,
        Via::Landing => Some("wait for the phase of its mbarrier that expects these bytes"),
        Via::Queue(Queue::Copies) => Some("commit the copy, and wait for its group with `cp.async.wait_group`"),
        Via::Queue(Queue::BulkReads) => Some("commit the copy, and wait with `cp.async.bulk.wait_group.read`"),
        Via::Queue(Queue::BulkWrites) => Some("commit the copy, and wait with `cp.async.bulk.wait_group`"),
        Via::Queue(Queue::Products) => Some("commit the product, and wait for it with `wgmma.wait_group`"),
        Via::Queue(Queue::TensorWork) => Some("send it to an mbarrier with `tcgen05.commit`, and wait for that"),
        Via::Queue(Queue::TensorLoads | Queue::TensorStores) => Some("wait for it with `tcgen05.wait`"),
    };
    let between = if first.block != second.block && is_in_one_cluster {
        "a cluster barrier or an mbarrier"
    } else if first.block != second.block {
        "a release and an acquire at `gpu` scope"
    } else if first.thread / 32 != second.thread / 32 {
        "a barrier such as `bar.sync`, or an mbarrier"
    } else {
        "`bar.warp.sync` or a barrier"
    };
    match wait {
        Some(wait) if earlier.via == Via::Landing || (first.block, first.thread) == (second.block, second.thread) => {
            wait.into()
        }
        Some(wait) => format!("{wait}; then tell the other thread through {between}"),
        None => format!("order the two with {between}, or make both atomic at a scope that has both threads"),
    }
}

impl World<'_, '_> {
    /// Reports the conflicts of an access, and notes it if the block whose memory it uses must outlive it.
    #[cold]
    pub(super) fn review(&mut self, area: Area, access: Access, set: LaneSet, conflicts: &mut Vec<Conflict>) {
        self.report_all(area, conflicts);
        let is_source = access.via == Via::Queue(Queue::BulkReads);
        if let Area::Shared(rank) = area
            && (rank != u32::from(access.rank) || is_source)
        {
            let block = &mut self.cluster.blocks[rank as usize];
            match block.exit {
                Some(exit) => self.report_early_exit(exit, &access, lanes::first(set)),
                None if access.via == Via::Thread || is_source => _ = block.visits.insert(access.agent, (access, set)),
                None => {}
            }
        }
    }

    pub(super) fn report_all(&mut self, area: Area, conflicts: &mut Vec<Conflict>) {
        conflicts.drain(..).for_each(|conflict| self.report(area, &conflict));
    }

    pub(super) fn report_early_exit(&mut self, exit: Spot, access: &Access, lane: usize) {
        let spots = [(self.spot_of(access, lane), deed(access)), (exit, "is the last of its block to exit")];
        if access.via == Via::Queue(Queue::BulkReads) {
            if self.machine.is_new(Kind::UnfinishedAsync, Severity::Warning, [access.site; 2]) {
                let message = "a block may exit while a bulk copy still reads its shared memory".into();
                let help = "commit the copy, and wait with `cp.async.bulk.wait_group.read`";
                self.machine.find(Kind::UnfinishedAsync, Severity::Warning, message, help, &spots);
            }
            return;
        }
        let help = "end the kernel with a cluster barrier, so that no block exits while a peer needs it";
        self.machine.find_once(
            Kind::DataRace,
            "a block may exit while a peer still uses its shared memory",
            help,
            &spots,
        );
    }

    fn report(&mut self, area: Area, &Conflict { problem, sides, offset }: &Conflict) {
        let [(earlier, _), (later, _)] = &sides;
        let (kind, severity) = match problem {
            Problem::Race if earlier.is_async() => (Kind::UnfinishedAsync, Severity::Error),
            Problem::Race => (Kind::DataRace, Severity::Error),
            Problem::SameValue => (Kind::DataRace, Severity::Warning),
            Problem::Proxy if matches!(area, Area::Tensor(_)) => return,
            // Working compilers put no fence between two writes, or after a small copy.
            Problem::Proxy if later.is_write || earlier.is_async() => (Kind::MissingProxyFence, Severity::Warning),
            Problem::Proxy => (Kind::MissingProxyFence, Severity::Error),
        };
        if !self.machine.is_new(kind, severity, [earlier.site, later.site]) {
            return;
        }
        let (spots, place) =
            (sides.map(|(access, lane)| self.spot_of(&access, lane)), self.describe(Address { area, offset }));
        let clusters = spots.map(|spot| spot.block / self.machine.shape.blocks_in_cluster());
        let remedy = remedy(earlier, spots, clusters[0] == clusters[1]);
        let (message, help) = match (problem, kind) {
            (Problem::SameValue, _) => {
                (format!("two unordered writes put the same value in {place}"), "let one thread write it".into())
            }
            (Problem::Proxy, _) => (
                format!("asynchronous work uses {place}, and no proxy fence follows the ordinary write to it"),
                "run `fence.proxy.async` after the write, and before the work starts".into(),
            ),
            (_, Kind::UnfinishedAsync) => {
                (format!("{place} is used while asynchronous work on it may be unfinished"), remedy)
            }
            _ => (format!("nothing orders two accesses to {place}, and one is a write"), remedy),
        };
        self.machine.find(kind, severity, message, &help, &[(spots[1], deed(later)), (spots[0], deed(earlier))]);
    }
}
