// On sm_90 stock MLIR and LLVM write this op rightly, with a count of 1.
// TARGET: sm_90
// LINT: none
// CHECK: mbarrier.arrive_drop
llvm.func @k(%barrier: !llvm.ptr<3>) attributes {nvvm.kernel} {
  %state = nvvm.mbarrier.arrive_drop %barrier : !llvm.ptr<3> -> i64
  llvm.return
}
