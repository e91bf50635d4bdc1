// An earlier optimiser has passed the assembly's false claim on to its helper, that one's caller and the calls.
// TARGET: sm_80
// LINT: weak-flags
// CHECK: .entry
// CHECK: %clock
// CHECK: %clock
llvm.func internal @now() -> i32 attributes {
  memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>,
  no_unwind, will_return, passthrough = ["speculatable", ["own", "mark"]]
} {
  %time = llvm.inline_asm "mov.u32 $0, %clock;", "=r" : () -> i32
  llvm.return %time : i32
}
llvm.func internal @outer() -> i32 attributes {
  memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>,
  no_unwind, will_return
} {
  %time = llvm.call @now() : () -> i32
  llvm.return %time : i32
}
llvm.func @k(%out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %start = llvm.call @outer() {
    memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>
  } : () -> i32
  %end = llvm.call @outer() {
    memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>
  } : () -> i32
  %span = llvm.sub %end, %start : i32
  llvm.store %span, %out : i32, !llvm.ptr<1>
  llvm.return
}
