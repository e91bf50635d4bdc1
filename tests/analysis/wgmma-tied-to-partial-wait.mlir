// The first wait leaves the product running, so the use moves above the wait that finishes it.
// TARGET: sm_90a
// LINT: untied-result
// CHECK: wgmma.wait_group.sync.aligned 0
// CHECK: mul.
!acc = !llvm.struct<(f32, f32, f32, f32)>
llvm.func @k(%out: !llvm.ptr<1>, %a: i64, %b: i64) attributes {nvvm.kernel} {
  %init = llvm.mlir.zero : !acc
  nvvm.wgmma.fence.aligned
  %d = nvvm.wgmma.mma_async %a, %b, %init, #nvvm.shape<m = 64, n = 8, k = 16>, D [<f32>, <one>], A [<f16>, <one>, <row>], B [<f16>, <one>, <col>] : !acc -> !acc
  nvvm.wgmma.commit.group.sync.aligned
  %first = llvm.extractvalue %d[0] : !acc
  %x = llvm.inline_asm has_side_effects "wgmma.wait_group.sync.aligned 1;", "=f,0,~{memory}" %first : (f32) -> f32
  llvm.br ^loop
^loop:
  nvvm.wgmma.wait.group.sync.aligned 0
  %r = llvm.fmul %x, %x : f32
  llvm.store volatile %r, %out : f32, !llvm.ptr<1>
  %more = llvm.load volatile %out : !llvm.ptr<1> -> i1
  llvm.cond_br %more, ^loop, ^done
^done:
  llvm.return
}
