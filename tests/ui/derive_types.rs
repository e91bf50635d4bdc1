use nvvm_ops::{Effects, MinMax};

struct Id;

#[derive(Effects)]
enum Inst {
    #[nvvm(shfl_sync)]
    Shuffle { mask: Id, value: Id, offset: u32, clamp: Id, kind: MinMax },
    #[nvvm(tma_load)]
    Copy { dst: Id, map: Id, coords: Id, barrier: Id },
}

fn main() {}
