; A call through a pointer is copied unless it is marked itself.
; CHECK: .callprototype
; CHECK-NOT: .callprototype
@helpers = addrspace(1) global [1 x ptr] [ptr @meet]

define internal void @meet() noinline { ; error: non-convergent-function
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile, i32 %at, ptr %helper) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %before, label %join
before:
  store volatile i32 0, ptr addrspace(1) %out
  br label %join
join:
  call void %helper()
  br i1 %first, label %after, label %done
after:
  store volatile i32 1, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
