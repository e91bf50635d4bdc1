use nvvm_ops::{prelude::*, *};

fn hoist(_: impl Pure) {}

fn merge<T: Mergeable>() {}

fn builders(b: &Cursor) {
    hoist(b.tid_x());
    hoist(b.clock());
}

fn main() {
    merge::<ops::Ldg>();
    merge::<ops::Smid>();
}
