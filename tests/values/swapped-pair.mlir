// values-llvm: refused: nvvm-opt crashed (signal: 6 (SIGABRT)): LLVM ERROR: Cannot select: v2i32 = bswap 
// TARGET: sm_100
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 8256] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v2 = llvm.load  %v1  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xi32>
  %v3 = "llvm.intr.bswap"(%v2) : (vector<4xi32>) -> vector<4xi32>
  // SHOWS: %v3 0 16
  %v4 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  llvm.store  %v3, %v4  {alignment = 16 : i64} : vector<4xi32>, !llvm.ptr<1>
  llvm.return
}
