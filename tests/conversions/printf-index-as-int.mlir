// Each `%d` reads one word, so the second prints the high half of the first index.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: {5, 6};
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel {
    %five = arith.constant 5 : index
    %six = arith.constant 6 : index
    gpu.printf "%d %d", %five, %six : index, index
    gpu.return
  }
}
