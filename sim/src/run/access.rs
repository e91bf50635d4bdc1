//! Loads, stores and atomic updates.

use super::{Turn, locate::Located};
use crate::{
    check::{Access, Entry, LINE, Via},
    decode::Reading,
    finding::Kind,
    lanes::{self, LaneSet},
    state::{Area, Flow, Wait},
};
use nvvm_model::does::{Data, LANES, Lanes, Order, Pointer, Scope, Type, mask};

/// The widest access.
const MAX_BYTES: usize = 32;

/// Each bit of a mask of up to 8 bytes, as a whole byte.
pub(super) fn spread(bytes: u64) -> u64 {
    (0..8).fold(0, |bits, byte| bits | ((bytes >> byte & 1) * 0xff) << (8 * byte))
}

/// Calls the form of a function that is made for values of so many bytes.
macro_rules! by_size {
    ($size:expr, $function:ident $arguments:tt) => {
        match $size {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            4 => $function::<4> $arguments,
            _ => $function::<8> $arguments,
        }
    };
}

fn read_all<const SIZE: usize>(bytes: &[u8], offsets: &[usize; LANES], values: &mut Lanes) {
    for (value, offset) in values.iter_mut().zip(offsets) {
        let mut word = [0; 8];
        word[..SIZE].copy_from_slice(&bytes[*offset..*offset + SIZE]);
        *value = u64::from_le_bytes(word);
    }
}

/// Gives the lanes that changed something.
fn write_all<const SIZE: usize>(bytes: &mut [u8], offsets: &[usize; LANES], values: &Lanes) -> LaneSet {
    let mut changing = 0;
    for (lane, (value, offset)) in values.iter().zip(offsets).enumerate() {
        let (old, new) = (&mut bytes[*offset..*offset + SIZE], &value.to_le_bytes()[..SIZE]);
        changing |= LaneSet::from(old != new) << lane;
        old.copy_from_slice(new);
    }
    changing
}

/// Splits an access into runs that each lie in one line: lanes in a row that take its bytes one after another, or
/// that all take the same. Gives each with its area, its line, and the bytes that its `changing` lanes touch.
#[inline(always)]
fn runs(
    at: &Located,
    mut set: LaneSet,
    size: usize,
    access: Access,
    changing: LaneSet,
) -> impl Iterator<Item = (Area, usize, Entry, u64)> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| lanes::first(set))?;
        let (area, offset) = (at.areas[first], at.offsets[first]);
        let follows = |lane: usize, wanted: usize| {
            lane < LANES
                && set >> lane & 1 != 0
                && at.offsets[lane] == wanted
                && (at.is_together || at.areas[lane] == area)
        };
        let (own, start) = (mask(size as u32), offset % LINE);
        let (mut count, mut changed) = (1, if changing >> first & 1 != 0 { own } else { 0 });
        while follows(first + count, offset) && changing >> (first + count) & 1 == 0 {
            count += 1;
        }
        let mut length = size;
        while length == count * size && start + length < LINE && follows(first + count, offset + length) {
            changed |= if changing >> (first + count) & 1 != 0 { own << length } else { 0 };
            (count, length) = (count + 1, length + size);
        }
        let (lanes, each) = ((mask(count as u32) as u32) << first, if length > size { size as u8 } else { 0 });
        set &= !lanes;
        let entry = Entry {
            bytes: mask(length as u32) << start,
            access,
            lanes,
            each,
            start: if each > 0 { start as u8 } else { 0 },
            is_twin: false,
        };
        Some((area, offset / LINE, entry, changed << start))
    })
}

impl Turn<'_, '_> {
    /// An access by the instruction at hand, now.
    #[inline]
    pub(super) fn access(&self, via: Via, is_write: bool) -> Access {
        Access {
            agent: self.agent(if let Via::Queue(queue) = via { Some(queue) } else { None }),
            time: self.warp.time,
            site: self.path.site,
            warp: self.warp.index as u8,
            rank: self.warp.rank as u8,
            via,
            is_write,
            scope: None,
            is_collective: self.warp.tensor.collective_site == Some(self.path.site),
        }
    }

    /// Checks the lanes' accesses for races, and marks what they write as written. Gives whether they read anything
    /// unwritten. `changing` has the lanes that write a new value.
    #[inline]
    pub(super) fn watch(&mut self, at: &Located, size: usize, access: Access, changing: LaneSet) -> bool {
        let (mut conflicts, mut has_unwritten) = (Vec::new(), false);
        let joined = access.is_collective.then(|| self.warp.views.known(self.warp.live));
        for view in self.warp.views.of(self.lanes) {
            let known = joined.as_ref().unwrap_or(&view.known);
            for (area, line, entry, changed) in runs(at, view.lanes & self.lanes, size, access, changing) {
                let region = self.world.region(area);
                region.shadow.touch(line, entry, changed, known, &mut conflicts);
                if access.is_write {
                    region.mark_written_in(line, entry.bytes);
                } else {
                    has_unwritten |= region.unwritten_in(line) & entry.bytes != 0;
                }
                if !conflicts.is_empty() || matches!(area, Area::Shared(rank) if rank != self.warp.rank) {
                    self.world.review(area, access, entry.lanes, &mut conflicts);
                }
            }
        }
        has_unwritten
    }

