// With a region of its own, the total needs a third barrier too.
// TARGET: sm_80
// LINT: unsound-op
// CHECK-COUNT-3: bar.sync
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: i32, %again: i1) kernel {
    scf.if %again {
      %total = gpu.all_reduce %v uniform {
      ^join(%a: i32, %b: i32):
        %sum = arith.addi %a, %b : i32
        gpu.yield %sum : i32
      } : (i32) -> i32
      llvm.store volatile %total, %out : i32, !llvm.ptr<1>
    }
    gpu.return
  }
}
