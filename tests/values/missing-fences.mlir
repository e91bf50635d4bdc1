// values-llvm: refused: nvvm-opt crashed (signal: 6 (SIGABRT)): LLVM ERROR: Unsupported scope "Thread" for seq_cst fence.
// TARGET: sm_80
llvm.mlir.global internal @program_memory17() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v16 = arith.constant 32 : i32
  %v18 = llvm.mlir.addressof @program_memory17 : !llvm.ptr<3>
  %own3 = llvm.getelementptr %v18[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<32 x i8>
  %v19 = llvm.getelementptr %in[%thread, 192] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own3, %v19, %v16) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 12768] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v3 = "arith.trunci"(%v2) : (i64) -> i32
  %v4 = arith.constant 16 : i32
  %v5 = "arith.remui"(%v3, %v4) : (i32, i32) -> i32
  %v6 = llvm.getelementptr %own3[%v5] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<2 x i8>
  %v7 = llvm.getelementptr %in[%thread, 20896] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v8 = llvm.load  %v7  {alignment = 2 : i64} : !llvm.ptr<1> -> bf16
  %v9 = "arith.bitcast"(%v8) : (bf16) -> i16
  %v10 = arith.cmpf uno, %v8, %v8 : bf16
  %v11 = arith.constant 32767 : i16
  %v12 = "arith.select"(%v10, %v11, %v9) : (i1, i16, i16) -> i16
  %v13 = "arith.bitcast"(%v12) : (i16) -> bf16
  llvm.store  %v13, %v6 atomic syncscope("block") monotonic {alignment = 2 : i64} : bf16, !llvm.ptr<3>
  llvm.fence syncscope("singlethread") seq_cst
  // SHOWS: %own3 0 32
  %v14 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v15 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v14, %own3, %v15) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<3>, i32) -> ()
  llvm.return
}
