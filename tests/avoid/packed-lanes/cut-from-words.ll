; Bits 48 to 71 start in the first word, which is the parameter.
; TARGET: sm_75
; CHECK: k_param_1
; CHECK: ld.param{{.*}}k_param_1
define ptx_kernel void @k(ptr addrspace(1) %p, i64 %x) {
  %words = insertelement <3 x i64> <i64 poison, i64 56, i64 0>, i64 %x, i32 0
  %whole = bitcast <3 x i64> %words to i192
  %shifted = lshr i192 %whole, 48
  %sample = trunc i192 %shifted to i24
  %wide = zext i24 %sample to i32
  store i32 %wide, ptr addrspace(1) %p
  ret void
}
