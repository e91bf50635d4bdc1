; Byte `i` is not the first byte of row `i`.
; TARGET: sm_80
; CHECK-COUNT-2: ld.global
define ptx_kernel void @k(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext i32 %thread to i64
  %row = getelementptr [16 x i8], ptr addrspace(1) %in, i64 %i
  %first = load i8, ptr addrspace(1) %row, align 16
  %byte = getelementptr i8, ptr addrspace(1) %in, i64 %i
  %own = load i8, ptr addrspace(1) %byte
  %difference = sub i8 %first, %own
  store i8 %difference, ptr addrspace(1) %out
  ret void
}
