// values-llvm: values: in thread 1, %own1 has 0x3587083e26010a19 from byte 8 on, and 0x3587083e26080a19 on the host
// TARGET: sm_100
llvm.mlir.global internal @program_memory27() {addr_space = 1 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.mlir.global internal @program_memory31() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<2048 x i8>
llvm.func @program(%in: !llvm.ptr<1> {llvm.noalias}, %out: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
  %index = gpu.thread_id x //~
  %thread = arith.index_castui %index : index to i32 //~
  //~ %thread = llvm.call @thread() : () -> i32
  %v26 = arith.constant 32 : i32
  %v28 = llvm.mlir.addressof @program_memory27 : !llvm.ptr<1>
  %own1 = llvm.getelementptr %v28[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v29 = llvm.getelementptr %in[%thread, 928] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own1, %v29, %v26) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  %v30 = arith.constant 32 : i32
  %v32 = llvm.mlir.addressof @program_memory31 : !llvm.ptr<3>
  %own3 = llvm.getelementptr %v32[%thread] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, !llvm.array<32 x i8>
  %v33 = llvm.getelementptr %in[%thread, 160] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<16 x i8>
  "llvm.intr.memcpy"(%own3, %v33, %v30) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  %v1 = llvm.getelementptr %in[%thread, 832] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v2 = llvm.load  %v1  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v3 = "arith.trunci"(%v2) : (i8) -> i1
  %v4 = llvm.addrspacecast %own3 : !llvm.ptr<3> to !llvm.ptr<0>
  %v5 = llvm.addrspacecast %own1 : !llvm.ptr<1> to !llvm.ptr<0>
  %v6 = llvm.select %v3, %v4, %v5 : i1, !llvm.ptr
  %v7 = arith.constant 10 : i32
  %v8 = llvm.getelementptr %own1[%v7] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v9 = llvm.getelementptr %in[%thread, 192] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<1 x i8>
  %v10 = llvm.load  %v9  {alignment = 1 : i64} : !llvm.ptr<1> -> i8
  %v11 = "arith.trunci"(%v10) : (i8) -> i4
  %v12 = "arith.extui"(%v11) : (i4) -> i32
  %v13 = arith.constant 17 : i32
  %v14 = "arith.remui"(%v12, %v13) : (i32, i32) -> i32
  %v15 = llvm.getelementptr %v6[%v14] : (!llvm.ptr<0>, i32) -> !llvm.ptr<0>, !llvm.array<1 x i8>
  %v16 = llvm.getelementptr %in[%thread, 12288] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<8 x i8>
  %v17 = llvm.load  %v16  {alignment = 8 : i64} : !llvm.ptr<1> -> i64
  %v18 = "arith.trunci"(%v17) : (i64) -> i32
  %v19 = arith.constant 17 : i32
  %v20 = "arith.remui"(%v18, %v19) : (i32, i32) -> i32
  %v21 = "arith.extui"(%v20) : (i32) -> i64
  "llvm.intr.memmove"(%v8, %v15, %v21) <{isVolatile = false, arg_attrs = [{llvm.align = 1 : i64}, {llvm.align = 1 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<0>, i64) -> ()
  // SHOWS: %own1 0 32
  %v22 = llvm.getelementptr %out[%thread, 0] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v23 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v22, %own1, %v23) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<1>, i32) -> ()
  // SHOWS: %own3 2048 32
  %v24 = llvm.getelementptr %out[%thread, 2048] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, !llvm.array<32 x i8>
  %v25 = arith.constant 32 : i32
  "llvm.intr.memcpy"(%v24, %own3, %v25) <{isVolatile = false, arg_attrs = [{llvm.align = 16 : i64}, {llvm.align = 16 : i64}, {}]}> : (!llvm.ptr<1>, !llvm.ptr<3>, i32) -> ()
  llvm.return
}
