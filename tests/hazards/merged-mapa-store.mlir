// LLVM takes the result of `mapa` for an address that cannot be the buffer's own, so the load
// gives the first store's value even when the rank is this block's.
// TARGET: sm_90a
// LINT: unsound-op
// CHECK: mapa
// CHECK: ld.shared
llvm.mlir.global internal @slot() {addr_space = 3 : i32} : i32
llvm.func @k(%out: !llvm.ptr<1>, %rank: i32) attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %own = llvm.mlir.addressof @slot : !llvm.ptr<3>
  llvm.store %one, %own : i32, !llvm.ptr<3>
  %mapped = nvvm.mapa %own, %rank : !llvm.ptr<3> -> !llvm.ptr<7>
  llvm.store %two, %mapped : i32, !llvm.ptr<7>
  %seen = llvm.load %own : !llvm.ptr<3> -> i32
  llvm.store %seen, %out : i32, !llvm.ptr<1>
  llvm.return
}
