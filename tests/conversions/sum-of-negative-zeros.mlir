// The sum starts at +0, which takes the sign from a sum of -0.
// TARGET: sm_80
// CHECK-NOT: 0f00000000
// CHECK: st.volatile
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>, %v: vector<2xf32>) kernel {
    %r = vector.reduction <add>, %v : vector<2xf32> into f32
    llvm.store volatile %r, %out : f32, !llvm.ptr<1>
    gpu.return
  }
}
