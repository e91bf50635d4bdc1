//! The typed launch, and shipping.

#[path = "../../examples/app/src/kernel.rs"]
mod app;

use crate::support::read;
use nvvm_ops::{
    ErrorKind, compile_kernel,
    kernel::*,
    launch::{
        ByValue, Declaration, Device, Grid, In, InOut, Kernel, Mapped, Out, Shipment, Signature, bf16, f16, tiled,
    },
    registry,
};
use std::{fmt::Debug, fs};

fn simulator() -> Device {
    Device::simulator(&registry()).unwrap()
}

fn compiled<P: Signature>(define: impl Fn(&GpuModule) -> Result<Declaration<P>>) -> Kernel<P> {
    compile_kernel(&registry(), &["sm_90"], define).unwrap()
}

#[track_caller]
fn assert_refused(outcome: Result<impl Debug>, kind: ErrorKind, text: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(text), "{:?}: {error}", error.kind());
}

#[test]
fn every_kind_of_argument_arrives() {
    type Params = (InOut<f64>, (i8, u16, i32, u64), (f16, bf16, f32, f64), ByValue<8, 8>);
    let kernel = compiled(|module| {
        let kernel = module.kernel("all").threads([1, 1, 1]).params::<Params>();
        kernel.named(&["sums[9]", "a", "b", "c", "d", "e", "f", "g", "h", "i"]).body(|b, (sums, whole, real, bytes)| {
            let wide = [
                b.convert_signed(whole.0, ty::F64)?,
                b.convert_unsigned(whole.1, ty::F64)?,
                b.convert_signed(whole.2, ty::F64)?,
                b.convert_unsigned(whole.3, ty::F64)?,
                b.convert(real.0, ty::F64)?,
                b.convert(real.1, ty::F64)?,
                b.convert(real.2, ty::F64)?,
                real.3,
                b.load(bytes, ty::F64)?,
            ];
            wide.into_iter().enumerate().try_for_each(|(index, value)| {
                let sum = b.element(sums, index, ty::F64)?;
                b.store(sum, b.add(b.load(sum, ty::F64)?, value)?)
            })
        })
    });
    let (mut sums, real) = ([1.0; 9], (f16::from_f32(0.5), bf16::from_f32(-2.0), 0.25, 1e100));
    kernel.launch(&simulator(), 1, (&mut sums, (-3, 40_000, -5, 1 << 40), real, 7.5_f64.to_le_bytes())).unwrap();
    assert_eq!(sums, [-2.0, 40_001.0, -4.0, 1_099_511_627_777.0, 1.5, -1.0, 1.25, 1e100, 8.5]);
}

#[test]
fn a_race_names_both_rust_lines_and_leaves_the_buffers_alone() {
    let (kernel, source) = (compiled(app::reverse), read("../examples/app/src/kernel.rs"));
    let (input, mut output) = (Vec::from_iter((0..256_u16).map(f32::from)), vec![-1.0; 256]);
    let racy =
        kernel.declaration().with_ptx(kernel.ptx().map(|(_, ptx)| ptx.replace("bar.sync", "// bar.sync"))).unwrap();
    let error = racy.launch(&simulator(), 1, (&input, &mut output)).unwrap_err();
    for code in ["b.store(b.element(tile", "let mirrored"] {
        let line = source.lines().position(|line| line.contains(code)).unwrap() + 1;
        assert!(error.message().contains(&format!("kernel.rs:{line}:")), "{error}");
    }
    assert!(error.kind() == ErrorKind::Kernel && error.message().contains("error[data-race]"), "{error}");
    assert_eq!(output, [-1.0; 256]);
    kernel.launch(&simulator(), 1, (&input, &mut output)).unwrap();
    assert!(output.iter().eq(input.iter().rev()));
}

