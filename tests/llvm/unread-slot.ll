; Only the assembly reads the slot, so the store looks dead.
; CHECK: st.local
; CHECK: ld.u32
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %value) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %value, ptr %slot
  %seen = call i32 asm "ld.u32 $0, [$1];", "=r,l"(ptr %slot) nounwind memory(none) ; error: weak-flags
  store i32 %seen, ptr addrspace(1) %out
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}
