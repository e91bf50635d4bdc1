; `atom` has no form for local memory.
; TARGET: sm_80
; CHECK-NOT: atom
; CHECK: st.global
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %i, i32 %v) {
  %slots = alloca [8 x i32]
  store volatile [8 x i32] zeroinitializer, ptr %slots
  %at = getelementptr i32, ptr %slots, i32 %i
  %pair = cmpxchg ptr %at, i32 0, i32 %v seq_cst seq_cst
  %old = atomicrmw udec_wrap ptr %at, i32 %v monotonic
  %most = atomicrmw fmax ptr %at, float 1.0 monotonic
  %byte = atomicrmw or ptr %at, i8 1 acquire
  %first = load i32, ptr %slots
  store i32 %first, ptr addrspace(1) %out
  ret void
}
