use nvvm_ops::{kind::*, prelude::*, *};

fn wrong_address_space<'c, 'a>(b: &Cursor<'c, 'a>, shared: Typed<'c, 'a, Ptr<Shared>>) {
    let _ = b.ldg(shared, Scalar::F32);
}

fn wrong_operand_type<'c, 'a>(b: &Cursor<'c, 'a>, wide: Typed<'c, 'a, I64>) {
    let _ = b.shfl_sync(-1, wide, 1, 31, ShflKind::Bfly);
}

fn number_for_a_pointer(b: &Cursor) {
    let _ = b.ldg(4096, Scalar::F32);
}

fn result_before_its_wait<'c, 'a>(b: &Cursor<'c, 'a>, loaded: Pending<'c, 'a>) {
    let _ = b.nanosleep(loaded);
}

fn wrong_enum(b: &Cursor) {
    let _ = b.shfl_sync(-1, 0, 1, 31, MinMax::Max);
}

fn main() {}
