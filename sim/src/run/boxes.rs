//! Copies between a box of a tensor and shared memory, and changes to tensor maps.

use super::{Turn, copy::CHUNK, ranges::Parcel};
use crate::{
    check::{Entry, Problem, Via},
    finding::Kind,
    lanes,
    state::{Address, Area, Flow, line_masks},
};
use nvvm_model::does::{Action, Combine, In, MapField, Pointer, Queue, Window};
use nvvm_model::launch::tensor_map::{Encoded, MAP_BYTES};
use std::ops::Range;

/// A box's place in shared memory is a multiple of this, and a swizzle permutes each such stretch.
const STRETCH: usize = 128;
const MAP_ALIGN: usize = 64;

/// One copy, worked out.
#[derive(Clone)]
struct Plan {
    map: Encoded,
    /// The parts of the box that lie inside the tensor, each with its place there.
    pieces: Vec<(Range<usize>, Address)>,
    /// The bytes of the box in shared memory, and as an mbarrier counts them.
    length: usize,
    counted: usize,
}

impl Plan {
    /// Applies the swizzle for a box that starts at this offset. Doing so twice undoes it.
    fn swizzled(&self, parcel: Parcel, start: usize) -> Parcel {
        let chunks = self.map.swizzle() / CHUNK;
        let (rows, shift) = match self.map.get(MapField::Atomicity, 0) {
            _ if chunks == 0 => return parcel,
            0 => (chunks, 4),
            3 => (2, 6),
            _ => (4, 5),
        };
        let moved = |place: usize| place ^ ((start + place) / STRETCH % rows) << shift;
        let mut out = Parcel {
            unwritten: parcel.unwritten.iter().map(|place| moved(*place)).collect(),
            ..Parcel::zeros(self.length)
        };
        out.unwritten.sort_unstable();
        for (index, chunk) in parcel.bytes.chunks_exact(CHUNK).enumerate() {
            out.bytes
                .get_mut(moved(index * CHUNK)..)
                .and_then(|rest| rest.get_mut(..CHUNK))
                .into_iter()
                .for_each(|to| to.copy_from_slice(chunk));
        }
        out
    }

    /// What a load gives outside the tensor.
    fn background(&self) -> Parcel {
        let mut parcel = Parcel::zeros(self.length);
        if let Some(format) = self.map.element().format().filter(|_| self.map.get(MapField::Fill, 0) != 0) {
            let size = format.bits() as usize / 8;
            parcel
                .bytes
                .chunks_exact_mut(size)
                .for_each(|element| element.copy_from_slice(&format.nan().to_le_bytes()[..size]));
        }
        parcel
    }
}

impl Turn<'_, '_> {
    /// A map that the kernel wrote itself must have been fenced since.
    fn watch_map(&mut self, at: Address, lane: usize) {
        let (by, mut conflicts) = (self.accessor(Via::Queue(Queue::BulkReads), 1 << lane), Vec::new());
        for (line, bytes) in
            line_masks(at.offset..at.offset + MAP_BYTES).filter(|_| self.world.checks()).collect::<Vec<_>>()
        {
            let entry = Entry { bytes, access: by.access, lanes: by.lanes, each: 0, start: 0, is_twin: false };
            self.world.region(at.area).shadow.glance(line, entry, &by.known, &mut conflicts);
        }
        for conflict in conflicts.extract_if(.., |conflict| conflict.problem == Problem::Proxy) {
            let (writer, first) = conflict.sides[0];
            let spots = [(self.spot(lane), "uses it"), (self.world.spot_of(&writer, first), "writes it")];
            let help = "run `fence.proxy.tensormap::generic.acquire` on the map before the copy";
            self.world.machine.find_once(
                Kind::MissingProxyFence,
                "a copy uses a tensor map that no fence has followed",
                help,
                &spots,
            );
        }
        self.world.report_all(at.area, &mut conflicts);
    }

