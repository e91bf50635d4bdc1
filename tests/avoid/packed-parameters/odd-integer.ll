; PTX has no `.u24`.
; TARGET: sm_80
; CHECK: .param .u32 k_param_1
define ptx_kernel void @k(ptr addrspace(1) %p, i24 %sample) {
  %wide = sext i24 %sample to i32
  store i32 %wide, ptr addrspace(1) %p
  ret void
}
