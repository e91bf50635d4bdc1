; A volatile load reads every field, used or not.
; TARGET: sm_90
; CHECK: ld.volatile.global.b32 {{.*}}[%rd{{[0-9]+}}];
; CHECK: ld.volatile.global.b8 {{.*}}+4];
; CHECK: ld.volatile.global.b8 {{.*}}+5];
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %all = load volatile { i32, [2 x i1] }, ptr addrspace(1) %p
  ret void
}
