//! Counted loops run the right rounds for all bounds.

use super::{GLOBAL, assembled, module, ptx_of, stored};
use crate::support::{keep, kernel, ptx_as_built};
use nvvm_ops::{IntTest, context, kernel::*};

/// Starts, ends and steps at the edges of a counter that can reach `most`.
fn edges(most: i64) -> Vec<[i64; 3]> {
    let least = -most - 1;
    vec![
        [0, most / 10 * 9, most / 10 * 7],
        [most - 70, most, 32],
        [most - 3, most, 1],
        [most - 4, most, 2],
        [least, most, most],
        [least, least + 5, 7],
        [least, least, 7],
        [-5, 3, most],
        [most, least, 3],
        [most - 1, most, most],
        [3, 20, 8],
    ]
}

/// Counters are stored as their remainders by this, so that each takes one word.
const PRIME: i64 = 1_000_003;

fn show<'c, 'a>(b: &Cursor<'c, 'a>, index: impl Into<Value<'c, 'a>>, out: impl Into<Value<'c, 'a>>) -> Result<()> {
    keep(b, b.convert_signed(b.srem(index.into(), PRIME)?, ty::I32)?, out.into());
    Ok(())
}

fn rounds(cases: &[[i64; 3]]) -> Vec<i64> {
    cases
        .iter()
        .flat_map(|&[start, end, step]| (start..end).step_by(step as usize))
        .map(|index| index % PRIME)
        .collect()
}

/// The helper is built without knowing its bounds. LLVM then puts it into the kernel, and runs it.
macro_rules! right_at_the_edges {
    ($name:ident, $method:ident, $kind:ty, $int:ty) => {
        #[test]
        fn $name() {
            let (context, cases) = (context(), edges(<$int>::MAX.into()));
            let module = module(&context, "sm_80");
            let helper = module.function("walk").signature::<(Ptr<Global>, [$kind; 3]), ()>();
            let walk = helper
                .body(|b, (out, [start, end, step])| b.$method(start, end, step).each(|b, index| show(b, index, out)));
            let walk = walk.unwrap();
            let built = module.kernel("k").params::<Ptr<Global>>().body(|b, out| {
                for [start, end, step] in cases.iter().map(|case| case.map(|bound| bound as $int)) {
                    b.invoke(&walk, (out, [start, end, step]))?;
                    b.$method(start, end, step).each(|b, index| show(b, index, out))?;
                }
                Ok(())
            });
            built.unwrap();
            let twice: Vec<_> = cases.iter().flat_map(|case| [*case; 2]).collect();
            for ptx in [assembled(&module), ptx_as_built(&module)] {
                assert_eq!(stored(&ptx), rounds(&twice));
            }
        }
    };
}

right_at_the_edges!(a_counter_of_32_bits_never_wraps, for_, I32, i32);
right_at_the_edges!(a_counter_of_64_bits_never_wraps, for_i64, I64, i64);

#[test]
fn a_loop_near_the_top_carries_values_and_has_exits() {
    let start = i32::MAX - 45;
    let ptx = ptx_of("sm_80", &[GLOBAL], |b, p| {
        for last in [start + 30, i32::MAX] {
            let sum = b.for_(start, i32::MAX, 10).fold(0_i32, |b, index, sum| {
                b.if_(b.icmp(index, start + 10, IntTest::Eq)?, |b| b.continue_(sum))?;
                b.if_(b.icmp(index, last, IntTest::Eq)?, |b| b.break_(b.add(sum, 1000)?))?;
                b.add(sum, b.sub(index, start)?)
            })?;
            keep(b, sum, p[0]);
        }
        Ok(())
    });
    assert_eq!(stored(&ptx), [1020, 90]);
}

#[test]
fn a_loop_of_unknown_bounds_keeps_its_hint() {
    let ptx =
        ptx_of("sm_80", &[GLOBAL, "i32"], |b, p| b.for_(0, p[1], 32).unroll(1).each(|b, index| show(b, index, p[0])));
    assert!(ptx.contains("nounroll") && ptx.matches("st.volatile").count() == 1, "{ptx}");
}

#[test]
fn a_loop_that_cannot_overflow_stays_plain_and_one_that_fails_leaves_nothing() {
    let context = context();
    let module = kernel(&context, "sm_80", &["i32", "i16"], |b, p| {
        let (tid, ntid) = (b.tid_x().build()?, b.ntid_x().build()?);
        let small = [
            b.and(p[0], 1023)?,
            b.smin(p[0], 4096)?,
            b.lshr(p[0], 4)?,
            b.sdiv(p[0], 64)?,
            b.convert_unsigned(p[1], ty::I32)?.value(),
            b.mul(b.ctaid_x().range(0..100).build()?, ntid)?.value(),
        ];
        small.into_iter().try_for_each(|end| b.for_(tid, end, ntid).each(|_, _| Ok(())))?;
        b.for_(p[0], p[0], 1).each(|_, _| Ok(()))?;
        b.for_(0, 4096, 64).each(|b, row| b.for_(0, row, 8).each(|_, _| Ok(())))?;
        let before = b.block().to_string();
        assert!(b.for_(0, p[0], 8).each(|b, index| b.udiv(index, 0).map(drop)).is_err());
        assert_eq!(b.block().to_string(), before);
        Ok(())
    });
    let text = module.unwrap().to_string();
    assert_eq!((text.matches("scf.for").count(), text.matches("scf.while").count()), (9, 0), "{text}");
}
