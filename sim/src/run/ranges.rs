//! Reads and writes of whole ranges, as the copy engines and the tensor cores make them.

use super::{Turn, exchange::combined};
use crate::{
    check::{Access, Entry, Knowledge, LINE, Via},
    finding::Kind,
    lanes::{self, LaneSet},
    state::{Address, Area, World, line_masks},
};
use nvvm_model::does::{Combine, Scope, Type, little_endian};
use std::ops::Range;

/// Whoever makes an access, with all that they know.
#[derive(Clone)]
pub(super) struct Accessor {
    pub access: Access,
    pub lanes: LaneSet,
    pub known: Knowledge,
}

/// Bytes on their way.
#[derive(Clone, Default)]
pub(super) struct Parcel {
    pub bytes: Vec<u8>,
    /// The places of those that nothing wrote, in order.
    pub unwritten: Vec<usize>,
}

impl Parcel {
    pub fn zeros(length: usize) -> Self {
        Self { bytes: vec![0; length], unwritten: Vec::new() }
    }
}

impl Turn<'_, '_> {
    /// These lanes, as one. Several make a collective access.
    pub(super) fn accessor(&self, via: Via, set: LaneSet) -> Accessor {
        let access = Access { is_collective: !set.is_power_of_two(), ..self.access(via, false) };
        Accessor { access, lanes: 1 << lanes::first(set), known: self.warp.views.known(set) }
    }
}

impl World<'_, '_> {
    /// Checks an access for races. `changed` matters only for a write. Gives whether it reads anything unwritten.
    pub(super) fn touch(&mut self, by: &Accessor, is_write: bool, at: Address, length: usize, changed: bool) -> bool {
        self.region(at.area).leave_print(at.offset..at.offset + length, is_write);
        self.touch_lines(by, is_write, at.area, line_masks(at.offset..at.offset + length), changed)
    }

    /// The same for some bytes of each of several lines, which are not in global memory.
    pub(super) fn touch_lines(
        &mut self,
        by: &Accessor,
        is_write: bool,
        area: Area,
        lines: impl IntoIterator<Item = (usize, u64)>,
        changed: bool,
    ) -> bool {
        if !self.checks() {
            return false;
        }
        let (access, region) = (Access { is_write, ..by.access }, self.region(area));
        let (mut conflicts, mut has_unwritten) = (Vec::new(), false);
        for (line, bytes) in lines {
            let entry = Entry { bytes, access, lanes: by.lanes, each: 0, start: 0, is_twin: false };
            region.shadow.touch(line, entry, if changed { bytes } else { 0 }, &by.known, &mut conflicts);
            if is_write {
                region.mark_written_in(line, bytes);
            }
            has_unwritten |= region.unwritten_in(line) & bytes != 0;
        }
        self.review(area, access, by.lanes, &mut conflicts);
        has_unwritten
    }

    /// Fills a part of a parcel from memory.
    pub(super) fn read_range(&mut self, by: &Accessor, from: Address, parcel: &mut Parcel, part: Range<usize>) {
        let (has_unwritten, source) =
            (self.touch(by, false, from, part.len(), false), from.offset..from.offset + part.len());
        let region = self.region(from.area);
        parcel.bytes[part.clone()].copy_from_slice(&region.bytes[source.clone()]);
        if has_unwritten {
            let places = source.zip(part).filter(|(at, _)| region.unwritten_in(at / LINE) >> (at % LINE) & 1 != 0);
            parcel.unwritten.extend(places.map(|(_, place)| place));
        }
    }

    /// Writes a part of a parcel to memory, or combines it with what is there.
    pub(super) fn write_range(
        &mut self,
        by: &Accessor,
        to: Address,
        parcel: &Parcel,
        part: Range<usize>,
        combine: Option<(Combine, Type)>,
    ) {
        let (region, new, target) =
            (self.region(to.area), &parcel.bytes[part.clone()], to.offset..to.offset + part.len());
        let from = parcel.unwritten.partition_point(|place| *place < part.start);
        let mut unwritten = Vec::from_iter(
            parcel.unwritten[from..]
                .iter()
                .take_while(|place| **place < part.end)
                .map(|place| to.offset + place - part.start),
        );
        let changed = combine.is_some() || region.bytes[target.clone()] != *new;
        if let Some((combine, ty)) = combine {
            let size = ty.bits() as usize / 8;
            for (offset, bytes) in target.step_by(size).zip(new.chunks_exact(size)) {
                let value = little_endian(bytes);
                unwritten.extend((region.unwritten(offset, size) != 0).then_some(offset));
                region.write(offset, size, combined(combine, ty, region.read(offset, size), value));
            }
            let atomic = Accessor { access: Access { scope: Some(Scope::Device), ..by.access }, ..by.clone() };
            self.touch(&atomic, true, to, part.len(), true);
        } else {
            region.bytes[target].copy_from_slice(new);
            self.touch(by, true, to, part.len(), changed);
        }
        self.machine.changes += u64::from(changed);
        match (to.area, unwritten.first()) {
            (Area::Global(_), Some(&offset)) => {
                let message = format!("a value that nothing wrote reaches {}", self.describe(Address { offset, ..to }));
                let spots = [(self.spot_of(&by.access, lanes::first(by.lanes)), "copies it")];
                self.machine.find_once(Kind::UninitialisedRead, message, "write all that is copied first", &spots);
            }
            _ => unwritten.into_iter().for_each(|offset| self.region(to.area).mark_unwritten(offset..offset + 1)),
        }
    }
}
