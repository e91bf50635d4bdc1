; The code generator does not know that `ldmatrix` is convergent, and copies its block to save a jump.
; CHECK: ldmatrix
; CHECK-NOT: ldmatrix
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %head
head:
  %last = phi i32 [ 1, %entry ], [ %v, %join ]
  %found = icmp eq i32 %last, 0
  %all = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %found)
  br i1 %all, label %done, label %test
test:
  %low = icmp ult i32 %lane, %last
  br i1 %low, label %left, label %right
left:
  store volatile i32 %lane, ptr addrspace(1) %out
  br label %join
right:
  %seen = load volatile i32, ptr addrspace(1) %out
  br label %join
join:
  %v = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) %tile) ; error: missing-guard
  br label %head
done:
  ret void
}