#[test]
fn a_buffer_is_used_as_it_is_declared() {
    let kernel = compiled(|module| {
        let kernel = module.kernel("copy").threads([1, 1, 1]).params::<(In<u32>, Out<u32>)>();
        kernel.named(&["from", "to"]).body(|b, (from, to)| b.store(to, b.load(from, ty::I32)?))
    });
    fn redeclared<P: Signature, Q>(kernel: &Kernel<Q>) -> Kernel<P> {
        Declaration::new("copy").with_ptx(kernel.ptx().map(|(_, ptx)| ptx.to_string())).unwrap()
    }
    let changes_input = redeclared::<[In<u32>; 2], _>(&kernel).launch(&simulator(), 1, [&[1], &[2]]);
    assert_refused(changes_input, ErrorKind::Kernel, "changed `argument 1`, which it declares as `In`");
    let reads_output = redeclared::<[Out<u32>; 2], _>(&kernel).launch(&simulator(), 1, [&mut [1], &mut [2]]);
    assert_refused(reads_output, ErrorKind::Kernel, "error[uninitialised-read]");
    assert_refused(kernel.launch(&simulator(), 1, (&[], &mut [0])), ErrorKind::Kernel, "error[out-of-bounds]");
}

#[test]
fn a_launch_that_does_not_fit_is_refused() {
    let kernel = compiled(|module| {
        let kernel =
            module.kernel("k").threads([64, 1, 1]).cluster([2, 1, 1]).params::<(Mapped<In<f16>>, Out<u8>, i32)>();
        kernel.named(&["a", "bits[n / 8 * grid.y]", "n"]).shared(1024).body(|_, _| Ok(()))
    });
    let (a, map, grid) = (vec![f16::ZERO; 64 * 8], tiled::<f16, 2>([64, 8], [8, 8], 0), Grid::from([2, 3]));
    let launch = |grid: Grid, map, n| kernel.launch(&simulator(), grid, ((&a, map), &mut [0; 6], n));
    launch(grid, &map, 16).unwrap();
    let maps = [
        tiled::<f16, 2>([64, 9], [8, 8], 0),
        tiled::<bf16, 2>([64, 8], [8, 8], 0),
        tiled::<f16, 2>([64, 8], [32, 8], 32),
    ];
    for (outcome, text) in [
        (launch(grid, &map, 17), "`bits` has 6 elements, and `bits[n / 8 * grid.y]` needs 9"),
        (launch(grid, &map, -1), "cannot be made with -1"),
        (launch(0.into(), &map, 1), "may be 0"),
        (launch(3.into(), &map, 1), "not made of whole clusters"),
        (launch([2, 1, 65_536].into(), &map, 1), "at most 65535"),
        (launch(grid.threads([32, 1, 1]), &map, 1), "must have [64, 1, 1] threads"),
        (launch(grid.cluster([1, 1, 1]), &map, 1), "must have [2, 1, 1] blocks"),
        (launch(grid.shared(512), &map, 1), "needs 1024 bytes of dynamic shared memory"),
        (launch(grid.shared(228 << 10), &map, 1), "a block on sm_90 has 232448"),
        (launch(grid, &maps[0], 1), "takes 1152 bytes, and its buffer has 1024"),
        (launch(grid, &maps[1], 1), "`a` has elements of F16, and its tensor map says Bf16"),
        (launch(grid, &maps[2], 1), "must fit its swizzle"),
    ] {
        assert_refused(outcome, ErrorKind::Argument, text);
    }
}

#[test]
fn the_launch_gives_what_the_declaration_leaves_open() {
    let kernel = compiled(|module| {
        let memory = module.dynamic_shared_memory("memory", 4)?;
        module.kernel("open").params::<()>().named(&[]).body(|b, ()| {
            b.store(b.element(b.address_of(&memory)?, b.tid_x().build()?, ty::I32)?, 1)?;
            b.printf("%d ", b.ntid_x().build()?)
        })
    });
    let (launch, grid) = (|grid| kernel.launch(&simulator(), grid, ()), Grid::from(1));
    assert_refused(launch(grid), ErrorKind::Argument, "nothing gives the size of its blocks");
    assert_refused(launch(grid.threads([2, 1, 1])), ErrorKind::Argument, "size of its dynamic shared memory");
    assert_eq!(launch(grid.threads([2, 1, 1]).shared(8)).unwrap().printed, "2 2 ");
}

#[test]
fn wrong_names_are_refused() {
    for (names, text) in [
        (&["a", "n"][..], "given 2 names for 3 parameters"),
        (&["a", "a", "x"], "needs a name of its own"),
        (&["a[n", "n", "x"], "does not end with `]`"),
        (&["a[x]", "n", "x"], "has `x` in its length"),
        (&["a[n + 1]", "n", "x"], "has `n + 1` in its length"),
        (&["a", "n[2]", "x"], "is no buffer"),
    ] {
        assert_refused(Declaration::<(In<u8>, u32, f32)>::new("k").named(names), ErrorKind::Argument, text);
    }
}

