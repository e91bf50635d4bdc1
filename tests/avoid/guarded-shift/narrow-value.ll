; The count is tested as 64 bits, and then cut to shift 32 to the left.
; TARGET: sm_80
; CHECK: setp.{{.*}}64
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %x, i64 %n) {
  %near = icmp ult i64 %n, 32
  %count = trunc i64 %n to i32
  %shifted = shl i32 %x, %count
  %r = select i1 %near, i32 %shifted, i32 0
  store i32 %r, ptr addrspace(1) %out
  ret void
}
