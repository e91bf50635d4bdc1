#![deny(unused_must_use)]

use nvvm_ops::{prelude::*, *};

fn forgotten(b: &Cursor) {
    b.sync_threads();
}

fn main() {
    let _ = forgotten;
}
