; The struct has 12 bytes, with its fields at 0, 4 and 8. To the code generator it has 24.
; TARGET: sm_90a
; CHECK: counts[24] = {0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9}
; CHECK: k_param_2[12]
; CHECK: {{mul|mad}}.{{.*}}, 12
; CHECK-NOT: +16]
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
%stage = type { ptr addrspace(3), ptr addrspace(3), i32 }
@counts = addrspace(1) global [2 x %stage] [%stage { ptr addrspace(3) null, ptr addrspace(3) null, i32 7 }, %stage { ptr addrspace(3) null, ptr addrspace(3) null, i32 9 }]
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %i, ptr byval(%stage) %given) {
  %to = getelementptr %stage, ptr addrspace(1) %out, i32 %i
  %whole = load volatile %stage, ptr %given
  store volatile %stage %whole, ptr addrspace(1) %to
  ret void
}
