//! The tensor cores. An instruction gathers its matrices in tiles, multiplies those, and scatters the sums.

mod allocation;
mod cells;
mod fragments;
mod instruction;
mod issue;
mod resident;
mod shared;
mod warpgroup;

use super::Turn;
use crate::{
    product::Product,
    state::{Flow, Halt, tensor::Scratch},
};
use nvvm_model::does::{Action, Rounding};

impl Turn<'_, '_> {
    fn scratch(&mut self) -> &mut Scratch {
        &mut self.world.machine.scratch
    }

    /// Stops at arguments that only a user's own definition can give.
    fn unlike_any_gpu(&mut self) -> Halt {
        self.world.machine.give_up(self.path.site, "no tensor core works on such shapes and types", "mend its `does`")
    }

    fn multiply(&mut self, product: &Product) -> Flow {
        if !product.is_possible() {
            return Err(self.unlike_any_gpu());
        }
        self.scratch().multiply(product);
        Ok(())
    }

    /// `to` is the first of the temporaries that take the results.
    pub(super) fn act_on_tensor_cores(&mut self, action: &Action, to: u32) -> Flow {
        self.scratch().prepare();
        match *action {
            Action::Place { tile, ref data, ref rows, ref columns } => {
                self.place_in_tile(tile, data, [rows, columns])?
            }
            Action::Take { tile, ty, ref rows, ref columns } => self.take_from_tile(tile, ty, [rows, columns], to)?,
            Action::Multiply { m, n, k, width, a, b, c, d, ref manner, rounding, scale, factors } => {
                self.multiply(&Product {
                    sm: self.world.machine.code.sm,
                    m: m as usize,
                    columns: 0..n as usize,
                    k: k as usize,
                    width,
                    a,
                    b,
                    c,
                    d,
                    manner: manner.iter().copied().collect(),
                    rounding: rounding.unwrap_or(Rounding::Nearest),
                    scales: scale.and_then(|ty| ty.format()).zip(factors.map(|count| count as usize)),
                    halvings: 0,
                    is_in_cells: false,
                })?;
            }

            Action::FetchTile { tile, descriptor, by_warp, rows, bytes, is_transposed } => {
                self.fetch_for_warp(tile, descriptor, by_warp, [rows, bytes], is_transposed)?;
            }
            Action::FenceRegisters {} => (self.warp.tensor.has_ever_fenced, self.warp.tensor.is_fenced) = (true, true),
            Action::LendRegisters { ref sums, ref inputs } => self.lend_registers(sums, inputs.as_ref()),
            Action::CommitProducts {} => self.commit_products(),
            Action::AwaitProducts { pending } => self.await_products(pending)?,

            Action::AllocateTensor { to, columns, is_paired, is_exclusive } => {
                self.allocate_tensor(to, columns, is_paired, is_exclusive)?;
            }
            Action::FreeTensor { at, columns } => self.free_tensor(at, columns)?,
            Action::EndAllocations {} => self.block().tensor.last_allocation = Some(self.here()),
            Action::LoadTensor { from, first, lanes, columns } => {
                self.transfer(from, [first, lanes, columns], false)?
            }
            Action::StoreTensor { to, first, lanes, columns } => self.transfer(to, [first, lanes, columns], true)?,
            Action::AwaitTensor { queue } => {
                self.commit(queue);
                self.wait(queue, 0);
            }
            _ => self.issue(action)?,
        }
        Ok(())
    }
}
