//! Asynchronous results, followed to their waits through branches, loops and calls.

use crate::by_hand::fold;
use crate::support::{keep, kernel, target};
use nvvm_ops::{melior::ir::Value, prelude::*, *};

const WGMMA: &str = "nvvm.wgmma.mma_async %l, %l, ACC, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <one>], \
                     A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !acc -> !acc";

/// A kernel of `body`, in which each word in capitals stands for an op.
fn module_text(body: &str) -> String {
    let tied = |kind: &str| {
        format!("llvm.inline_asm has_side_effects \"tcgen05.wait::{kind}.sync.aligned;\", \"=r,0,~{{memory}}\"")
    };
    let text = format!(
        "!acc = !llvm.struct<(f32, f32, f32, f32)>
        !pair = !llvm.struct<(i32, i32)>
        llvm.func @outside()
        llvm.func internal @same(%x: i32) -> i32 {{ llvm.return %x : i32 }}
        llvm.func internal @start(%t: !llvm.ptr<6>) -> i32 {{ %x = LOAD llvm.return %x : i32 }}
        llvm.func internal @finish(%x: i32) -> i32 {{ %y = TIE %x : (i32) -> i32 llvm.return %y : i32 }}
        llvm.func internal @put(%x: i32, %out: !llvm.ptr<1>) {{ STORE %x OUT llvm.return }}
        llvm.func @k(%out: !llvm.ptr<1>, %t: !llvm.ptr<6>, %n: i32, %c: i1, %l: i64) attributes {{nvvm.kernel}} {{
        {body}
        llvm.return }}"
    );
    [
        ("LOAD", "nvvm.tcgen05.ld %t {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : i32"),
        ("TIE_TO_STORES", &tied("st")),
        ("TIE", &tied("ld")),
        ("WAIT", "nvvm.tcgen05.wait <load>"),
        ("STORE", "llvm.store volatile"),
        ("OUT", ", %out : i32, !llvm.ptr<1>"),
    ]
    .into_iter()
    .fold(text, |text, (word, op)| text.replace(word, op))
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Fine,
    /// The lint finds it, and hardening mends it.
    Mended,
    /// The lint finds it, and it compiles as written.
    Found,
    /// The lint finds it, and `check` refuses it.
    Refused,
}
use Verdict::*;

fn verdict(body: &str) -> Verdict {
    let (context, registry) = (context(), registry());
    let mut module = parse_module(&context, &module_text(body), "k.mlir").unwrap();
    let found = |module: &melior::ir::Module| {
        lint(module, &registry).findings.iter().any(|finding| finding.kind == FindingKind::UntiedResult)
    };
    let (before, errors) = (found(&module), check(&module, &registry, None));
    for error in &errors {
        assert!(error.kind() == ErrorKind::Ir && error.message().contains("has finished it"), "{error}");
        assert!(before && error.location().is_some(), "{error}");
    }
    harden(&mut module, &registry).unwrap();
    let mut hardened = parse_module(&context, &module.as_operation().to_string(), "k.mlir").unwrap();
    assert_eq!(harden(&mut hardened, &registry).unwrap(), 0, "{body}");
    match (errors.is_empty(), before, found(&hardened)) {
        (false, ..) => Refused,
        (_, _, true) => Found,
        (_, true, _) => Mended,
        _ => Fine,
    }
}

/// Ways to hand `%a` on as `%b`.
const ROUTES: [&str; 11] = [
    "%b = llvm.freeze %a : i32",
    "llvm.br ^next(%a : i32) ^next(%b: i32):",
    "cf.cond_br %c, ^one(%n, %a : i32, i32), ^next(%a : i32) ^one(%p: i32, %q: i32): cf.br ^next(%q : i32) ^next(%b: i32):",
    "llvm.switch %n : i32, ^next(%a : i32) [1: ^next(%a : i32)] ^next(%b: i32):",
    "%b = scf.if %c -> i32 { scf.yield %a : i32 } else { scf.yield %a : i32 }",
    "%b = scf.for %i = %n to %n step %n iter_args(%p = %a) -> i32 : i32 { %q = LOAD scf.yield %q : i32 }",
    "%b = scf.while (%p = %a) : (i32) -> i32 { scf.condition(%c) %p : i32 } do { ^body(%q: i32): scf.yield %q : i32 }",
    "%p = LOAD %b = llvm.select %c, %a, %p : i1, i32",
    "%p = llvm.mlir.zero : !pair %q = llvm.insertvalue %a, %p[1] : !pair %b = llvm.extractvalue %q[1] : !pair",
    "%b = llvm.call @same(%a) : (i32) -> i32",
    "%b = llvm.inline_asm has_side_effects \"\", \"=r,0\" %a : (i32) -> i32",
];

