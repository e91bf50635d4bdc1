//! The products whose sums lie in tensor memory.

use super::{
    cells::{Cells, QUARTER},
    instruction::Described,
    shared::Part,
};
use crate::{
    product::{Manners, Product},
    run::{Turn, ranges::Accessor},
    state::Flow,
};
use nvvm_model::does::{Action, In, Inputs, Manner, Pointer, Tile, Type};

/// The bits of an element in shared memory. Scaled 4-bit floats stay packed, so they count as bytes.
fn stored_bits(product: &Product, ty: Type) -> usize {
    if product.width == 4 { 8 } else { ty.bits() as usize }
}

impl Turn<'_, '_> {
    fn describe_product(
        &mut self,
        descriptor: In<32>,
        inputs: Inputs,
        manner: Manners,
        block: Option<u32>,
    ) -> Flow<Described> {
        let (word, machine) = (self.uniform(descriptor) as u32, &mut *self.world.machine);
        if machine.code.sm == 107 && word & Described::later_bits(inputs) != 0 {
            let message = "the instruction descriptor uses fields that only sm_107 has, and they have no semantics";
            return Err(machine.give_up(self.path.site, message, "use a form that sm_100 has too"));
        }
        Described::new(word, machine.code.sm, inputs, manner, block).map_err(|problem| {
            let message = format!("the instruction descriptor {word:#010x} {problem}");
            self.misuse(message, "build it for this instruction's kind and shape")
        })
    }

    /// Each block of a pair holds half of B's columns. Gives the first of the tile's rows that counts.
    fn read_right(&mut self, by: &Accessor, described: &Described, b: In<64>, zeros: Option<In<64>>) -> Flow<usize> {
        let (product, descriptor) = (&described.product, self.uniform(b));
        let matrix = self.matrix(descriptor, described.transposes[1], stored_bits(product, product.b))?;
        let (zeros, ranks) = (zeros.map_or(0, |zeros| self.uniform(zeros)), self.ranks(product.is(Manner::Paired))?);
        let (first, each) = ((zeros >> 56 & 63).min(32) as usize, described.n / ranks.len());
        let bytes = product.depth() * product.width as usize / 8;
        for (half, rank) in ranks.enumerate() {
            let start = if matrix.is_transposed { first - first % (128 / matrix.bits) } else { first };
            let part = Part { rows: start..first + each, bytes, tile: Tile::Right, first_row: start + half * each };
            self.read_matrix(by, rank, &matrix, &part)?;
        }
        for column in (0..described.n).filter(|column| zeros != 0 && described.is_zeroed(zeros, *column)) {
            self.scratch().tiles[Tile::Right].row_mut(first + column).fill(0);
            self.scratch().unknown[Tile::Right].row_mut(first + column).fill(0);
        }
        Ok(first)
    }

    /// For wide elements, lanes that lie 8 apart each hold half of the indices of both their rows.
    fn read_indices(&mut self, by: &Accessor, at: Cells, product: &Product) -> Flow {
        if product.width <= 8 {
            return self.read_cells(by, at, 2, Tile::Kept, 0..product.m);
        }
        self.read_cells(by, at, 1, Tile::Moved, 0..product.m)?;
        self.scratch().arrange(Tile::Kept, |cells, kept| {
            for (row, half) in (0..product.m).flat_map(|row| [(row, 0), (row, 1)]) {
                kept.set::<2>(row, half, cells.get(row & !8 | half << 3, row / 8 % 2));
            }
        });
        Ok(())
    }

    /// The factors of each 32 rows have a column. Those past its four bytes lie after the columns of all the rows.
    fn read_factors(
        &mut self,
        by: &Accessor,
        at: Cells,
        tile: Tile,
        rows: usize,
        bytes: std::ops::Range<usize>,
    ) -> Flow {
        let next_word = 4 * rows.div_ceil(128);
        let columns = (bytes.end - 1) / 4 * next_word + rows.div_ceil(QUARTER);
        self.read_cells(by, at, columns, Tile::Moved, 0..rows.min(QUARTER))?;
        self.scratch().arrange(tile, |cells, factors| {
            for (index, byte) in bytes.clone().enumerate() {
                let place = |row: usize| 4 * (row / QUARTER + byte / 4 * next_word) + byte % 4;
                (0..rows).for_each(|row| factors.set::<1>(row, index, cells.get(row % QUARTER, place(row))));
            }
        });
        Ok(())
    }

