// values-llvm: refused: nvvm-opt crashed (signal: 6 (SIGABRT)): LLVM ERROR: Cannot select: v2i32 = scalar_to_vector 
// TARGET: sm_100
llvm.mlir.global internal @program_memory28() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v27 = arith.constant 32 : i32
  %v29 = llvm.mlir.addressof @program_memory28 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v29[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v30 = llvm.getelementptr %in[%thread, 160] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v30, %v27) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 256] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v2 = llvm.load  %v1  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v3 = "arith.trunci"(%v2) : (i8) -> i1
  %v4 = "arith.extui"(%v3) : (i1) -> i32
  %v5 = arith.constant 28 : i32
  %v6 = "arith.remui"(%v4, %v5) : (i32, i32) -> i32
  %v7 = llvm.getelementptr %own1[%v6] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v8 = llvm.load  %v7  {alignment = 1 : i64} : !llvm.ptr<1> -> vector<5xi8>
  %v9 = llvm.getelementptr %in[%thread, 320] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v10 = llvm.load  %v9  {alignment = 8 : i64} : !llvm.ptr<1> -> vector<5xi8>
  %v11 = arith.cmpi ult, %v8, %v10 : vector<5xi8>
  %v12 = llvm.getelementptr %in[%thread, 12608] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v13 = llvm.load  %v12  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<5xi64>
  %v14 = llvm.getelementptr %in[%thread, 12320] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v15 = llvm.load  %v14  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<5xi64>
  %v16 = "arith.select"(%v11, %v13, %v15) : (vector<5xi1>, vector<5xi64>, vector<5xi64>) -> vector<5xi64>
  %v17 = llvm.getelementptr %in[%thread, 4192] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v18 = llvm.load  %v17  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v19 = "arith.extui"(%v18) : (i16) -> i32
  %v20 = arith.constant 5 : i32
  %v21 = "arith.remui"(%v19, %v20) : (i32, i32) -> i32
  %v22 = "llvm.extractelement"(%v8, %v21) : (vector<5xi8>, i32) -> i8
  // SHOWS: %v16 0 64
  %v23 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<64 x i8>
  llvm.store  %v16, %v23  {alignment = 16 : i64} : vector<5xi64>, !llvm.ptr<1>
  // SHOWS: %v22 4096 1
  %v24 = llvm.getelementptr %out[%thread, 4096] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v22, %v24  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  // SHOWS: %own1 4160 32
  %v25 = llvm.getelementptr %out[%thread, 4160] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v26 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v25, %own1, %v26) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}
