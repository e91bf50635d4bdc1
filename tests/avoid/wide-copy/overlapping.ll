; The whole value is read before any of it is written. A loop that copies forwards overwrites its source.
; TARGET: sm_80
; CHECK-LABEL: .entry small(
; CHECK: st.global
; CHECK-NOT: ld.global
; CHECK-LABEL: .entry large(
; CHECK: {{setp.(ge|le|lt|gt).u64.*%rd[0-9]+, %rd[0-9]+;}}
define ptx_kernel void @small(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %v = load <32 x i32>, ptr addrspace(1) %from, align 16
  store <32 x i32> %v, ptr addrspace(1) %to, align 16
  ret void
}
define ptx_kernel void @large(ptr addrspace(1) %to, ptr %from) {
  %v = load [2048 x i32], ptr %from
  store [2048 x i32] %v, ptr addrspace(1) %to
  ret void
}
