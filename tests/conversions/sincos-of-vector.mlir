// It becomes an intrinsic that the GPU lacks.
// TARGET: sm_80
// STOCK-FAILS: sincos
// CHECK-NOT: sin.approx
// CHECK: st.volatile.global
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: vector<2xf32>) kernel {
    %sine, %cosine = math.sincos %v : vector<2xf32>
    llvm.store volatile %sine, %out : vector<2xf32>, !llvm.ptr<1>
    llvm.store volatile %cosine, %out : vector<2xf32>, !llvm.ptr<1>
    gpu.return
  }
}
