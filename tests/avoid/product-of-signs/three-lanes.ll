; Three times -1 is -1.
; TARGET: sm_80
; CHECK: selp.b32 {{.*}}, -1, 0,
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %values = load <3 x i32>, ptr addrspace(1) %p
  %mask = icmp eq <3 x i32> %values, splat (i32 7)
  %signs = sext <3 x i1> %mask to <3 x i32>
  %product = call i32 @llvm.vector.reduce.mul(<3 x i32> %signs)
  store i32 %product, ptr addrspace(1) %p
  ret void
}
