; The host finds this variable by its name, so it cannot be renamed.
; TARGET: sm_80
; REJECT: PTX cannot spell the name `scale.x`
@scale.x = addrspace(1) global i32 1
define ptx_kernel void @k() {
  ret void
}
