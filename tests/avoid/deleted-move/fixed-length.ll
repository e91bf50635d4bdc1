; A long move of a known length is deleted too, in either direction.
; TARGET: sm_80
; CHECK: st.shared
define ptx_kernel void @k(ptr %in, ptr addrspace(3) %tile) {
  call void @llvm.memmove.p3.p0.i32(ptr addrspace(3) %tile, ptr %in, i32 512, i1 false)
  ret void
}
