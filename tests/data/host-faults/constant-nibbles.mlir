// values-mlir: unreadable: the host cannot run it: lli crashed (signal: 11 (SIGSEGV)): 
// TARGET: sm_80
llvm.mlir.global internal @program_memory29() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<20480 x i8>
llvm.func @program(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v28 = arith.constant 320 : i32
  %v30 = llvm.mlir.addressof @program_memory29 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v30[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<320 x i8>
  %v31 = llvm.getelementptr %in[%thread, 192] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v31, %v28) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v32 = arith.constant 320 : i32
  %own0 = llvm.alloca %v32 x i8 {alignment = 16 : i64} : (i32) -> !llvm.ptr
  %v33 = llvm.getelementptr %in[%thread, 96] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own0, %v33, %v32) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<0>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 576] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v2 = llvm.load  %v1  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v3 = "arith.trunci"(%v2) : (i8) -> i1
  %v4 = llvm.addrspacecast %own1 : !llvm.ptr<1> to !llvm.ptr<0>
  %v5 = llvm.select %v3, %v4, %own0 : i1, !llvm.ptr
  %v6 = llvm.getelementptr %in[%thread, 8800] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  %v7 = llvm.load  %v6  {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %v8 = arith.constant 80 : i32
  %v9 = "arith.remui"(%v7, %v8) : (i32, i32) -> i32
  %v10 = llvm.getelementptr %v5[%v9] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<4 x i8>
  %v11 = llvm.load  %v10 atomic syncscope("device") seq_cst {alignment = 4 : i64} : !llvm.ptr<0> -> f32
  %v12 = arith.cmpf ueq, %v11, %v11 : f32
  %v13 = arith.constant 0x7F80 : bf16
  %v14 = llvm.getelementptr %in[%thread, 20896] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<2 x i8>
  %v15 = llvm.load  %v14  {alignment = 2 : i64} : !llvm.ptr<1> -> bf16
  %v16 = "arith.select"(%v12, %v13, %v15) : (i1, bf16, bf16) -> bf16
  %v17 = "arith.bitcast"(%v16) : (bf16) -> i16
  %v18 = arith.cmpf uno, %v16, %v16 : bf16
  %v19 = arith.constant 32767 : i16
  %v20 = "arith.select"(%v18, %v19, %v17) : (i1, i16, i16) -> i16
  %v21 = "llvm.bitcast"(%v20) : (i16) -> vector<4xi4>
  %v22 = "arith.extui"(%v21) : (vector<4xi4>) -> vector<4xi8>
  // SHOWS: %v21 0 4
  %v23 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<4 x i8>
  llvm.store  %v22, %v23  {alignment = 4 : i64} : vector<4xi8>, !llvm.ptr<1>
  // SHOWS: %own1 256 320
  %v24 = llvm.getelementptr %out[%thread, 256] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<320 x i8>
  %v25 = arith.constant 320 : i32
  "llvm.intr.memcpy"(%v24, %own1, %v25) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  // SHOWS: %own0 20736 320
  %v26 = llvm.getelementptr %out[%thread, 20736] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<320 x i8>
  %v27 = arith.constant 320 : i32
  "llvm.intr.memcpy"(%v26, %own0, %v27) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<0>, i32) -> ()
  llvm.return
}
