; The constant arrives only when the helper is inlined, and the comparison is of floats.
; TARGET: sm_90
; CHECK: setp.le
define internal i1 @is_masked(bfloat %x, float %lowest) {
  %wide = fpext bfloat %x to float
  %result = fcmp ole float %wide, %lowest
  ret i1 %result
}

define ptx_kernel void @k(ptr addrspace(1) %p, float %x) {
  %rounded = fptrunc float %x to bfloat
  %is_masked = call i1 @is_masked(bfloat %rounded, float 0xC7EFE00000000000)
  %result = select i1 %is_masked, i32 7, i32 9
  store i32 %result, ptr addrspace(1) %p
  ret void
}
