; A first lane of 4 or more is poison, but the second is sound, and only that one is read again.
; TARGET: sm_80
; CHECK: {{and.b[0-9]+.*, (3|196611);}}
define ptx_kernel void @k(ptr addrspace(1) %p, <2 x float> %x) {
  %lanes = fptoui <2 x float> %x to <2 x i2>
  %more = shufflevector <2 x i2> %lanes, <2 x i2> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i2> %more, ptr addrspace(1) %p
  ret void
}