#[test]
fn a_result_is_followed_along_every_route() {
    for route in ROUTES {
        for (ending, expected) in [
            ("%r = TIE %b : (i32) -> i32 %s = llvm.mul %r, %r : i32 STORE %s OUT", Fine),
            ("WAIT STORE %b OUT", Fine),
            ("WAIT %s = llvm.mul %b, %b : i32 STORE %s OUT", Mended),
            ("STORE %b OUT WAIT", Found),
            ("STORE %b OUT %r = TIE %b : (i32) -> i32", Refused),
        ] {
            assert_eq!(verdict(&format!("%a = LOAD {route} {ending}")), expected, "{route} {ending}");
        }
    }
}

#[test]
fn a_result_is_followed_out_of_one_helper_and_into_another() {
    let start = "%a = llvm.call @start(%t) : (!llvm.ptr<6>) -> i32";
    let put = |value: &str| format!("llvm.call @put({value}, %out) : (i32, !llvm.ptr<1>) -> ()");
    let finish = "%r = llvm.call @finish(%a) : (i32) -> i32";
    assert_eq!(verdict(&format!("{start} {} {finish} {}", put("%n"), put("%r"))), Fine);
    assert_eq!(verdict(&format!("{start} {} {finish}", put("%a"))), Refused);
}

#[test]
fn a_wait_for_stores_finishes_no_load() {
    assert_eq!(verdict("%a = LOAD nvvm.tcgen05.wait <store> STORE %a OUT"), Found);
    assert_eq!(verdict("%a = LOAD %r = TIE_TO_STORES %a : (i32) -> i32 STORE %r OUT"), Refused);
    let context = context();
    let built = kernel(&context, "sm_100a", &["!llvm.ptr<6>"], |b, p| {
        let loaded = b.tcgen05_ld(p[0], TmemShape::S32x32b, 1).start()?;
        b.tcgen05_wait(TmemAccess::Store).release(loaded).map(drop)
    });
    let error = built.unwrap_err();
    assert!(error.kind() == ErrorKind::Argument && error.message().contains("finishes no load"), "{error}");
}

#[test]
fn a_result_that_is_carried_round_a_loop_needs_its_wait_on_the_next_trip() {
    let pipelined = |trip: &str| {
        format!("%b = scf.for %i = %n to %n step %n iter_args(%p = %n) -> i32 : i32 {{ {trip} scf.yield %q : i32 }}")
    };
    assert_eq!(verdict(&pipelined("WAIT %q = LOAD STORE %p OUT")), Fine);
    assert_eq!(verdict(&pipelined("STORE %p OUT WAIT %q = LOAD")), Found);
}

#[test]
fn what_only_looks_like_an_early_read_is_not_found() {
    for body in [
        // Another member of the same struct.
        "%a = LOAD %p = llvm.mlir.zero : !pair %q = llvm.insertvalue %a, %p[1] : !pair
         %b = llvm.extractvalue %q[0] : !pair %s = llvm.mul %b, %b : i32 WAIT",
        // Another call of the same helper.
        "%a = LOAD %b = llvm.call @same(%a) : (i32) -> i32 %d = llvm.call @same(%n) : (i32) -> i32
         %s = llvm.mul %d, %d : i32 %r = TIE %b : (i32) -> i32",
        // A local variable, which becomes a register.
        "%v = llvm.alloca %n x i32 : (i32) -> !llvm.ptr %a = LOAD llvm.store %a, %v : i32, !llvm.ptr WAIT",
        "%a = LOAD llvm.call @outside() : () -> () STORE %a OUT WAIT",
        "%a = LOAD scf.if %c { WAIT } scf.if %c { STORE %a OUT }",
        "%a = LOAD WAIT %b = llvm.inline_asm has_side_effects \"\", \"=r,0\" %a : (i32) -> i32 %s = llvm.mul %b, %b : i32",
    ] {
        assert_eq!(verdict(body), Fine, "{body}");
    }
}

