// values-llvm: refused: nvvm-opt crashed (signal: 11 (SIGSEGV)): 
// TARGET: sm_75
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 8576] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1  {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %v3 = "arith.trunci"(%v2) : (i32) -> i24
  %v4 = arith.constant 8388608 : i24
  %v5 = "vector.from_elements"(%v3, %v4) : (i24, i24) -> vector<2xi24>
  %v6 = llvm.getelementptr %in[%thread, 8416] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v7 = llvm.load  %v6  {alignment = 8 : i64} : !llvm.ptr<1> -> vector<2xi32>
  %v8 = "arith.trunci"(%v7) : (vector<2xi32>) -> vector<2xi24>
  %v9 = vector.shuffle %v5, %v8 [1, 1] : vector<2xi24>, vector<2xi24>
  %v10 = arith.constant dense<[8388607, 2]> : vector<2xi24>
  %v11 = "llvm.sub"(%v9, %v10) : (vector<2xi24>, vector<2xi24>) -> vector<2xi24>
  %v12 = "llvm.bitcast"(%v11) : (vector<2xi24>) -> vector<3xbf16>
  %v13 = "arith.bitcast"(%v12) : (vector<3xbf16>) -> vector<3xi16>
  %v14 = arith.cmpf uno, %v12, %v12 : vector<3xbf16>
  %v15 = arith.constant dense<32767> : vector<3xi16>
  %v16 = "arith.select"(%v14, %v15, %v13) : (vector<3xi1>, vector<3xi16>, vector<3xi16>) -> vector<3xi16>
  // SHOWS: %v12 0 8
  %v17 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v16, %v17  {alignment = 8 : i64} : vector<3xi16>, !llvm.ptr<1>
  llvm.return
}
