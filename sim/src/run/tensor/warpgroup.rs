//! The products of a warpgroup. Each warp computes its own rows, and lends registers for them until a wait.

use super::shared::Part;
use crate::{
    check::Via,
    finding::Kind,
    lanes::{self, LaneSet},
    run::Turn,
    state::{Flow, Spot, tensor::Loan},
};
use nvvm_model::does::{Data, In, Operation, Queue, Slot, Step, Tile};

/// The bits that only the descriptors of tensor memory's products have.
const LATER_BITS: u64 = 1 << 61 | 1 << 52;

impl Turn<'_, '_> {
    /// An operand that all lanes must agree on.
    pub(super) fn agreed(&mut self, slot: Slot, what: &str) -> Flow<u64> {
        let values = self.input(In::<64>(slot));
        let own = values[lanes::first(self.lanes)];
        match lanes::each(self.lanes).find(|lane| values[*lane] != own) {
            Some(lane) => {
                let message = format!(
                    "the lanes of a warp give different {what}: {own:#x} and, in lane {lane}, {:#x}",
                    values[lane]
                );
                Err(self.misuse(message, "give every lane the same"))
            }
            None => Ok(own),
        }
    }

    pub(super) fn fetch_for_warp(
        &mut self,
        tile: Tile,
        descriptor: In<64>,
        by_warp: bool,
        size: [u32; 2],
        is_transposed: bool,
    ) -> Flow {
        let [rows, bytes] = size.map(|count| count as usize);
        if rows > 256 || bytes > 64 {
            return Err(self.unlike_any_gpu());
        }
        let descriptor = self.agreed(descriptor.0, "descriptors")? & !LATER_BITS;
        let matrix = self.matrix(descriptor, is_transposed, 16)?;
        let first = if by_warp { self.warp.index as usize % 4 * rows } else { 0 };
        let by = self.accessor(Via::Queue(Queue::Products), self.lanes);
        self.read_matrix(&by, self.warp.rank, &matrix, &Part { rows: first..first + rows, bytes, tile, first_row: 0 })
    }

    pub(super) fn lend_registers(&mut self, sums: &Data, inputs: Option<&Data>) {
        self.scratch().is_in_background = true;
        if !self.world.checks() {
            return;
        }
        // A register has an owner until something else writes it.
        let is_chained = sums.slots.iter().all(|slot| self.status(*slot).owner.is_some());
        if !(self.warp.tensor.is_fenced || self.warp.tensor.has_ever_fenced && is_chained) {
            let (here, message) =
                (self.here(), "no `wgmma.fence` comes between the use of a register and a product that takes it");
            let help = "put `wgmma.fence` before the first product, and after each change to its registers";
            self.world.machine.find_once(Kind::UnfinishedAsync, message, help, &[(here, "starts the product")]);
        }
        let (time, site, base) = (self.warp.time, self.path.site, self.path.frame.base);
        let inputs = inputs.iter().flat_map(|inputs| &inputs.slots).map(|slot| (*slot, true));
        for (slot, is_input) in inputs.chain(sums.slots.iter().map(|slot| (*slot, false))) {
            let is_lent = self.status(slot).owner.is_some_and(|(since, _)| since.get() == time);
            if let (Slot::Register(register), false) = (slot, is_lent) {
                let values = is_input.then(|| Box::new(*self.value(slot)));
                self.warp.tensor.loans.push(Loan {
                    register: (register, base + register as usize),
                    time,
                    site,
                    values,
                });
            }
        }
        // A kernel that never waits must not take more and more memory.
        self.warp.tensor.loans.truncate(4096);
    }

    pub(super) fn commit_products(&mut self) {
        self.warp.tensor.is_fenced = false;
        self.commit(Queue::Products);
    }

    /// The four warps multiply together, so each learns that the others' products are done too.
    pub(super) fn await_products(&mut self, pending: u32) -> Flow {
        self.wait(Queue::Products, pending);
        let (finished, set) = (self.warp.finished[Queue::Products as usize], self.lanes);
        self.end_loans(finished);
        let are_all_here = self.meet_warpgroup()?;
        if self.world.checks() {
            let round = self.warp.round.clone();
            round.borrow_mut().known.ordered.raise(self.agent(Some(Queue::Products)), LaneSet::MAX, finished);
            if are_all_here {
                self.acquire(set, &round.borrow().known);
            }
        }
        Ok(())
    }

    /// Takes back the registers of finished products, and reports any that has been written meanwhile.
    fn end_loans(&mut self, finished: u32) {
        let mut loans = std::mem::take(&mut self.warp.tensor.loans);
        for Loan { register: (register, index), site, values, .. } in loans.extract_if(.., |loan| loan.time <= finished)
        {
            let file = &self.warp.file;
            let has_changed = values.map_or(file.status[index].owner.is_none(), |values| *values != file.values[index]);
            if let Some(writer) = has_changed.then(|| self.writer_after(site, register)).flatten() {
                let (here, message) = (self.here(), "a register is written while a matrix product may still use it");
                let spots =
                    [(Spot { site: writer, ..here }, "writes it"), (Spot { site, ..here }, "starts the product")];
                self.world.machine.find_once(
                    Kind::UnfinishedAsync,
                    message,
                    "wait for the product first, with `wgmma.wait_group`",
                    &spots,
                );
            }
        }
        self.warp.tensor.loans = loans;
    }

    /// The next instruction that writes a register, going round the function. A copy of another register does not
    /// count, since ptxas gives the two one place.
    fn writer_after(&self, site: u32, register: u32) -> Option<u32> {
        let code = self.world.machine.code;
        let entries = || code.routines.iter().filter_map(|routine| routine.entry);
        let start = entries().filter(|entry| *entry <= site).max()?;
        let end = entries().filter(|entry| *entry > site).min().unwrap_or(code.instructions.len() as u32);
        let writes = |site: u32| {
            let steps = code.instructions[site as usize].steps.clone();
            code.steps[steps.start as usize..steps.end as usize].iter().find_map(|step| match step {
                Step::Compute { operation, to, from } if *to == Slot::Register(register) => {
                    let only_moves = matches!(operation, Operation::Move | Operation::Extract { .. });
                    Some((!only_moves || !matches!(from[0], Slot::Register(_))).then_some(site))
                }
                _ => None,
            })
        };
        (site + 1..end).chain((start..site).rev()).find_map(writes)?
    }
}