    fn read_map(&mut self, pointer: Pointer, lane: usize) -> Flow<Encoded> {
        let at = self.follow_pointer(pointer, MAP_BYTES, MAP_ALIGN, lane)?;
        self.watch_map(at, lane);
        let mut map = Encoded([0; MAP_BYTES]);
        let (region, range) = (self.world.region(at.area), at.offset..at.offset + MAP_BYTES);
        region.leave_print(range.clone(), false);
        map.0.copy_from_slice(&region.bytes[range]);
        let (spot, machine) = (self.spot(lane), &mut *self.world.machine);
        if let Some(rule) = map.fault() {
            let help = "pass a map from the launch, or set all of its fields before publishing it";
            return Err(machine.stop(
                Kind::OutOfBounds,
                format!("the tensor map is not valid: {rule}"),
                help,
                &[(spot, "uses it")],
            ));
        } else if map.get(MapField::Interleave, 0) != 0
            || map.get(MapField::Swizzle, 0) > 3
            || map.get(MapField::Atomicity, 0) == 2
        {
            return Err(machine.give_up(
                spot.site,
                "this tensor map cannot be simulated",
                "use no interleaving, 96-byte swizzle or 8-byte flip",
            ));
        }
        Ok(map)
    }

    /// With `by_rows`, the coordinates are a column and four rows.
    fn plan(&mut self, map: Pointer, coordinates: &[In<32>], by_rows: bool, lane: usize) -> Flow<Plan> {
        let (map, spot) = (self.read_map(map, lane)?, self.spot(lane));
        let origin =
            Vec::from_iter(coordinates.iter().map(|coordinate| i64::from(self.input(*coordinate)[lane] as i32)));
        let (unit, rank) = (map.unit(), if by_rows { 2 } else { origin.len() });
        if rank != map.rank() {
            let message = format!("a copy with {rank} dimensions uses a tensor map with {}", map.rank());
            return Err(self.world.machine.stop(
                Kind::OutOfBounds,
                message,
                "give the two the same rank",
                &[(spot, "starts it")],
            ));
        }
        let first = origin[0].div_euclid(unit.elements as i64);
        if first * unit.shared as i64 % CHUNK as i64 != 0 {
            return Err(self.world.misaligned(
                spot,
                "the box's offset in its row",
                (first * unit.shared as i64) as u64,
                CHUNK,
            ));
        }
        let (width, pitch) = (map.row_bytes() / unit.shared, map.row_bytes().max(map.swizzle()));
        let most_rows = self.block().shared.bytes.len() / pitch;
        // The offset of each row in the tensor, unless it lies outside.
        let mut rows = vec![Some(0u64)];
        for dimension in 1..rank {
            let (size, stride) = (map.get(MapField::Size, dimension) as i64, map.get(MapField::Stride, dimension - 1));
            let side = origin[dimension]..origin[dimension] + map.get(MapField::Box, dimension) as i64;
            let indices = if by_rows {
                origin[1..].into()
            } else {
                Vec::from_iter(side.step_by(map.get(MapField::ElementStride, dimension).max(1) as usize))
            };
            let moved = |index: i64| {
                rows.iter().map(move |row| {
                    row.filter(|_| (0..size).contains(&index))
                        .map(|row| row.wrapping_add((index as u64).wrapping_mul(stride)))
                })
            };
            rows = indices.into_iter().flat_map(moved).take(most_rows + 1).collect();
        }
        let inside =
            first.max(0)..(first + width as i64).min(map.get(MapField::Size, 0).div_ceil(unit.elements) as i64);
        let together = if unit.global == unit.shared { (inside.end - inside.start).max(1) as usize } else { 1 };
        let mut pieces = Vec::new();
        for (index, row) in rows.iter().enumerate().filter_map(|(index, row)| Some((index, (*row)?))) {
            for column in inside.clone().step_by(together) {
                let address =
                    map.get(MapField::Address, 0).wrapping_add(row).wrapping_add(column as u64 * unit.global as u64);
                let (start, length) = (index * pitch + (column - first) as usize * unit.shared, together * unit.global);
                pieces.push((start..start + length, self.locate(Window::Global, address, length, 1, lane)?));
            }
        }
        Ok(Plan { map, pieces, length: rows.len() * pitch, counted: rows.len() * width * unit.global })
    }

