// The accumulator lives in a stack slot, as in unoptimised code, and its use moves above the wait.
// TARGET: sm_90a
// LINT: untied-result
// CHECK: wgmma.wait_group
// CHECK: mul.
!acc = !llvm.struct<(f32, f32, f32, f32)>
llvm.func @k(%out: !llvm.ptr<1>, %a: i64, %b: i64) attributes {nvvm.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !acc : (i32) -> !llvm.ptr
  %init = llvm.mlir.zero : !acc
  nvvm.wgmma.fence.aligned
  %d = nvvm.wgmma.mma_async %a, %b, %init, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <one>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !acc -> !acc
  nvvm.wgmma.commit.group.sync.aligned
  llvm.store %d, %slot : !acc, !llvm.ptr
  llvm.br ^loop
^loop:
  nvvm.wgmma.wait.group.sync.aligned 0
  %x = llvm.load %slot : !llvm.ptr -> f32
  %r = llvm.fmul %x, %x : f32
  llvm.store volatile %r, %out : f32, !llvm.ptr<1>
  %more = llvm.load volatile %out : !llvm.ptr<1> -> i1
  llvm.cond_br %more, ^loop, ^done
^done:
  llvm.return
}
