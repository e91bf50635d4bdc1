; LLVM calls `%smid` constant.
; CHECK: %smid
; CHECK: %smid
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, i32 %n) {
  %a = call i32 @llvm.nvvm.read.ptx.sreg.smid() ; warning: unsound-op
  store volatile i32 %a, ptr addrspace(1) %out
  %b = call i32 @llvm.nvvm.read.ptx.sreg.smid() ; error: unsound-op
  store volatile i32 %b, ptr addrspace(1) %out
  ret void
}
