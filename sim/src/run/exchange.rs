//! Meetings of a warp's lanes, and the values that they exchange.

use super::Turn;
use crate::{
    lanes::{self, LaneSet},
    state::{Flow, Wait},
};
use nvvm_model::does::{Combine, Data, In, LANES, Lanes, Operation, Rounding, Slot, Type};

/// Lanes meet only for the same purpose.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Shuffle,
    Ballot,
    Matching,
    Reduction,
    Sync,
    ClusterArrival,
    /// A barrier's number is added to it.
    Barrier,
}

pub(super) fn combined(combine: Combine, ty: Type, old: u64, new: u64) -> u64 {
    let operation = match combine {
        Combine::Increment => return if old >= new { 0 } else { old + 1 },
        Combine::Decrement => return if old == 0 || old > new { new } else { old - 1 },
        Combine::Add => {
            ty.format().map_or(Operation::Add(ty.bits()), |format| Operation::Sum(format, Rounding::Nearest))
        }
        Combine::Min => Operation::Min(ty),
        Combine::Max => Operation::Max(ty),
        Combine::And => Operation::And,
        Combine::Or => Operation::Or,
        Combine::Xor => Operation::Xor,
    };
    operation.apply([old, new, new])
}

impl Turn<'_, '_> {
    /// Gives whether the whole warp is here. If not, these lanes wait for the rest.
    pub(super) fn converge(&mut self) -> bool {
        let missing = self.warp.live & !self.lanes;
        if missing != 0 {
            self.block_lanes(self.lanes, Wait::Lanes(missing));
        }
        missing == 0
    }

    /// Each lane waits for those of its mask that have not exited. `hold` is run once for each group that is complete.
    /// Afterwards only lanes that have been served take part; they stay so until they are dismissed.
    pub(super) fn meet(
        &mut self,
        purpose: u32,
        masks: &Lanes,
        mut hold: impl FnMut(&mut Self, LaneSet) -> Flow,
    ) -> Flow {
        let (live, arriving) = (self.warp.live, self.lanes & !self.warp.meeting.served);
        if let Some(lane) = lanes::each(arriving).find(|lane| masks[*lane] >> lane & 1 == 0) {
            self.lanes = 1 << lane;
            let message = format!("lane {lane} runs a collective op whose mask {:#010x} leaves it out", masks[lane]);
            return Err(self.misuse(message, "name every lane that runs it in the mask"));
        }
        let meeting = &mut self.warp.meeting;
        meeting.waiting |= arriving;
        for lane in lanes::each(arriving) {
            (meeting.terms[lane], meeting.sites[lane]) = ((masks[lane] as u32, purpose), self.path.site);
        }
        for (mask, own) in lanes::groups(arriving, |lane| masks[lane] as u32 & live) {
            let meeting = &mut self.warp.meeting;
            let agrees = |lane: usize| (meeting.terms[lane].0 & live, meeting.terms[lane].1) == (mask, purpose);
            let missing = mask & !own & !lanes::filter(mask & !own & meeting.waiting, agrees);
            if missing != 0 {
                self.block_lanes(own, Wait::Lanes(missing));
                continue;
            }
            (meeting.waiting, meeting.served) = (meeting.waiting & !mask, meeting.served | mask);
            hold(self, mask)?;
            if mask != own {
                self.wake_lanes();
            }
        }
        Ok(())
    }

    pub(super) fn dismiss(&mut self) {
        self.warp.meeting.served &= !self.lanes;
    }

    /// Leaves values for the meeting: one of `slot`, and one of `other`.
    pub(super) fn bring(&mut self, slot: Slot, other: &Lanes) {
        self.must_be_ready(slot);
        let (values, status) = (*self.value(slot), self.status(slot));
        let unknown = if status.unknown & self.lanes == 0 { [0; LANES] } else { self.unknown(slot) };
        let meeting = &mut self.warp.meeting;
        if status.unknown & self.lanes != 0 || meeting.waiting | meeting.served == 0 {
            meeting.origin = status.origin;
        }
        for lane in lanes::each(self.lanes & !meeting.served) {
            [meeting.brought[0][lane], meeting.brought[1][lane], meeting.brought[2][lane]] =
                [values[lane], unknown[lane], other[lane]];
        }
    }

