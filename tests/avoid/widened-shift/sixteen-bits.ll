; For x = -1 the result is -2^15.
; TARGET: sm_80
; CHECK-NOT: mul.wide.s16 {{.*}}, -32768;
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %out, i16 %x) {
  %shifted = shl nsw i16 %x, 15
  %wide = sext i16 %shifted to i32
  store i32 %wide, ptr addrspace(1) %out
  ret void
}
