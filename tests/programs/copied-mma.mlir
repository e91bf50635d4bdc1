// ours without convergence: split: lanes 3 and 6 meet at `mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.rz` in the source, but not in the PTX
//| (target sm_90 9.5)
//| (variant mma.sync (shape m8n8k4) (type_a f64) (type_b f64) (type_c f64) (overflow wrapped) (type_d f64) (layout_a row) (layout_b col) (rounding rz) (a f64) (b f64) (c f64 f64))
//| (kernel (
//|   (if structured overlaps lane 4 (
//|     (store (shared 0 volatile) lane)) else ())
//|   (op 0 built (input0 input1 input2 input3) ())
//|   (if structured overlaps lane 4 (
//|     (store (shared 0 volatile) v0)) else ())))
llvm.func @k(%inputs: !llvm.ptr<1>, %all_scratch: !llvm.ptr<1>, %all_global: !llvm.ptr<1>, %all_shared: !llvm.ptr<3>, %p0: i32, %p1: i32, %p2: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
  %lane = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.laneid"() : () -> i32
  %scratch = llvm.getelementptr %all_scratch[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16384 x i8>
  %global = llvm.getelementptr %all_global[%lane] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  %shared = llvm.getelementptr %all_shared[%lane] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<64 x i8>
  %v1 = llvm.mlir.constant(4 : i32) : i32
  %v3 = llvm.mlir.constant(0 : i32) : i32
  %v5 = llvm.getelementptr %inputs[1024] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v6 = llvm.load volatile %v5 : !llvm.ptr<1> -> f64 // input 0
  %v7 = llvm.getelementptr %inputs[2048] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v8 = llvm.load volatile %v7 : !llvm.ptr<1> -> f64 // input 1
  %v9 = llvm.getelementptr %inputs[3072] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v10 = llvm.load volatile %v9 : !llvm.ptr<1> -> f64 // input 2
  %v11 = llvm.getelementptr %inputs[4096] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8
  %v12 = llvm.load volatile %v11 : !llvm.ptr<1> -> f64 // input 3
  %v2 = llvm.and %lane, %v1 : i32
  %v4 = llvm.icmp "ne" %v2, %v3 : i32
  scf.if %v4 -> () {
  llvm.store volatile %lane, %shared : i32, !llvm.ptr<3>
  scf.yield 
  } else {
  scf.yield 
  }
  %o13_0 = "llvm.inline_asm"(%v6, %v8, %v10, %v12) {asm_string = "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.rz {$0, $1}, {$2}, {$3}, {$4, $5};", constraints = "=d,=d,d,d,d,d", has_side_effects = unit} : (f64, f64, f64, f64) -> (!llvm.struct<(f64, f64)>)
  %o13_1 = "llvm.extractvalue"(%o13_0) {position = array<i64: 0>} : (!llvm.struct<(f64, f64)>) -> (f64)
  %o13_2 = "llvm.extractvalue"(%o13_0) {position = array<i64: 1>} : (!llvm.struct<(f64, f64)>) -> (f64)
  %v14 = llvm.and %lane, %v1 : i32
  %v15 = llvm.icmp "ne" %v14, %v3 : i32
  scf.if %v15 -> () {
  llvm.store volatile %lane, %shared : i32, !llvm.ptr<3>
  scf.yield 
  } else {
  scf.yield 
  }
  llvm.return
}