    fn follow_values(&mut self, pointer: Pointer, ty: Type, count: usize) -> Flow<(Located, usize)> {
        let size = ty.bits() as usize / 8;
        if !(size * count).is_power_of_two() || size * count > MAX_BYTES {
            return Err(self.world.machine.give_up(
                self.path.site,
                format!("no access moves {count} of `{ty}`"),
                "mend its `does`",
            ));
        }
        Ok((self.follow_pointers(pointer, size * count)?, size))
    }

    /// Reads `count` values of `size` bytes for each lane.
    #[inline]
    pub(super) fn fetch(&mut self, at: &Located, size: usize, count: u32, to: u32) {
        self.leave_prints(at, size * count as usize, false);
        for index in 0..count as usize {
            let mut values = [0; LANES];
            if at.is_together && self.lanes == LaneSet::MAX {
                let bytes = &self.world.region(at.areas[0]).bytes[index * size..];
                by_size!(size, read_all(bytes, &at.offsets, &mut values));
            } else {
                lanes::each(self.lanes).for_each(|lane| {
                    values[lane] = self.world.region(at.areas[lane]).read(at.offsets[lane] + index * size, size)
                });
            }
            *self.output(to + index as u32) = values;
        }
    }

    /// Adds the lanes' accesses to the footprints that are kept.
    #[inline]
    pub(super) fn leave_prints(&mut self, at: &Located, size: usize, is_write: bool) {
        if at.is_together {
            let Some(footprint) = &mut self.world.region(at.areas[0]).footprint else { return };
            // An access is aligned to its size, so it lies in one line.
            for offset in lanes::each(self.lanes).map(|lane| at.offsets[lane]) {
                footprint.mark(offset / LINE, mask(size as u32) << (offset % LINE), is_write);
            }
        } else {
            for at in lanes::each(self.lanes).map(|lane| at.at(lane)) {
                self.world.region(at.area).leave_print(at.offset..at.offset + size, is_write);
            }
        }
    }

    /// Says which bits of the values that were fetched are unwritten.
    #[cold]
    pub(super) fn fetch_unknown(&mut self, at: &Located, size: usize, count: u32, to: u32) {
        for index in 0..count as usize {
            let mut bits = [0; LANES];
            for lane in lanes::each(self.lanes) {
                bits[lane] = spread(self.world.region(at.areas[lane]).unwritten(at.offsets[lane] + index * size, size));
            }
            self.set_unknown(to + index as u32, &bits, Some(self.path.site));
        }
    }

    pub(super) fn load(&mut self, from: Pointer, ty: Type, count: u32, order: Order, scope: Scope, to: u32) -> Flow {
        if self.leads_outside(from) {
            self.load_outside(from, ty.bits() as usize / 8, count, order, to);
            return Ok(());
        }
        let reading = self.world.machine.code.instructions[self.path.site as usize].reading;
        if let (Reading::Part(used), false) = (reading, order.is_strong()) {
            return self.load_part(from, ty.bits() as usize / 8, count, used, to);
        }
        let (at, size) = self.follow_values(from, ty, count as usize)?;
        self.fetch(&at, size, count, to);
        if self.world.checks() {
            let scope = match reading {
                Reading::Data if matches!(at.areas[lanes::first(self.lanes)], Area::Shared(_)) => None,
                Reading::Guess => Some(Scope::System),
                _ => order.is_strong().then_some(scope),
            };
            let access = Access { scope, ..self.access(Via::Thread, false) };
            if self.watch(&at, size * count as usize, access, 0) {
                self.fetch_unknown(&at, size, count, to);
            }
        }
        if order.is_strong() {
            self.observe(&at);
            if self.world.checks() {
                self.acquire_at(&at, order);
            }
        }
        Ok(())
    }

    /// Loads the `used` bytes alone. The others are zero.
    #[cold]
    fn load_part(&mut self, from: Pointer, size: usize, count: u32, used: u32, to: u32) -> Flow {
        let (width, is_used) = (size * count as usize, |byte: &usize| *byte < MAX_BYTES && used >> byte & 1 != 0);
        let end = (0..width).rfind(is_used).map_or(0, |last| last + 1);
        let mut start = Located { areas: [Area::Constant; LANES], offsets: [0; LANES], is_together: false };
        for lane in lanes::each(self.lanes) {
            let address = self.follow_pointer(from, end, width, lane)?;
            (start.areas[lane], start.offsets[lane]) = (address.area, address.offset);
        }
        for index in 0..count {
            let (mut values, mut unknown, first) = ([0; LANES], [0; LANES], index as usize * size);
            for byte in (first..first + size).filter(is_used) {
                let at = Located { offsets: start.offsets.map(|offset| offset + byte), ..start };
                self.leave_prints(&at, 1, false);
                let has_unwritten = self.world.checks() && self.watch(&at, 1, self.access(Via::Thread, false), 0);
                for lane in lanes::each(self.lanes) {
                    let (region, shift) = (self.world.region(at.areas[lane]), 8 * (byte - first));
                    values[lane] |= region.read(at.offsets[lane], 1) << shift;
                    unknown[lane] |=
                        if has_unwritten { spread(region.unwritten(at.offsets[lane], 1)) << shift } else { 0 };
                }
            }
            *self.output(to + index) = values;
            if unknown != [0; LANES] {
                self.set_unknown(to + index, &unknown, Some(self.path.site));
            }
        }
        Ok(())
    }

