; Two samples of 24 bits are three halves: 1, 0x200 and 0.
; TARGET: sm_75
; CHECK: {{33554433|512|0x200}}
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %pair = add <2 x i24> <i24 0, i24 1>, splat (i24 1)
  %halves = bitcast <2 x i24> %pair to <3 x i16>
  store <3 x i16> %halves, ptr addrspace(1) %p
  ret void
}
