//! Carry chains in the final PTX, from the stock tools and from our pipeline.

use crate::by_hand::apply;
use crate::support::{keep, kernel, ptx_as_built};
use nvvm_model::assembly::{Instruction, instructions};
use nvvm_ops::{
    melior::{dialect::arith, ir::Value},
    prelude::*,
    *,
};
use std::collections::HashMap;

/// The instructions of a kernel that takes a pointer to store to and then `types`, from each pipeline.
fn compiled(
    types: &[&str],
    body: impl for<'c, 'a> FnOnce(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<()>,
) -> [Vec<Instruction>; 2] {
    let context = nvvm_ops::context();
    let module = kernel(&context, "sm_80", &[&["!llvm.ptr<1>"], types].concat(), body).unwrap();
    [ptx_as_built(&module), module.compile_to_ptx().unwrap()].map(|ptx| instructions(ptx.split_once("\n{").unwrap().1))
}

fn links(code: &[Instruction]) -> String {
    let uses_carry =
        |name: &&str| name.contains(".cc") || ["addc", "subc", "madc"].iter().any(|op| name.starts_with(op));
    Vec::from_iter(code.iter().map(|found| found.name.as_str()).filter(uses_carry)).join(" ")
}

#[test]
fn no_link_is_merged_deleted_or_reordered() {
    let both = compiled(&["i32", "i32"], |b, p| {
        let (out, x, y) = (p[0], p[1], p[2]);
        // Only the last link of each chain is used, and the second chain's result comes first.
        let mut tops = Vec::new();
        for _ in 0..2 {
            b.add_cc(x, y).build()?;
            b.addc(x, y).cc(true).build()?;
            b.addc(x, y).cc(true).build()?;
            tops.push(b.addc(x, y).build()?);
            b.mad_cc(x, y, x, Signedness::Unsigned).build()?;
            tops.push(b.madc(x, y, x, Signedness::Unsigned).hi(true).build()?);
            b.sub_cc(x, y).build()?;
            tops.push(b.subc(x, y).build()?);
        }
        tops.into_iter().rev().for_each(|top| keep(b, top, out));
        Ok(())
    });
    let once = "add.cc.u32 addc.cc.u32 addc.cc.u32 addc.u32 mad.lo.cc.u32 madc.hi.u32 sub.cc.u32 subc.u32";
    for code in both {
        assert_eq!(links(&code), format!("{once} {once}"));
    }
}

#[test]
fn llvms_own_carries_stay_out_of_a_chain() {
    let both = compiled(&["i32", "i32", "i128", "i128"], |b, p| {
        let (out, x, y) = (p[0], p[1], p[2]);
        // One sum is first needed inside the chain, and the other could be computed before it ends.
        let early = apply(b, arith::addi, p[3], p[4])?;
        b.add_cc(x, y).build()?;
        keep(b, early, out);
        let top = b.addc(x, y).build()?;
        keep(b, apply(b, arith::subi, p[3], p[4])?, out);
        keep(b, top, out);
        Ok(())
    });
    // In our pipeline the wide sums do not use the flag at all.
    for (code, wide_links) in both.into_iter().zip([4, 0]) {
        let links = links(&code);
        assert!(links.contains("add.cc.u32 addc.u32") && links.matches("64").count() == wide_links, "{links}");
    }
}

/// Runs straight-line code on 32-bit words, and gives what it stores.
fn stored(code: &[Instruction]) -> Vec<u32> {
    let (mut registers, mut carry, mut stores) = (HashMap::<&str, u32>::new(), 0, Vec::new());
    for Instruction { name, operands, .. } in code {
        let word = |index: usize| -> i128 {
            let text = operands[index].as_str();
            registers.get(text).copied().unwrap_or_else(|| text.parse::<i64>().unwrap() as u32).into()
        };
        let opcode = name.split('.').next().unwrap();
        let carried = if opcode.ends_with('c') { carry } else { 0 };
        let exact = match opcode {
            "mov" => word(1),
            "and" => word(1) & word(2),
            "add" | "addc" => word(1) + word(2) + carried,
            "sub" | "subc" => word(1) - word(2) - carried,
            "mad" | "madc" if name.contains(".hi") => ((word(1) * word(2)) >> 32) + word(3) + carried,
            "mad" | "madc" => ((word(1) * word(2)) & 0xffff_ffff) + word(3) + carried,
            "st" => {
                stores.push(word(1) as u32);
                continue;
            }
            "ld" | "cvta" | "ret" => continue,
            _ => panic!("`{name}` is not simulated"),
        };
        if name.contains(".cc") {
            carry = i128::from(exact >> 32 != 0);
        }
        registers.insert(&operands[0], exact as u32);
    }
    stores
}

/// `a + b * factor + carry` the schoolbook way: the words of the sum, and then what is left over.
fn schoolbook(a: &[u32], b: &[u32], factor: i128, mut carry: i128) -> Vec<u32> {
    let mut words = Vec::new();
    for (a, b) in a.iter().zip(b) {
        carry += i128::from(*a) + i128::from(*b) * factor;
        words.push(carry as u32);
        carry >>= 32;
    }
    words.push(carry.unsigned_abs() as u32);
    words
}

#[test]
fn whole_chains_of_every_length_compute_their_sums() {
    const FACTOR: u32 = 0xfedc_ba99;
    let mixed: [u32; 8] = [0x8000_0001, 0x7fff_ffff, 0, 0xdead_beef, 1, 0xffff_fffe, 0x1234_5678, 0x9abc_def0];
    let numbers = [mixed, [u32::MAX; 8], [0; 8]];
    let mut expected = Vec::new();
    let both = compiled(&[], |b, p| {
        for (x, y, length) in
            numbers.iter().flat_map(|x| numbers.iter().flat_map(move |y| (2..=8).map(move |n| (x, y, n))))
        {
            let (x, y) = (&x[..length], &y[..length]);
            let store = |words: Vec<_>, top| words.into_iter().chain([top]).for_each(|word: Value| keep(b, word, p[0]));
            for carry in [0, 1] {
                let (mut sum, mut difference) = (b.add_chain(x, y), b.sub_chain(x, y));
                if carry == 1 {
                    (sum, difference) = (sum.carry_in(1u32), difference.carry_in(1u32));
                }
                let (sum, difference) = (sum.build()?, difference.build()?);
                store(sum.res, sum.carry_out);
                store(difference.res, difference.carry_out);
                expected.extend([schoolbook(x, y, 1, carry), schoolbook(x, y, -1, -carry)].concat());
            }
            let row = b.mad_chain(x, FACTOR, y).build()?;
            store(row.res, row.top);
            expected.extend(schoolbook(y, x, FACTOR.into(), 0));
        }
        Ok(())
    });
    for code in both {
        assert!(stored(&code) == expected);
    }
}
