; Each is computed downwards and upwards, and the odd result is rounded. A nibble needs no such care.
; TARGET: sm_75
; CHECK-DAG: fma.rm.f32
; CHECK-DAG: fma.rp.f32
; CHECK-DAG: cvt.rm.f32.u64
; CHECK-DAG: cvt.rp.f32.u64
; CHECK-DAG: cvt.rn.f32.{{[su]}}32
define ptx_kernel void @k(ptr addrspace(1) %out, bfloat %a, bfloat %b, bfloat %c, <2 x i64> %n, i32 %packed) {
  %fused = call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
  store volatile bfloat %fused, ptr addrspace(1) %out
  %converted = uitofp <2 x i64> %n to <2 x bfloat>
  store volatile <2 x bfloat> %converted, ptr addrspace(1) %out
  %nibble = and i32 %packed, 15
  %centred = add i32 %nibble, -8
  %weight = sitofp i32 %centred to bfloat
  store volatile bfloat %weight, ptr addrspace(1) %out
  ret void
}
