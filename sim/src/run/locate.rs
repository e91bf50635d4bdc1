//! Finds the memory that an address leads to, and stops the run if there is none.

use super::Turn;
use crate::{
    decode::{GLOBAL_SHIFT, LOCAL_START, RANK_SHIFT},
    finding::Kind,
    lanes,
    state::{Address, Area, Flow, Halt, Spot, World},
};
use nvvm_model::does::{LANES, Pointer, Window};
use std::ops::Range;

/// A piece of memory as a window shows it.
#[derive(Clone)]
struct Stretch {
    area: Area,
    /// The address of its offset 0.
    origin: u64,
    offsets: Range<u64>,
}

/// Where each lane's access lies.
pub(super) struct Located {
    pub areas: [Area; LANES],
    pub offsets: [usize; LANES],
    /// Whether all lie in one area.
    pub is_together: bool,
}

impl Stretch {
    #[inline(always)]
    fn offset(&self, address: u64, size: usize) -> Option<usize> {
        let offset = address.wrapping_sub(self.origin);
        (offset >= self.offsets.start && offset.saturating_add(size as u64) <= self.offsets.end)
            .then_some(offset as usize)
    }
}

impl Located {
    pub fn at(&self, lane: usize) -> Address {
        Address { area: self.areas[lane], offset: self.offsets[lane] }
    }
}

impl World<'_, '_> {
    /// An address, as a finding names it.
    pub(super) fn describe(&self, Address { area, offset }: Address) -> String {
        match area {
            Area::Tensor(_) => format!("lane {}, column {} of tensor memory", offset / 2048, offset % 2048 / 4),
            Area::Shared(_) => format!("address {offset:#x} of {}", self.name(area)),
            _ => format!("byte {offset} of {}", self.name(area)),
        }
    }

    fn name(&self, area: Area) -> String {
        match area {
            Area::Global(index) => format!("`{}`", self.machine.globals[index as usize].name),
            Area::Constant => "constant memory".into(),
            Area::Parameters => "the kernel's parameters".into(),
            Area::Shared(rank) if self.cluster.blocks.len() > 1 => format!("the shared memory of rank {rank}"),
            Area::Shared(_) => "shared memory".into(),
            Area::Tensor(_) => "tensor memory".into(),
            Area::Local(_) => "the thread's stack".into(),
        }
    }

    pub(super) fn misaligned(&mut self, spot: Spot, what: &str, value: u64, align: usize) -> Halt {
        let message = format!("{what} {value:#x} is not a multiple of {align}");
        self.machine.stop(Kind::Misaligned, message, "align it, or use a narrower access", &[(spot, "uses it")])
    }
}

impl Turn<'_, '_> {
    /// The thread's place in its cluster.
    pub(super) fn stack_of(&self, lane: usize) -> Area {
        Area::Local((self.warp.rank * self.world.machine.shape.warps() + self.warp.index) * 32 + lane as u32)
    }

    fn stretch(&mut self, window: Window, address: u64, lane: usize) -> Option<Stretch> {
        let named = [Window::Cluster, Window::Local, Window::Constant, Window::Param];
        let (window, start) = match window {
            Window::Generic => named
                .into_iter()
                .find(|named| named.start() >> 32 == address >> 32)
                .map_or((Window::Global, 0), |named| (named, named.start())),
            // The hardware ignores the rest, so a generic address serves too.
            Window::Shared | Window::Cluster => (window, address >> 32 << 32),
            _ => (window, 0),
        };
        let (area, origin, first) = match window {
            Window::Generic | Window::Global => {
                let index = ((address >> GLOBAL_SHIFT) as usize).wrapping_sub(1);
                (Area::Global(index as u32), self.world.machine.globals.get(index)?.start, 0)
            }
            Window::Shared | Window::Cluster => {
                let named = ((address - start) >> RANK_SHIFT) as u32;
                // Descriptors, and code that works an address out by hand, drop the rank.
                let rank = if window == Window::Shared && named == 0 { self.warp.rank } else { named };
                let is_reachable = if window == Window::Shared {
                    rank == self.warp.rank
                } else {
                    (rank as usize) < self.world.cluster.blocks.len()
                };
                (
                    is_reachable.then_some(Area::Shared(rank))?,
                    address >> RANK_SHIFT << RANK_SHIFT,
                    self.world.machine.code.reserved_start,
                )
            }
            Window::Constant => (Area::Constant, start, 0),
            Window::Param if address - start < LOCAL_START => (Area::Parameters, start, 0),
            Window::Param | Window::Local => (self.stack_of(lane), start + LOCAL_START, 0),
            Window::Tensor => return None,
        };
        Some(Stretch { area, origin, offsets: first..self.world.region(area).bytes.len() as u64 })
    }

