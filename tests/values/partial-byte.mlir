// values-llvm: values: in thread 3, %v4 has 0x2010100010000 from byte 0 on, and 0x10100010000 on the host
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 4096] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v2 = llvm.load  %v1  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v3 = "llvm.bitcast"(%v2) : (i16) -> vector<16xi1>
  %v4 = vector.shuffle %v3, %v3 [0, 1, 2, 3, 4, 5, 6] : vector<16xi1>, vector<16xi1>
  %v5 = "arith.extui"(%v4) : (vector<7xi1>) -> vector<7xi8>
  // SHOWS: %v4 0 8
  %v6 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v5, %v6  {alignment = 8 : i64} : vector<7xi8>, !llvm.ptr<1>
  llvm.return
}
