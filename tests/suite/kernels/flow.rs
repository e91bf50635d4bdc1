//! Branches and loops compute what they say, and their misuse is refused.

use super::{add_kernel, assert_error, assert_refused, assert_stores, below, both_ways, compiled, module, show, sum};
use crate::support::{keep, ops, target};
use nvvm_ops::{
    Builder, Carried, Context, Error,
    ErrorKind::*,
    Fits, Given, StructureOps, Supply, Value,
    melior::ir::{Block, Location},
    prelude::*,
};

#[test]
fn a_branch_gives_the_values_of_the_arm_that_runs() {
    assert_stores(&[1, 2, 3, 40, 50, 60, 7], |b, (out, ..)| {
        for condition in [true, false] {
            let (x, [y, z]) = b.if_else(condition, |_| Ok((1_i32, [2_i16, 3])), |b| Ok((b.constant(40)?, [50, 60])))?;
            [x.value(), y.value(), z.value()].into_iter().for_each(|value| keep(b, value, out));
        }
        b.if_(true, |b| b.constant(7).map(|seven| keep(b, seven, out)))?;
        b.if_(false, |b| b.constant(8).map(|eight| keep(b, eight, out)))
    });
}

#[test]
fn a_counted_loop_is_signed_and_may_run_no_round() {
    assert_stores(&[-3, -1, 1, 22, 5, 3], |b, (out, ..)| {
        b.for_(-3, 2, 2).each(|b, index| show(b, index, out))?;
        keep(b, b.for_(1, 11, 3).fold(0_i32, |b, index, total| sum(b, total, index))?, out);
        keep(b, b.for_(4, 4, 1).fold(5_i32, |_, _, _| Ok(6))?, out);
        let rounds = b.for_i64(0, 3_i64 << 32, 1_i64 << 32).fold(0_i32, |b, _, count| sum(b, count, b.constant(1)?))?;
        show(b, rounds, out)
    });
}

struct Pair<'c, 'a> {
    name: &'static str,
    values: Vec<Value<'c, 'a>>,
}

impl<'c, 'a> Carried<'c, 'a> for Pair<'c, 'a> {
    type Values = Self;

    fn give(&self, to: &mut Given<'c, 'a>) {
        self.values.give(to);
    }

    fn take(&self, from: &mut Supply<'c, 'a>) -> Self {
        Self { values: self.values.take(from), ..*self }
    }
}

impl<'c, 'a> Fits<'c, 'a, Self> for Pair<'c, 'a> {}

#[test]
fn a_bare_number_can_start_a_loop() {
    use nvvm_ops::kernel::*;
    assert_stores(&[6, 16], |b, (out, ..)| {
        let (total, power) =
            b.for_(0, 4, 1).fold((0, 1), |b, index, (total, power)| Ok((b.add(total, index)?, b.shl(power, 1)?)))?;
        keep(b, total, out);
        show(b, power, out)
    });
}

#[test]
fn a_while_loop_carries_a_struct_of_ones_own() {
    assert_stores(&[13, 21], |b, (out, ..)| {
        let first = Pair { name: "fibonacci", values: vec![b.constant(1)?.value(); 2] };
        let last = b.while_(
            first,
            |b, pair| below(b, pair.values[0], 10),
            |b, Pair { name, values }| Ok(Pair { name, values: vec![values[1], sum(b, values[0], values[1])?] }),
        )?;
        assert_eq!(last.name, "fibonacci");
        last.values.into_iter().for_each(|value| keep(b, value, out));
        Ok(())
    });
}

#[test]
fn the_unroll_hint_is_obeyed_with_and_without_an_early_exit() {
    for (times, leaves) in [(1, false), (3, false), (1, true), (3, true)] {
        let all = compiled("sm_80", |b, (out, n, _)| {
            b.for_(0, 12, 1).unroll(times).each(|b, index| {
                keep(b, b.clock().build()?, out);
                if leaves { b.if_(below(b, sum(b, n, index)?, 0)?, |b| b.break_(())) } else { Ok(()) }
            })
        });
        for ptx in all {
            assert_eq!(ptx.matches("%clock").count(), usize::from(times), "{ptx}");
        }
    }
}

#[test]
fn arms_that_look_alike_keep_their_own_convergent_ops() {
    let all = compiled("sm_80", |b, (out, ..)| {
        let is_low = below(b, b.tid_x().build()?, 16)?;
        keep(b, b.if_else(is_low, |b| b.activemask().build(), |b| b.activemask().build())?, out);
        Ok(())
    });
    all.iter().for_each(|ptx| assert_eq!(ptx.matches("activemask").count(), 2, "{ptx}"));
}

#[test]
fn flow_needs_neither_a_module_nor_loaded_dialects() {
    let (context, block) = (Context::new(), Block::new(&[]));
    let b = Builder::new(&context, target("sm_80")).at(&block, Location::unknown(&context));
    let mut inner = None;
    b.for_(0, 4, 1).each(|b, index| b.tid_x().build().map(|_| inner = Some(index))).unwrap();
    assert!(ops(b.block()).last().unwrap().to_string().contains("scf.for"));
    assert_error(b.sync_warp(inner.unwrap()).build(), Argument, INNER);
}

const INNER: &str = "a value is used outside the branch or loop that made it";

