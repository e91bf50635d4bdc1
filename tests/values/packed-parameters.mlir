// values-llvm: finding: 2 bytes at offset 64 lie outside the thread's stack, which has 64
// TARGET: sm_100
llvm.func  @program_helper6(%v7: vector<3xi7>, %v8: vector<3xi7>, %in: !llvm.ptr<1>, %own1: !llvm.ptr<1>, %thread: i32) -> vector<3xi7> attributes {no_inline} {
  %v9 = llvm.getelementptr %in[%thread, 832] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v10 = llvm.load  %v9  {alignment = 4 : i64} : !llvm.ptr<1> -> vector<3xi8>
  %v11 = llvm.getelementptr %in[%thread, 224] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v12 = llvm.load  %v11  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v13 = "arith.trunci"(%v12) : (i8) -> i2
  %v14 = "arith.extui"(%v13) : (i2) -> i32
  %v15 = arith.constant 15 : i32
  %v16 = "arith.remui"(%v14, %v15) : (i32, i32) -> i32
  %v17 = llvm.getelementptr %own1[%v16] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  llvm.store  %v10, %v17  {alignment = 2 : i64} : vector<3xi8>, !llvm.ptr<1>
  llvm.return %v7 : vector<3xi7>
}
llvm.mlir.global internal @program_memory24() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v23 = arith.constant 32 : i32
  %v25 = llvm.mlir.addressof @program_memory24 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v25[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v26 = llvm.getelementptr %in[%thread, 320] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v26, %v23) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 736] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v2 = llvm.load  %v1  {alignment = 4 : i64} : !llvm.ptr<1> -> vector<3xi8>
  %v3 = "arith.trunci"(%v2) : (vector<3xi8>) -> vector<3xi7>
  %v4 = arith.constant dense<127> : vector<3xi7>
  %v5 = "arith.maxsi"(%v3, %v4) : (vector<3xi7>, vector<3xi7>) -> vector<3xi7>
  %v18 = llvm.call @program_helper6(%v5, %v5, %in, %own1, %thread) : (vector<3xi7>, vector<3xi7>, !llvm.ptr<1>, !llvm.ptr<1>, i32) -> vector<3xi7>
  %v19 = "arith.extui"(%v18) : (vector<3xi7>) -> vector<3xi8>
  // SHOWS: %v18 0 4
  %v20 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v19, %v20  {alignment = 4 : i64} : vector<3xi8>, !llvm.ptr<1>
  // SHOWS: %own1 256 32
  %v21 = llvm.getelementptr %out[%thread, 256] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v22 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v21, %own1, %v22) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}