    /// `result` gives a lane's value and its unknown bits, from what the lanes of its group brought.
    fn exchange(
        &mut self,
        purpose: Purpose,
        mask: In<32>,
        to: u32,
        result: impl Fn(&[Lanes; 3], LaneSet, usize) -> (u64, u64),
    ) -> Flow {
        let masks = self.input(mask);
        self.meet(purpose as u32, &masks, |turn, group| {
            let meeting = &mut turn.warp.meeting;
            let is_same_for_all = matches!(purpose, Purpose::Ballot | Purpose::Reduction);
            let shared = is_same_for_all.then(|| result(&meeting.brought, group, 0));
            for lane in lanes::each(group) {
                (meeting.results[0][lane], meeting.results[1][lane]) =
                    shared.unwrap_or_else(|| result(&meeting.brought, group, lane));
                meeting.results[2][lane] = group.into();
            }
            Ok(())
        })?;
        self.dismiss();
        let ([values, unknown, groups], origin) = (self.warp.meeting.results, self.warp.meeting.origin);
        *self.output(to) = values;
        if matches!(purpose, Purpose::Ballot | Purpose::Matching) {
            *self.output(to + 1) = groups;
        }
        if lanes::nonzero(&unknown) & self.lanes != 0 {
            let is_own = lanes::nonzero(&self.warp.meeting.brought[1]) & groups[lanes::first(self.lanes)] as u32 == 0;
            self.set_unknown(to, &unknown, if is_own { Some(self.path.site) } else { origin });
        }
        Ok(())
    }

    pub(super) fn shuffle(&mut self, mask: In<32>, value: In<32>, source: In<32>, to: u32) -> Flow {
        let sources = self.input(source);
        self.bring(value.0, &sources);
        self.exchange(Purpose::Shuffle, mask, to, |[values, unknown, sources], group, lane| {
            let source = sources[lane] as usize % LANES;
            // A lane that takes no part has no value to give.
            if group >> source & 1 == 0 { (0, u32::MAX.into()) } else { (values[source], unknown[source]) }
        })
    }

    pub(super) fn ballot(&mut self, mask: In<32>, value: In<1>, to: u32) -> Flow {
        self.bring(value.0, &[0; LANES]);
        self.exchange(Purpose::Ballot, mask, to, |[values, unknown, _], group, _| {
            ((lanes::nonzero(values) & group).into(), (lanes::nonzero(unknown) & group).into())
        })
    }

    pub(super) fn matching(&mut self, mask: In<32>, value: In<64>, to: u32) -> Flow {
        self.bring(value.0, &[0; LANES]);
        self.exchange(Purpose::Matching, mask, to, |[values, unknown, _], group, lane| {
            let doubtful = if unknown[lane] == 0 { lanes::nonzero(unknown) & group } else { group };
            (lanes::filter(group, |other| values[other] == values[lane]).into(), doubtful.into())
        })
    }

    pub(super) fn reduce_lanes(&mut self, mask: In<32>, value: &Data, combine: Combine, to: u32) -> Flow {
        self.bring(value.slots[0], &[0; LANES]);
        self.exchange(Purpose::Reduction, mask, to, |[values, unknown, _], group, _| {
            let total =
                lanes::each(group).map(|lane| values[lane]).reduce(|old, new| combined(combine, value.ty, old, new));
            (total.unwrap_or(0), if lanes::nonzero(unknown) & group == 0 { 0 } else { u64::MAX })
        })
    }

    pub(super) fn sync_lanes(&mut self, mask: In<32>) -> Flow {
        let masks = self.input(mask);
        self.meet(Purpose::Sync as u32, &masks, |turn, group| {
            let all = turn.released(group);
            turn.acquire(group, &all);
            Ok(())
        })?;
        self.dismiss();
        Ok(())
    }

    pub(super) fn copy_from_lane(&mut self, value: &Data, source: In<32>, to: u32) {
        let sources = self.input(source).map(|source| source as usize % LANES);
        for (slot, to) in value.slots.iter().zip(to..) {
            self.must_be_ready(*slot);
            let (values, status) = (*self.value(*slot), self.status(*slot));
            *self.output(to) = sources.map(|source| values[source]);
            if status.unknown != 0 {
                let unknown = self.unknown(*slot);
                self.set_unknown(to, &sources.map(|source| unknown[source]), status.origin);
            }
        }
    }
}
