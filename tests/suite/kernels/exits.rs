//! `return`, `break` and `continue`, from any depth.

use super::{add_kernel, assert_error, assert_refused, assert_stores, below, both_ways, compiled, module, show, sum};
use crate::support::{keep, target};
use nvvm_ops::{
    Builder, Cursor,
    ErrorKind::*,
    Result, StructureOps,
    melior::{
        dialect::{llvm, scf},
        ir::{Block, BlockLike, Location, Operation, Region, RegionLike, operation::OperationLike},
    },
    prelude::*,
};

#[test]
fn a_return_leaves_every_loop_and_branch_around_it() {
    assert_stores(&[0, 1, 2, 10, 11], |b, (out, ..)| {
        b.for_(0, 30, 10).each(|b, tens| {
            b.for_(0, 3, 1).each(|b, ones| {
                let number = sum(b, tens, ones)?;
                b.if_else(below(b, number, 12)?, |_| Ok(()), |b| b.if_(true, |b| b.return_(())))?;
                show(b, number, out)
            })
        })?;
        show(b, b.constant(99)?, out)
    });
}

#[test]
fn break_and_continue_act_on_the_innermost_loop_and_carry_values() {
    assert_stores(&[2 + 3 + 4 + 100, 2 + 3 + 4 + 100, 4], |b, (out, ..)| {
        b.for_(0, 2, 1).each(|b, _| {
            let total = b.for_(0, 9, 1).fold(0_i32, |b, index, total| {
                b.if_(below(b, index, 2)?, |b| b.continue_(total))?;
                b.if_else(
                    below(b, index, 5)?,
                    |b| sum(b, total, index),
                    |b| b.break_(sum(b, total, b.constant(100)?)?).map(|()| total),
                )
            })?;
            show(b, total, out)
        })?;
        let count = b.while_(
            0_i32,
            |_, _| Ok(true),
            |b, count| {
                let next = sum(b, count, b.constant(1)?)?;
                b.if_(below(b, next, 4)?, |b| b.continue_(next))?;
                b.break_(next).map(|()| next)
            },
        )?;
        show(b, count, out)
    });
}

#[test]
fn code_that_nothing_reaches_still_compiles() {
    assert_stores(&[1], |b, (out, n, flag)| {
        keep(b, b.constant(1)?, out);
        let never = b.if_else(flag, |b| b.return_(()).map(|()| n), |b| b.return_(()).map(|()| n))?;
        b.for_(0, never, 1).each(|b, index| b.if_(flag, |b| b.break_(())).map(|()| keep(b, index, out)))?;
        b.if_(flag, |b| show(b, never, out))
    });
}

#[test]
fn only_what_is_around_an_exit_is_flattened() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_80");
    add_kernel(&module, |b, (out, n, flag)| {
        b.if_(flag, |b| b.return_(()))?;
        b.for_(0, n, 1).each(|b, index| show(b, index, out))
    })
    .unwrap();
    let text = module.to_string();
    assert!(text.contains("scf.for") && !text.contains("scf.if"), "{text}");
    both_ways(module);
}

#[test]
fn convergent_ops_between_exits_stay_apart() {
    let all = compiled("sm_80", |b, (out, ..)| {
        for limit in [8, 16, 24] {
            keep(b, b.activemask().build()?, out);
            b.if_(below(b, b.tid_x().build()?, limit)?, |b| {
                keep(b, b.activemask().build()?, out);
                b.return_(())
            })?;
        }
        show(b, b.activemask().build()?, out)
    });
    all.iter().for_each(|ptx| assert_eq!(ptx.matches("activemask").count(), 7, "{ptx}"));
}

#[test]
fn an_exit_may_cross_or_be_an_op_of_meliors() {
    assert_stores(&[0], |b, (out, ..)| {
        b.for_(0, 5, 1).each(|b, index| {
            keep(b, index, out);
            enter(b, scf::r#if(b.constant(true)?.into(), &[], one_block(), Region::new(), b.location()))?.break_(())
        })?;
        b.if_(true, |b| b.insert(llvm::r#return(None, b.location())).map(drop))?;
        show(b, b.constant(99)?, out)
    });
}

/// Inserts an op, and gives a cursor for its first block.
fn enter<'c, 'a>(b: &Cursor<'c, 'a>, op: Operation<'c>) -> Result<Cursor<'c, 'a>> {
    let block = b.insert(op)?.region(0)?.first_block().unwrap();
    Ok(b.at_ref(block, b.location()))
}

#[test]
fn an_exit_in_the_wrong_place_or_with_the_wrong_values_is_refused() {
    assert_refused(Ir, "`break_` is not in a loop", |b, (_, _, flag)| b.if_(flag, |b| b.break_(())));
    assert_refused(Argument, "`continue_` gives (), but the loop carries (i32)", |b, (_, n, _)| {
        b.for_(0, n, 1).fold(n, |b, _, n| b.continue_(()).map(|()| n)).map(drop)
    });
    assert_refused(Argument, "the function is given (i32), but it returns ()", |b, (_, n, _)| b.return_(n));
    assert_refused(Ir, "cannot build `read.ptx.sreg.clock` after the block's terminator, `llvm.return`", |b, _| {
        b.if_(true, |b| b.return_(()).and_then(|()| b.clock().build().map(drop)))
    });
    assert_refused(Ir, "`return_` cannot leave `scf.execute_region`", |b, _| {
        enter(b, scf::execute_region(&[], one_block(), b.location()))?.return_(())
    });
    let (context, block) = (nvvm_ops::context(), Block::new(&[]));
    let b = Builder::new(&context, target("sm_80")).at(&block, Location::unknown(&context));
    assert_error(b.if_(true, |b| b.return_(())), Ir, "`return_` is not in a function that this builder is filling");
    assert!(block.first_operation().is_none());
}

fn one_block<'c>() -> Region<'c> {
    let region = Region::new();
    region.append_block(Block::new(&[]));
    region
}
