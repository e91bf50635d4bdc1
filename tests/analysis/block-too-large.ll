; No block has so many threads.
; TARGET: sm_80
; REJECT: 1024
define ptx_kernel void @k() #0 {
  ret void
}
attributes #0 = { "nvvm.reqntid"="2048,1,1" }
