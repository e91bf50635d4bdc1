//! The expansions that pass values between lanes, run in the simulator.

use crate::support::target;
use nvvm_ops::{
    CompileOptions, MlirDump,
    launch::{Buffer, Launch},
    sim::{Argument, Kernel, Options},
};

/// What each thread gets for `%r`, where `%v` is its index and `%two`, `%eight` and `%sixteen` are constants.
fn run(gpu: &str, threads: u32, ops: &str) -> Vec<u32> {
    let source = format!(
        "gpu.module @m {{ gpu.func @k(%out: !llvm.ptr<1>) kernel {{
            %v = nvvm.read.ptx.sreg.tid.x : i32
            %two = arith.constant 2 : i32
            %eight = arith.constant 8 : i32
            %sixteen = arith.constant 16 : i32
            {ops}
            %own = llvm.getelementptr %out[%v] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
            llvm.store %r, %own : i32, !llvm.ptr<1>
            gpu.return
        }} }}"
    );
    let (context, registry) = (nvvm_ops::context(), nvvm_ops::registry());
    let module = MlirDump::parse(&context, source.as_bytes(), "k.mlir").unwrap();
    let ptx = module.compile_with(&registry, &CompileOptions::new().target(target(gpu))).unwrap().concat();
    let buffers = vec![Buffer { name: "out".into(), bytes: vec![0; 4 * threads as usize], is_written: false }];
    let mut launch = Launch {
        grid: [1; 3],
        block: [threads, 1, 1],
        cluster: None,
        shared: 0,
        buffers,
        arguments: vec![Argument::Buffer(0)],
    };
    let report = Kernel::decode(&ptx, "k", "k.ptx", &registry).unwrap().run(&mut launch, &Options::default()).unwrap();
    assert_eq!(report.errors().next().map(ToString::to_string), None, "{ops}");
    launch.buffers[0].bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// A thread's result, from its index and the size of its block.
type Expected = fn(u32, u32) -> u32;

fn warp_of(thread: u32, threads: u32) -> std::ops::Range<u32> {
    thread & !31..threads.min((thread | 31) + 1)
}

#[test]
fn reductions_take_every_thread_once() {
    let cases: [(&str, Expected); 6] = [
        ("%r = gpu.subgroup_reduce add %v : (i32) -> i32", |own, all| warp_of(own, all).sum()),
        ("%r = gpu.subgroup_reduce maxui %v : (i32) -> i32", |own, all| warp_of(own, all).end - 1),
        ("%r = gpu.subgroup_reduce add %v cluster(size = 4, stride = 2) : (i32) -> i32", |own, _| 4 * (own & !6) + 12),
        ("%r = gpu.all_reduce add %v uniform {} : (i32) -> i32", |_, all| (0..all).sum()),
        (
            "%w = arith.extui %v : i32 to i64\n%s = gpu.all_reduce add %w uniform {} : (i64) -> i64\n%r = arith.trunci %s : i64 to i32",
            |_, all| (0..all).sum(),
        ),
        (
            "%zero = arith.constant 0 : i32
            %r = scf.for %i = %zero to %two step %two iter_args(%x = %v) -> i32 : i32 {
                %a = gpu.all_reduce maxsi %x uniform {} : (i32) -> i32
                %b = arith.addi %a, %v : i32
                %c = gpu.all_reduce minsi %b uniform {} : (i32) -> i32
                scf.yield %c : i32
            }",
            |_, all| all - 1,
        ),
    ];
    for (ops, expected) in cases {
        for (gpu, threads) in [("sm_70", 64), ("sm_70", 56), ("sm_80", 104)] {
            assert_eq!(
                run(gpu, threads, ops),
                Vec::from_iter((0..threads).map(|own| expected(own, threads))),
                "{gpu} {ops}"
            );
        }
    }
}

#[test]
fn shuffles_take_the_right_lane() {
    let valid = "\n%r = arith.select %ok, %s, %two : i32";
    let cases: [(String, Expected); 5] = [
        (format!("%s, %ok = gpu.shuffle up %v, %two, %sixteen : i32{valid}"), |own, _| {
            if (2..16).contains(&(own % 32)) { own - 2 } else { 2 }
        }),
        (format!("%s, %ok = gpu.shuffle down %v, %eight, %sixteen : i32{valid}"), |own, _| {
            if own % 32 < 8 { own + 8 } else { 2 }
        }),
        ("%r, %ok = gpu.rotate %v, 3, 32 : i32".into(), |own, _| (own & !31) | ((own + 3) % 32)),
        ("%r = gpu.subgroup_broadcast %v, specific_lane %eight : i32".into(), |own, _| own & !31 | 8),
        ("%w = gpu.subgroup_id : index\n%r = arith.index_cast %w : index to i32".into(), |own, _| own / 32),
    ];
    for (ops, expected) in cases {
        assert_eq!(run("sm_80", 64, &ops), Vec::from_iter((0..64).map(|own| expected(own, 64))), "{ops}");
    }
}
