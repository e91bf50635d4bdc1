//! Holds the float arithmetic against the host's.

use nvvm_model::does::{Format, Format::*, Operation, Rounding, Rounding::*, Type, float, mask};

/// Any bits; or so few that sums are often exact or tie, near 1 or at an end of the range.
fn operand(random: &mut fastrand::Rng, format: Format) -> u64 {
    let (fraction_bits, last) = (format.fraction_bits(), format.exponent_mask() >> format.fraction_bits());
    let exponent = [0, 1, last, last - 1, last / 2 - 12 + random.u64(..24), random.u64(..=last)][random.usize(..6)];
    let fraction = [0, u64::MAX, random.u64(..), u64::MAX << random.u32(..fraction_bits), 1][random.usize(..5)];
    random.u64(..) & format.sign() | exponent << fraction_bits | fraction & mask(fraction_bits)
}

fn samples(format: Format) -> impl Iterator<Item = [u64; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..50_000).map(move |_| [(); 3].map(|()| operand(&mut random, format)))
}

/// The sum, the product, `a * b + c`, the quotient and the root, with no help from the host's floats.
fn exact_results(format: Format, rounding: Rounding, [a, b, c]: [u64; 3]) -> [u64; 5] {
    [
        float::sum(format, rounding, a, b),
        float::product(format, rounding, a, b),
        float::fused(format, rounding, a, b, c),
        float::quotient(format, rounding, a, b),
        float::root(format, rounding, a),
    ]
}

#[test]
fn f64_rounds_to_nearest_as_the_host_does() {
    for operands in samples(F64) {
        let [a, b, c] = operands.map(f64::from_bits);
        let host = [a + b, a * b, a.mul_add(b, c), a / b, a.sqrt()];
        for (ours, host) in exact_results(F64, Nearest, operands).into_iter().zip(host) {
            assert!(ours == host.to_bits() || f64::from_bits(ours).is_nan() && host.is_nan(), "{operands:x?}");
        }
    }
}

/// Has the sign of `a + b - rounded`.
fn sum_error(a: f64, b: f64, rounded: f64) -> f64 {
    let (sum, (large, small)) = (a + b, if a.abs() >= b.abs() { (a, b) } else { (b, a) });
    (sum - rounded) + (small - (sum - large))
}

#[test]
fn f32_rounds_to_the_side_that_the_hosts_error_shows() {
    for operands in samples(F32) {
        let [a, b, c] = operands.map(|bits| f32::from_bits(bits as u32));
        let nearest = [a + b, a * b, a.mul_add(b, c), a / b, a.sqrt()];
        let ([a, b, c], [sum, product, fused, quotient, root]) = ([a, b, c].map(f64::from), nearest.map(f64::from));
        let errors = [
            sum_error(a, b, sum),
            a * b - product,
            sum_error(a * b, c, fused),
            (a - quotient * b) / b,
            a - root * root,
        ];
        for rounding in [Nearest, Zero, Down, Up] {
            for (index, ours) in exact_results(F32, rounding, operands).into_iter().enumerate() {
                let (near, error) = (nearest[index], errors[index]);
                let wanted = match rounding {
                    Up | Zero if error > 0.0 && (rounding == Up || near < 0.0) => near.next_up(),
                    Down | Zero if error < 0.0 && (rounding == Down || near > 0.0) => near.next_down(),
                    _ => near,
                };
                let ours = f32::from_bits(ours as u32);
                assert!(ours == wanted || ours.is_nan() && wanted.is_nan(), "{index} {rounding:?} {operands:x?}");
            }
        }
    }
}

#[test]
fn quick_arithmetic_gives_the_exact_bits() {
    for format in [F16, Bf16, F32, F64] {
        let operations = [Operation::Sum, Operation::Product, Operation::Fused, Operation::Quotient, Operation::Root];
        for operands in samples(format) {
            let quick = operations.map(|operation| operation(format, Nearest).apply(operands));
            assert_eq!(quick, exact_results(format, Nearest, operands), "{format:?} {operands:x?}");
            for rounding in [Nearest, Zero, Down] {
                let exact = float::integral(format, rounding, operands[0]);
                assert_eq!(Operation::Integral(format, rounding).apply(operands), exact, "{format:?} {operands:x?}");
            }
        }
    }
}

#[test]
fn quick_conversions_give_the_exact_bits() {
    let [half, brain, single] = [F16, Bf16, F32].map(Type::Float);
    let (signed, unsigned) = (Type::Signed(32), Type::U32);
    let to_single = [half, brain, signed, unsigned].map(|from| (from, single, Nearest));
    for (from, to, rounding) in
        [(single, half, Nearest), (single, brain, Nearest), (single, signed, Zero)].into_iter().chain(to_single)
    {
        // Every upper half, over lower halves that lie at and beside the ties.
        let lows = [0, 1, 0xfff, 0x1000, 0x1001, 0x3000, 0x7fff, 0x8000, 0x8001, 0xffff];
        for word in (0..1 << 16).flat_map(|high| lows.map(|low| high << 16 | low)) {
            let value = word >> (32 - from.bits());
            let quick = Operation::Convert { from, to, rounding, stays_finite: false }.apply([value; 3]);
            assert_eq!(quick, float::convert(from, to, rounding, false, value), "{value:#x} from {from} to {to}");
        }
    }
}
