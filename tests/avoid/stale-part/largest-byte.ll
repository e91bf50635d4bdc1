; The byte is the first of its word. The maximum must be taken again in each round of the loop.
; TARGET: sm_75
; CHECK: $L__BB0_1:
; CHECK: max.u16
; CHECK: cas.b32
@flags = addrspace(1) global [64 x i32] zeroinitializer, align 4
define ptx_kernel void @k(i32 %i, i8 %v) {
  %p = getelementptr i32, ptr addrspace(1) @flags, i32 %i
  %old = atomicrmw umax ptr addrspace(1) %p, i8 %v monotonic, align 1
  ret void
}
