// values-llvm: refused: nvvm-opt crashed (signal: 6 (SIGABRT)): LLVM ERROR: unsupported library call operation
// TARGET: sm_80
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 12544] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v2 = llvm.load  %v1  {alignment = 16 : i64} : !llvm.ptr<1> -> i128
  %v3 = llvm.getelementptr %in[%thread, 12704] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v4 = llvm.load  %v3  {alignment = 16 : i64} : !llvm.ptr<1> -> i128
  %v5 = arith.constant 996124179980315787282 : i128
  %v6 = "vector.from_elements"(%v2, %v4, %v5) : (i128, i128, i128) -> vector<3xi128>
  %v7 = llvm.getelementptr %in[%thread, 13088] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v8 = llvm.load  %v7  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<3xi128>
  %v9 = vector.shuffle %v6, %v8 [0, 0] : vector<3xi128>, vector<3xi128>
  %v10 = llvm.getelementptr %in[%thread, 12512] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v11 = llvm.load  %v10  {alignment = 16 : i64} : !llvm.ptr<1> -> i128
  %v12 = vector.reduction <and>, %v9, %v11 : vector<2xi128> into i128
  %v13 = "arith.uitofp"(%v12) : (i128) -> f64
  %v14 = "arith.bitcast"(%v13) : (f64) -> i64
  %v15 = arith.cmpf uno, %v13, %v13 : f64
  %v16 = arith.constant 18444492273895866368 : i64
  %v17 = "arith.select"(%v15, %v16, %v14) : (i1, i64, i64) -> i64
  // SHOWS: %v13 0 8
  %v18 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v17, %v18  {alignment = 8 : i64} : i64, !llvm.ptr<1>
  llvm.return
}
