// The driver reads a whole word for each, and only the low bytes are stored.
// TARGET: sm_80
// LINT: unsound-op
// CHECK: st.local.v2.b32 {{.*}}, {-2, 65534};
// CHECK: {{st.local.b32 .*\+8\], 1;}}
gpu.module @m {
  gpu.func @k(%out: !llvm.ptr<1>) kernel {
    %short = arith.constant -2 : i16
    %yes = arith.constant true
    gpu.printf "%d %u %d", %short, %short, %yes : i16, i16, i1
    gpu.return
  }
}
