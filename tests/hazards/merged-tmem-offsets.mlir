// The arms of a uniform test load tensor memory at two constant offsets. Merged, the offset is no
// longer an immediate, so a valid kernel is refused.
// TARGET: sm_100a
// STOCK-FAILS: immarg operand has non-immediate parameter
// CHECK-DAG: tcgen05.ld.sync.aligned.16x32bx2.x1.b32 {{.*}}, 16;
// CHECK-DAG: tcgen05.ld.sync.aligned.16x32bx2.x1.b32 {{.*}}, 32;
llvm.func @k(%out: !llvm.ptr<1>, %address: i32, %wide: i1) attributes {nvvm.kernel} {
  %tile = llvm.inttoptr %address : i32 to !llvm.ptr<6>
  llvm.cond_br %wide, ^left, ^right
^left:
  %far = llvm.mlir.constant(32 : i64) : i64
  %a = nvvm.tcgen05.ld %tile, %far {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : i32
  llvm.br ^join(%a : i32)
^right:
  %near = llvm.mlir.constant(16 : i64) : i64
  %b = nvvm.tcgen05.ld %tile, %near {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : i32
  llvm.br ^join(%b : i32)
^join(%r: i32):
  nvvm.tcgen05.wait <load>
  llvm.store %r, %out : i32, !llvm.ptr<1>
  llvm.return
}
