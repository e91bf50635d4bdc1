// What MLIR's conversion makes of `gpu.dynamic_shared_memory` is a static variable of one byte.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: .extern .shared
gpu.module @m {
  llvm.mlir.global internal @launch() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8>
  gpu.func @k(%out: !llvm.ptr<1>, %at: i32) kernel {
    %all = llvm.mlir.addressof @launch : !llvm.ptr<3>
    %slot = llvm.getelementptr %all[%at] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i32
    llvm.store volatile %at, %slot : i32, !llvm.ptr<3>
    gpu.return
  }
}
