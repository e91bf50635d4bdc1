// values-llvm: values: in thread 0, %v7 has 0x0 from byte 0 on, and 0xb92d79c64184d26d on the host
// TARGET: sm_100
llvm.mlir.global internal @program_memory16() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v15 = arith.constant 32 : i32
  %v17 = llvm.mlir.addressof @program_memory16 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v17[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v18 = llvm.getelementptr %in[%thread, 896] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v18, %v15) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.addrspacecast %own1 : !llvm.ptr<1> to !llvm.ptr<0>
  %v2 = arith.constant 0 : i32
  %v3 = llvm.getelementptr %v1[%v2] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<16 x i8>
  %v4 = arith.constant dense<[0, 1]> : vector<2xi1>
  %v5 = llvm.getelementptr %in[%thread, 29056] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  %v6 = llvm.load  %v5  {alignment = 16 : i64} : !llvm.ptr<1> -> vector<2xf64>
  %v7 = llvm.intr.masked.load %v3, %v4, %v6 {alignment = 16 : i32} : (!llvm.ptr<0>, vector<2xi1>, vector<2xf64>) -> vector<2xf64>
  %v8 = "arith.bitcast"(%v7) : (vector<2xf64>) -> vector<2xi64>
  %v9 = arith.cmpf uno, %v7, %v7 : vector<2xf64>
  %v10 = arith.constant dense<18444492273895866368> : vector<2xi64>
  %v11 = "arith.select"(%v9, %v10, %v8) : (vector<2xi1>, vector<2xi64>, vector<2xi64>) -> vector<2xi64>
  // SHOWS: %v7 0 16
  %v12 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  llvm.store  %v11, %v12  {alignment = 16 : i64} : vector<2xi64>, !llvm.ptr<1>
  // SHOWS: %own1 1024 32
  %v13 = llvm.getelementptr %out[%thread, 1024] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v14 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v13, %own1, %v14) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}
