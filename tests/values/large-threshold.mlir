// values-mlir: values: in thread 46, %v24 has 0x17 from byte 0 on, and 0x0 on the host
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 20992] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v2 = llvm.load  %v1  {alignment = 2 : i64} : !llvm.ptr<1> -> bf16
  %v3 = llvm.getelementptr %in[%thread, 12352] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v4 = llvm.load  %v3  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v5 = "arith.trunci"(%v4) : (i64) -> i32
  %v6 = arith.constant 4 : i32
  %v7 = "arith.remui"(%v5, %v6) : (i32, i32) -> i32
  %v8 = arith.constant 0 : i32
  %v9 = arith.constant 1 : i32
  %v13, %v12 = scf.while (%v10 = %v8, %v11 = %v2) : (i32, bf16) -> (i32, bf16) {
  %v16 = "math.floor"(%v11) : (bf16) -> bf16
  %v17 = arith.cmpi ult, %v10, %v7 : i32
  %v18 = "arith.addi"(%v10, %v9) : (i32, i32) -> i32
  scf.condition(%v17) %v18, %v16 : i32, bf16
  } do {
  ^bb0(%v14: i32, %v15: bf16):
  scf.yield %v14, %v15 : i32, bf16
  }
  %v19 = arith.constant 0x7F7F : bf16
  %v20 = arith.cmpf oge, %v12, %v19 : bf16
  %v21 = llvm.getelementptr %in[%thread, 9184] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v22 = llvm.load  %v21  {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %v23 = arith.constant 23 : i32
  %v24 = "arith.select"(%v20, %v22, %v23) : (i1, i32, i32) -> i32
  // SHOWS: %v24 0 4
  %v25 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v24, %v25  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  llvm.return
}