#[test]
fn a_value_cannot_leave_its_branch_loop_or_function() {
    assert_refused(Argument, INNER, |b, (_, _, flag)| {
        let mut inner = None;
        b.if_(flag, |b| b.tid_x().build().map(|tid| inner = Some(tid)))?;
        b.sync_warp(inner.unwrap()).build()
    });
    assert_refused(Argument, INNER, |b, (_, _, flag)| {
        let inner = std::cell::Cell::new(None);
        b.if_else(flag, |b| b.tid_x().build().inspect(|tid| inner.set(Some(*tid))), |_| Ok(inner.get().unwrap()))
            .map(drop)
    });
    assert_refused(Argument, INNER, |b, (_, n, _)| {
        let mut counter = None;
        b.for_(0, n, 1).each(|b, index| b.tid_x().build().map(|_| counter = Some(index)))?;
        sum(b, n, counter.unwrap()).map(drop)
    });
    let context = nvvm_ops::context();
    let (first, second, mut kept) = (module(&context, "sm_80"), module(&context, "sm_80"), Vec::new());
    add_kernel(&first, |b, (_, n, flag)| {
        // Flattening replaces the op that gave this one.
        kept.extend([n, b.if_else(flag, |b| b.return_(()).map(|()| n), |_| Ok(n))?]);
        Ok(())
    })
    .unwrap();
    for (value, module) in kept.iter().flat_map(|value| [(value, &first), (value, &second)]) {
        let outcome = module.kernel("other").body(|b, _| b.sync_warp(*value).build());
        assert_error(outcome, Argument, "a value is used outside the function that made it");
    }
}

#[test]
fn the_outer_cursor_cannot_build_while_a_closure_runs() {
    let message =
        "cannot build `read.ptx.sreg.clock` with a cursor from outside the branch or loop that is being built";
    assert_refused(Ir, message, |b, (_, _, flag)| b.if_(flag, |_| b.clock().build().map(drop)));
    assert_refused(Ir, message, |b, (_, n, _)| b.for_(0, n, 1).each(|_, _| b.here().clock().build().map(drop)));
}

#[test]
fn what_rustc_cannot_see_of_the_types_is_refused() {
    assert_refused(Argument, "the condition is (i32), but it must be (i1)", |b, (_, n, _)| {
        b.if_(n.value(), |_| Ok(()))
    });
    assert_refused(Argument, "the second arm gives (i1), but the first gives (i32)", |b, (_, n, flag)| {
        b.if_else(flag, |_| Ok(n), |_| Ok(flag.value())).map(drop)
    });
    assert_refused(Argument, "the loop's body gives (i32), but the loop carries (i8)", |b, (_, n, _)| {
        b.for_(0, n, 1).fold(0_u8, |_, _, _| Ok(256)).map(drop)
    });
    let message = "the loop's body gives lists of [2, 0] values, but the loop carries lists of [1, 1]";
    assert_refused(Argument, message, |b, (_, n, flag)| {
        b.while_((vec![n], vec![n]), |_, _| Ok(flag), |_, (first, second)| Ok(([first, second].concat(), vec![n; 0])))
            .map(drop)
    });
    assert_refused(Argument, "a loop cannot have `step` = 0", |b, _| b.for_(0, 4, b.constant(0)?).each(|_, _| Ok(())));
    assert_refused(Argument, "a loop cannot have `step` = -1", |b, _| b.for_(4, 0, -1).each(|_, _| Ok(())));
    assert_refused(Argument, "a loop cannot have `end` = 4294967295", |b, _| {
        b.for_(0, u32::MAX, 1).each(|_, _| Ok(()))
    });
    assert_refused(Argument, "a loop cannot be unrolled 0 times", |b, _| b.for_(0, 4, 1).unroll(0).each(|_, _| Ok(())));
}

#[test]
fn a_closure_that_fails_leaves_the_block_as_it_was() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_80");
    add_kernel(&module, |b, (out, n, flag)| {
        let (before, mut inner) = (b.block().to_string(), None);
        let outcome = b.for_(0, n, 1).each(|b, index| {
            b.if_(flag, |b| b.return_(()))?;
            inner = Some(index);
            Err(Error::custom("changed my mind"))
        });
        assert_eq!((outcome.unwrap_err().kind(), b.block().to_string()), (Custom, before));
        assert_error(b.sync_warp(inner.unwrap()).build(), Argument, INNER);
        show(b, n, out)
    })
    .unwrap();
    both_ways(module).iter().for_each(|ptx| assert!(ptx.contains("st.volatile") && !ptx.contains("bra"), "{ptx}"));
}

/// The first example of `docs/kernels.md`.
#[test]
fn the_manuals_kernel_compiles() -> nvvm_ops::Result<()> {
    use nvvm_ops::{IntTest, kernel::*};
    let context = nvvm_ops::context();
    let module = module(&context, "sm_80");
    let square = module.function("square").signature::<F32, F32>().body(|b, x| b.mul(x, x))?;
    let kernel = module.kernel("norms").threads([32, 1, 1]).params::<(Ptr<Global>, Ptr<Global>, I32)>();
    kernel.body(|b, (values, out, count)| {
        let lane = b.tid_x().build()?;
        b.if_(b.icmp(lane, count, IntTest::Sge)?, |b| b.return_(()))?;
        let sum = b.for_(lane, count, 32).fold(0.0_f32, |b, index, sum| {
            let x = b.load(b.element(values, index, ty::F32)?, ty::F32)?;
            b.add(sum, b.invoke(&square, x)?)
        })?;
        b.store(b.element(out, lane, ty::F32)?, sum)
    })?;
    both_ways(module).iter().for_each(|ptx| assert!(ptx.contains("mul.rn.f32") && !ptx.contains("square"), "{ptx}"));
    Ok(())
}
