; The lanes take the last four of eight bytes, in a call through a pointer.
; TARGET: sm_80
; CHECK: param0[8]
; CHECK-NOT: [param0+{{8|1[0-9]}}]
define ptx_kernel void @k(ptr addrspace(1) %p, ptr %helper) {
  %values = load <8 x i32>, ptr addrspace(1) %p
  %nibbles = trunc <8 x i32> %values to <8 x i4>
  %both = insertvalue {i32, <8 x i4>} {i32 1, <8 x i4> poison}, <8 x i4> %nibbles, 1
  call void %helper({i32, <8 x i4>} %both)
  ret void
}
