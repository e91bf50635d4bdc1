; Once inlined, the op of a helper's first block is alone before a back edge, and is copied into both arms of a lane test.
; TARGET: sm_90
; LINT: missing-guard
; CHECK: ldmatrix
; CHECK-NOT: ldmatrix
define internal i32 @fetch(ptr addrspace(3) %tile) convergent {
  %v = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) %tile)
  ret i32 %v
}
define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %tile) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  br label %head
head:
  %last = phi i32 [ 1, %entry ], [ %v, %join ]
  %found = icmp eq i32 %last, 0
  %stop = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %found)
  br i1 %stop, label %done, label %test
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
  %v = call i32 @fetch(ptr addrspace(3) %tile) convergent
  br label %head
done:
  ret void
}
