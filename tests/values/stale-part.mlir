// values-llvm: values: in thread 0, %v24 has 0xda from byte 0 on, and 0xff on the host
// TARGET: sm_75
llvm.mlir.global internal @program_memory9() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<512 x i8>
llvm.mlir.global internal @program_memory29() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v28 = arith.constant 32 : i32
  %v30 = llvm.mlir.addressof @program_memory29 : !llvm.ptr<3>
  %own3 = llvm.getelementptr %v30[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<32 x i8>
  %v31 = llvm.getelementptr %in[%thread, 640] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own3, %v31, %v28) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 4992] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v2 = llvm.load  %v1  {alignment = 2 : i64} : !llvm.ptr<1> -> i16
  %v3 = "arith.extui"(%v2) : (i16) -> i32
  %v4 = arith.constant 32 : i32
  %v5 = "arith.remui"(%v3, %v4) : (i32, i32) -> i32
  %v6 = llvm.getelementptr %own3[%v5] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<1 x i8>
  %v7 = llvm.load  %v6  {alignment = 1 : i64} : !llvm.ptr<3> -> i8
  %v8 = arith.constant 218 : i8
  %v10 = llvm.mlir.addressof @program_memory9 : !llvm.ptr<1>
  %v11 = arith.constant 63 : i32
  %v12 = "arith.andi"(%thread, %v11) : (i32, i32) -> i32
  %v13 = llvm.getelementptr %v10[%v12] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v14 = "arith.extui"(%v8) : (i8) -> i64
  llvm.store  %v14, %v13  {alignment = 8 : i64} : i64, !llvm.ptr<1>
  gpu.barrier //~
  //~ llvm.call @meet() : () -> ()
  %v15 = llvm.mlir.addressof @program_memory9 : !llvm.ptr<1>
  %v16 = arith.constant 24 : i32
  %v17 = "arith.andi"(%thread, %v16) : (i32, i32) -> i32
  %v18 = llvm.getelementptr %v15[%v17] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v19 = llvm.atomicrmw umax %v18, %v7  monotonic {alignment = 1 : i64} : !llvm.ptr<1>, i8
  gpu.barrier //~
  //~ llvm.call @meet() : () -> ()
  %v20 = llvm.mlir.addressof @program_memory9 : !llvm.ptr<1>
  %v21 = arith.constant 24 : i32
  %v22 = "arith.andi"(%thread, %v21) : (i32, i32) -> i32
  %v23 = llvm.getelementptr %v20[%v22] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v24 = llvm.load  %v23  {alignment = 8 : i64} : !llvm.ptr<1> -> i8
  // SHOWS: %v24 0 1
  %v25 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  llvm.store  %v24, %v25  {alignment = 1 : i64} : i8, !llvm.ptr<1>
  // SHOWS: %own3 64 32
  %v26 = llvm.getelementptr %out[%thread, 64] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v27 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v26, %own3, %v27) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<3>, i32) -> ()
  llvm.return
}
