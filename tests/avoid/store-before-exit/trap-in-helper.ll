; The buffer is `noalias` only in the kernel, and the helper that traps is inlined into it.
; TARGET: sm_80
; CHECK: st.global
; CHECK: st.global
define internal void @work(ptr addrspace(1) %out, i1 %fails, i32 %code) nounwind {
  store i32 %code, ptr addrspace(1) %out
  br i1 %fails, label %fail, label %go_on
fail:
  call void @llvm.trap()
  unreachable
go_on:
  store i32 0, ptr addrspace(1) %out
  ret void
}
define ptx_kernel void @k(ptr addrspace(1) noalias %out, i1 %fails, i32 %code) nounwind {
  call void @work(ptr addrspace(1) %out, i1 %fails, i32 %code) nounwind
  ret void
}