    /// After a strong read.
    fn observe(&mut self, at: &Located) {
        let address = at.at(lanes::first(self.lanes));
        if self.warp.polled.contains(&Some(address)) {
            self.poll(Wait::Memory(address));
        } else {
            self.warp.polled.rotate_right(1);
            self.warp.polled[0] = Some(address);
        }
    }

    pub(super) fn begin_atomic(&mut self, pointer: Pointer, ty: Type, count: u32, to: u32) -> Flow {
        let (at, size) = self.follow_values(pointer, ty, count as usize)?;
        let is_repeated = |lane: usize| {
            lanes::each(self.lanes & mask(lane as u32) as u32).any(|other| at.offsets[other] == at.offsets[lane])
        };
        let later = lanes::filter(self.lanes, is_repeated);
        (self.again, self.enabled, self.lanes) = (self.again | later, self.enabled & !later, self.lanes & !later);
        self.fetch(&at, size, count, to);
        if lanes::each(self.lanes)
            .any(|lane| self.world.region(at.areas[lane]).unwritten(at.offsets[lane], size * count as usize) != 0)
        {
            self.fetch_unknown(&at, size, count, to);
        }
        self.observe(&at);
        Ok(())
    }

    /// Writes each lane's values, and gives the lanes that changed something.
    #[inline]
    pub(super) fn put(&mut self, at: &Located, size: usize, data: &Data) -> Flow<LaneSet> {
        let unlike = if at.is_together { 1 } else { LANES };
        if let Some(lane) = lanes::each(self.lanes)
            .take(unlike)
            .find(|lane| matches!(at.areas[*lane], Area::Constant | Area::Parameters))
        {
            let (spot, message) = (self.spot(lane), format!("{} cannot be written", self.world.describe(at.at(lane))));
            return Err(self.world.machine.stop(
                Kind::OutOfBounds,
                message,
                "copy it to the stack first",
                &[(spot, "writes it")],
            ));
        }
        self.leave_prints(at, size * data.slots.len(), true);
        let mut changing = 0;
        for (index, slot) in data.slots.iter().enumerate() {
            let values = *self.value(*slot);
            if at.is_together && self.lanes == LaneSet::MAX {
                let bytes = &mut self.world.region(at.areas[0]).bytes[index * size..];
                changing |= by_size!(size, write_all(bytes, &at.offsets, &values));
                continue;
            }
            let write = |lane: usize| {
                self.world.region(at.areas[lane]).write(at.offsets[lane] + index * size, size, values[lane])
            };
            changing |= lanes::filter(self.lanes, write);
        }
        self.world.machine.changes +=
            u64::from(changing != 0 && !matches!(at.areas[lanes::first(changing)], Area::Local(_)));
        Ok(changing)
    }

    pub(super) fn store(&mut self, to: Pointer, data: &Data, order: Order, scope: Scope, is_update: bool) -> Flow {
        if self.leads_outside(to) {
            self.store_outside(to, data, order);
            return Ok(());
        }
        let (at, size) = self.follow_values(to, data.ty, data.slots.len())?;
        let changing = self.put(&at, size, data)?;
        if self.world.checks() {
            let access = Access { scope: order.is_strong().then_some(scope), ..self.access(Via::Thread, true) };
            self.watch(&at, size * data.slots.len(), access, if is_update { self.lanes } else { changing });
            self.put_unknown(&at, size, data);
            // Only now, so that the update is not ordered by what it acquires itself.
            if is_update {
                self.acquire_at(&at, order);
            }
            if order.is_strong() {
                self.release_at(&at, order, is_update);
            }
        }
        Ok(())
    }

    /// Follows the stored values that are unknown or not ready. In global memory they are a result.
    #[inline]
    pub(super) fn put_unknown(&mut self, at: &Located, size: usize, data: &Data) {
        for (index, slot) in data.slots.iter().enumerate() {
            let status = self.status(*slot);
            if status.is_plain(self.lanes) {
                continue;
            }
            self.must_be_ready(*slot);
            let bits = self.unknown(*slot);
            for lane in lanes::each(lanes::filter(self.lanes, |lane| bits[lane] & mask(8 * size as u32) != 0)) {
                if let Area::Global(_) = at.areas[lane] {
                    self.report_unknown(1 << lane, status.origin, "a result in global memory");
                } else if status.origin.is_some() {
                    let (region, start) = (self.world.region(at.areas[lane]), at.offsets[lane] + index * size);
                    let unknown = (0..size).filter(|byte| bits[lane] >> (8 * byte) & 0xff != 0);
                    unknown.for_each(|byte| region.mark_unwritten(start + byte..start + byte + 1));
                }
            }
        }
    }
}