    /// Each quarter of the lanes works alone, on what lies in those lanes.
    pub(super) fn multiply_in_tensor(&mut self, by: &Accessor, action: &Action) -> Flow {
        let Action::MultiplyInTensor {
            d,
            a_shared,
            a_tensor,
            b,
            descriptor,
            accumulates,
            inputs,
            ref manner,
            metadata,
            ref scales,
            block,
            halvings,
            ref disabled_lanes,
            zero_columns,
        } = *action
        else {
            return Ok(());
        };
        let manner: Manners = manner.iter().copied().chain(metadata.map(|_| Manner::Sparse)).collect();
        let described = self.describe_product(descriptor, inputs, manner, block)?;
        let mut product = Product { halvings: halvings.unwrap_or(0), ..described.product.clone() };
        if !product.is_possible() {
            return Err(self.unlike_any_gpu());
        }
        let (m, n, bytes) = (product.m, product.columns.len(), product.k * product.width as usize / 8);
        let first_column = self.read_right(by, &described, b, zero_columns)?;
        let quarters =
            self.ranks(manner.has(Manner::Paired))?.flat_map(|rank| (0..4).map(move |quarter| (rank, quarter)));
        for (index, (rank, quarter)) in quarters.enumerate() {
            let own = |turn: &mut Self, pointer: Pointer| turn.cells(rank, pointer).plus(quarter * QUARTER, 0);
            let (first_row, part) = (quarter * m % described.rows, quarter * m / described.rows);
            product.columns = first_column + part * n..first_column + (part + 1) * n;
            for tile in [Tile::Left, Tile::Sums, Tile::Kept, Tile::LeftScales, Tile::RightScales] {
                self.scratch().trust(tile);
            }
            let a_tensor = a_tensor.map(|a| own(self, a));
            if let Some(at) = a_tensor {
                self.read_cells(by, at, bytes / 4, Tile::Left, 0..m)?;
            } else if let Some(descriptor) = a_shared.map(|a| self.uniform(a)) {
                let matrix = self.matrix(descriptor, described.transposes[0], stored_bits(&product, product.a))?;
                self.read_matrix(
                    by,
                    rank,
                    &matrix,
                    &Part { rows: first_row..first_row + m, bytes, tile: Tile::Left, first_row: 0 },
                )?;
            }
            if let Some(at) = metadata.map(|metadata| own(self, metadata)) {
                self.read_indices(by, at.plus(0, if product.width > 8 { described.selector } else { 0 }), &product)?;
            }
            if let (Some((_, count)), &[of_a, of_b]) = (product.scales, &scales[..]) {
                let ([a, b], of_a, of_b) = (described.first_factors, own(self, of_a), own(self, of_b));
                self.read_factors(by, of_a.plus(0, first_row / QUARTER), Tile::LeftScales, m, a..a + count)?;
                self.read_factors(by, of_b, Tile::RightScales, n, b..b + count)?;
            }
            let sums = own(self, d);
            self.must_own(sums, m, n)?;
            if self.uniform(accumulates) == 1 {
                self.copy_cells(sums, n, Tile::Sums, 0..m, true);
            } else {
                (0..m).for_each(|row| self.scratch().tiles[Tile::Sums].row_mut(row)[..4 * n].fill(0));
            }
            self.scratch().multiply(&product);
            match disabled_lanes.get(index).map_or(0, |lanes| self.uniform(*lanes) >> (sums.lane % QUARTER)) {
                0 => self.write_cells(by, sums, n, Tile::Sums, 0..m)?,
                disabled => {
                    for row in (0..m).filter(|row| disabled >> row & 1 == 0) {
                        self.write_cells(by, sums.plus(row, 0), n, Tile::Sums, row..row + 1)?;
                    }
                }
            }
            if let Some(at) = a_tensor.filter(|_| manner.has(Manner::Shifting)) {
                self.shift(by, at)?;
            }
        }
        Ok(())
    }
}
