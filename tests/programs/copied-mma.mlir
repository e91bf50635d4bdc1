// ours without convergence: split: lanes 0 and 1 meet at `mma.sync.aligned.m8n8k32.row.col.satfinite.s32.s4.s4.s32` in the source, but not in the PTX
//| (target sm_80 9.0)
//| (variant mma.sync (shape m8n8k32) (type_a s4) (type_b s4) (type_c s32) (overflow satfinite) (type_d s32) (layout_a row) (layout_b col) (a i32) (b i32) (c i32 i32))
//| (helper llvm true (
//|   (op 0 built (input0 input1 input2 input3) ())
//|   (store (shared 0 plain) v2)))
//| (kernel (
//|   (loop plain p2 () (
//|     (call v1 0 v2)
//|     (if plain below lane p0 (
//|       (store (global 1 volatile) v1)) else ())))))
llvm.func internal @k_0(%argument: i32, %inputs: !llvm.ptr<1>, %scratch: !llvm.ptr<1>, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>, %lane: i32, %p0: i32, %p1: i32, %p2: i32) -> i32 attributes {} {
  %v1 = llvm.getelementptr %inputs[1024] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v2 = llvm.load volatile %v1 : !llvm.ptr<1> -> i32 // input 0
  %v3 = llvm.getelementptr %inputs[2048] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v4 = llvm.load volatile %v3 : !llvm.ptr<1> -> i32 // input 1
  %v5 = llvm.getelementptr %inputs[3072] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v6 = llvm.load volatile %v5 : !llvm.ptr<1> -> i32 // input 2
  %v7 = llvm.getelementptr %inputs[4096] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v8 = llvm.load volatile %v7 : !llvm.ptr<1> -> i32 // input 3
  %o9_0 = "nvvm.mma.sync"(%v2, %v4, %v6, %v8) {shape = #nvvm.shape<m = 8, n = 8, k = 32>, intOverflowBehavior = #nvvm.mma_int_overflow<satfinite>, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, multiplicandAPtxType = #nvvm.mma_type<s4>, multiplicandBPtxType = #nvvm.mma_type<s4>, operandSegmentSizes = array<i32: 1, 1, 2>} : (i32, i32, i32, i32) -> (!llvm.struct<(i32, i32)>)
  %o9_1 = "llvm.extractvalue"(%o9_0) {position = array<i64: 0>} : (!llvm.struct<(i32, i32)>) -> (i32)
  %o9_2 = "llvm.extractvalue"(%o9_0) {position = array<i64: 1>} : (!llvm.struct<(i32, i32)>) -> (i32)
  llvm.store %p1, %shared : i32, !llvm.ptr<3>
  llvm.return %argument : i32
}
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v4 = llvm.mlir.constant(0 : i32) : i32
  %v8 = llvm.mlir.constant(1 : i32) : i32
  %v15 = llvm.getelementptr %global[4] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  llvm.br ^head1(%p0, %v4 : i32, i32)
^head1(%v5: i32, %v6: i32):
  %v7 = llvm.icmp "ult" %v6, %p2 : i32
  %v9 = llvm.add %v6, %v8 : i32
  llvm.cond_br %v7, ^body2, ^end3(%v5 : i32)
^body2:
  %v10 = llvm.call @k_0(%p1, %inputs, %scratch, %global, %shared, %lane, %p0, %p1, %p2) : (i32, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<1>, !llvm.ptr<3>, i32, i32, i32, i32) -> i32
  %v11 = llvm.icmp "ult" %lane, %p0 : i32
  llvm.cond_br %v11, ^then12, ^else13
^then12:
  llvm.store volatile %v10, %v15 : i32, !llvm.ptr<1>
  llvm.br ^join14
^else13:
  llvm.br ^join14
^join14:
  llvm.br ^head1(%v10, %v9 : i32, i32)
^end3(%v16: i32):
  llvm.return
}
