// values-llvm: refused: nvvm-opt crashed (signal: 11 (SIGSEGV)): 
// TARGET: sm_90
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v1 = llvm.getelementptr %in[%thread, 9152] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1 atomic syncscope("singlethread") acquire {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  // SHOWS: %v2 0 4
  %v3 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v2, %v3  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  llvm.return
}
