; The optimiser narrows the load to an `i7`. The eighth bit must not count.
; TARGET: sm_90
; CHECK: and.b16 {{.*}}, 127;
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %byte = load i8, ptr addrspace(1) %p
  %mask = bitcast i8 %byte to <8 x i1>
  %seven = shufflevector <8 x i1> %mask, <8 x i1> poison, <7 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>
  %wide = zext <7 x i1> %seven to <7 x i16>
  %any = call i16 @llvm.vector.reduce.umax(<7 x i16> %wide)
  store i16 %any, ptr addrspace(1) %p
  ret void
}
