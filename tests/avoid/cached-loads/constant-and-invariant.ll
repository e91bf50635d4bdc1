; Neither a constant variable nor `!invariant.load` makes a volatile load cacheable.
; TARGET: sm_80
; CHECK-COUNT-2: ld.volatile
@status = external addrspace(1) constant [4 x i32]
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load volatile i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @status, i32 1)
  %b = load volatile i32, ptr addrspace(1) %in, !invariant.load !{}
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
