; TARGET: sm_100
; CHECK-COUNT-2: prmt.b32 {{.*}}, 0x123U;
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %pair = load <2 x i32>, ptr addrspace(1) %p
  %swapped = call <2 x i32> @llvm.bswap(<2 x i32> %pair)
  store <2 x i32> %swapped, ptr addrspace(1) %p
  ret void
}
