// values-llvm: values: in thread 24, %v6 has 0x1 from byte 0 on, and 0x0 on the host
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 128] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v2 = llvm.load  %v1  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v3 = "llvm.bitcast"(%v2) : (i8) -> vector<8xi1>
  %v4 = vector.shuffle %v3, %v3 [0, 1, 2, 3, 4, 5, 6] : vector<8xi1>, vector<8xi1>
  %v5 = "arith.extui"(%v4) : (vector<7xi1>) -> vector<7xi16>
  %v6 = vector.reduction <maxui>, %v5 : vector<7xi16> into i16
  // SHOWS: %v6 0 2
  %v7 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  llvm.store  %v6, %v7  {alignment = 2 : i64} : i16, !llvm.ptr<1>
  llvm.return
}
