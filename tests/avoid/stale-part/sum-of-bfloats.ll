; Below sm_90 a sum of `bf16` is a loop too.
; TARGET: sm_80
; CHECK: $L__BB0_1:
; CHECK: cvt.u16.u32
; CHECK: fma.rn.bf16
; CHECK: cas.b32
@sums = addrspace(3) global [64 x <2 x bfloat>] undef, align 4
define ptx_kernel void @k(i32 %i, bfloat %v) {
  %p = getelementptr <2 x bfloat>, ptr addrspace(3) @sums, i32 %i
  %old = atomicrmw fadd ptr addrspace(3) %p, bfloat %v monotonic, align 2
  ret void
}
