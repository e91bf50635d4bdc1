; Shared memory cannot have an initial value. LLVM drops that of an array.
; TARGET: sm_80
; REJECT: `table` has an initial value
@table = addrspace(3) global [2 x i32] [i32 1, i32 2]
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %i) {
  %at = getelementptr i32, ptr addrspace(3) @table, i32 %i
  %v = load i32, ptr addrspace(3) %at
  store i32 %v, ptr addrspace(1) %out
  ret void
}
