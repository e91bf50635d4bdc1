// values-mlir: values: in thread 0, %own1 has 0xbde2f0e from byte 24 on, and 0xde0bde2f0e on the host
// TARGET: sm_100
llvm.mlir.global internal @program_memory23() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v22 = arith.constant 32 : i32
  %v24 = llvm.mlir.addressof @program_memory23 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v24[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v25 = llvm.getelementptr %in[%thread, 288] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v25, %v22) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 12384] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v2 = llvm.load  %v1  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v3 = "arith.trunci"(%v2) : (i64) -> i32
  %v4 = arith.constant 8 : i32
  %v5 = "arith.remui"(%v3, %v4) : (i32, i32) -> i32
  %v6 = llvm.getelementptr %own1[%v5] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v7 = arith.constant 0 : i8
  %v8 = "arith.extui"(%v7) : (i8) -> i32
  %v9 = "arith.bitcast"(%v8) : (i32) -> f32
  %v10 = llvm.getelementptr %in[%thread, 768] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v11 = llvm.load  %v10  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v12 = "arith.extui"(%v11) : (i8) -> i32
  %v13 = "arith.bitcast"(%v12) : (i32) -> f32
  llvm.store  %v9, %v6  {alignment = 4 : i64} : f32, !llvm.ptr<1>
  %v14 = llvm.atomicrmw fadd %v6, %v13 syncscope("cluster") acquire {alignment = 4 : i64} : !llvm.ptr<1>, f32
  %v15 = "arith.bitcast"(%v14) : (f32) -> i32
  %v16 = arith.cmpf uno, %v14, %v14 : f32
  %v17 = arith.constant 2147483647 : i32
  %v18 = "arith.select"(%v16, %v17, %v15) : (i1, i32, i32) -> i32
  // SHOWS: %v14 0 4
  %v19 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v18, %v19  {alignment = 4 : i64} : i32, !llvm.ptr<1>
  // SHOWS: %own1 256 32
  %v20 = llvm.getelementptr %out[%thread, 256] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v21 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v20, %own1, %v21) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}
