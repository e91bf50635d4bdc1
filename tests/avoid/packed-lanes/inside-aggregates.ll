; The twelve bytes count from 1. So the last word is 0x0C0B0A09, and the last two samples are 0x090807 and 0x0C0B0A.
; TARGET: sm_75
; CHECK-LABEL: .entry stored(
; CHECK: st.global.b32 {{.*}}+8], 202050057;
; CHECK-LABEL: .entry loaded(
; CHECK-DAG: 591879
; CHECK-DAG: 789258
define ptx_kernel void @stored(ptr addrspace(1) %p) {
  %slot = alloca [1 x <4 x i24>]
  store [1 x <4 x i24>] [<4 x i24> <i24 u0x030201, i24 u0x060504, i24 u0x090807, i24 u0x0C0B0A>], ptr %slot
  %words = load <3 x i32>, ptr %slot
  store <3 x i32> %words, ptr addrspace(1) %p
  ret void
}

define ptx_kernel void @loaded(ptr addrspace(1) %p) {
  %slot = alloca <3 x i32>
  store <3 x i32> <i32 u0x04030201, i32 u0x08070605, i32 u0x0C0B0A09>, ptr %slot
  %whole = load {<4 x i24>}, ptr %slot
  %samples = extractvalue {<4 x i24>} %whole, 0
  %wide = zext <4 x i24> %samples to <4 x i32>
  store <4 x i32> %wide, ptr addrspace(1) %p, align 4
  ret void
}
