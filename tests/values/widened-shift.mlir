// values-llvm: values: in thread 8, %v14 has 0x8000 from byte 0 on, and 0xffff8000 on the host
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 4992] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v2 = llvm.load  %v1  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v3 = arith.constant 15 : i16
  %v4 = "arith.extsi"(%v2) : (i16) -> i32
  %v5 = "arith.extui"(%v3) : (i16) -> i32
  %v6 = "arith.shli"(%v4, %v5) : (i32, i32) -> i32
  %v7 = "arith.trunci"(%v6) : (i32) -> i16
  %v8 = "arith.extsi"(%v7) : (i16) -> i32
  %v9 = arith.cmpi eq, %v6, %v8 : i32
  %v10 = arith.shli %v2, %v3 overflow<nsw> : i16
  %v11 = "arith.extsi"(%v10) : (i16) -> i32
  %v12 = llvm.getelementptr %in[%thread, 8832] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v13 = llvm.load  %v12  {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %v14 = "arith.select"(%v9, %v11, %v13) : (i1, i32, i32) -> i32
  // SHOWS: %v14 0 4
  %v15 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v14, %v15  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  llvm.return
}
