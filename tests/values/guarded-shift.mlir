// values-llvm: values: in thread 62, %v11 has 0x52fdd3d978db310a from byte 0 on, and 0x0 on the host
// TARGET: sm_80
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 13056] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v3 = arith.constant 3243203225647894261 : i64
  %v4 = "llvm.intr.usub.sat"(%v2, %v3) : (i64, i64) -> i64
  %v5 = llvm.getelementptr %in[%thread, 12320] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v6 = llvm.load  %v5  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v7 = "arith.shli"(%v4, %v6) : (i64, i64) -> i64
  %v8 = arith.constant 64 : i64
  %v9 = arith.cmpi ult, %v6, %v8 : i64
  %v10 = arith.constant 0 : i64
  %v11 = "arith.select"(%v9, %v7, %v10) : (i1, i64, i64) -> i64
  // SHOWS: %v11 0 8
  %v12 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v11, %v12  {alignment = 8 : i64} : i64, !llvm.ptr<1>
  llvm.return
}
