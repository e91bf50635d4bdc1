// The op is alone between a lane test and a loop's back edge, so code generation copies it into both arms.
// TARGET: sm_90
// LINT: missing-guard
// CHECK: ldmatrix
// CHECK-NOT: ldmatrix
llvm.func @k(%out: !llvm.ptr<1>, %tile: !llvm.ptr<3>, %n: i32) attributes {nvvm.kernel} {
  %lane = nvvm.read.ptx.sreg.laneid : i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  %all = llvm.mlir.constant(-1 : i32) : i32
  llvm.br ^head(%zero : i32)
^head(%last: i32):
  %found = llvm.icmp "eq" %last, %n : i32
  %done = nvvm.vote.sync any %all, %found -> i1
  llvm.cond_br %done, ^exit, ^test
^test:
  %low = llvm.icmp "ult" %lane, %last : i32
  llvm.cond_br %low, ^left, ^right
^left:
  llvm.store volatile %lane, %out : i32, !llvm.ptr<1>
  llvm.br ^join
^right:
  %seen = llvm.load volatile %out : !llvm.ptr<1> -> i32
  llvm.br ^join
^join:
  %v = nvvm.ldmatrix %tile {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32
  llvm.br ^head(%v : i32)
^exit:
  llvm.return
}
