//! Loads, stores and copies in the thread's own memory, where any two may overlap.

use crate::value_programs::{
    THREADS,
    ty::{I32, THREAD, Ty, Value},
    writer::{Pointer, Side, Space, Writer},
};

/// The start of some memory of the thread's. Which it is may differ between threads.
fn start(w: &mut Writer) -> Pointer {
    let space = w.pick(&Space::OWN);
    let own = w.own(space);
    if !w.one_in(8) {
        return w.viewed(own);
    }
    let other = w.pick(&Space::OWN);
    let (test, [then, otherwise]) = (w.input(Ty::int(1)), [own, w.own(other)].map(|one| w.generic(one)));
    Pointer { name: w.define_other(format!("llvm.select {test}, {then}, {otherwise} : i1, !llvm.ptr")), ..then }
}

/// A place after `start` with room for so many bytes.
fn within(w: &mut Writer, start: &Pointer, bytes: u32, align: u32) -> Pointer {
    let index = w.below((w.own_bytes() - bytes) / align + 1);
    w.element(start, index, align)
}

/// A place for so many bytes.
pub fn place(w: &mut Writer, bytes: u32, align: u32) -> Pointer {
    let start = start(w);
    within(w, &start, bytes, align)
}

/// Memory holds it in one way only.
fn fits(ty: Ty, room: u32) -> bool {
    ty.bytes() <= room && (ty == ty.stored() || (ty.lanes == 1 && ty.bits().is_multiple_of(8)))
}

fn alignment(w: &mut Writer, ty: Ty) -> u32 {
    let whole = 1 << ty.bytes().ilog2().min(4);
    w.pick(&[whole, whole, whole, ty.with_lanes(1).bytes().min(16), if ty.bytes() > 32 { 4 } else { 1 }])
}

pub fn load(w: &mut Writer) {
    let room = w.own_bytes();
    let ty = w.ty(|ty| fits(ty, room));
    let (align, how) = (alignment(w, ty), w.pick(&["", "", "", "volatile"]));
    let at = place(w, ty.bytes(), align);
    let result = if (2..=8).contains(&ty.lanes) && w.one_in(6) {
        let (mask, other) = (w.operand(ty.of_ints(1)), w.operand(ty));
        let types = format!("({}, {}, {ty}) -> {ty}", at.ty(), mask.ty);
        w.define(ty, format!("llvm.intr.masked.load {at}, {mask}, {other} {{alignment = {align} : i32}} : {types}"))
    } else {
        w.load(&at, ty, align, how)
    };
    w.keep(result);
}

pub fn store(w: &mut Writer) {
    let room = w.own_bytes();
    let any = w.any(|ty| fits(ty, room));
    let (value, ty) = (w.settled(any), any.ty);
    let (align, how) = (alignment(w, ty), w.pick(&["", "", "", "volatile"]));
    let at = place(w, ty.bytes(), align);
    if (2..=8).contains(&ty.lanes) && w.one_in(6) {
        let mask = w.operand(ty.of_ints(1));
        let types = format!("{ty}, {} into {}", mask.ty, at.ty());
        w.line(format!("llvm.intr.masked.store {value}, {at}, {mask} {{alignment = {align} : i32}} : {types}"));
    } else {
        w.store(&at, value, align, how);
    }
}

/// Two places of so many bytes, often in one memory.
fn pair(w: &mut Writer, bytes: u32, align: u32) -> [Pointer; 2] {
    let first = start(w);
    let second = if w.random.bool() { w.viewed(first.clone()) } else { start(w) };
    [first, second].map(|start| within(w, &start, bytes, align))
}

/// Loads up to 256 bytes as one value, and stores them.
pub fn transfer(w: &mut Writer) {
    let bytes = (w.own_bytes() - 16).min(256) >> w.random.u32(..2);
    let (element, align) = (Ty::int(w.pick(&[32, 64])), w.pick(&[4, 16]));
    let ([to, from], ty) = (pair(w, bytes, align), element.with_lanes(bytes / element.bytes()));
    let value = w.load(&from, ty, align, "");
    if w.one_in(3) {
        store(w);
    }
    w.store(&to, value, align, "");
}

pub fn bulk(w: &mut Writer) {
    let (most, align) = (w.random.u32(1..=w.own_bytes() - 8), w.pick(&[1, 4, 8]));
    let ([to, from], count) = (pair(w, most, align), w.below(most + 1));
    let bytes = if w.random.bool() { count } else { w.resize(count, 64, false) };
    let kind = w.random.u32(..4);
    let (byte, inputs) = ((kind == 0).then(|| w.operand(Ty::int(8))), (kind == 1).then(|| w.in_table(I32, 8)));
    let write = |w: &mut Writer, bytes: Value| match (byte, &inputs) {
        (Some(byte), _) => {
            let types = format!("({}, i8, {}) -> ()", to.ty(), bytes.ty);
            w.line(format!("\"llvm.intr.memset\"({to}, {byte}, {bytes}) <{{isVolatile = false}}> : {types}"));
        }
        (_, Some(inputs)) => w.copy("memcpy", [&to, inputs], bytes, align),
        _ => w.copy("memmove", [&to, &from], bytes, align),
    };
    w.on(Side::Program, |w| write(w, bytes));
    // The host's LLVM hands a length of 32 bits to the C library with whatever lies above it.
    w.on(Side::Twin, |w| {
        let wide = w.resize(bytes, 64, false);
        write(w, wide);
    });
}

/// Stores through two names of dynamic shared memory, and loads through the first.
pub fn dynamic(w: &mut Writer) {
    let (first, second, whole) =
        (w.operand(I32), w.operand(I32), w.on(Side::Twin, |w| w.variable(Space::Shared, 4 * THREADS)));
    let [one, other] = [first, second].map(|value| {
        let (symbol, shared) = (w.symbol("dynamic"), Space::Shared);
        let start = w.on(Side::Program, |w| {
            w.declare(&format!("llvm.mlir.global external {symbol}() {{addr_space = 3 : i32, alignment = 16 : i64}} : !llvm.array<0 x i8>"));
            w.address_of(&symbol, shared)
        });
        w.on(Side::Twin, |w| w.line(format!("{start} = llvm.mlir.addressof {whole} : {}", start.ty())));
        (w.element(&start, THREAD, 4), value)
    });
    [&one, &other].into_iter().for_each(|(at, value)| w.store(at, *value, 4, ""));
    let result = w.load(&one.0, I32, 4, "");
    w.keep(result);
}
