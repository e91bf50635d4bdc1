// values-llvm: values: in thread 0, %v4 has 0xef200000 from byte 0 on, and 0xc3920000 on the host
// TARGET: sm_75
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 24928] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1  {alignment = 4 : i64} : !llvm.ptr<1> -> f32
  %v3 = arith.constant 0x44490000 : f32
  %v4 = "llvm.frem"(%v2, %v3) : (f32, f32) -> f32
  %v5 = "arith.bitcast"(%v4) : (f32) -> i32
  %v6 = arith.cmpf uno, %v4, %v4 : f32
  %v7 = arith.constant 2147483647 : i32
  %v8 = "arith.select"(%v6, %v7, %v5) : (i1, i32, i32) -> i32
  // SHOWS: %v4 0 4
  %v9 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v8, %v9  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  llvm.return
}
