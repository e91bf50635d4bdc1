; The largest `bfloat` passes the test, so it is no test for infinity.
; TARGET: sm_90
; CHECK: setp.ge
define ptx_kernel void @k(ptr addrspace(1) %p, float %x) {
  %rounded = fptrunc float %x to bfloat
  %is_saturated = fcmp oge bfloat %rounded, 0xR7F7F
  %result = select i1 %is_saturated, i32 7, i32 9
  store i32 %result, ptr addrspace(1) %p
  ret void
}
