// ours without one-copy: split: lanes 3 and 6 meet at `ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16` in the source, but not in the PTX
//| (target sm_100a 9.0)
//| (variant ldmatrix (src !llvm.ptr<3>) (shape m8n8) (elem b16) (transpose true) (num 2))
//| (variant ldmatrix (src !llvm.ptr) (shape m16n16) (elem b8) (transpose true) (num 2))
//| (helper func false (
//|   (op 1 built (input0) ())))
//| (kernel (
//|   (loop polled p2 (
//|     (call v2 0 v2)) (
//|     (if plain overlaps v0 4 (
//|       (store (shared 2 volatile) lane)) else (
//|       (load v0 (global 1 volatile))))
//|     (op 0 built (input0) ())))))
func.func private @k_0(%argument: i32, %inputs: !llvm.ptr<1>, %scratch: !llvm.ptr<1>, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %lane: i32, %p0: i32, %p1: i32, %p2: i32) -> i32 attributes {no_inline} {
  %v1 = llvm.getelementptr %inputs[16] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v2 = llvm.load volatile %v1 : !llvm.ptr<1> -> !llvm.ptr // input 0
  %o3_0 = "llvm.call_intrinsic"(%v2) {intrin = "llvm.nvvm.ldmatrix.sync.aligned.m16n16.x2.trans.b8", operandSegmentSizes = array<i32: 1, 0>, op_bundle_sizes = array<i32>} : (!llvm.ptr) -> (!llvm.struct<(i32, i32, i32, i32)>)
  %o3_1 = "llvm.extractvalue"(%o3_0) {position = array<i64: 0>} : (!llvm.struct<(i32, i32, i32, i32)>) -> (i32)
  %o3_2 = "llvm.extractvalue"(%o3_0) {position = array<i64: 1>} : (!llvm.struct<(i32, i32, i32, i32)>) -> (i32)
  %o3_3 = "llvm.extractvalue"(%o3_0) {position = array<i64: 2>} : (!llvm.struct<(i32, i32, i32, i32)>) -> (i32)
  %o3_4 = "llvm.extractvalue"(%o3_0) {position = array<i64: 3>} : (!llvm.struct<(i32, i32, i32, i32)>) -> (i32)
  func.return %argument : i32
}
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v1 = llvm.getelementptr %scratch[2056] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v5 = llvm.mlir.constant(0 : i32) : i32
  %v12 = llvm.mlir.constant(1 : i32) : i32
  %v14 = llvm.mlir.constant(4 : i32) : i32
  %v20 = llvm.getelementptr %shared[8] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
  %v21 = llvm.getelementptr %global[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v24 = llvm.getelementptr %inputs[24] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v25 = llvm.load volatile %v24 : !llvm.ptr<1> -> !llvm.ptr<3> // input 0
  llvm.store volatile %v5, %v1 : i32, !llvm.ptr<1>
  llvm.br ^head2(%lane, %p1, %v5 : i32, i32, i32)
^head2(%v6: i32, %v7: i32, %v8: i32):
  %v9 = llvm.load volatile %v1 : !llvm.ptr<1> -> i32
  %v10 = func.call @k_0(%v7, %inputs, %scratch, %global, %shared, %lane, %p0, %p1, %p2) : (i32, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<3>, i32, i32, i32, i32) -> i32
  %v11 = llvm.icmp "ult" %v9, %p2 : i32
  %v13 = llvm.add %v9, %v12 : i32
  llvm.store volatile %v13, %v1 : i32, !llvm.ptr<1>
  llvm.cond_br %v11, ^body3, ^end4(%v6, %v10 : i32, i32)
^body3:
  %v15 = llvm.and %v6, %v14 : i32
  %v16 = llvm.icmp "ne" %v15, %v5 : i32
  llvm.cond_br %v16, ^then17, ^else18
^then17:
  llvm.store volatile %lane, %v20 : i32, !llvm.ptr<3>
  llvm.br ^join19(%v6 : i32)
^else18:
  %v22 = llvm.load volatile %v21 : !llvm.ptr<1> -> i32
  llvm.br ^join19(%v22 : i32)
^join19(%v23: i32):
  %o26_0 = "nvvm.ldmatrix"(%v25) {num = 2 : i32, layout = #nvvm.mma_layout<col>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> (!llvm.struct<(i32, i32)>)
  %o26_1 = "llvm.extractvalue"(%o26_0) {position = array<i64: 0>} : (!llvm.struct<(i32, i32)>) -> (i32)
  %o26_2 = "llvm.extractvalue"(%o26_0) {position = array<i64: 1>} : (!llvm.struct<(i32, i32)>) -> (i32)
  llvm.br ^head2(%v23, %v10, %v13 : i32, i32, i32)
^end4(%v27: i32, %v28: i32):
  llvm.return
}