fn empty(name: &str, target: &str) -> String {
    format!(".version 8.8\n.target {target}\n.address_size 64\n.visible .entry {name}() {{ ret; }}\n")
}

#[test]
fn each_gpu_gets_the_best_ptx_that_it_runs() {
    let texts = ["sm_100f", "sm_80", "sm_90a", "sm_90", "sm_103a"].map(|target| empty("k", target));
    let kernel = Declaration::<()>::new("k").with_ptx(texts).unwrap();
    let chosen =
        [80, 89, 90, 100, 103, 107, 120].map(|sm| kernel.for_sm(sm).unwrap().ptx().next().unwrap().0.to_string());
    assert_eq!(chosen, ["sm_80", "sm_80", "sm_90a", "sm_100f", "sm_103a", "sm_100f", "sm_90"]);
    assert_refused(kernel.for_sm(75), ErrorKind::Target, "no PTX that runs on sm_75; it has PTX for sm_80, sm_90");
}

#[test]
fn ptx_must_be_that_of_the_declaration() {
    let ptx = empty("k", "sm_80");
    assert_refused(Declaration::<()>::new("other").with_ptx([ptx.clone()]), ErrorKind::Ir, "its kernels are: k");
    assert_refused(Declaration::<u32>::new("k").with_ptx([ptx.clone()]), ErrorKind::Argument, "declares 1 parameter");
    assert_refused(Declaration::<()>::new("k").with_ptx([ptx.clone(), ptx]), ErrorKind::Argument, "twice");
    assert_refused(Declaration::<()>::new("k").with_ptx(["kernel"]), ErrorKind::Ir, "is malformed");
    assert_refused(compile_kernel(&registry(), &[], app::reverse), ErrorKind::Target, "at least one target");
    let by_target = compile_kernel(&registry(), &["sm_80", "sm_90"], |module| {
        let bytes = module.builder().target().sm().into();
        module.kernel("k").params::<()>().named(&[]).shared(bytes).body(|_, ()| Ok(()))
    });
    assert_refused(by_target, ErrorKind::Argument, "one way for sm_80, and another for sm_90");
}

#[test]
fn a_gpu_opens_or_says_why_not() {
    match Device::gpu() {
        Ok(device) => assert!(device.sm().is_some_and(|sm| sm >= 50)),
        Err(error) => assert!(error.kind() == ErrorKind::Tool && error.message().contains("GPU"), "{error}"),
    }
}

#[test]
fn a_shipment_has_each_kernel_with_its_types() {
    let (folder, reverse) =
        (tempfile::tempdir().unwrap(), compile_kernel(&registry(), &["sm_75", "sm_90"], app::reverse).unwrap());
    let named = |name: &str| Declaration::<()>::new(name).with_ptx([empty(name, "sm_80")]).unwrap();
    let shipment = || Shipment::new().kernel(&reverse).unwrap().kernel(&named("loop")).unwrap();
    (0..2).for_each(|_| shipment().write_to(folder.path()).unwrap());
    let file = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let code = file("kernels.rs");
    syn::parse_file(&code).unwrap();
    assert!(code.contains("reverse() -> Result<Kernel<(In<f32>, Out<f32>)>>"), "{code}");
    reverse.ptx().for_each(|(target, ptx)| assert_eq!(file(&format!("reverse.{target}.ptx")), ptx));

    assert_refused(shipment().kernel(&reverse), ErrorKind::Argument, "already");
    assert_refused(shipment().kernel(&named("self")), ErrorKind::Argument, "no Rust function");
    fs::write(folder.path().join("kernels.rs"), "fn mine() {}").unwrap();
    assert_refused(shipment().write_to(folder.path()), ErrorKind::Argument, "something else wrote");
    assert_eq!(file("kernels.rs"), "fn mine() {}");
}

#[test]
fn the_tutorial_ends_with_the_example_application() {
    let tutorial = read("../docs/tutorial.md");
    for file in ["src/kernel.rs", "build.rs", "src/main.rs"] {
        assert!(tutorial.contains(&format!("```rust\n{}```", read(&format!("../examples/app/{file}")))), "{file}");
    }
}
