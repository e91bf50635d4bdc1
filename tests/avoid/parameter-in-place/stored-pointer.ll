; The pointer that is read may be the shared one that was stored, so it must stay generic.
; TARGET: sm_80
; CHECK-NOT: ld.global
; CHECK: ld.b32
@tile = addrspace(3) global i32 undef
define ptx_kernel void @k(ptr addrspace(1) %out, ptr byval([4 x ptr]) %table, i32 %i) {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %table
  %at = getelementptr ptr, ptr %table, i32 %i
  %source = load ptr, ptr %at
  %v = load i32, ptr %source
  store i32 %v, ptr addrspace(1) %out
  ret void
}