#[test]
fn an_accumulator_may_go_into_the_next_product_and_nowhere_else() {
    let products =
        format!("%z = llvm.mlir.zero : !acc %a = {} %b = {}", WGMMA.replace("ACC", "%z"), WGMMA.replace("ACC", "%a"));
    let wait = "nvvm.wgmma.commit.group.sync.aligned nvvm.wgmma.wait.group.sync.aligned 0";
    let store = "%x = llvm.extractvalue %b[2] : !acc STORE %x, %out : f32, !llvm.ptr<1>";
    assert_eq!(verdict(&format!("{products} {wait} {store}")), Fine);
    assert_eq!(verdict(&format!("{products} {store} {wait}")), Refused);
}

/// The instructions that name a load's registers between the load and the next wait or branch.
fn reads_after_loads(ptx: &str) -> Vec<&str> {
    let (mut loading, mut reads) = (Vec::new(), Vec::new());
    for line in ptx.lines() {
        let registers: Vec<&str> =
            line.split(|c: char| !c.is_alphanumeric() && c != '%').filter(|word| word.starts_with('%')).collect();
        if line.contains("tcgen05.ld") {
            loading = registers[..registers.len() - 1].to_vec();
        } else if line.contains("tcgen05.wait") {
            loading.clear();
        } else if registers.iter().any(|register| loading.contains(register)) {
            reads.push(line);
        }
    }
    reads
}

#[test]
fn no_instruction_reads_a_carried_vector_before_its_wait() {
    type Load = for<'c, 'a> fn(&Cursor<'c, 'a>, Value<'c, 'a>, i64) -> Result<Value<'c, 'a>>;
    let loads: [Load; 2] = [
        |b, at, num| Ok(b.tcgen05_ld_red(at, TmemShape::S32x32b, num, MinMax::Max, Scalar::F32).start()?.0.in_flight()),
        |b, at, num| Ok(b.tcgen05_ld(at, TmemShape::S32x32b, num).start()?.in_flight()),
    ];
    let context = context();
    for (load, num) in loads.into_iter().flat_map(|load| [(load, 2), (load, 8)]) {
        let module = kernel(&context, "sm_103a", &["!llvm.ptr<1>", "!llvm.ptr<6>", "i32", "i32"], |b, p| {
            let last = fold(b, [b.constant(0)?.into(), p[2], p[3]], load(b, p[1], num)?, |b, _, loaded| {
                keep(b, b.tcgen05_wait(TmemAccess::Load).release(PendingOn::from(loaded))?, p[0]);
                load(b, p[1], num)
            })?;
            keep(b, b.tcgen05_wait(TmemAccess::Load).release(PendingOn::from(last))?, p[0]);
            Ok(())
        });
        let ptx = module.unwrap().compile_to_ptx().unwrap();
        assemble(&ptx, target("sm_103a")).unwrap();
        assert!(ptx.matches("tcgen05.ld").count() >= 2 && reads_after_loads(&ptx).is_empty(), "{ptx}");
    }
}

#[test]
fn arithmetic_in_a_loop_stays_below_an_untied_wait() {
    let body = "%a = LOAD llvm.br ^again ^again: WAIT %s = llvm.mul %a, %a : i32 STORE %s OUT
        %v = llvm.load volatile %out : !llvm.ptr<1> -> i32 %more = llvm.icmp \"eq\" %v, %n : i32
        llvm.cond_br %more, ^again, ^done ^done:";
    let context = context();
    let module = parse_module(&context, &module_text(body), "k.mlir").unwrap();
    let ptx = compile_to_ptx(&module, &registry(), Some(target("sm_100a"))).unwrap().concat();
    assemble(&ptx, target("sm_100a")).unwrap();
    assert!(ptx.find("tcgen05.wait").unwrap() < ptx.find("mul.lo").unwrap(), "{ptx}");
}
