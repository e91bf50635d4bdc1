// values-llvm: values: in thread 5, %v17 has 0x11 from byte 16 on, and 0x0 on the host
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 13216] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v3 = arith.constant 32768 : i64
  %v4 = llvm.getelementptr %in[%thread, 12672] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v5 = llvm.load  %v4  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v6 = arith.constant 0 : i64
  %v7 = "vector.from_elements"(%v2, %v3, %v5, %v6) : (i64, i64, i64, i64) -> vector<4xi64>
  %v8 = arith.constant 17 : i64
  %v9 = arith.constant 2 : i32
  %v10 = "llvm.insertelement"(%v7, %v8, %v9) : (vector<4xi64>, i64, i32) -> vector<4xi64>
  %v11 = llvm.getelementptr %in[%thread, 13024] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v12 = llvm.load  %v11  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xi64>
  %v13 = "arith.shrsi"(%v10, %v12) : (vector<4xi64>, vector<4xi64>) -> vector<4xi64>
  %v14 = arith.constant dense<64> : vector<4xi64>
  %v15 = arith.cmpi ult, %v12, %v14 : vector<4xi64>
  %v16 = arith.constant dense<0> : vector<4xi64>
  %v17 = "arith.select"(%v15, %v13, %v16) : (vector<4xi1>, vector<4xi64>, vector<4xi64>) -> vector<4xi64>
  // SHOWS: %v17 0 32
  %v18 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  llvm.store  %v17, %v18  {alignment = 16 : i64} : vector<4xi64>, !llvm.ptr<1>
  llvm.return
}
