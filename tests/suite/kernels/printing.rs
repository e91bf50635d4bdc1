//! `printf`, `assert`, and locations.

use super::{add_kernel, assert_error, assert_refused, both_ways, compiled, module, show};
use crate::support::target;
use nvvm_ops::{ErrorKind::*, StructureOps, prelude::*};

/// A text as PTX spells the constant that holds it.
fn spelt(text: &str) -> String {
    format!("{{{}", text.bytes().map(|byte| byte.to_string()).collect::<Vec<_>>().join(", "))
}

#[test]
fn printf_widens_its_arguments_and_takes_its_room_once() {
    const FORMAT: &str = "\"é\" \\ 100%% %d %u %lld %-8.3f %p %*d\n";
    let all = compiled("sm_80", |b, (out, n, _)| {
        let (small, x) = (b.constant(-2_i8)?, b.constant(1.5_f32)?);
        b.sync_threads().build()?;
        b.for_(0, n, 1).unroll(1).each(|b, index| b.printf(FORMAT, (small, small, 5, x, out, 4, index)))?;
        b.printf("done\n", ())
    });
    for ptx in all {
        assert!(ptx.contains(&spelt(FORMAT)) && ptx.contains(&spelt("done\n")) && !ptx.contains("alloca"), "{ptx}");
        let one_and_a_half = 1.5_f64.to_bits().to_string();
        assert!(ptx.contains("-2") && ptx.contains("254") && ptx.contains(&one_and_a_half), "{ptx}");
    }
}

#[test]
fn a_format_is_held_against_its_arguments() {
    assert_refused(Argument, "`printf` is given 1 values for a format that takes 2", |b, _| b.printf("%d %d", 1));
    assert_refused(Argument, "`printf` is given 33 values for a format that takes 33", |b, _| {
        b.printf(&"%d".repeat(33), [1; 33])
    });
    assert_refused(Argument, "`%d` cannot print f32", |b, _| b.printf("%d", 1.0_f32));
    assert_refused(Argument, "`%08x` cannot print i64", |b, _| b.printf("%08x", b.clock64().build()?));
    assert_refused(Argument, "`%lld` cannot print i32", |b, (_, n, _)| b.printf("%lld", n));
    assert_refused(Argument, "`%s` cannot print i32", |b, (_, n, _)| b.printf("%s", n));
    assert_refused(Argument, "`printf` does not know the conversion \"%n\"", |b, (out, ..)| b.printf("%n", out));
    assert_refused(Argument, "`printf` does not know the conversion \"%é\"", |b, _| b.printf("%é", ()));
    assert_refused(Argument, "`printf` does not know the conversion \"%\"", |b, _| b.printf("100%", ()));
    assert_refused(Argument, "a format cannot hold a NUL character", |b, _| b.printf("a\0%d", 1));
    let context = nvvm_ops::context();
    let module = module(&context, "sm_80");
    module.shared_memory("vprintf", 4, 4).unwrap();
    assert_error(add_kernel(&module, |b, _| b.printf("", ())), Ir, "`printf` needs the name `vprintf`, which is taken");
}

#[test]
fn an_assertion_names_its_message_and_its_source() {
    let all = compiled("sm_80", |b, (_, n, flag)| {
        b.assert(true, "cannot fail")?;
        b.assert(flag, "no flag")?;
        b.located("model.py", 3, 1).assert(super::below(b, n, 9)?, "too large")
    });
    for ptx in all {
        let has = |text: &str| ptx.contains(&spelt(text));
        assert!(["no flag", file!(), "too large", "model.py"].into_iter().all(has) && !has("cannot fail"), "{ptx}");
    }
}

#[test]
fn a_location_reaches_errors_the_ptx_and_the_cubin() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_80");
    module.set_source("my kernels/softmax.py", 5, 1);
    let mut own_line = 0;
    add_kernel(&module, |b, (out, n, flag)| {
        let error = b.located("bad.py", 8, 2).for_(0, n, 0).each(|_, _| Ok(())).unwrap_err();
        assert_eq!(error.location().unwrap().to_string(), "bad.py:8:2");
        b.located("reduce.py", 42, 7).for_(0, n, 1).each(|b, _| {
            b.if_(flag, |b| b.return_(()))?;
            b.printf("round\n", ())?;
            show(b, b.clock().build()?, out)
        })?;
        own_line = line!() + 1;
        b.here().clock64().build().map(drop)
    })
    .unwrap();
    let [ptx, _] = both_ways(module);
    let source_of = |instruction: &str| {
        let before = &ptx[..ptx.find(instruction).unwrap()];
        let words: Vec<&str> = before.rsplit_once(".loc\t").unwrap().1.split_whitespace().collect();
        let file = ptx.split_once(&format!(".file\t{} ", words[0])).unwrap().1.lines().next().unwrap();
        (file.rsplit(['/', '"']).nth(1).unwrap().to_string(), words[1].parse().unwrap())
    };
    assert_eq!(source_of("%clock;"), ("reduce.py".into(), 42));
    assert_eq!(source_of("%clock64;"), ("printing.rs".into(), own_line));
    let cubin = nvvm_ops::assemble(&ptx, target("sm_80")).unwrap();
    assert!(ptx.contains("softmax.py") && cubin.bytes.windows(9).any(|bytes| bytes == b"reduce.py"), "{ptx}");
}
