//! Bad PTX and bad launches get an error, and never a panic.

use crate::support::{kernel, module, whole};
use nvvm_sim::{Argument, Kind};

#[test]
fn malformed_ptx_is_refused_at_its_line() {
    let cases = [
        ("frobnicate.b32 x, y;", "`frobnicate.b32` is not a known instruction"),
        ("add.u32 x, y;", "`add.u32` does not take these operands"),
        ("add.u32 x, y, %r9;", "`%r9` is neither declared nor a special register"),
        ("add.u32 5, x, y;", "does not take these operands"),
        ("add.u64 x, x, x;", "needs 64 bits"),
        ("bra nowhere;", "`nowhere` is not declared"),
        ("@x ret;", "`x` is not a predicate register"),
        ("twice: ret; twice: ret;", "declared twice"),
        (".reg .b33 odd;", "unknown directive or type `.b33`"),
        (".local .b8 huge[1 << 40];", "a thread's stack has 512 KiB"),
        ("tex.1d.v4.s32.s32 {x, y, z, x}, [at, {x}];", "cannot be simulated"),
    ];
    for (body, message) in cases {
        assert_eq!(kernel(1, body).is_refused(message).location().unwrap().line, 10, "{body}");
    }
    whole(1, "").is_refused("must start with `.version`");
    kernel(1, "{").is_refused("never closed");
    kernel(1, "").replacing(".entry k", ".entry kk").is_refused("did you mean `kk`?");
    module(1, ".extern .func absent();", "call absent;").is_refused("does not define it");
}

#[test]
fn a_launch_must_fit_its_kernel() {
    kernel(2048, "").is_refused("may have 1024 threads");
    kernel(64, "").replacing("buffer) {", "buffer) .reqntid 128 {").is_refused("must have [128, 1, 1] threads");
    kernel(1, "").cluster(2).blocks(3).is_refused("not made of whole clusters");
    let mut case = kernel(1, "");
    case.launch.shared = 1 << 20;
    case.is_refused("bytes of shared memory");
    case.launch.shared = 0;
    case.launch.arguments = vec![Argument::Integer(vec![0; 4])];
    case.is_refused("argument 0 is an integer of 4 bytes, and the parameter `buffer` is `.u64`");
    case.launch.arguments.clear();
    case.is_refused("it takes 1 argument, and the launch gives 0");
}

#[test]
fn endless_recursion_overflows_the_stack() {
    assert!(
        module(1, ".func down() { call down; }", "call down;").finds(Kind::OutOfBounds).contains("the stack overflows")
    );
}

#[test]
fn no_cut_or_changed_byte_of_a_kernel_causes_a_panic() {
    let sound = module(
        33,
        ".global .u32 table[2] = {1, 2};  .func (.param .b32 r) f(.param .b32 a) { .reg .b32 %t<2>;  ld.param.b32 %t1, [a];  st.param.b32 [r], %t1; }",
        "{ .param .b32 a;  .param .b32 r;  st.param.b32 [a], id;  call (r), f, (a);  ld.param.b32 x, [r]; }
        st.shared.u32 [cell+0], x;  bar.sync 0;  shfl.sync.idx.b32 y|p, x, 0, 31, -1;  @!p bra end;  ld.global.u32 z, [table+4];  end: ret;",
    );
    sound.gives(&[]);
    let mut random = fastrand::Rng::with_seed(1);
    let outcomes = (0..400).map(|_| {
        let (mut case, at) = (whole(33, &sound.ptx), random.usize(..sound.ptx.len()));
        case.ptx.replace_range(
            at..=at,
            random.choice(["", "9", "-", "{", "}", "[", ";", ",", ".", "é", "\"", "/*", "99999999999"]).unwrap(),
        );
        case.options.max_steps = 10_000;
        case.run(0).is_ok()
    });
    let accepted = outcomes.filter(|is_ok| *is_ok).count();
    assert!((1..400).contains(&accepted), "{accepted}");
}