    pub(super) fn load_box(&mut self, action: &Action) -> Flow {
        let Action::LoadBox { to, map, ref coordinates, by_rows, barrier, blocks, is_paired } = *action else {
            return Ok(());
        };
        let blocks = blocks.map(|blocks| self.input(blocks));
        let barrier = Pointer { window: if is_paired { Window::Cluster } else { barrier.window }, ..barrier };
        for lane in lanes::each(self.lanes) {
            let plan = self.plan(map, coordinates, by_rows, lane)?;
            let (to, named) =
                (self.follow_pointer(to, plan.length, STRETCH, lane)?, self.follow_mbarrier(barrier, 1 << lane)?);
            for (to, mut barrier) in self.destinations(to, named, blocks.map(|blocks| blocks[lane]))? {
                // In each pair, the signal goes to the block that is even or odd like the one named.
                if let (true, Area::Shared(own), Area::Shared(named)) = (is_paired, barrier.area, named.area) {
                    barrier.area = Area::Shared(own & !1 | named & 1);
                }
                let plan = plan.clone();
                self.land_later(lane, barrier, plan.counted, move |world, by| {
                    let mut parcel = plan.background();
                    plan.pieces.iter().for_each(|(part, from)| world.read_range(by, *from, &mut parcel, part.clone()));
                    world.write_range(by, to, &plan.swizzled(parcel, to.offset), 0..plan.length, None);
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn store_box(
        &mut self,
        map: Pointer,
        from: Pointer,
        coordinates: &[In<32>],
        by_rows: bool,
        combine: Option<Combine>,
    ) -> Flow {
        for lane in lanes::each(self.lanes) {
            let plan = self.plan(map, coordinates, by_rows, lane)?;
            let (from, mut parcel) =
                (self.follow_pointer(from, plan.length, STRETCH, lane)?, Parcel::zeros(plan.length));
            let [reader, writer] =
                [Queue::BulkReads, Queue::BulkWrites].map(|queue| self.accessor(Via::Queue(queue), 1 << lane));
            self.world.read_range(&reader, from, &mut parcel, 0..plan.length);
            let (parcel, combine) =
                (plan.swizzled(parcel, from.offset), combine.map(|combine| (combine, plan.map.element())));
            plan.pieces.into_iter().for_each(|(part, to)| self.world.write_range(&writer, to, &parcel, part, combine));
        }
        Ok(())
    }

    pub(super) fn copy_map(&mut self, to: Pointer, from: Pointer) -> Flow {
        let (lane, by, mut parcel) =
            (lanes::first(self.lanes), self.accessor(Via::Thread, self.lanes), Parcel::zeros(MAP_BYTES));
        let (to, from) = (
            self.follow_pointer(to, MAP_BYTES, MAP_ALIGN, lane)?,
            self.follow_pointer(from, MAP_BYTES, MAP_ALIGN, lane)?,
        );
        self.world.read_range(&by, from, &mut parcel, 0..MAP_BYTES);
        // The fields that a map does not use may stay unwritten.
        parcel.unwritten.clear();
        self.world.write_range(&by, to, &parcel, 0..MAP_BYTES, None);
        Ok(())
    }

    pub(super) fn set_map_field(&mut self, map: Pointer, field: MapField, dimension: u32, value: In<64>) -> Flow {
        let ((start, length), values) = (Encoded::place(field, dimension.min(4) as usize), self.input(value));
        for lane in lanes::each(self.lanes) {
            let (at, by) =
                (self.follow_pointer(map, MAP_BYTES, MAP_ALIGN, lane)?, self.accessor(Via::Thread, 1 << lane));
            let parcel = Parcel { bytes: values[lane].to_le_bytes().into(), unwritten: Vec::new() };
            self.world.write_range(&by, at.plus(start), &parcel, 0..length, None);
        }
        Ok(())
    }
}
