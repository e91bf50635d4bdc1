// values-mlir: values: in thread 24, %v12 has 0xffff from byte 0 on, and 0x7fff on the host
// TARGET: sm_80
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 4288] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v2 = llvm.load  %v1  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v3 = llvm.getelementptr %in[%thread, 640] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v4 = llvm.load  %v3  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v5 = "arith.extui"(%v4) : (i8) -> i32
  %v6 = arith.constant 4 : i32
  %v7 = "arith.remui"(%v5, %v6) : (i32, i32) -> i32
  %v8 = arith.constant 0 : i32
  %v9 = arith.constant 1 : i32
  %v12 = scf.for %v10 = %v8 to %v7 step %v9 iter_args(%v11 = %v2) -> i16 : i32 {
  %v13 = "llvm.bitcast"(%v11) : (i16) -> bf16
  %v14 = llvm.getelementptr %in[%thread, 4480] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v15 = llvm.load  %v14  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v16 = "arith.bitcast"(%v13) : (bf16) -> i16
  %v17 = arith.cmpf uno, %v13, %v13 : bf16
  %v18 = arith.constant 32767 : i16
  %v19 = "arith.select"(%v17, %v18, %v16) : (i1, i16, i16) -> i16
  // SHOWS: %v13 0 2
  %v20 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  llvm.store  %v19, %v20  {alignment = 2 : i64} : i16, !llvm.ptr<1>
  scf.yield %v15 : i16
  }
  // SHOWS: %v12 128 2
  %v21 = llvm.getelementptr %out[%thread, 128] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  llvm.store  %v12, %v21  {alignment = 2 : i64} : i16, !llvm.ptr<1>
  llvm.return
}
