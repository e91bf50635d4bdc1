// values-mlir: refused: nvvm-opt crashed (signal: 6 (SIGABRT)): LLVM ERROR: Cannot select: v2bf16 = scalar_to_vector 
// TARGET: sm_80
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 16608] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> vector<3xbf16>
  %v3 = llvm.getelementptr %in[%thread, 16544] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v4 = llvm.load  %v3  {alignment = 8 : i64} : !llvm.ptr<1> -> vector<3xbf16>
  %v5 = "arith.bitcast"(%v2) : (vector<3xbf16>) -> vector<3xi16>
  %v6 = arith.cmpf uno, %v2, %v2 : vector<3xbf16>
  %v7 = arith.constant dense<32767> : vector<3xi16>
  %v8 = "arith.select"(%v6, %v7, %v5) : (vector<3xi1>, vector<3xi16>, vector<3xi16>) -> vector<3xi16>
  %v9 = "arith.bitcast"(%v8) : (vector<3xi16>) -> vector<3xbf16>
  %v10 = "arith.bitcast"(%v4) : (vector<3xbf16>) -> vector<3xi16>
  %v11 = arith.cmpf uno, %v4, %v4 : vector<3xbf16>
  %v12 = arith.constant dense<32767> : vector<3xi16>
  %v13 = "arith.select"(%v11, %v12, %v10) : (vector<3xi1>, vector<3xi16>, vector<3xi16>) -> vector<3xi16>
  %v14 = "arith.bitcast"(%v13) : (vector<3xi16>) -> vector<3xbf16>
  %v15 = arith.constant dense<0.00000000000000000e0> : vector<3xbf16>
  %v16 = "arith.maxnumf"(%v9, %v14) : (vector<3xbf16>, vector<3xbf16>) -> vector<3xbf16>
  %v17 = "arith.addf"(%v16, %v15) : (vector<3xbf16>, vector<3xbf16>) -> vector<3xbf16>
  %v18 = llvm.getelementptr %in[%thread, 17376] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v19 = llvm.load  %v18  {alignment = 2 : i64} : !llvm.ptr<1> -> bf16
  %v20 = vector.reduction <mul>, %v17, %v19 : vector<3xbf16> into bf16
  %v21 = "arith.bitcast"(%v20) : (bf16) -> i16
  %v22 = arith.cmpf uno, %v20, %v20 : bf16
  %v23 = arith.constant 32767 : i16
  %v24 = "arith.select"(%v22, %v23, %v21) : (i1, i16, i16) -> i16
  // SHOWS: %v20 0 2
  %v25 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  llvm.store  %v24, %v25  {alignment = 2 : i64} : i16, !llvm.ptr<1>
  llvm.return
}
