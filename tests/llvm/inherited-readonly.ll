; An earlier run of the optimiser saw no write to the counters, so their loads may use the read-only cache.
; The table really is only read, and keeps that.
; CHECK: ld.global.nc
; CHECK: atom.global
; CHECK-NOT: ld.global.nc
; CHECK: ld.global.b32
define ptx_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %table,
                          ptr addrspace(1) noalias readonly %counters) {
entry:
  %step = load i64, ptr addrspace(1) %table
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %counters, %entry ], [ %next, %loop ]
  %before = load i32, ptr addrspace(1) %at
  %old = call i32 asm "atom.global.add.u32 $0, [$1], $2;", "=r,l,r"(ptr addrspace(1) %at, i32 %before) #0 ; error: weak-flags
  %after = load i32, ptr addrspace(1) %at
  %next = getelementptr i32, ptr addrspace(1) %at, i64 %step
  %again = icmp ne i32 %old, %after
  br i1 %again, label %loop, label %done
done:
  store i32 %after, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind memory(none) }