    /// Where so many bytes at an address lie. The address must be a multiple of `align`.
    pub(super) fn locate(
        &mut self,
        window: Window,
        address: u64,
        size: usize,
        align: usize,
        lane: usize,
    ) -> Flow<Address> {
        let (stretch, spot) = (self.stretch(window, address, lane), self.spot(lane));
        let message = match stretch.as_ref().map(|stretch| (stretch, stretch.offset(address, size))) {
            Some((_, Some(_))) if !address.is_multiple_of(align as u64) => {
                return Err(self.world.misaligned(spot, "the address", address, align));
            }
            Some((stretch, Some(offset))) => return Ok(Address { area: stretch.area, offset }),
            Some((Stretch { area, origin, offsets }, None)) => {
                let (at, length) =
                    (address.wrapping_sub(origin + offsets.start) as i64, offsets.end.saturating_sub(offsets.start));
                format!("{size} bytes at offset {at} lie outside {}, which has {length}", self.world.name(*area))
            }
            None => format!("the {} address {address:#x} leads to no memory that this thread can reach", window.name()),
        };
        Err(self.world.machine.stop(
            Kind::OutOfBounds,
            message,
            "guard the access, or give the launch more memory",
            &[(spot, "makes the access")],
        ))
    }

    /// Where one lane's pointer leads.
    pub(super) fn follow_pointer(&mut self, pointer: Pointer, size: usize, align: usize, lane: usize) -> Flow<Address> {
        self.must_know(pointer.address, "an address");
        self.locate(pointer.window, self.value(pointer.address)[lane], size, align, lane)
    }

    /// Where each lane's pointer leads. `size` is a power of two, and each address must be a multiple of it.
    #[inline]
    pub(super) fn follow_pointers(&mut self, pointer: Pointer, size: usize) -> Flow<Located> {
        self.must_know(pointer.address, "an address");
        let first = lanes::first(self.lanes);
        let stretch = self.stretch(pointer.window, self.value(pointer.address)[first], first);
        if let Some(Stretch { area, origin, offsets }) =
            stretch.filter(|stretch| !matches!(stretch.area, Area::Local(_)))
        {
            let (addresses, room) =
                (self.value(pointer.address), (offsets.end + 1).saturating_sub(offsets.start + size as u64));
            let mut located = Located { areas: [area; LANES], offsets: [0; LANES], is_together: true };
            let mut stray = 0;
            for (lane, (address, offset)) in addresses.iter().zip(&mut located.offsets).enumerate() {
                let own = address.wrapping_sub(origin);
                *offset = own as usize;
                stray |=
                    u32::from((own.wrapping_sub(offsets.start) >= room) | (address & (size as u64 - 1) != 0)) << lane;
            }
            if stray & self.lanes == 0 {
                return Ok(located);
            }
        }
        let mut located = Located { areas: [Area::Constant; LANES], offsets: [0; LANES], is_together: false };
        for lane in lanes::each(self.lanes) {
            let address = self.locate(pointer.window, self.value(pointer.address)[lane], size, size, lane)?;
            (located.areas[lane], located.offsets[lane]) = (address.area, address.offset);
        }
        Ok(located)
    }
}
