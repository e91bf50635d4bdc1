//! Hands each primitive to the code that gives it its behaviour.

use super::Turn;
use crate::{
    finding::Kind,
    lanes,
    state::{Flow, Wait},
};
use nvvm_model::does::{Action, Axis, Geometry, LANES, Property, Reading};

/// As many as an H100 has.
const PROCESSORS: u32 = 132;
/// So that a loop that waits for a time to pass ends soon.
const TICKS_PER_STEP: u64 = 16;

impl Turn<'_, '_> {
    /// `to` is the first of the temporaries that take the results.
    pub(super) fn act(&mut self, action: &Action, to: u32) -> Flow {
        match *action {
            Action::Geometry { of, axis } => self.geometry(of, axis, to),
            Action::Property { of } => *self.output(to) = [self.property(of).into(); LANES],
            Action::Reading { of } => *self.output(to) = [self.reading(of); LANES],
            Action::Carry {} => *self.output(to) = std::array::from_fn(|lane| (self.warp.carry >> lane & 1).into()),
            Action::SetCarry { value } => {
                self.warp.carry = self.warp.carry & !self.lanes | lanes::nonzero(self.value(value.0)) & self.lanes;
            }

            Action::Jump { label } => self.jump(self.lanes, self.value(label.0)[lanes::first(self.lanes)])?,
            Action::JumpAmong { labels, index } => {
                let (list, indices) = (self.uniform(labels), self.input(index));
                let list = self.world.machine.code.label_lists.get(list as usize).map_or(&[][..], Vec::as_slice);
                for (index, set) in lanes::groups(self.lanes, |lane| indices[lane]) {
                    let (spot, message) = (
                        self.spot(lanes::first(set)),
                        format!("there is no label {index} in a list of {}", list.len()),
                    );
                    let stop = || {
                        self.world.machine.stop(Kind::OutOfBounds, message, "test the index first", &[(spot, "jumps")])
                    };
                    let site = *list.get(index as usize).ok_or_else(stop)?;
                    self.jump(set, site.into())?;
                }
            }
            Action::Invoke { function, arguments, results } => self.invoke(function, arguments, results)?,
            Action::Leave {} => self.leave()?,
            Action::Exit {} => self.exit()?,
            Action::Trap {} => {
                let here = self.here();
                return Err(self.world.machine.stop(
                    Kind::Trap,
                    "the kernel traps",
                    "see what leads to this line",
                    &[(here, "traps")],
                ));
            }
            Action::Pause {} => self.poll(self.path.wait.map_or(Wait::Other("time to pass"), |(wait, _)| wait)),
            Action::Hint {} | Action::KeepOrder {} => {}
            Action::StackTop {} => *self.output(to) = self.warp.stack_tops,
            Action::SetStackTop { top } => {
                let tops = self.input(top);
                self.move_stack_tops(&tops)?;
            }
            Action::ResizeRegisters { count, grows } => self.resize_registers(count, grows)?,

            Action::Load { from, ty, count, order, scope } => self.load(from, ty, count, order, scope, to)?,
            Action::Store { to, ref data, order, scope } => self.store(to, data, order, scope, false)?,
            Action::BeginAtomic { at, ty, count, .. } => self.begin_atomic(at, ty, count, to)?,
            Action::EndAtomic { at, ref data, order, scope } => self.store(at, data, order, scope, true)?,
            Action::Clear { to, bytes } => self.clear(to, bytes)?,
            Action::Fence { order, scope } => self.fence(order, scope),
            Action::ProxyFence {} => self.proxy_fence(),

            Action::ActiveLanes {} => *self.output(to) = [self.lanes.into(); LANES],
            Action::Converge {} => {
                self.converge();
                self.world.machine.scratch.begin();
                self.warp.tensor.collective_site = Some(self.path.site);
            }
            Action::FromLane { ref value, lane } => self.copy_from_lane(value, lane, to),
            Action::Shuffle { mask, value, lane } => self.shuffle(mask, value, lane, to)?,
            Action::Ballot { mask, value } => self.ballot(mask, value, to)?,
            Action::Matching { mask, value } => self.matching(mask, value, to)?,
            Action::ReduceLanes { mask, ref value, combine } => self.reduce_lanes(mask, value, combine, to)?,
            Action::SyncLanes { mask } => self.sync_lanes(mask)?,
            Action::Barrier { id, threads, vote, waits, is_aligned } => {
                self.barrier(id, threads, vote, waits, is_aligned, to)?
            }
            Action::ClusterArrive { order } => self.cluster_arrive(order)?,
            Action::ClusterWait {} => self.cluster_wait()?,
            Action::CancelCluster { response, barrier, tells_all } => {
                self.cancel_cluster(response, barrier, tells_all)?
            }

            Action::MbarrierSet { at, count } => self.mbarrier_set(at, count)?,
            Action::MbarrierUpdate { at, bytes, arrivals, drops, order } => {
                self.mbarrier_update(at, bytes, arrivals, drops, order, to)?
            }
            Action::MbarrierTest { at, parity, order } => self.mbarrier_test(at, parity, order, to)?,

            Action::Commit { queue } => self.commit(queue),
            Action::Wait { queue, pending } => self.wait(queue, pending),
            Action::ArriveAfter { queue, barrier, blocks, is_counted } => {
                self.arrive_after(queue, barrier, blocks, is_counted)?
            }
            Action::CopySmall { to, from, bytes, valid } => self.copy_small(to, from, bytes, valid)?,
            Action::CopyBulk { .. } => self.copy_bulk(action)?,
            Action::StoreRemote { to, ref data, barrier, combine } => self.store_remote(to, data, barrier, combine)?,
            Action::LoadBox { .. } => self.load_box(action)?,
            Action::StoreBox { map, from, ref coordinates, by_rows, combine } => {
                self.store_box(map, from, coordinates, by_rows, combine)?
            }
            Action::CopyMap { to, from } => self.copy_map(to, from)?,
            Action::SetMapField { map, field, dimension, value } => self.set_map_field(map, field, dimension, value)?,

            _ => self.act_on_tensor_cores(action, to)?,
        }
        Ok(())
    }

