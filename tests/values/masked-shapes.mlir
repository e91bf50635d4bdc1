// values-mlir: refused: nvvm-opt crashed (signal: 6 (SIGABRT)): LLVM ERROR: Do not know how to scalarize the result of this operator!
// TARGET: sm_80
llvm.mlir.global internal @program_memory15() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v14 = arith.constant 32 : i32
  %v16 = llvm.mlir.addressof @program_memory15 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v16[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v17 = llvm.getelementptr %in[%thread, 480] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v17, %v14) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v1 = arith.constant 4 : i32
  %v2 = llvm.getelementptr %own1[%v1] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v3 = arith.constant dense<[1, 1, 0]> : vector<3xi1>
  %v4 = llvm.getelementptr %in[%thread, 24896] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v5 = llvm.load  %v4  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<3xf32>
  %v6 = llvm.intr.masked.load %v2, %v3, %v5 {alignment = 4 : i32} : (!llvm.ptr<1>, vector<3xi1>, vector<3xf32>) -> vector<3xf32>
  %v7 = "arith.bitcast"(%v6) : (vector<3xf32>) -> vector<3xi32>
  %v8 = arith.cmpf uno, %v6, %v6 : vector<3xf32>
  %v9 = arith.constant dense<2147483647> : vector<3xi32>
  %v10 = "arith.select"(%v8, %v9, %v7) : (vector<3xi1>, vector<3xi32>, vector<3xi32>) -> vector<3xi32>
  // SHOWS: %v6 0 16
  %v11 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  llvm.store  %v10, %v11  {alignment = 16 : i64} : vector<3xi32>, !llvm.ptr<1>
  // SHOWS: %own1 1024 32
  %v12 = llvm.getelementptr %out[%thread, 1024] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v13 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v12, %own1, %v13) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}
