use nvvm_ops::{Pending, kernel::*};

fn misuse<'c, 'a>(b: &Cursor<'c, 'a>, n: Typed<'c, 'a, I32>, x: Typed<'c, 'a, F32>, early: Pending<'c, 'a>) {
    let _ = b.add(n, x);
    let _ = b.mul(x, 2);
    let _ = b.exp(n);
    let _ = b.load(n, ty::F32);
    let _ = b.convert(x, "f16");
    let _ = b.abs(early);
}

fn main() {}
