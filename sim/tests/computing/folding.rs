//! Which results every GPU and LLVM agree on, so that an op on constants may be replaced by them.

use nvvm_model::{
    op::Search,
    specialise::{Ports, specialise},
};
use nvvm_opdefs::Source;

const ONE: u64 = 0x3f80_0000;
const NAN: u64 = 0x7fc0_0000;

/// A variant, its operands, and its result if that is certain.
const CASES: &[(&str, &[u64], Option<u64>)] = &[
    ("plain.sub(a = i8, b = i8)", &[1, 2], Some(0xff)),
    ("plain.sdiv(a = i8, b = i8)", &[0x81, 0xff], Some(0x7f)),
    ("plain.sdiv(a = i8, b = i8)", &[0x80, 0xff], None),
    ("plain.urem(a = i32, b = i32)", &[1, 0], None),
    ("plain.ashr(value = i16, amount = i16)", &[0x8000, 15], Some(0xffff)),
    ("plain.shl(value = i16, amount = i16)", &[1, 16], None),
    ("plain.trailing_zeros(value = i16)", &[0], Some(16)),
    ("plain.icmp(a = i1, b = i1, test = slt)", &[1, 0], Some(1)),
    ("plain.fcmp(a = f32, b = f32, test = geu)", &[NAN, ONE], Some(1)),
    ("plain.neg(value = f32)", &[NAN], Some(0xffc0_0000)),
    // -128.5, -129, -0.5 and 256.
    ("plain.convert_signed(value = f32, to = i8)", &[0xc300_8000], Some(0x80)),
    ("plain.convert_signed(value = f32, to = i8)", &[0xc301_0000], None),
    ("plain.convert_unsigned(value = f32, to = i8)", &[0xbf00_0000], Some(0)),
    ("plain.convert_unsigned(value = f32, to = i8)", &[0x4380_0000], None),
    ("plain.convert_unsigned(value = f32, to = i64)", &[NAN], None),
    ("plain.lane(values = vector<2, f16>, lane = i32)", &[5, 6, 1], Some(6)),
    ("plain.lane(values = vector<2, f16>, lane = i32)", &[5, 6, 2], None),
    ("math.round(value = f32)", &[0x3f00_0000], Some(ONE)),
    ("div(a = f32, b = f32, accuracy = rn)", &[ONE, ONE], Some(ONE)),
    ("div(a = f32, b = f32, accuracy = full)", &[ONE, ONE], None),
    ("ex2.approx(value = f32)", &[0], None),
    ("abs(value = f32)", &[NAN], None),
    ("fns(mask = i32, base = i32, nth = i32)", &[1, 32, 0], None),
    ("mul(a = f32, b = f32, rounding = rn)", &[0x3f7f_ffff, 0x0080_0000], Some(0x0080_0000)),
    ("mul(a = f32, b = f32, rounding = rn, ftz = true)", &[0x3f7f_ffff, 0x0080_0000], None),
];

#[test]
fn only_certain_results_fold() {
    let registry = nvvm_opdefs::check(Source::embedded()).unwrap().registry();
    for &(name, operands, wanted) in CASES {
        let op = registry.get(name.split_once('(').unwrap().0).unwrap();
        let variant = Search::new(op).all().into_iter().find(|variant| variant.to_string() == name).expect(name);
        let ports = Ports::of(&variant);
        let result = ports.first(op.fields.iter().position(|field| field.is_result()).unwrap()) as usize;
        let mut registers = operands.to_vec();
        registers.insert(result, 0);
        let folded = specialise(&variant, &ports).unwrap().evaluate(&mut registers);
        assert_eq!(folded.map(|()| registers[result]), wanted, "{name} of {operands:x?}");
    }
}
