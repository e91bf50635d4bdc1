//! Pointers, and the memory that each thread has for itself.

use super::Writer;
use crate::value_programs::{
    THREADS,
    ty::{THREAD, Ty, Value},
};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// A thread's own memory there is its stack.
    Generic = 0,
    Global = 1,
    Shared = 3,
    Constant = 4,
}

#[derive(Clone)]
pub struct Pointer {
    pub name: String,
    pub space: Space,
}

impl Space {
    pub const OWN: [Self; 3] = [Self::Generic, Self::Global, Self::Shared];
}

impl Pointer {
    pub fn inputs() -> Self {
        Self { name: "%in".into(), space: Space::Global }
    }

    pub fn results() -> Self {
        Self { name: "%out".into(), space: Space::Global }
    }

    pub fn own(space: Space) -> Self {
        Self { name: format!("%own{}", space as u8), space }
    }

    pub fn ty(&self) -> String {
        format!("!llvm.ptr<{}>", self.space as u8)
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Writer {
    pub fn own_bytes(&self) -> u32 {
        self.palette.own_bytes
    }

    /// The start of the thread's own memory in a space, which holds inputs at first.
    pub fn own(&mut self, space: Space) -> Pointer {
        if !self.places.contains(&space) {
            self.places.push(space);
        }
        Pointer::own(space)
    }

    fn step(&mut self, base: &Pointer, index: Value, more: &str, element: String) -> Pointer {
        let ty = base.ty();
        let op = format!("llvm.getelementptr {base}[{index}{more}] : ({ty}, {}) -> {ty}, {element}", index.ty);
        Pointer { name: self.define_other(op), space: base.space }
    }

    /// `base + thread * stride + offset`
    pub fn by_thread(&mut self, base: &Pointer, stride: u32, offset: u32) -> Pointer {
        self.step(base, THREAD, &format!(", {offset}"), format!("!llvm.array<{stride} x i8>"))
    }

    /// `base + index * stride`
    pub fn element(&mut self, base: &Pointer, index: Value, stride: u32) -> Pointer {
        self.step(base, index, "", format!("!llvm.array<{stride} x i8>"))
    }

    /// The same place, sometimes as a generic pointer.
    pub fn viewed(&mut self, pointer: Pointer) -> Pointer {
        if pointer.space != Space::Generic && self.one_in(3) { self.generic(pointer) } else { pointer }
    }

    pub fn generic(&mut self, pointer: Pointer) -> Pointer {
        if pointer.space == Space::Generic {
            return pointer;
        }
        let name = self.define_other(format!("llvm.addrspacecast {pointer} : {} to !llvm.ptr<0>", pointer.ty()));
        Pointer { name, space: Space::Generic }
    }

    pub fn address_of(&mut self, symbol: &str, space: Space) -> Pointer {
        Pointer { name: self.define_other(format!("llvm.mlir.addressof {symbol} : !llvm.ptr<{}>", space as u8)), space }
    }

    /// Declares so many bytes that all threads share, and that nothing has written.
    pub fn variable(&mut self, space: Space, bytes: u32) -> String {
        let (symbol, space) = (self.symbol("memory"), space as u8);
        let attributes = format!("{{addr_space = {space} : i32, alignment = 16 : i64}}");
        self.declare(&format!("llvm.mlir.global internal {symbol}() {attributes} : !llvm.array<{bytes} x i8>"));
        symbol
    }

    /// `how` is `volatile`, an atomic ordering, or nothing.
    pub fn load(&mut self, from: &Pointer, ty: Ty, align: u32, how: &str) -> Value {
        let (before, after) = if how.starts_with("atomic") { ("", how) } else { (how, "") };
        self.define(
            ty,
            format!("llvm.load {before} {from} {after} {{alignment = {align} : i64}} : {} -> {ty}", from.ty()),
        )
    }

    pub fn store(&mut self, to: &Pointer, value: Value, align: u32, how: &str) {
        let (before, after) = if how.starts_with("atomic") { ("", how) } else { (how, "") };
        let types = format!("{}, {}", value.ty, to.ty());
        self.line(format!("llvm.store {before} {value}, {to} {after} {{alignment = {align} : i64}} : {types}"));
    }

    /// `op` is `memcpy` or `memmove`.
    pub fn copy(&mut self, op: &str, [to, from]: [&Pointer; 2], bytes: Value, align: u32) {
        let aligned = format!("{{llvm.align = {align} : i64}}");
        let properties = format!("<{{isVolatile = false, arg_attrs = [{aligned}, {aligned}, {{}}]}}>");
        let types = format!("({}, {}, {})", to.ty(), from.ty(), bytes.ty);
        self.line(format!("\"llvm.intr.{op}\"({to}, {from}, {bytes}) {properties} : {types} -> ()"));
    }

    /// Defines and fills the places that the program has used.
    pub(super) fn start_places(&mut self) {
        let bytes = self.own_bytes();
        for space in self.places.clone() {
            let (own, length) = (Pointer::own(space), self.integer(Ty::int(32), bytes.into()));
            let op = if space == Space::Generic {
                format!("llvm.alloca {length} x i8 {{alignment = 16 : i64}} : (i32) -> !llvm.ptr")
            } else {
                let symbol = self.variable(space, bytes * THREADS);
                let (all, ty) = (self.address_of(&symbol, space), own.ty());
                format!("llvm.getelementptr {all}[{THREAD}] : ({ty}, i32) -> {ty}, !llvm.array<{bytes} x i8>")
            };
            self.line(format!("{own} = {op}"));
            let first = self.in_table(Ty::int(8), 16);
            self.copy("memcpy", [&own, &first], length, 16);
        }
    }
}
