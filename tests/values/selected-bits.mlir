// values-llvm: values: in thread 0, %v5 has 0x80000000 from byte 0 on, and 0x0 on the host
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 24704] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1  {alignment = 4 : i64} : !llvm.ptr<1> -> f32
  %v3 = arith.constant 0x0 : f32
  %v4 = arith.cmpf olt, %v2, %v3 : f32
  %v5 = "arith.select"(%v4, %v2, %v3) : (i1, f32, f32) -> f32
  %v6 = "arith.bitcast"(%v5) : (f32) -> i32
  %v7 = arith.cmpf uno, %v5, %v5 : f32
  %v8 = arith.constant 2147483647 : i32
  %v9 = "arith.select"(%v7, %v8, %v6) : (i1, i32, i32) -> i32
  // SHOWS: %v5 0 4
  %v10 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v9, %v10  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  llvm.return
}
