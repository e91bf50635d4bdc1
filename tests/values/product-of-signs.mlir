// values-llvm: values: in thread 1, %v8 has 0x36 from byte 0 on, and 0xca on the host
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 12384] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v3 = arith.index_cast %v2 : i64 to index
  %v4 = vector.create_mask %v3 : vector<3xi1>
  %v5 = "arith.extsi"(%v4) : (vector<3xi1>) -> vector<3xi8>
  %v6 = llvm.getelementptr %in[%thread, 896] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v7 = llvm.load  %v6  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v8 = vector.reduction <mul>, %v5, %v7 : vector<3xi8> into i8
  // SHOWS: %v8 0 1
  %v9 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v8, %v9  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  llvm.return
}
