// values-mlir: values: in thread 0, %v21 has 0x0 from byte 0 on, and 0x1 on the host
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 4832] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v2 = llvm.load  %v1  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v3 = llvm.getelementptr %in[%thread, 4096] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v4 = llvm.load  %v3  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v5 = "arith.extsi"(%v2) : (i16) -> i32
  %v6 = "arith.extsi"(%v4) : (i16) -> i32
  %v7 = "arith.subi"(%v5, %v6) : (i32, i32) -> i32
  %v8 = "arith.trunci"(%v7) : (i32) -> i16
  %v9 = "arith.extsi"(%v8) : (i16) -> i32
  %v10 = arith.cmpi eq, %v7, %v9 : i32
  %v11 = arith.subi %v2, %v4 overflow<nsw> : i16
  %v12 = "arith.extsi"(%v11) : (i16) -> i32
  %v13 = llvm.getelementptr %in[%thread, 8960] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v14 = llvm.load  %v13  {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %v15 = "arith.select"(%v10, %v12, %v14) : (i1, i32, i32) -> i32
  %v16 = arith.constant 2147483647 : i32
  %v17 = arith.constant 32 : i32
  %v18 = "arith.remui"(%v16, %v17) : (i32, i32) -> i32
  %v19 = "arith.shli"(%v15, %v18) : (i32, i32) -> i32
  %v20 = "arith.uitofp"(%v19) : (i32) -> f16
  %v21 = "math.isinf"(%v20) : (f16) -> i1 //~
  //~ %v22 = "llvm.intr.is.fpclass"(%v20) <{bit = 516 : i32}> : (f16) -> i1
  //~ %v21 = builtin.unrealized_conversion_cast %v22 : i1 to i1
  %v23 = "arith.extui"(%v21) : (i1) -> i8
  // SHOWS: %v21 0 1
  %v24 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v23, %v24  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  llvm.return
}
