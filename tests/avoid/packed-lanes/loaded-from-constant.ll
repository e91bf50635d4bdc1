; The twelve bytes count from 1, so the last word is 0x0C0B0A09.
; TARGET: sm_75
; CHECK: st.global.b32 {{.*}}+8], 202050057;
@table = internal addrspace(1) constant {<4 x i24>, i8} {<4 x i24> <i24 u0x030201, i24 u0x060504, i24 u0x090807, i24 u0x0C0B0A>, i8 1}

define ptx_kernel void @k(ptr addrspace(1) %p) {
  %words = load <3 x i32>, ptr addrspace(1) @table
  store <3 x i32> %words, ptr addrspace(1) %p
  ret void
}
