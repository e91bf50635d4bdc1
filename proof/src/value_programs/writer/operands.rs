//! Draws types and operands: mostly recent results, so that the optimiser meets chains of ops.

use super::{Pointer, Writer};
use crate::{
    value_programs::{
        inputs::{self, MOST_SKIPPED, MOST_STRIDE},
        ty::{FLOATS, Ty, Value},
    },
    values::inputs::draw,
};
use fastrand::Rng;
use nvvm_model::{does::Type, support::comma_list};

/// Of any vector.
pub const MOST_BYTES: u32 = 256;

pub struct Offer {
    pub value: Value,
    pub is_used: bool,
    /// Decides between offers, so that a step keeps its choice when another step is removed.
    rank: u64,
}

/// What one program's steps have in common.
pub struct Palette {
    lanes: u32,
    /// Of each thread's memory in each space.
    pub own_bytes: u32,
}

impl Palette {
    pub fn new(random: &mut Rng) -> Self {
        let lanes: &[u32] = match random.u32(..100) {
            0..45 => &[1],
            45..90 => &[2, 2, 3, 4, 4],
            90..99 => &[5, 7, 8, 8, 16],
            _ => &[32, 32, 32, 64, 128, 256],
        };
        let lanes = lanes[random.usize(..lanes.len())];
        Self { lanes, own_bytes: if lanes > 16 || random.u32(..16) == 0 { MOST_BYTES + 64 } else { 32 } }
    }
}

impl Writer {
    /// An integer's width. One in five is unusual.
    pub fn width(&mut self) -> u32 {
        let widths: &[u32] = if self.one_in(5) { &[1, 1, 2, 4, 7, 24, 48, 128] } else { &[8, 16, 32, 64] };
        self.pick(widths)
    }

    fn new_type(&mut self) -> Ty {
        let element = if self.random.bool() { Type::Unsigned(self.width()) } else { Type::Float(self.pick(&FLOATS)) };
        let most = MOST_BYTES / Ty { element, lanes: 1 }.bytes();
        Ty { element, lanes: if self.one_in(4) { 1 } else { self.palette.lanes.min(most) } }
    }

    fn choose(&mut self, fits: impl Fn(Ty) -> bool) -> Option<usize> {
        let (is_latest, salt) = (self.random.bool(), self.random.u64(..) | 1);
        let mut fitting = (0..self.offers.len()).filter(|at| fits(self.offers[*at].value.ty));
        if is_latest { fitting.next_back() } else { fitting.max_by_key(|at| self.offers[*at].rank.wrapping_mul(salt)) }
    }

    /// A type that fits, which some scalar must.
    pub fn ty(&mut self, fits: impl Fn(Ty) -> bool) -> Ty {
        loop {
            let ty = self.new_type();
            if fits(ty) {
                return ty;
            }
        }
    }

    /// A type that fits, with as many lanes as `other`. Past the size of a vector, it has the narrowest elements.
    pub fn alike(&mut self, other: Ty, fits: impl Fn(Ty) -> bool) -> Ty {
        let is_narrow = |ty: Ty| ty.with_lanes(other.lanes).bytes() <= MOST_BYTES || ty.bits() <= 16;
        self.ty(|ty| fits(ty) && is_narrow(ty)).with_lanes(other.lanes)
    }

    /// An earlier result, or else an input, of a type that fits.
    pub fn any(&mut self, fits: impl Fn(Ty) -> bool) -> Value {
        match self.choose(&fits).filter(|_| !self.one_in(5)) {
            Some(at) => {
                self.offers[at].is_used = true;
                self.offers[at].value
            }
            None => {
                let ty = self.ty(fits);
                self.input(ty)
            }
        }
    }

    /// An earlier result, a constant or an input.
    pub fn operand(&mut self, ty: Ty) -> Value {
        match (self.choose(|own| own == ty), self.random.u32(..10)) {
            (_, 0..3) => self.constant(ty),
            (Some(at), 3..7) => {
                self.offers[at].is_used = true;
                self.offers[at].value
            }
            _ => self.input(ty),
        }
    }

    pub(super) fn offer(&mut self, value: Value, is_used: bool) {
        self.offers.push(Offer { value, is_used, rank: self.random.u64(..) });
    }

    /// Hands in a step's result.
    pub fn keep(&mut self, value: Value) {
        self.offer(value, false);
    }

    /// Where each thread finds values for this type in the table.
    pub fn in_table(&mut self, ty: Ty, stride: u32) -> Pointer {
        let start = inputs::section(ty) + self.random.u32(..MOST_SKIPPED / MOST_STRIDE) * MOST_STRIDE;
        self.by_thread(&Pointer::inputs(), stride, start)
    }

    /// A value that differs between threads, and that no compiler can know.
    pub fn input(&mut self, ty: Ty) -> Value {
        let stride = ty.bytes().next_power_of_two().min(MOST_STRIDE);
        let at = self.in_table(ty, stride);
        let whole = self.load(&at, ty.stored(), stride.min(16), "");
        if ty.is_float() { whole } else { self.resize(whole, ty.bits(), false) }
    }

    /// One element as MLIR writes it, often at an edge.
    pub fn literal(&mut self, element: Type) -> String {
        let low = draw(element, &mut self.random);
        match element.bits() {
            _ if element.format().is_some() => format!("{low:#X}").replace("0X", "0x"),
            65.. => (u128::from(draw(Type::U64, &mut self.random)) << 64 | u128::from(low)).to_string(),
            _ => low.to_string(),
        }
    }

    pub fn constant(&mut self, ty: Ty) -> Value {
        let count = if self.random.bool() { ty.lanes } else { 1 };
        let literals = Vec::from_iter((0..count).map(|_| self.literal(ty.element)));
        self.spelt(ty, &if count > 1 { format!("[{}]", comma_list(literals)) } else { literals.concat() })
    }

    fn spelt(&mut self, ty: Ty, literal: &str) -> Value {
        let literal = if ty.lanes > 1 { format!("dense<{literal}>") } else { literal.into() };
        self.define(ty, format!("arith.constant {literal} : {ty}"))
    }

    /// The low bits of a number, in every lane.
    pub fn integer(&mut self, ty: Ty, number: i128) -> Value {
        self.spelt(ty, &(number as u128 & u128::MAX >> (128 - ty.bits())).to_string())
    }

    /// A number that the type holds exactly, in every lane.
    pub fn float(&mut self, ty: Ty, number: f64) -> Value {
        self.spelt(ty, &format!("{number:.17e}"))
    }

    /// An `i32` below `limit`, which is a constant or differs between threads.
    pub fn below(&mut self, limit: u32) -> Value {
        if self.random.bool() {
            let number = self.random.u32(..limit);
            return self.integer(Ty::int(32), number.into());
        }
        let any = self.any(|ty| ty.is_int() && ty.lanes == 1);
        let word = self.resize(any, 32, false);
        self.with_number("arith.remui", word, limit.into())
    }
}
