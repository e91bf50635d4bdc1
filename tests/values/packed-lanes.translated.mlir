// values-mlir: refused: MLIR failed, and did not say why, in this `llvm.bitcast`
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 8864] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> vector<2xi32>
  %v3 = "arith.trunci"(%v2) : (vector<2xi32>) -> vector<2xi24>
  %v4 = arith.constant dense<9> : vector<2xi24>
  %v5 = vector.shuffle %v3, %v4 [2, 3] : vector<2xi24>, vector<2xi24>
  %v6 = "llvm.bitcast"(%v5) : (vector<2xi24>) -> vector<3xf16> //~
  //~ %frozen = llvm.freeze %v5 : vector<2xi24>
  //~ %v6 = "llvm.bitcast"(%frozen) : (vector<2xi24>) -> vector<3xf16>
  %v7 = "arith.bitcast"(%v6) : (vector<3xf16>) -> vector<3xi16>
  %v8 = arith.cmpf uno, %v6, %v6 : vector<3xf16>
  %v9 = arith.constant dense<32767> : vector<3xi16>
  %v10 = "arith.select"(%v8, %v9, %v7) : (vector<3xi1>, vector<3xi16>, vector<3xi16>) -> vector<3xi16>
  // SHOWS: %v6 0 8
  %v11 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  llvm.store  %v10, %v11  {alignment = 8 : i64} : vector<3xi16>, !llvm.ptr<1>
  llvm.return
}