    fn geometry(&mut self, of: Geometry, axis: Axis, to: u32) {
        let (shape, first) = (self.world.machine.shape, self.warp.index * 32);
        let sizes = match of {
            Geometry::ThreadIndex => {
                let (mut index, out) = (shape.thread_index(first), self.output(to));
                for own in out {
                    *own = index[axis as usize].into();
                    index = match index {
                        [x, y, z] if x + 1 < shape.block[0] => [x + 1, y, z],
                        [_, y, z] if y + 1 < shape.block[1] => [0, y + 1, z],
                        [_, _, z] => [0, 0, z + 1],
                    };
                }
                return;
            }
            Geometry::BlockSize => shape.block,
            Geometry::BlockIndex => self.block().index,
            Geometry::GridSize => shape.grid,
            Geometry::ClusterSize => shape.cluster,
        };
        *self.output(to) = [sizes[axis as usize].into(); LANES];
    }

    fn property(&self, of: Property) -> u32 {
        let machine = &self.world.machine;
        match of {
            Property::Rank => self.warp.rank,
            Property::DynamicShared => machine.shape.dynamic_shared,
            Property::TotalShared => {
                (machine.code.static_shared as u32 + machine.shape.dynamic_shared).next_multiple_of(128)
            }
            Property::Reserved => 0,
            Property::Processors => PROCESSORS,
            Property::HasClusters => machine.shape.has_clusters.into(),
        }
    }

    fn reading(&self, of: Reading) -> u64 {
        match of {
            Reading::Time => self.world.machine.report.steps * TICKS_PER_STEP,
            Reading::Warp => self.warp.index.into(),
            Reading::Processor => (self.block_number() % PROCESSORS).into(),
        }
    }
}
