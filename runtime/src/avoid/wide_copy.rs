//! A load of 128 bytes or more whose only use is a store becomes a loop that copies forwards, at the store. So it
//! reads after any barrier or write between the two, and overwrites its own source where they overlap.
//!
//! A second use keeps the value in registers. One that is too large for them is copied by `memmove` where that is
//! the same.

use super::{Outcome, support::add_fake_use};
use crate::ffi::llvm::{Instruction, Machine, Module, Op, Side};
use std::iter;

const LOOP_FROM_BYTES: u64 = 128;
const REGISTER_BYTES: u64 = 1024;

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let layout = module.layout();
    module.remove(|module| {
        let (b, mut moved) = (module.builder(), Vec::new());
        for store in module.all(&[Op::STORE]) {
            let [to, value] = store.operands()[..] else { continue };
            let Some(load) = value.instruction().filter(|source| source.op() == Op::LOAD) else { continue };
            let bytes = layout.bits(value.llvm_type()).div_ceil(8);
            if bytes > REGISTER_BYTES && is_one_copy(load, store) {
                let (from, volatile) = (load.operands()[0], load.is_volatile() || store.is_volatile());
                b.place(Side::Before, store);
                b.move_bytes((to, store.alignment()), (from, load.alignment()), b.index(bytes), volatile);
                store.set_operand(0, value.llvm_type().poison());
                moved.extend([store, load]);
            } else if bytes >= LOOP_FROM_BYTES {
                add_fake_use(b.place(Side::After, load), value);
            }
        }
        moved
    });
    Ok(())
}

/// Whether only the store uses the load, and only its address is worked out between them.
fn is_one_copy(load: Instruction, store: Instruction) -> bool {
    const HARMLESS: [Op; 7] = [Op::GEP, Op::ADDRSPACECAST, Op::ADD, Op::MUL, Op::SHL, Op::SEXT, Op::ZEXT];
    let next = iter::successors(load.next(), |last| last.next()).find(|found| !HARMLESS.contains(&found.op()));
    load.value().users().len() == 1 && next.is_some_and(|next| next.value() == store.value())
}
