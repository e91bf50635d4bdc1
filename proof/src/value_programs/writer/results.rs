//! Stores results where the judge finds them.

use super::{Pointer, Writer};
use crate::value_programs::{
    THREADS,
    case::SHOWS,
    ty::{Ty, Value},
};

impl Writer {
    /// A float's bits, with one NaN for all: which NaN an op gives is open.
    pub fn settled_bits(&mut self, value: Value) -> Value {
        let Some(format) = value.ty.format() else { return value };
        let ty = value.ty.of_ints(format.bits());
        let (bits, is_nan) = (self.apply("arith.bitcast", &[value], ty), self.compare("uno", value, value));
        let nan = self.integer(ty, format.nan().into());
        self.select(is_nan, nan, bits)
    }

    /// The same value, with that one NaN.
    pub fn settled(&mut self, value: Value) -> Value {
        let bits = self.settled_bits(value);
        if value.ty.is_float() { self.apply("arith.bitcast", &[bits], value.ty) } else { value }
    }

    fn room(&mut self, name: &str, bytes: u32, remark: &str) -> Pointer {
        let offset = self.shown_bytes;
        self.shown_bytes += bytes * THREADS;
        self.line(format!("{SHOWS}{name} {offset} {bytes}{remark}"));
        self.by_thread(&Pointer::results(), bytes, offset)
    }

    pub fn show(&mut self, value: Value, is_approximate: bool) {
        let (bits, bytes) = (self.settled_bits(value), value.ty.bytes().next_power_of_two());
        let whole = self.resize(bits, value.ty.stored().bits(), false);
        let at = self.room(
            &value.to_string(),
            bytes,
            &if is_approximate { format!(" {}", value.ty) } else { String::new() },
        );
        self.store(&at, whole, bytes.min(16), "");
    }

    /// Shows what the threads' own memory holds at the end.
    pub(super) fn show_places(&mut self) {
        for own in self.places.clone().into_iter().map(Pointer::own) {
            let at = self.room(&own.name, self.own_bytes(), "");
            let length = self.integer(Ty::int(32), self.own_bytes().into());
            self.copy("memcpy", [&at, &own], length, 16);
        }
    }
}
