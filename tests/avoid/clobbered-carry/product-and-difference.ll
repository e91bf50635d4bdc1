; A product of 192 bits has sums of its own. The kernel with no chain keeps LLVM's code.
; TARGET: sm_80
; CHECK-LABEL: .entry chain(
; CHECK-NOT: .cc.s64
; CHECK-LABEL: .entry plain(
; CHECK: add.cc.s64
define ptx_kernel void @chain(ptr addrspace(1) %out, i32 %a, i32 %b, i192 %x, i192 %y) {
  %low = call i32 asm sideeffect "sub.cc.u32 $0, $1, $2;", "=r,r,r"(i32 %a, i32 %b)
  %product = mul i192 %x, %y
  %difference = sub i192 %product, 5
  %other = sub i192 %x, %y
  %high = call i32 asm sideeffect "subc.u32 $0, $1, $2;", "=r,r,r"(i32 %a, i32 %b)
  store volatile i32 %low, ptr addrspace(1) %out
  store volatile i32 %high, ptr addrspace(1) %out
  store volatile i192 %difference, ptr addrspace(1) %out
  store volatile i192 %other, ptr addrspace(1) %out
  ret void
}
define ptx_kernel void @plain(ptr addrspace(1) %out, i128 %x, i128 %y) {
  %sum = add i128 %x, %y
  store i128 %sum, ptr addrspace(1) %out
  ret void
}
