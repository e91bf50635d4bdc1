//! What ops compile to, run and held against their `does` and against a device.

use crate::support::{OURS, target};
use nvvm_ops::{OPS, OpInfo};
use nvvm_proof::values::{Against, compare, folds_as_llvm, simulate};

mod swapped {
    nvvm_ops::opdefs! {
        include "nvvm/core.ops";

        /// Its assembly has the operands the wrong way round.
        op less {
            operand a: i32;
            operand b: i32;
            result res: i32;
            effects pure;
            lower asm "sub.u32 {res}, {b}, {a};";
            does { res = a - b; }
        }

        /// It says that it takes the greater.
        op lesser {
            operand a: i32;
            operand b: i32;
            result res: i32;
            effects pure;
            ptx "min.u32";
            lower intrinsic "llvm.umin" (a, b);
            does { res = max(a, b); }
        }
    }
}

fn named(names: &[&str]) -> Vec<&'static OpInfo> {
    names.iter().map(|name| nvvm_ops::registry().get(name).unwrap()).collect()
}

#[test]
fn what_each_op_compiles_to_computes_what_it_says() {
    let values = compare(&OURS, &nvvm_ops::registry(), OPS, Against::Definition, 1);
    assert!(values.differences.is_empty(), "{:#?}", values.differences);
    assert!(OPS.len() - values.left_out.len() > 120, "{:?}", values.left_out);
}

#[test]
fn fold_agrees_with_llvm_wherever_llvm_folds() {
    let values = folds_as_llvm(&OURS, OPS, 1);
    assert!(values.differences.is_empty(), "{:#?}", values.differences);
    assert!(OPS.len() - values.left_out.len() > 40, "{:?}", values.left_out);
    let wrong = folds_as_llvm(&OURS, &swapped::OPS[1..], 1);
    assert!(wrong.differences.concat().contains("by LLVM"), "{:?}", wrong.differences);
}

#[test]
fn a_swapped_operand_shows() {
    let values = compare(&OURS, &nvvm_ops::registry(), swapped::OPS, Against::Definition, 1);
    assert!(values.differences.concat().contains("by its `does`"), "{:?}", values.differences);
}

#[test]
fn a_device_that_differs_in_one_bit_is_caught() {
    let (registry, ops) = (nvvm_ops::registry(), named(&["lop3", "fadd", "shfl_sync", "atom", "ldmatrix", "mma_sync"]));
    let faithful = |ptx: &str, name: &str, launch: &mut _| simulate(&registry, ptx, name, launch);
    let values = compare(&OURS, &registry, &ops, Against::Device(target("sm_90a"), &faithful), 2);
    assert!(
        values.differences.is_empty() && values.left_out.is_empty(),
        "{:#?} {:?}",
        values.differences,
        values.left_out
    );

    // The last 32 bytes are the last thread's result.
    let flawed = |ptx: &str, name: &str, launch: &mut nvvm_model::launch::Launch| {
        simulate(&registry, ptx, name, launch).map(|()| *launch.buffers[0].bytes.iter_mut().nth_back(31).unwrap() ^= 1)
    };
    let values = compare(&OURS, &registry, &ops[..1], Against::Device(target("sm_90a"), &flawed), 2);
    assert_eq!(values.differences.len(), values.compared);
    assert!(values.differences[0].contains("`res`") && values.differences[0].contains("by the GPU"));
}
